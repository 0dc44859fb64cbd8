import { type Actions, merge } from "../core/actions.ts";
import type { Environment } from "../release/environment.ts";
import type { RunningPass } from "../release/pass.ts";

/** The moves and reports of a release that goes on, and the `status` that its front end wants written. */
export function proceed(result: RunningPass, { refusal }: Environment, ...status: Actions[]): Actions {
  const { moves, reports, wait, release } = result;
  // Clients read the workload as soon as status shows a pause, so its reports go first.
  if (reports.length > 0 && release.status.progress.reachedAt !== undefined && !refusal)
    return { writes: [...moves, ...reports], wakeAt: wait.until };
  return merge({ writes: moves, lazy: reports, wakeAt: wait.until }, ...status);
}
