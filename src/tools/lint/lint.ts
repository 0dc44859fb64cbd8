import { isWorkloadOwner } from "../../apis/holders.ts";
import { reviewTraffic } from "../../apis/kruise/rollout/traffic-review.ts";
import { V1ALPHA1 } from "../../apis/kruise/schema/conversion.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { validateRollout, type ValidationResult } from "../../apis/kruise/schema/validation.ts";
import { unreviewedExcesses } from "../../apis/kruise/schema/validation/sizes.ts";
import { registered } from "../../apis/registry.ts";
import { isPolicy } from "../../apis/sluice/policy/schema.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT, ROLLOUT_GUARD, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type KubeObject, refOf, sameKind } from "../../core/objects.ts";
import type { Guard } from "../../guards/schema/guard.ts";
import type { Tools } from "../../release/environment.ts";
import type { WorkloadProfile } from "../../workloads/profiles/schema.ts";
import { type LintedCluster, ownersIn } from "./cluster.ts";
import { type LintFinding, findingAt, pathOf, splitRemark } from "./finding.ts";
import { guardHazards } from "./guards.ts";
import { type Hazard, hazardsOf } from "./hazards.ts";
import { labelHazards } from "./labels.ts";
import { OTHER_KINDS } from "./other-kinds.ts";
import { policyHazards } from "./policies.ts";
import { hazardsUnderPolicy } from "./under-policy.ts";
import { unjudged } from "./unjudged.ts";

/** Those of a controller that is started with no flags. */
const VALIDATION = { filterWorkloadType: true, partitionPercentLimit: 50 };

/** What admission would refuse or warn of, and what a release would run into. In the order of the files. */
export function lint(cluster: LintedCluster, tools: Tools): LintFinding[] {
  const { objects } = cluster;
  const place = (object: KubeObject, hazards: Iterable<Hazard>): LintFinding[] =>
    [...hazards].flatMap(({ about = refOf(object), ...remark }) => {
      const manifest = cluster.manifestOf(about);
      return manifest ? findingAt(manifest, remark) : [];
    });
  const guards = [ROLLOUT_GUARD, CLUSTER_ROLLOUT_GUARD].flatMap((kind) => objects.list<Guard>(kind));
  const policies = objects.all().filter(isPolicy);
  const findings = [
    ...cluster.findings,
    ...objects
      .list<Rollout>(ROLLOUT)
      .flatMap((rollout) => place(rollout, rolloutRemarks(rollout, cluster, tools))),
    ...objects
      .all()
      .flatMap((object) => place(object, refusals(registered(object)?.validation?.errors(object) ?? []))),
    ...objects.all().flatMap((object) => place(object, refusals(unreviewedExcesses(object)))),
    ...OTHER_KINDS.flatMap(([kind, remarksOn]) =>
      objects.list(kind).flatMap((object) => place(object, remarksOn(object, cluster))),
    ),
    ...guards.flatMap((guard) => place(guard, guardHazards(guard, cluster))),
    ...policies.flatMap((policy) => place(policy, policyHazards(policy, cluster))),
    ...objects.all().flatMap((object) => place(object, labelHazards(object, cluster))),
    ...ownersIn(objects)
      .filter(isWorkloadOwner)
      .flatMap((workload) => place(workload, hazardsUnderPolicy(workload, cluster, tools))),
  ];
  const isSound = findings.every(({ severity }) => severity !== "error");
  const foreseen = isSound
    ? [...guards, ...policies].flatMap((each) => place(each, unjudged(each, objects, tools)))
    : [];
  return [...findings, ...foreseen].toSorted((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

function refusals(errors: string[]): Hazard[] {
  return errors.map((error) => ({ severity: "error", rule: "admission", ...splitRemark(error) }));
}

function* rolloutRemarks(rollout: Rollout, cluster: LintedCluster, tools: Tools): Generator<Hazard> {
  const version = cluster.manifestOf(refOf(rollout))?.object.apiVersion === V1ALPHA1 ? "v1alpha1" : "v1beta1";
  const others = cluster.objects.list<Rollout>({ ...ROLLOUT, namespace: rollout.metadata.namespace });
  const taught = cluster.objects
    .list<WorkloadProfile>(WORKLOAD_PROFILE)
    .find(({ spec }) => sameKind(spec, rollout.spec.workloadRef));
  const options = { ...VALIDATION, filterWorkloadType: !taught };
  const traffic = (each: Rollout): ValidationResult =>
    reviewTraffic(each, cluster.objects, tools.settings.namespace);
  const { errors, warnings } = validateRollout({ rollout, version, others, traffic }, options);
  if (taught && !taught.spec.partition) {
    const message = `WorkloadProfile ${taught.metadata.name} has no partition, so no update can be held; add one, or use a Handover`;
    yield { severity: "error", rule: "profile", path: ["spec", "workloadRef"], message };
  }
  for (const { field, message } of errors)
    yield { severity: "error", rule: "admission", path: pathOf(field), message };
  for (const warning of warnings) yield { severity: "warning", rule: "admission", ...splitRemark(warning) };
  if (errors.length === 0) yield* hazardsOf(rollout, cluster, tools);
}
