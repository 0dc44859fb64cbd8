// A workload's policy, and what it comes to: for the running release, or else for the next. Pure.

import { namedWorkloads, openRelease, type Owner } from "../../apis/owners.ts";
import type { PolicyStyle } from "../../apis/sluice/policy/schema.ts";
import { problemOn } from "../../apis/sluice/policy/status.ts";
import { styleOfMechanism } from "../../apis/sluice/policy/style.ts";
import { readableHolder } from "../../apis/workload-owners.ts";
import { POLICY } from "../../core/keys.ts";
import { type KubeObject, nameOf } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Step } from "../../engine/plan.ts";
import { isUnderPolicy } from "../../release/enforcement.ts";
import { isReadable } from "../../release/records.ts";
import type { PolicyRecord, Release } from "../../release/schema.ts";
import { foundLines } from "../../traffic/discovery/wording.ts";
import type { Routing } from "../../traffic/routing.ts";
import { hasPolicy, isDetached } from "../../workloads/holding/claim.ts";
import { findWorkload } from "../../workloads/lookup.ts";
import { outlookOf } from "./outlook.ts";

export interface PolicyDetail {
  /** Absent if the policy does not exist, or may not be read. So are the style and the steps. */
  kind?: string;
  name: string;
  /** It selects the workload, whatever the workload's label says. */
  enforced?: boolean;
  style?: PolicyStyle;
  requiredGuards: string[];
  /** A line for each Service, with the routes that lead to it. */
  found: string[];
  /** Those of the next release. Absent while one runs. */
  steps?: Step[];
  /** What would hold the next update, or what the caller cannot see. */
  remarks: string[];
}

/** `name` is the policy's, as far as the summary knows it. */
export function policyDetailOf(snapshot: Snapshot, owner: Owner, name = "unknown"): PolicyDetail | undefined {
  const open = openRelease(owner);
  if (open) return recordedIn(open);
  if (!owner.object || hasLeft(owner.object, snapshot)) return undefined;
  const { policy, terms, problem, unread } = outlookOf(owner.object, snapshot);
  const found = terms ? linesOf(terms.policy, terms.routed.routing) : [];
  if (policy && terms) {
    const { kind, enforced, requiredGuards = [] } = terms.policy;
    const steps = terms.plan.steps;
    return {
      kind,
      name: policy.metadata.name,
      enforced,
      style: terms.style,
      requiredGuards,
      found,
      steps,
      remarks: [...(problem === undefined ? [] : [problem]), ...unseen(unread)],
    };
  }
  // The controller may read what the caller may not, and leaves its verdict on the workload.
  const lack = problem ?? problemOn(owner.object);
  if (lack !== undefined) return { name, requiredGuards: [], found, remarks: [lack] };
  const last = owner.releases.findLast(({ spec }) => spec.policy?.name === name);
  const recorded = last && recordedIn(last);
  const remark = recorded
    ? `You may not read the policy, so this is as release ${last.spec.sequence} had it`
    : "You may not read the policy. Its steps show once a release begins";
  return { name, requiredGuards: [], found, ...recorded, remarks: [remark] };
}

/** For an owner such as a Rollout, whose workloads may have a policy's label too. */
export function idleLabels(snapshot: Snapshot, owner: Owner): string[] {
  return namedWorkloads(owner).flatMap((ref) => {
    const workload = readable(() => findWorkload(snapshot, ref));
    const holder = workload && hasPolicy(workload) ? readableHolder(snapshot, workload) : undefined;
    return workload && holder && holder.metadata.uid === owner.object?.metadata.uid
      ? `The label ${POLICY} of ${nameOf(workload)} does nothing while ${nameOf(holder)} names it`
      : [];
  });
}

function hasLeft(workload: KubeObject, snapshot: Snapshot): boolean {
  return isDetached(workload) || readable(() => isUnderPolicy(workload, snapshot)) === false;
}

function recordedIn(release: Release): PolicyDetail | undefined {
  const { policy, targets, routing } = release.spec;
  if (!policy || !isReadable(release)) return undefined;
  const { kind, name, enforced, requiredGuards = [] } = policy;
  const style = styleOfMechanism(targets[0].mechanism);
  return { kind, name, enforced, style, requiredGuards, found: linesOf(policy, routing), remarks: [] };
}

function linesOf({ services }: PolicyRecord, routing: Routing | undefined): string[] {
  if (!services) return ["No route is looked for, since the steps move only pods"];
  return services.length > 0 ? foundLines({ services, routing }) : ["No Service selects its pods"];
}

function unseen(kinds: string[]): string[] {
  return kinds.length > 0
    ? [`The controller may find more, since you may not read every ${kinds.join(", ")}`]
    : [];
}
