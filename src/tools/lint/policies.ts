// What is wrong with a policy, whichever workload has it.

import type { Policy } from "../../apis/sluice/policy/schema.ts";
import { policyErrors } from "../../apis/sluice/policy/validation.ts";
import { NAMESPACE } from "../../core/kinds.ts";
import { candidatesFor } from "../../release/enforcement.ts";
import { type LintedCluster, NAMESPACE_NAME } from "./cluster.ts";
import { splitRemark } from "./finding.ts";
import { stepsBeyond } from "./guards.ts";
import type { Hazard } from "./hazards.ts";

export function* policyHazards(policy: Policy, cluster: LintedCluster): Generator<Hazard> {
  const { guard = {}, steps } = policy.spec;
  for (const error of policyErrors(policy))
    yield { severity: "error", rule: "admission", ...splitRemark(error) };
  yield* stepsBeyond(guard, ["spec", "guard"], { owner: "the policy", count: steps.length });
  yield* unseenNamespaces(policy, cluster);
}

/** A chart seldom has its Namespace, and then only the name is known. */
function* unseenNamespaces(policy: Policy, { objects, manifestOf }: LintedCluster): Generator<Hazard> {
  const { matchLabels = {}, matchExpressions = [] } = policy.spec.namespaceSelector ?? {};
  const keys = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
  if (keys.every((key) => key === NAMESPACE_NAME)) return;
  const candidates = objects.all().filter((each) => candidatesFor(each, [policy]).length > 0);
  for (const name of new Set(candidates.map(({ metadata }) => metadata.namespace ?? ""))) {
    if (manifestOf({ ...NAMESPACE, name })) continue;
    const message = `Namespace ${name} is not in these files, so it was taken to have no labels; add its file, to see whether the policy selects its workloads`;
    yield { severity: "warning", rule: "not-found", path: ["spec", "namespaceSelector"], message };
  }
}
