import type { KubeObject } from "./objects.ts";
import type { Write } from "./writes.ts";

/** Names the object that a pass is about. */
export interface Key {
  namespace: string;
  name: string;
}

export function keyOf({ metadata: { namespace = "", name } }: KubeObject): Key {
  return { namespace, name };
}

export interface Notice {
  about: KubeObject;
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

/**
 * What one pass wants done. Nothing is written unless fresh lists confirm what the writes assume. Every write that
 * lands causes another pass.
 */
export interface Actions {
  /** Writes that record a decision. They go first, in order, and if one fails nothing else is written. */
  record?: Write[];
  /** Sent in parallel, after the record. */
  writes?: Write[];
  /** Status writes for states that may be over in a moment. They are sent only if still wanted after a delay. */
  lazy?: Write[];
  /** Events, sent if every write lands. */
  notices?: Notice[];
  /** When to look again, though nothing has changed. */
  wakeAt?: number;
  /**
   * The writes only tell the user that an earlier write was refused. Their success does not mean that the refusal is
   * over.
   */
  reportsRefusal?: boolean;
  /** The object is gone and has left nothing behind, so the controller can stop watching for it. */
  done?: boolean;
}

export function merge(...parts: Actions[]): Actions {
  const wakeAt = Math.min(...parts.map((part) => part.wakeAt ?? Number.POSITIVE_INFINITY));
  return {
    record: parts.flatMap(({ record = [] }) => record),
    writes: parts.flatMap(({ writes = [] }) => writes),
    lazy: parts.flatMap(({ lazy = [] }) => lazy),
    notices: parts.flatMap(({ notices = [] }) => notices),
    wakeAt: Number.isFinite(wakeAt) ? wakeAt : undefined,
  };
}
