import { reviewTraffic } from "../../apis/kruise/rollout/traffic-review.ts";
import { V1ALPHA1 } from "../../apis/kruise/schema/conversion.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { strategyOf } from "../../apis/kruise/schema/style.ts";
import { validateRollout, type ValidationResult } from "../../apis/kruise/schema/validation.ts";
import { unreviewedExcesses } from "../../apis/kruise/schema/validation/sizes.ts";
import { OWNER_KINDS, registered } from "../../apis/registry.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT, ROLLOUT_GUARD, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { type KubeObject, refOf, sameKind } from "../../core/objects.ts";
import type { Guard } from "../../guards/schema/guard.ts";
import { guardErrors } from "../../guards/schema/validation.ts";
import type { Tools } from "../../release/environment.ts";
import type { WorkloadProfile } from "../../workloads/profiles/schema.ts";
import type { LintedCluster } from "./cluster.ts";
import { type LintFinding, findingAt, pathOf, splitRemark } from "./finding.ts";
import { type Hazard, hazardsOf } from "./hazards.ts";
import { OTHER_KINDS } from "./other-kinds.ts";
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
    ...guards.flatMap((guard) => place(guard, guardRemarks(guard, cluster))),
  ];
  const isSound = findings.every(({ severity }) => severity !== "error");
  const foreseen = isSound ? guards.flatMap((guard) => place(guard, unjudged(guard, objects, tools))) : [];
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

function* guardRemarks({ metadata: { namespace }, spec }: Guard, cluster: LintedCluster): Generator<Hazard> {
  yield* refusals(guardErrors(spec));
  for (const [index, name] of (spec.rollouts ?? []).entries()) {
    const ref = { ...ROLLOUT, namespace, name };
    if (!OWNER_KINDS.some(({ apiVersion, kind }) => cluster.manifestOf({ ...ref, apiVersion, kind }))) {
      const message = `Rollout ${name} is not in these files; if the name is wrong, nothing is guarded`;
      yield { severity: "warning", rule: "not-found", path: ["spec", "rollouts", index], message };
    }
    const rollout = cluster.objects.get<Rollout>(ref);
    const count = rollout?.spec.strategy && strategyOf(rollout).steps?.length;
    for (const field of count ? (["checks", "hooks"] as const) : []) {
      for (const [at, { steps = [] }] of (spec[field] ?? []).entries()) {
        const beyond = steps.find((step) => step > (count ?? 0));
        const message = `Rollout ${name} has no step ${beyond}, so nothing runs there; give steps from 1 to ${count}`;
        if (beyond)
          yield { severity: "warning", rule: "no-such-step", path: ["spec", field, at, "steps"], message };
      }
    }
  }
}
