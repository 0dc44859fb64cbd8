// The user's own pause. A hold may use the same field, so admission notes whose it is. No pod changes until they resume.

import jsonPatch from "fast-json-patch";
import { PAUSED_BY_USER } from "../../core/keys.ts";
import { DEPLOYMENT_STRATEGY } from "../../core/kruise-keys.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../../core/objects.ts";
import { editTo, FIELD_MANAGER, type Write } from "../../core/writes.ts";
import type { TargetGoal } from "../../engine/goals.ts";
import { mayHavePods } from "../../engine/observation.ts";
import { type Convergence, type Driver, type Observed, wrapDriver } from "../driver.ts";
import { type Profile, readField, writeField } from "../profiles/profile.ts";
import { isHeld } from "./claim.ts";
import type { Update } from "./rule.ts";
import { isWished, owns } from "./stated.ts";

type Pause = NonNullable<Profile["pause"]>;

function isOn(workload: KubeObject, { path, value }: Pause): boolean {
  return readField(workload, path) === value;
}

function isUsers(workload: KubeObject, pause: Pause): boolean {
  return workload.metadata.annotations?.[PAUSED_BY_USER] !== undefined && isOn(workload, pause);
}

/** For admission, once `draft` is held. `stopped` says that the pause, if any, may have been ours before. */
export function notePause(
  draft: KubeObject,
  update: Update<KubeObject>,
  { pause }: Profile,
  stopped: boolean,
): void {
  if (!pause) return;
  const { old, updated } = update;
  const wished = isUsers(old, pause) || isWished(update, pause.path) || (!stopped && !isLeftOver(old, pause));
  const paused = isHeld(draft) && isOn(updated, pause) && wished;
  mark(draft, "annotations", { [PAUSED_BY_USER]: paused ? "true" : undefined });
  if (paused) writeField(draft, pause.path, pause.value);
}

/** Whether an earlier release left the pause: others manage fields of the spec, and none of them manages this one. */
function isLeftOver(
  { metadata: { annotations = {}, managedFields = [] } }: KubeObject,
  { path }: Pause,
): boolean {
  if (DEPLOYMENT_STRATEGY in annotations) return true;
  const others = managedFields.filter(({ manager }) => manager !== FIELD_MANAGER);
  const tracked = others.some((entry) => owns(entry, ["spec", "template"]));
  return tracked && !others.some((entry) => owns(entry, path.split(".")));
}

export function respectingPause(own: Driver, { pause }: Profile): Driver {
  if (!pause) return own;
  return wrapDriver(own, (observed, workload, context) => {
    if (context.ownsPause || !isUsers(workload, pause)) return observed;
    const pending = `${nameOf(workload)} is paused, so no pod changes: unset its ${pause.path} to go on`;
    const keeping = (convergence: Convergence): Convergence =>
      keepPause(convergence, workload, pause, pending);
    const { state } = observed;
    const park = observed.park?.bind(observed);
    const hasOtherPods = state.updated.pods > 0 || mayHavePods(state.strays);
    return {
      ...observed,
      park: park && (() => keeping(park())),
      converge(goal) {
        const leaving = goal.action === "resume" || goal.action === "clear";
        const harmless = leaving ? context.abandoned : goal.action === "revert" && !hasOtherPods;
        return harmless
          ? keeping(observed.converge(goal))
          : { writes: scaling(workload, observed, goal), pending };
      },
    };
  });
}

/** Kubernetes scales a paused workload itself, except a Deployment in batches. Its ReplicaSets are ours to scale. */
function scaling(workload: KubeObject, observed: Observed, goal: TargetGoal): Write[] {
  if (workload.metadata.annotations?.[DEPLOYMENT_STRATEGY] === undefined) return [];
  const { pods } = observed.state.updated;
  const keep = "keep" in goal ? goal.keep : { stable: true, updated: true, strays: true };
  return observed.converge({ action: "release", amount: pods, pods, dropStrays: false, keep }).writes;
}

/** The same writes, changed so that the workload stays paused. */
function keepPause(convergence: Convergence, workload: KubeObject, pause: Pause, why: string): Convergence {
  const writes = convergence.writes.flatMap((write) => {
    const isOwn = sameKind(write.ref, workload) && write.ref.name === workload.metadata.name;
    if (write.verb !== "patch" || !isOwn) return write;
    const draft = jsonPatch.applyPatch(workload, write.operations, false, false).newDocument;
    if (isOn(draft, pause) && isHeld(draft)) return write;
    writeField(draft, pause.path, pause.value);
    if (!isHeld(draft)) mark(draft, "annotations", { [PAUSED_BY_USER]: undefined });
    return editTo(workload, draft).map((kept) => ({ ...kept, assumes: write.assumes }));
  });
  return {
    ...convergence,
    writes,
    pending: writes.length < convergence.writes.length ? why : convergence.pending,
  };
}
