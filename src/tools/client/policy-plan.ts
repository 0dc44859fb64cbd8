// What `sluice plan` says of a workload under a policy: how its terms came about, what would hold it, and its steps.

import { ownGuardOf } from "../../apis/sluice/policy/guards.ts";
import { DEFAULT_POLICY } from "../../apis/sluice/policy/lookup.ts";
import type { PolicyStyle } from "../../apis/sluice/policy/schema.ts";
import { styleFor } from "../../apis/sluice/policy/style.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT_GUARD } from "../../core/kinds.ts";
import { type KubeObject, nameOf, refOf } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { sameJson } from "../../core/values.ts";
import { covers } from "../../guards/coverage/matching.ts";
import { DEFAULTS, type Guard } from "../../guards/schema/guard.ts";
import { type Preview, preview, type PreviewOptions } from "../../rehearsal/preview.ts";
import { Stuck } from "../../rehearsal/rehearsal.ts";
import type { Tools } from "../../release/environment.ts";
import type { Routing } from "../../traffic/routing.ts";
import type { LintedCluster } from "../lint/cluster.ts";
import type { LintFinding } from "../lint/finding.ts";
import { exemptionOf, type FittedPolicy, fittedPolicy } from "../lint/under-policy.ts";
import { placeText } from "../manifests/manifest.ts";

/** It has a preview's fields too, unless it would be held before its steps are over, or have none. */
export type PolicyPlan = Pick<Preview, "namespace" | "kind" | "workload"> & {
  /** Absent if the files do not have it. */
  policy?: PolicyTerms;
  /** What would hold the release. */
  holds: string[];
  /** Why its updates would get no steps at all. */
  exemption?: string;
} & (Preview | { steps?: undefined });

export interface PolicyTerms {
  kind: string;
  name: string;
  /** How the workload comes to have it. */
  by: "label" | "selector";
  isBuiltIn: boolean;
  style: PolicyStyle;
  styleReason: string;
  /** Absent if the release looks for none, since it steers no traffic. */
  services?: string[];
  routing?: Routing;
  guards: GuardOutline[];
}

export interface GuardOutline {
  name: string;
  progressDeadline: string;
  checks: string[];
  hooks: string[];
  hasSchedule: boolean;
}

/** `findings` are lint's, for the same number of replicas. */
export function policyPlan(
  workload: KubeObject,
  { cluster, findings }: { cluster: LintedCluster; findings: LintFinding[] },
  options: PreviewOptions,
  tools: Tools,
): PolicyPlan {
  const holding = findings.filter(({ holds }) => sameJson(holds, refOf(workload)));
  const holds = holding.map((each) => `${placeText(each)}: ${each.message}`);
  const subject = {
    namespace: workload.metadata.namespace ?? "",
    kind: workload.kind,
    workload: nameOf(workload),
  };
  const fitted = attempt(() => fittedPolicy(workload, cluster, tools));
  if (fitted instanceof Problem) return { ...subject, holds: holds.length > 0 ? holds : [fitted.message] };

  const policy = termsIn(fitted, workload, cluster);
  const exemption = exemptionOf(workload, cluster);
  if (exemption) return { ...subject, policy, holds: [], exemption };
  if (holding.some(({ rule }) => rule !== "required-guard")) return { ...subject, policy, holds };
  const steps = attempt(() => preview(cluster.objects, workload, options, tools));
  if (steps instanceof Stuck) return { ...subject, policy, holds: [...holds, steps.message] };
  if (steps instanceof Problem) throw steps;
  return { ...steps, policy, holds };
}

function termsIn(
  { policy, terms }: FittedPolicy,
  workload: KubeObject,
  { objects }: LintedCluster,
): PolicyTerms {
  const { kind, name, services, enforced, problem, requiredGuards = [] } = terms.policy;
  // A RolloutPolicy may require a guard of its namespace that would not cover the workload otherwise.
  const { namespace } = policy.metadata;
  const isRequired = ({ metadata }: Guard): boolean =>
    namespace !== undefined && metadata.namespace === namespace && requiredGuards.includes(metadata.name);
  const others = [CLUSTER_ROLLOUT_GUARD, ROLLOUT_GUARD]
    .flatMap((each) => objects.list<Guard>(each))
    .filter((guard) => isRequired(guard) || covers(guard, refOf(workload), objects));
  return {
    kind,
    name,
    by: enforced ? "selector" : "label",
    isBuiltIn: policy === DEFAULT_POLICY,
    style: terms.style,
    styleReason: styleFor(policy, workload, (terms.routed.routing ?? problem) !== undefined).reason,
    services,
    routing: terms.routed.routing,
    guards: [ownGuardOf(policy), ...others].map(outlineOf),
  };
}

function outlineOf(guard: Guard): GuardOutline {
  const { progressDeadline = DEFAULTS.progressDeadline, checks = [], hooks = [], schedule } = guard.spec;
  return {
    name: nameOf(guard),
    progressDeadline,
    checks: checks.map(({ name }) => name),
    hooks: hooks.map(({ name }) => name),
    hasSchedule: schedule !== undefined,
  };
}
