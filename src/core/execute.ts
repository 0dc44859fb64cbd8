// The order in which a pass's writes are made. The controller, `sluice detach` and the rehearsal all follow it.

import type { Actions } from "./actions.ts";
import type { KubeObject } from "./objects.ts";
import type { Query } from "./snapshot.ts";
import { assumptionsOf, bearsOut, type Write } from "./writes.ts";

/** How long a `lazy` write has to be wanted before it is made. */
export const LAZY_MS = 750;
/** How soon an `outdated` pass runs again. The object that the cache missed may be gone before any watch shows it. */
export const RECHECK_MS = 2000;

/** One thing for the caller to do. It answers whether that went well. */
export type Task =
  /** List from the API server, not from a cache, and answer what `accepts` says of the list. */
  | { type: "list"; query: Query; cluster?: string; accepts(this: void, listed: KubeObject[]): boolean }
  /** Try every write, in any order, and answer whether all have landed. */
  | { type: "write"; writes: Write[]; optional?: true }
  /** The record is stored, so the outbound calls that the pass asked for may be sent. */
  | { type: "call" };

export type Execution =
  /** The pass was decided on a cache that was behind. Nothing was written. */
  | "outdated"
  | "failed"
  /** Another pass is due: a write to an object that this one did not read would wake nobody. */
  | "wrote"
  | "settled";

/**
 * It yields its I/O, so that one caller can await each task and another can do it at once. A caller that wants to
 * put off the `lazy` writes leaves them out.
 */
export function* execute(actions: Actions): Generator<Task, Execution, boolean> {
  const { record = [], writes = [], lazy = [] } = actions;
  const moves = writes.filter((write) => !write.optional);
  const optional = writes.filter((write) => write.optional);

  for (const { cluster, ...assumption } of assumptionsOf([...record, ...moves])) {
    const accepts = (listed: KubeObject[]): boolean => bearsOut(listed, assumption);
    if (!(yield { type: "list", query: assumption.query, cluster, accepts })) return "outdated";
  }
  for (const write of record) if (!(yield { type: "write", writes: [write] })) return "failed";
  yield { type: "call" };
  if (moves.length + lazy.length > 0 && !(yield { type: "write", writes: [...moves, ...lazy] }))
    return "failed";
  if (optional.length > 0 && !(yield { type: "write", writes: optional, optional: true })) return "failed";
  return record.length + moves.length > 0 ? "wrote" : "settled";
}
