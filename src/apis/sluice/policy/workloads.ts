import { POLICY } from "../../../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY } from "../../../core/kinds.ts";
import type { KubeObject } from "../../../core/objects.ts";
import { readable } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { type Selecting, selectsAny } from "../../../release/enforcement.ts";
import { searchedKinds } from "../../../workloads/profiles/known.ts";
import { holderIn } from "../../holders.ts";

/**
 * The workloads that a policy releases, in one namespace or in all. It lists the whole cluster either way, so that the
 * watches do not grow with the number of namespaces.
 */
export function workloadsUnderPolicy(snapshot: Snapshot, namespace: string | undefined): KubeObject[] {
  const selectors = [
    { matchExpressions: [{ key: POLICY, operator: "Exists" }] },
    ...snapshot
      .list<Selecting>(CLUSTER_ROLLOUT_POLICY)
      .filter(selectsAny)
      .map(({ spec }) => spec.selector),
  ];
  const found = searchedKinds(snapshot)
    .flatMap(({ apiVersion, kind }) =>
      selectors.flatMap((selector) => readable(() => snapshot.list({ apiVersion, kind, selector })) ?? []),
    )
    .filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace);
  const distinct = new Map(
    found.map((each) => [`${each.kind}/${each.metadata.namespace}/${each.metadata.name}`, each]),
  );
  return [...distinct.values()].filter((workload) => holderIn(snapshot, workload) === workload);
}
