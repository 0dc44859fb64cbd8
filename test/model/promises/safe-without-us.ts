// With the controller down, Exposure and No dropped request still hold, and an idle workload scales.

import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { partOf } from "../pods.ts";
import type { Sluice } from "../controller/sluice.ts";
import { versionOf } from "../world.ts";
import { type Promised, Violation } from "./violation.ts";
import type { Parties } from "./workload.ts";

/** In an outage, it is this promise that is broken. */
export function violationOf(promise: Promised, detail: string, { admits }: Sluice): Violation {
  return new Violation(admits ? promise : "Safe without us", detail);
}

/** Each workload has all its pods, ready and from its template, and there are no others. */
export function checkRolledOut({ world, sluice, user }: Parties, sizeOf: (live) => number): void {
  const inOrder = (pods: string[]): string => pods.toSorted((a, b) => a.localeCompare(b)).join();
  const found = livePods(world).map((pod) => `${partOf(pod)} ${isServing(pod) ? versionOf(pod) : "unready"}`);
  const wanted = user.workloadKeys.flatMap((key) => {
    const [live, manifest] = [user.live(key), user.manifests[key]];
    return live ? Array(sizeOf(live)).fill(`${partOf(live)} ${versionOf(manifest)}`) : [];
  });
  if (inOrder(found) !== inOrder(wanted))
    throw violationOf("Every release ends", `the pods are [${found.join()}], not [${wanted.join()}]`, sluice);
}
