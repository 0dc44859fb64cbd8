// The Release that an owner's next update would get. Its own adapter makes it, on a cluster in memory. Pure.

import { namedWorkloads, type Owner } from "../../../apis/owners.ts";
import { traitsOf } from "../../../apis/registry.ts";
import { mechanismIn } from "../../../apis/sluice/policy/style.ts";
import { GRPC_ROUTE, HTTP_ROUTE, INGRESS, SERVICE, WORKLOAD_PROFILE } from "../../../core/kinds.ts";
import { ROLLOUT_STRATEGY, TRAFFIC_TOPOLOGY } from "../../../core/kusionstack-keys.ts";
import type { KubeObject } from "../../../core/objects.ts";
import { Problem, readable } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { firstRelease } from "../../../rehearsal/preview.ts";
import type { Tools } from "../../../release/environment.ts";
import { requireStart } from "../../../release/lifecycle/start.ts";
import type { Release, ReleaseSpec } from "../../../release/schema.ts";
import { clusterOf } from "../../lint/cluster.ts";
import { outlookOf } from "../outlook.ts";
import { requireWorkload } from "../workloads.ts";

/** What adapters read to make a plan. */
const CONSULTED = [SERVICE, INGRESS, HTTP_ROUTE, GRPC_ROUTE, ROLLOUT_STRATEGY, TRAFFIC_TOPOLOGY];

/** What of a Release's spec the checks depend on. */
export type Planned = Pick<ReleaseSpec, "plan" | "targets" | "routing">;

/** A policy's terms need no rehearsal. A caller who may not read the policy gets those of the last release. */
export function plannedUnderPolicy(owner: Owner, workload: KubeObject, snapshot: Snapshot): Planned {
  const { policy, terms, problem } = outlookOf(workload, snapshot);
  if (!policy || !terms) {
    const last = problem === undefined ? owner.releases.at(-1) : undefined;
    if (last) return last.spec;
    throw new Problem(problem ?? "you may not read its policy, and no release shows its steps yet");
  }
  const { target } = requireStart({ workload, mechanism: mechanismIn(terms.style, workload) }, snapshot);
  return { plan: terms.plan, targets: [target], routing: terms.routed.routing };
}

export function nextRelease(owner: Owner, snapshot: Snapshot, tools: Tools): Release {
  const { ref, object } = owner;
  const { namespace } = ref;
  if (!object) throw new Problem(`${ref.kind} ${ref.name} does not exist, or may not be read`);
  const { serving } = traitsOf(ref)?.rehearse?.(structuredClone(object), snapshot) ?? {};
  const objects: KubeObject[] = [
    object,
    ...(serving ?? namedWorkloads(owner).map((each) => requireWorkload(snapshot, each))),
    ...CONSULTED.flatMap((kind) => readable(() => snapshot.list({ ...kind, namespace })) ?? []),
    ...(readable(() => snapshot.list(WORKLOAD_PROFILE)) ?? []),
  ];
  // As an export would be read: with no status, and nothing else of the live cluster.
  const manifests = objects.map((each) => ({ object: each, locate: () => ({ file: "", line: 0 }) }));
  const exported = clusterOf(manifests, namespace).objects;
  return firstRelease(exported, exported.get(ref) ?? object, tools);
}
