// Starts the checks that every family has. Those of Evidence and Truth start with the guard, in `Guarded`.

import { watchCapacity } from "./capacity.ts";
import { watchCrashOnly } from "./crash-only.ts";
import { watchExposure } from "./exposure.ts";
import { checkHandBack } from "./hand-back.ts";
import { watchRequests } from "./no-dropped-request.ts";
import type { Permission } from "./permission.ts";
import type { Parties, Workload } from "./workload.ts";

/** What each check is given. */
export interface Watched extends Parties {
  workloads: Workload[];
  permission: Permission;
}

/** The checks run after every write. Returns those to make whenever all is at rest. */
export function watchPromises(watched: Watched): () => void {
  const checks = [watchRequests, watchExposure, watchCapacity, watchCrashOnly].map((watch) => watch(watched));
  checkHandBack(watched);
  return () => {
    watched.permission.atRest?.();
    for (const workload of watched.workloads) workload.atRest();
    for (const check of checks) check();
    checkHandBack(watched);
    [watched.user.rested, watched.user.owed] = [true, undefined];
  };
}
