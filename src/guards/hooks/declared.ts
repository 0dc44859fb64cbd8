// A hook as its guard, or the adapter of the release's owner, declares it. `run.ts` runs them all.

import type { Job } from "../../core/kinds.ts";
import type { Reply, Request } from "../calls/request.ts";
import type { Backoff } from "../calls/retries.ts";
import type { Hook } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";
import type { HookRecord } from "./record.ts";

/** `Ended` comes after the hand-back, whatever the outcome. Only owners have such hooks. */
export type HookPoint = Hook["when"] | "Ended";

export interface DeclaredHook {
  /** A failure of a guard's hook is that guard's failure. That of an owner's holds the step until a retry. */
  guard?: AppliedGuard;
  /** No other hook of its guard, or of the owner, has it. */
  name: string;
  when: HookPoint;
  /** Default: all. */
  steps?: number[];
  /** If it changes, the hook runs again. */
  definition?: string;
  /** Such as `10m`. Without a result by then, the hook fails. */
  timeout?: string;
  action: HttpAction | JobAction;
}

export type HookRun = Pick<HookRecord, "id" | "step">;

export interface HttpAction {
  type: "http";
  /** Made in order, and all have to pass. After one that does not, they start again from the first. */
  calls: { request(this: void, run: HookRun): Request; read(this: void, reply: Reply): Answer }[];
  backoff: Backoff;
  /** The hook fails at this many answers with the result `fail`. */
  failureThreshold: number;
  /** The release then goes on all the same. */
  ignoresFailure?: boolean;
}

export interface Answer extends Pick<HookRecord, "message" | "code" | "reason"> {
  result: "pass" | "wait" | "fail";
}

export interface JobAction {
  type: "job";
  /** May throw a `Problem`, which the hook then waits for. */
  manifest(run: HookRun): Job["spec"];
}
