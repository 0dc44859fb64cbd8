// What passes between the host and a worker thread.

export interface ScriptJob {
  source: string;
  /** JSON, which the script finds in the global `obj`. */
  input: string;
}

export interface ScriptFailure {
  error: string;
  line?: number;
  /** Set when the same job might succeed later, as after a time-out on a busy machine. */
  transient?: boolean;
}

/** `output` is the JSON of the table that the script returned. */
export type ScriptResult = { output: string } | ScriptFailure;
