// What the releases of a workload under a policy would run into, given the objects beside it.

import { closestMatch } from "leven";
import { requiredGuardsOf } from "../../apis/sluice/policy/guards.ts";
import { DEFAULT_POLICY, policyOf } from "../../apis/sluice/policy/lookup.ts";
import { isPolicy, type Policy } from "../../apis/sluice/policy/schema.ts";
import { mechanismIn } from "../../apis/sluice/policy/style.ts";
import { type Terms, termsOf } from "../../apis/sluice/policy/terms.ts";
import { DETACH, POLICY } from "../../core/keys.ts";
import {
  CLUSTER_ROLLOUT_POLICY,
  DEPLOYMENT,
  type Ingress,
  INGRESS,
  ROLLOUT_POLICY,
  type Service,
  SERVICE,
} from "../../core/kinds.ts";
import { type KubeObject, nameOf, refOf, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { selectingPolicies } from "../../release/enforcement.ts";
import type { Tools } from "../../release/environment.ts";
import { classTypeOf, UnknownController } from "../../traffic/ingress/class-type.ts";
import { routedServices } from "../../traffic/routing.ts";
import { hasPolicy, isDetached } from "../../workloads/holding/claim.ts";
import { holdRuleFor } from "../../workloads/holding/rules-by-kind.ts";
import { layoutOf } from "../../workloads/profiles/known.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { LintedCluster } from "./cluster.ts";
import { type Hazard, sharedServiceHazards, workloadHazards } from "./hazards.ts";
import { LABEL_PATH } from "./labels.ts";
import { firstStepTakesAll, overloads } from "./load.ts";
import { otherServiceHazards } from "./other-services.ts";

/** What a policy comes to for one workload. */
export interface FittedPolicy {
  policy: Policy;
  terms: Terms;
}

/** Throws a `Problem` if the workload has no valid policy in the files. */
export function fittedPolicy(workload: KubeObject, { objects }: LintedCluster, tools: Tools): FittedPolicy {
  const policy = policyOf(workload, objects);
  return { policy, terms: termsOf(policy, workload, undefined, { ...tools, snapshot: objects, now: 0 }) };
}

export function* hazardsUnderPolicy(
  workload: KubeObject,
  cluster: LintedCluster,
  tools: Tools,
): Generator<Hazard> {
  yield* workloadHazards(workload, cluster);
  const holding = (hazards: Iterable<Hazard>): Hazard[] =>
    [...hazards].map((each) => ({ ...each, holds: refOf(workload) }));
  const fitted = attempt(() => fittedPolicy(workload, cluster, tools));
  if (fitted instanceof Problem) return yield* holding(lackOfPolicy(workload, fitted, cluster));

  const { policy, terms } = fitted;
  yield* exemptions(workload, policy, cluster);
  const misfit = attempt(() => mechanismIn(terms.style, workload));
  if (misfit instanceof Problem)
    return yield* holding([
      { severity: "error", rule: "style", path: placeOfPolicy(workload), message: misfit.message },
    ]);
  yield* holding(missingGuards(workload, fitted, cluster));
  yield* holding(networkHazards(workload, terms, cluster));
  yield* otherServiceHazards(workload, terms.plan, terms.routed.routing, cluster);
  yield* loadHazards(workload, fitted, cluster);
}

function* lackOfPolicy(
  workload: KubeObject,
  { message }: Problem,
  cluster: LintedCluster,
): Generator<Hazard> {
  const { objects, manifestOf } = cluster;
  const { namespace, labels } = workload.metadata;
  const name = labels?.[POLICY];
  const selecting = selectingPolicies(workload, objects);
  if (selecting.length > 1 || (selecting.length === 0 && !name))
    return yield { severity: "error", rule: "policy", path: placeOfPolicy(workload), message };
  // One that is invalid has findings of its own.
  if (selecting.length > 0 || !name) return;
  if (manifestOf({ ...ROLLOUT_POLICY, namespace, name }) ?? manifestOf({ ...CLUSTER_ROLLOUT_POLICY, name }))
    return;

  // A chart seldom has its policy, since the platform team keeps that. So this is no error.
  const known = [...objects.all().filter(isPolicy), DEFAULT_POLICY];
  const elsewhere = known.find(({ metadata }) => metadata.name === name)?.metadata.namespace;
  const near = closestMatch(
    name,
    known.map(({ metadata }) => metadata.name),
    { maxDistance: 2 },
  );
  const fix = elsewhere
    ? `RolloutPolicy ${name} is in namespace ${elsewhere}, and not in ${namespace}`
    : near
      ? `did you mean ${near}?`
      : "add its file, or correct the name";
  yield {
    severity: "warning",
    rule: "not-found",
    path: placeOfPolicy(workload),
    message: `policy ${name} is not in these files, and unless the cluster has it, every update is held; ${fix}`,
  };
}

/** Why the workload's updates get no steps, whatever its policy. */
export function exemptionOf(workload: KubeObject, { objects }: LintedCluster): string | undefined {
  if (isDetached(workload)) return `it has the annotation ${DETACH}`;
  return holdRuleFor(workload, layoutOf(workload, objects)).exemption({ old: workload, updated: workload });
}

/** Where the steps are not those that the workload's author expects. */
function* exemptions(workload: KubeObject, policy: Policy, cluster: LintedCluster): Generator<Hazard> {
  const exemption = exemptionOf(workload, cluster);
  if (exemption) {
    const message = `its updates skip the steps of ${nameOf(policy)}, since ${exemption}`;
    yield { severity: "warning", rule: "skips-steps", path: placeOfPolicy(workload), message };
  }
  const [selecting] = selectingPolicies(workload, cluster.objects);
  if (selecting && hasPolicy(workload) && workload.metadata.labels?.[POLICY] !== selecting.metadata.name) {
    const message = `does nothing, since ${nameOf(selecting)} selects this workload; remove the label`;
    yield { severity: "warning", rule: "two-owners", path: placeOfPolicy(workload), message };
  }
}

/** Like a policy, they may well be in the cluster. */
function* missingGuards(
  workload: KubeObject,
  { policy, terms }: FittedPolicy,
  { objects }: LintedCluster,
): Generator<Hazard> {
  for (const [index, name] of (policy.spec.requiredGuards ?? []).entries()) {
    const lack = attempt(() =>
      requiredGuardsOf({ ...terms.policy, requiredGuards: [name] }, refOf(workload), objects),
    );
    if (!(lack instanceof Problem)) continue;
    const message = `going by these files, each release of ${nameOf(workload)} is held: ${lack.message}`;
    yield {
      severity: "warning",
      rule: "required-guard",
      about: refOf(policy),
      path: ["spec", "requiredGuards", index],
      message,
    };
  }
}

function* networkHazards(workload: KubeObject, terms: Terms, cluster: LintedCluster): Generator<Hazard> {
  const { objects } = cluster;
  for (const { about, message } of terms.faults) {
    const place = about ? { about: refOf(about), path: ["spec"] } : { path: placeOfPolicy(workload) };
    // An IngressClass that is not in these files may well be in the cluster.
    const isIngress = about !== undefined && sameKind(about, INGRESS);
    if (isIngress && attempt(() => classTypeOf(about as Ingress, objects)) instanceof UnknownController)
      yield {
        severity: "warning",
        rule: "ingress-class",
        ...place,
        message: `with no IngressClass in these files, ${message}`,
      };
    else
      yield {
        severity: "error",
        rule: about && sameKind(about, SERVICE) ? "service" : "route",
        ...place,
        message,
      };
  }
  // Discovery knows another workload by its pods, and files have none.
  for (const { service: name } of routedServices(terms.routed.routing)) {
    const service = objects.get<Service>({ ...SERVICE, namespace: workload.metadata.namespace, name });
    if (service) yield* sharedServiceHazards(service, workload, cluster);
  }
}

function* loadHazards(
  workload: KubeObject,
  { policy, terms }: FittedPolicy,
  { objects }: LintedCluster,
): Generator<Hazard> {
  // A manifest with no replica count is probably autoscaled, so its load cannot be worked out.
  const { replicas: field } = layoutOf(workload, objects);
  const replicas = readField<number>(workload, field);
  if (!replicas) return;
  const fleet = {
    replicas,
    replaces: terms.style === "Partition",
    isDeployment: sameKind(workload, DEPLOYMENT),
  };
  if (firstStepTakesAll(terms.plan, fleet)) {
    const message = `the first step of ${nameOf(policy)} replaces every pod, so the later steps protect nothing; add replicas, or give it a policy with a smaller first step`;
    yield { severity: "warning", rule: "first-step-takes-all", path: field.split("."), message };
  }
  for (const { index, message } of overloads(terms.plan, fleet, "pods")) {
    const place = { about: refOf(policy), path: ["spec", "steps", index, "traffic"] };
    yield {
      severity: "warning",
      rule: "overloaded-pods",
      ...place,
      message: `for ${nameOf(workload)}, ${message}`,
    };
  }
}

/** A workload that a policy selects may have no label to point at. */
function placeOfPolicy(workload: KubeObject): Hazard["path"] {
  return hasPolicy(workload) ? LABEL_PATH : ["metadata", "name"];
}
