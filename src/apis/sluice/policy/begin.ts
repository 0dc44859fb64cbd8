// The release of a workload that has a policy.

import { isDeleting, type KubeObject, ownerReference } from "../../../core/objects.ts";
import { attempt, Problem, readable } from "../../../core/problem.ts";
import type { Context } from "../../../release/lifecycle/adapter.ts";
import { draftRelease, type NextRelease, releaseIdOf } from "../../../release/lifecycle/begin.ts";
import { lastRecovery, recoveryOf } from "../../../release/lifecycle/recovery.ts";
import { requireStart } from "../../../release/lifecycle/start.ts";
import { isUnderRelease } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { waiverOf } from "../../../release/waiver.ts";
import { isHeld } from "../../../workloads/holding/claim.ts";
import { isInFlight, isLentByPolicy, unapprovedOf } from "../../../workloads/holding/note.ts";
import { holderIn } from "../../holders.ts";
import { DEFAULT_POLICY, policyOf } from "./lookup.ts";
import type { Policy } from "./schema.ts";
import { mechanismIn, styleInUse } from "./style.ts";
import { termsOf } from "./terms.ts";

export function dueRelease(workload: KubeObject, context: Context): NextRelease | undefined {
  // An idle workload reads nothing more, so that it keeps no watch.
  if (isDeleting(workload) || !(isHeld(workload) || mayHaveLeftovers(workload, context))) return undefined;
  if (holderIn(context.snapshot, workload) !== workload) return undefined;
  // A Rollout's release that began before a policy came to select the workload finishes first.
  if (isUnderRelease(workload, context.snapshot)) return undefined;
  const next = (): NextRelease => firstRelease(workload, context);
  return isHeld(workload) ? next() : recover(workload, { holds: true, next }, context);
}

/** For a workload that left its policy in mid-release, and whose Release was lost before it had gone back. */
export function recoveryAfterLeaving(
  workload: KubeObject | undefined,
  context: Context,
): NextRelease | undefined {
  if (!workload || isDeleting(workload)) return undefined;
  const wasOurs = isLentByPolicy(workload) || context.releases.length > 0;
  if (!wasOurs || !mayHaveLeftovers(workload, context)) return undefined;
  if (holderIn(context.snapshot, workload)) return undefined;
  // It takes no step, so any policy will do.
  const next = (): NextRelease => releaseUnder(DEFAULT_POLICY, workload, undefined, context);
  return recover(workload, { holds: false, next }, context);
}

function mayHaveLeftovers(workload: KubeObject, { releases }: Context): boolean {
  return unapprovedOf(workload) !== undefined || lastRecovery(releases) !== undefined;
}

/** The lost release may have begun before the workload asked for `Recreate`, and left what only other styles make. */
function mayFollowLoss(workload: KubeObject, { releases }: Context): boolean {
  const isRestored = unapprovedOf(workload)?.fromBackup === true || lastRecovery(releases) !== undefined;
  return isRestored || isInFlight(workload);
}

function recover(
  workload: KubeObject,
  asked: { holds: boolean; next: () => NextRelease },
  context: Context,
): NextRelease | undefined {
  const { routing } = readable(asked.next) ?? {};
  const scope = { ...asked, routing, owners: [context.key.name], copies: true };
  return readable(() => recoveryOf({ ...scope, workloads: [workload] }, context));
}

/** Without a policy that fits, it keeps the plan that it takes over, and is held until there is one. */
export function successorFor(
  workload: KubeObject,
  interrupted: Release,
  context: Context,
): NextRelease | undefined {
  const policy = readable(() => policyOf(workload, context.snapshot));
  return policy && releaseUnder(policy, workload, interrupted, context);
}

/** Going back must not wait for a policy that is missing or does not fit. */
function firstRelease(workload: KubeObject, context: Context): NextRelease {
  const under = (policy: Policy): NextRelease => releaseUnder(policy, workload, undefined, context);
  const asked = attempt(() => under(policyOf(workload, context.snapshot)));
  if (!(asked instanceof Problem)) return asked;
  const fallback = readable(() => under(DEFAULT_POLICY));
  if (fallback && goesBack(fallback, context)) return fallback;
  throw asked;
}

function goesBack(next: NextRelease, context: Context): boolean {
  const [{ settled, rejection }] = next.starts;
  if (settled || rejection !== undefined) return true;
  const release = draftRelease(next, context);
  return (
    waiverOf({ release, earlier: () => context.releases, guards: [], now: context.now })?.of === "return"
  );
}

function releaseUnder(
  policy: Policy,
  workload: KubeObject,
  interrupted: Release | undefined,
  context: Context,
): NextRelease {
  const { snapshot } = context;
  const clearsUp = !interrupted && mayFollowLoss(workload, context);
  const { style, routed, ...terms } = termsOf(policy, workload, interrupted, { ...context, clearsUp });
  const undoes = clearsUp && styleInUse(workload, snapshot) === style;
  const mechanism = interrupted?.spec.targets[0].mechanism ?? mechanismIn(style, workload, { undoes });
  const start = requireStart({ workload, mechanism, interrupted }, snapshot);
  return {
    ...routed,
    ...terms,
    // What the interrupted release made names its owner, even if the workload has been made again since.
    owner: interrupted?.spec.owner ?? ownerReference(workload),
    id: releaseIdOf(workload, start.target),
    starts: [start],
    interrupted,
    progress: start.settled ? { outcome: "Skipped" } : undefined,
  };
}
