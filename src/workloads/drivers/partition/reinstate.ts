// Behind its partition, a workload makes pods of its current revision. Its controller moves that on to the template
// once every pod has it, as at 0 replicas, and forgets it with the status. This sets it back.

import type { Pod } from "../../../core/kinds.ts";
import { controllerOf, controllerReference, type KubeObject, mark, nameOf } from "../../../core/objects.ts";
import { copyJson } from "../../../core/values.ts";
import { assuming, create, edit, editStatus, type Write } from "../../../core/writes.ts";
import type { Keep } from "../../../engine/goals.ts";
import type { Convergence } from "../../driver.ts";
import { CONTROLLER_REVISION, historyOf } from "../../owned-pods/history.ts";
import type { Adjustment } from "../../owned-pods/driver.ts";
import {
  reported,
  countsAsUpdated,
  labelOf,
  scopeOf,
  TAKEN_BACK,
  type WorkloadPods,
} from "../../owned-pods/pods.ts";
import { stableTemplateOf, type WorkloadView } from "../../owned-pods/view.ts";
import { isLive, isReady } from "../../pods/readiness.ts";
import { writeField } from "../../profiles/profile.ts";
import { CONTROLLER_REVISION_HASH } from "../../template.ts";

/** The next write, once the partition is shut. `spare` are the new pods, in the order in which they may go. */
export function reinstate(view: WorkloadView, spare: Pod[], keep: Keep): Convergence {
  const pending = `making the stable revision of ${nameOf(view.owned.workload)} its current one again`;
  return { writes: nextWrites(view, keep.updated ? spare.slice(0, -1) : spare), pending };
}

/**
 * The controller may prune the stable revision just before it is made the current one, and then gives the template to
 * the pods that it adds. So the pod that was relabelled is replaced only if a fresh list still has that revision.
 */
export function whileReinstated(view: WorkloadView, next: Adjustment): Adjustment {
  const { owned, context, restores, stable, strays } = view;
  const isRelabelled = (pod: Pod): boolean => isLive(pod) && labelOf(owned, pod) === TAKEN_BACK;
  if (!restores || stable.some(isLive) || !strays.some(isRelabelled)) return next;
  const query = { ...CONTROLLER_REVISION, ...scopeOf(owned.profile, owned.workload) };
  const assumes = { query, objects: context.snapshot.list(query), needs: stableName(view) };
  return { ...next, assumes: next.assumes ?? assumes, writes: assuming(assumes, next.writes ?? []) };
}

function nextWrites(view: WorkloadView, spare: Pod[]): Write[] {
  const { owned, context } = view;
  const { workload, profile } = owned;
  // The controller would move on again for as long as all pods are new.
  if (owned.pods.filter(isLive).every((pod) => countsAsUpdated(owned, pod)))
    return spare.slice(0, 1).flatMap((pod) => disguise(owned, pod));

  const name = stableName(view);
  const query = { ...CONTROLLER_REVISION, ...scopeOf(profile, workload) };
  const revision = context.snapshot.list(query).find(({ metadata }) => metadata.name === name);
  if (!revision) return [create(stableRevision(view, name))];
  const { uid = workload.metadata.uid } = controllerOf(revision) ?? {};
  if (uid !== workload.metadata.uid || seemsRolledOut(owned)) return [];
  const draft = copyJson(workload);
  writeField(draft, profile.revisions?.current ?? "", name);
  return editStatus(workload, draft.status);
}

/** A StatefulSet counts the pods that it is about to scale away, too. */
function seemsRolledOut(owned: WorkloadPods): boolean {
  const { profile, replicas, pods } = owned;
  const updated = reported(owned, "updated");
  const enough = Math.min(updated, pods.filter(isReady).length) >= replicas;
  return updated >= reported(owned, "pods") || (profile.partition?.counts === "ordinals" && enough);
}

/** The pod goes on running, as one of no known revision, until a stable one can take its place. */
function disguise({ profile }: WorkloadPods, pod: Pod): Write[] {
  const labels = { [profile.revisionLabel]: TAKEN_BACK, [CONTROLLER_REVISION_HASH]: TAKEN_BACK };
  return edit(pod, (draft) => mark(draft, "labels", labels));
}

function stableName({ owned, context: { target, snapshot } }: WorkloadView): string {
  const { stableRevision: revision } = target;
  const known = historyOf(owned, snapshot).find(({ name, hash }) => [name, hash].includes(revision));
  const prefix = `${owned.workload.metadata.name}-`;
  return known?.name ?? (revision.startsWith(prefix) ? revision : prefix + revision);
}

/** As its controller writes one, so that a later rollback finds it. */
function stableRevision(view: WorkloadView, name: string): KubeObject {
  const { workload, profile } = view.owned;
  const template = stableTemplateOf(view);
  const revision = {
    ...CONTROLLER_REVISION,
    metadata: {
      namespace: workload.metadata.namespace,
      name,
      labels: template?.metadata?.labels,
      ownerReferences: [controllerReference(workload)],
    },
    revision: 0,
  };
  writeField(revision, `data.${profile.template}`, { $patch: "replace", ...template });
  return revision;
}
