// The marks that bind a workload to a Rollout, and so make admission hold its updates.

import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { BOUND_BY, BOUND_KIND } from "../../core/kusionstack-keys.ts";
import { type KubeObject, mark } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import { GUARDED, labelGuarded } from "../../guards/coverage/label.ts";
import { isDetached, isHeld, labelWorkloadType, markHeld, unmark } from "../../workloads/holding/claim.ts";
import { markHeldFrom, markUnapproved, unapprovedOf, withTemplate } from "../../workloads/holding/note.ts";
import { templateOf } from "../../workloads/lookup.ts";
import type { Placed } from "./schema/match.ts";
import type { KusionStackRollout } from "./schema/rollout.ts";
import { editPlaced, notePlaced } from "./workloads.ts";

export function bind(draft: KubeObject, rollout: KusionStackRollout, snapshot: Snapshot): void {
  labelWorkloadType(draft);
  mark(draft, "labels", { [BOUND_KIND]: draft.kind.toLowerCase() });
  mark(draft, "annotations", { [BOUND_BY]: rollout.metadata.name });
  // A disabled Rollout of this API still holds updates.
  labelGuarded(draft, { ...rollout, spec: {} }, snapshot);
}

/** The next write that lets go of a bound workload. */
export function unbinding(placed: Placed, snapshot: Snapshot): Write[] {
  const note = notePlaced(placed, snapshot);
  return note.length > 0 ? note : editPlaced(placed, unbind);
}

/** An unapproved template stays held. With the workload marked, the sweeper lets a later one through. */
function unbind(draft: KubeObject): void {
  mark(draft, "labels", { [BOUND_KIND]: undefined, [GUARDED]: undefined });
  mark(draft, "annotations", { [BOUND_BY]: undefined });
  const noted = unapprovedOf(draft);
  if (!noted) {
    unmark(draft);
    return mark(draft, "labels", { [WORKLOAD_TYPE]: undefined });
  }
  if (isDetached(draft) || (noted.restored && !isHeld(draft))) return;
  markUnapproved(draft, withTemplate(noted, templateOf(draft)));
  markHeld(draft);
  markHeldFrom(draft, undefined);
}

export function boundBy({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[BOUND_BY];
}
