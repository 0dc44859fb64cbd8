// Behind its partition, a workload makes pods of its current revision. Its controller moves that on to the template
// once every pod has it, as at 0 replicas, and forgets it with the status. This sets it back.

import type { Pod } from "../../../core/kinds.ts";
import { controllerOf, controllerReference, type KubeObject, mark, nameOf } from "../../../core/objects.ts";
import { copyJson } from "../../../core/values.ts";
import { create, edit, editStatus, type Write } from "../../../core/writes.ts";
import type { Keep } from "../../../engine/goals.ts";
import type { Convergence } from "../../driver.ts";
import { isLive, isReady } from "../../pods/readiness.ts";
import { CONTROLLER_REVISION, historyOf } from "../../owned-pods/history.ts";
import { type WorkloadPods, reported, runs, scopeOf, TAKEN_BACK } from "../../owned-pods/pods.ts";
import { writeField } from "../../profiles/profile.ts";
import { type Scene, stableTemplateOf } from "../../owned-pods/state.ts";
import { CONTROLLER_REVISION_HASH } from "../../template.ts";

/** One round of it, once the partition is shut. `spare` are the new pods, those that can best go first. */
export function reinstate(scene: Scene, spare: Pod[], keep: Keep): Convergence {
  const pending = `making the stable revision of ${nameOf(scene.fleet.workload)} its current one again`;
  return { writes: nextWrites(scene, keep.updated ? spare.slice(0, -1) : spare), pending };
}

function nextWrites(scene: Scene, spare: Pod[]): Write[] {
  const { fleet, context } = scene;
  const { workload, profile } = fleet;
  // The controller would move on again for as long as all pods are new.
  if (fleet.pods.filter(isLive).every((pod) => runs(fleet, pod, fleet.latest)))
    return spare.slice(0, 1).flatMap((pod) => disguise(fleet, pod));

  const name = stableName(scene);
  const query = { ...CONTROLLER_REVISION, ...scopeOf(profile, workload) };
  const revision = context.snapshot.list(query).find(({ metadata }) => metadata.name === name);
  if (!revision) return [create(stableRevision(scene, name))];
  const { uid = workload.metadata.uid } = controllerOf(revision) ?? {};
  if (uid !== workload.metadata.uid || seemsRolledOut(fleet)) return [];
  const draft = copyJson(workload);
  writeField(draft, profile.revisions?.current ?? "", name);
  return editStatus(workload, draft.status);
}

/** A StatefulSet counts the pods that it is about to scale away, too. */
function seemsRolledOut(fleet: WorkloadPods): boolean {
  const { profile, replicas, pods } = fleet;
  const updated = reported(fleet, "updated");
  const enough = Math.min(updated, pods.filter(isReady).length) >= replicas;
  return updated >= reported(fleet, "pods") || (profile.partition?.counts === "ordinals" && enough);
}

/** The pod goes on running, as one of no known revision, until a stable one can take its place. */
function disguise({ profile }: WorkloadPods, pod: Pod): Write[] {
  const labels = { [profile.revisionLabel]: TAKEN_BACK, [CONTROLLER_REVISION_HASH]: TAKEN_BACK };
  return edit(pod, (draft) => mark(draft, "labels", labels));
}

function stableName({ fleet, context: { target, snapshot } }: Scene): string {
  const { stableRevision: revision } = target;
  const known = historyOf(fleet, snapshot).find(({ name, hash }) => [name, hash].includes(revision));
  const prefix = `${fleet.workload.metadata.name}-`;
  return known?.name ?? (revision.startsWith(prefix) ? revision : prefix + revision);
}

/** As its controller writes one, so that a later rollback finds it. */
function stableRevision(scene: Scene, name: string): KubeObject {
  const { workload, profile } = scene.fleet;
  const template = stableTemplateOf(scene);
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
