// An extra canary workload beside the user's, which stays behind its partition until the end.

import { COPY_OF, REVISION } from "../../../core/keys.ts";
import type { PodTemplate } from "../../../core/kinds.ts";
import { derivedName, labelValue } from "../../../core/names.ts";
import { isDeleting, type KubeObject, mark, nameOf } from "../../../core/objects.ts";
import type { LabelSelector } from "../../../core/snapshot.ts";
import { create, edit, remove, type Write } from "../../../core/writes.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import { NO_PODS, type PodGroup } from "../../../engine/observation.ts";
import {
  type Convergence,
  type Driver,
  type DriverContext,
  type Observed,
  sideBySide,
} from "../../driver.ts";
import { patchedSelector, patchedTemplate } from "./patch.ts";
import { isLive } from "../../pods/readiness.ts";
import { type WorkloadPods, workloadPodsOf, groupOfPods } from "../../owned-pods/pods.ts";
import { type PartitionProfile, readField, writeField } from "../../profiles/profile.ts";
import type { HoldingGoal } from "../../owned-pods/driver.ts";
import { partitionDriver } from "../partition/driver.ts";
import { restoreSettings } from "../partition/settings.ts";

export function copyDriver(profile: PartitionProfile): Driver {
  const original = partitionDriver(profile);
  return {
    ...original,
    observe: (workload, context) => observe(profile, workload, original.observe(workload, context), context),
    sweep: (context) => deleteCopy(findCopy(context)),
  };
}

function observe(
  profile: PartitionProfile,
  workload: KubeObject,
  original: Observed,
  context: DriverContext,
): Observed {
  const found = findCopy(context);
  const fleet = found && workloadPodsOf(profile, found, context.snapshot);
  const isCurrent = found?.metadata.annotations?.[REVISION] === context.target.revision && !isDeleting(found);
  const copy = isCurrent ? fleet : undefined;
  const { state, label } = original;

  const copyWrites = (goal: HoldingGoal): Write[] => {
    if (found && !copy) return goal.keep.strays ? [] : deleteCopy(found);
    if (goal.action === "revert" || state.replicas === 0) return goal.keep.updated ? [] : deleteCopy(found);
    if (state.template !== "released" || goal.pods <= (copy?.replicas ?? 0)) return [];
    if (found) return edit(found, (draft) => writeField(draft, profile.replicas, goal.pods));
    return [create(newCopy(profile, workload, goal.pods, context))];
  };

  const converge = (goal: TargetGoal): Convergence => {
    // The step's pods are in the copy, so any new one in the workload itself goes.
    const own = original.converge(
      goal.action === "release"
        ? {
            ...goal,
            amount: 0,
            pods: 0,
            most: goal.most === undefined ? undefined : 0,
            keep: { ...goal.keep, updated: false },
          }
        : goal,
    );
    if (goal.action === "resume") {
      const rolling = goal.complete && (state.stable.pods > 0 || state.updated.ready < state.replicas);
      const reason = `waiting for ${nameOf(workload)} to roll out, ${state.updated.ready} of ${state.replicas} ready`;
      return { ...own, pending: own.pending ?? (rolling ? reason : undefined) };
    }
    const writes = goal.action === "clear" ? deleteCopy(found) : copyWrites(goal);
    const pending = writes.length > 0 ? `updating the canary ${workload.kind}` : undefined;
    return { writes: [...own.writes, ...writes], pending: own.pending ?? pending };
  };

  const updatedPods = copy?.pods.filter(isLive) ?? [];
  return {
    ...original,
    state: {
      ...state,
      updated: groupOfCopy(copy),
      strays: groupOfCopy(copy ? undefined : fleet),
      ...sideBySide(state.replicas, state.stable),
    },
    label: { ...label, updated: updatedPods[0]?.metadata.labels?.[label.key] },
    updatedPods,
    converge,
  };
}

function groupOfCopy(copy: WorkloadPods | undefined): PodGroup {
  if (!copy) return NO_PODS;
  const group = groupOfPods(copy, copy.pods);
  return { ...group, pods: Math.max(group.pods, copy.replicas) };
}

/** One of the same name without our label is somebody else's: creating ours fails, and says so. */
function findCopy({ snapshot, namespace, target }: DriverContext): KubeObject | undefined {
  const { apiVersion, kind, name } = target;
  const selector = { matchLabels: { [COPY_OF]: labelValue(name) } };
  return snapshot.list({ apiVersion, kind, namespace, selector })[0];
}

function deleteCopy(copy: KubeObject | undefined): Write[] {
  return copy && !isDeleting(copy) ? [remove(copy)] : [];
}

function newCopy(
  profile: PartitionProfile,
  workload: KubeObject,
  replicas: number,
  { namespace, target, owners }: DriverContext,
): KubeObject {
  const labels = { ...target.templatePatch?.labels, [COPY_OF]: labelValue(target.name) };
  const copy: KubeObject = {
    apiVersion: workload.apiVersion,
    kind: workload.kind,
    metadata: { namespace, name: derivedName(target.name, "canary"), labels, ownerReferences: owners },
    spec: structuredClone(workload.spec),
  };
  mark(copy, "annotations", { [REVISION]: target.revision });
  restoreSettings(profile, copy);
  for (const path of profile.notCopied ?? []) writeField(copy, path, undefined);

  const selector = patchedSelector(readField<LabelSelector>(copy, profile.selector) ?? {}, labels);
  const template = readField<PodTemplate>(copy, profile.template) ?? {};
  writeField(copy, profile.replicas, replicas);
  writeField(copy, profile.selector, { ...selector, matchLabels: { ...selector.matchLabels, ...labels } });
  writeField(copy, profile.template, patchedTemplate(template, { ...target.templatePatch, labels }));
  return copy;
}
