// What is wrong with a guard, given the owners that it names.

import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { strategyOf } from "../../apis/kruise/schema/style.ts";
import { policyOf } from "../../apis/sluice/policy/lookup.ts";
import { recreates } from "../../apis/sluice/policy/style.ts";
import { OWNER_KINDS } from "../../apis/registry.ts";
import { isWorkloadOwner } from "../../apis/holders.ts";
import { ROLLOUT } from "../../core/kinds.ts";
import { type KubeObject, nameOf, sameKind } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import type { Guard, GuardSpec } from "../../guards/schema/guard.ts";
import { guardErrors } from "../../guards/schema/validation.ts";
import type { Path } from "../manifests/manifest.ts";
import { isWorkload, type LintedCluster, ownersIn } from "./cluster.ts";
import { splitRemark } from "./finding.ts";
import type { Hazard } from "./hazards.ts";

export function* guardHazards(
  { metadata: { namespace }, spec }: Guard,
  cluster: LintedCluster,
): Generator<Hazard> {
  for (const error of guardErrors(spec))
    yield { severity: "error", rule: "admission", ...splitRemark(error) };
  for (const [index, name] of (spec.rollouts ?? []).entries()) {
    const isNamed = ({ metadata }: KubeObject): boolean =>
      metadata.name === name && metadata.namespace === namespace;
    const owners = ownersIn(cluster.objects).filter(isNamed);
    for (const owner of owners) {
      const count = stepCount(owner, cluster);
      if (count) yield* stepsBeyond(spec, ["spec"], { owner: nameOf(owner), count });
    }
    const isInvalid = OWNER_KINDS.some(({ apiVersion, kind }) =>
      cluster.manifestOf({ apiVersion, kind, namespace, name }),
    );
    if (owners.length > 0 || isInvalid) continue;
    const workload = cluster.objects.all().find((each) => isNamed(each) && isWorkload(each, cluster.objects));
    const message = workload
      ? `${nameOf(workload)} has no policy of its own in these files, and no Rollout has its name; give it a policy's label, or name its Rollout here`
      : `Rollout ${name} is not in these files, nor a workload of that name; if the name is wrong, nothing is guarded`;
    yield { severity: "warning", rule: "not-found", path: ["spec", "rollouts", index], message };
  }
}

/** The checks and hooks that are for a step after the last. `at` is the path of the settings. */
export function* stepsBeyond(
  settings: Pick<GuardSpec, "checks" | "hooks">,
  at: Path,
  { owner, count }: { owner: string; count: number },
): Generator<Hazard> {
  for (const field of ["checks", "hooks"] as const) {
    for (const [index, { steps = [] }] of (settings[field] ?? []).entries()) {
      const beyond = steps.find((step) => step > count);
      const message = `${owner} has no step ${beyond}, so nothing runs there; give steps from 1 to ${count}`;
      if (beyond)
        yield { severity: "warning", rule: "no-such-step", path: [...at, field, index, "steps"], message };
    }
  }
}

function stepCount(owner: KubeObject, { objects }: LintedCluster): number | undefined {
  if (isWorkloadOwner(owner))
    return recreates(owner) ? 1 : readable(() => policyOf(owner, objects))?.spec.steps.length;
  const rollout = sameKind(owner, ROLLOUT) ? (owner as Rollout) : undefined;
  return rollout?.spec.strategy && strategyOf(rollout).steps?.length;
}
