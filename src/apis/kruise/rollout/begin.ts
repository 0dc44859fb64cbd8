// The release of a Rollout's workload.

import { IN_PROGRESSING, ROLLOUT_ID } from "../../../core/kruise-keys.ts";
import { isDeleting, type KubeObject, ownerReference } from "../../../core/objects.ts";
import { readable } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { edit, type Write } from "../../../core/writes.ts";
import { labelGuarded } from "../../../guards/coverage/label.ts";
import { isSelected } from "../../../release/enforcement.ts";
import type { Context } from "../../../release/lifecycle/adapter.ts";
import { type NextRelease, releaseIdOf } from "../../../release/lifecycle/begin.ts";
import { routedBy } from "../../../release/lifecycle/network-found.ts";
import { recoveryOf } from "../../../release/lifecycle/recovery.ts";
import { requireStart, type Start } from "../../../release/lifecycle/start.ts";
import { notedRouted } from "../../../release/remember.ts";
import type { Release } from "../../../release/schema.ts";
import { mechanismFor } from "../../../workloads/drivers.ts";
import { isHeld, labelWorkloadType } from "../../../workloads/holding/claim.ts";
import type { Rollout } from "../schema/rollout.ts";
import { strategyOf, styleOf } from "../schema/style.ts";
import { isInForce, steers, workloadOf } from "./holder.ts";
import { planOf, routedOf } from "./plan.ts";

export function dueRelease(rollout: Rollout, context: Context): NextRelease | undefined {
  const { snapshot } = context;
  // A kind that cannot be read must not keep its Rollout from being deleted. Idle status reports it.
  const workload = readable(() => workloadOf(rollout, snapshot));
  const mechanism = workload && !isDeleting(workload) && mechanismFor(workload, styleOf(rollout));
  // The policy that selects a workload also undoes what others have left of a release. Two would wait for each other.
  if (!mechanism || isSelected(workload, snapshot)) return undefined;
  const next = (): NextRelease => releaseFor(rollout, { workload, mechanism }, snapshot);
  const holds = isInForce(rollout);
  const scope = { ...routedOf(rollout), owners: [rollout.metadata.name], copies: mechanism === "copy" };
  const recovery = readable(() => recoveryOf({ ...scope, workloads: [workload], holds, next }, context));
  if (recovery) return recovery;
  return holds && isHeld(workload) && labelling(rollout, workload, snapshot).length === 0
    ? next()
    : undefined;
}

export function successorFor(
  rollout: Rollout,
  interrupted: Release,
  { snapshot }: Context,
): NextRelease | undefined {
  const workload = steers(rollout, interrupted) && workloadOf(rollout, snapshot);
  const mechanism = workload && mechanismFor(workload, styleOf(rollout));
  return mechanism ? releaseFor(rollout, { workload, mechanism, interrupted }, snapshot) : undefined;
}

/** The labels by which admission knows to hold the workload's updates. */
export function labelling(rollout: Rollout, workload: KubeObject, snapshot: Snapshot): Write[] {
  return edit(workload, (draft) => {
    labelWorkloadType(draft);
    // Otherwise the sweeper takes the label off, once it no longer keeps an update held.
    if (isInForce(rollout)) labelGuarded(draft, rollout, snapshot);
  });
}

function releaseFor(rollout: Rollout, found: Start, snapshot: Snapshot): NextRelease {
  const { workload, mechanism, interrupted } = found;
  const start = requireStart(found, snapshot);
  const templatePatch = mechanism === "copy" ? strategyOf(rollout).patchPodTemplateMetadata : undefined;
  const target = { ...start.target, templatePatch };
  const routed = routedBy(interrupted, notedRouted([workload]) ?? routedOf(rollout));
  return {
    ...routed,
    owner: ownerReference(rollout),
    id: releaseIdOf(workload, target),
    starts: [{ ...start, target }],
    plan: planOf(rollout, target, routed),
    interrupted,
    progress: start.settled && !isAskedFor(workload) ? { outcome: "Skipped" } : undefined,
  };
}

/** A new rollout id, or a mark set by hand, asks for the steps even where no pod has to change. */
function isAskedFor({ metadata: { annotations = {} } }: KubeObject): boolean {
  return ROLLOUT_ID in annotations || !annotations[IN_PROGRESSING]?.startsWith('{"rolloutName"');
}
