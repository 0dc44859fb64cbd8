import type { Write } from "../../core/writes.ts";
import type { GuardContext } from "../context.ts";
import type { Hook } from "../schema/guard.ts";
import type { AppliedGuard, HookRecord } from "../state.ts";

/** One run of one hook. */
export interface Attempt {
  /** The same after a restart, so that a receiver can tell a repeat from a new run. */
  id: string;
  guard: AppliedGuard;
  hook: Hook;
  /** In milliseconds. */
  timeout: number;
  record: HookRecord;
  scene: GuardContext;
}

export type News = Partial<HookRecord> & { writes?: Write[] };
