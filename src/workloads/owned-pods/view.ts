import type { Pod, PodTemplate } from "../../core/kinds.ts";
import { nameOf } from "../../core/objects.ts";
import { isReady } from "../pods/readiness.ts";
import { readField } from "../profiles/profile.ts";
import type { DriverContext } from "../driver.ts";
import { historyOf, templateIn } from "./history.ts";
import { lacksPods, runs, type PodsByRevision, type WorkloadPods } from "./pods.ts";

/** A workload that owns its pods, as one release sees it. */
export interface WorkloadView extends PodsByRevision {
  owned: WorkloadPods;
  context: DriverContext;
  /** Pods that a rollback in batches found at its revision. They are not among `updated`. */
  spared: Pod[];
  /** The pods that the steps count. */
  replicas: number;
  /** Whether a pod that goes, and is not released, comes back as a stable one. */
  restores: boolean;
}

/**
 * How stable pods can return while the template is still the one under release: by themselves, as pods go, or
 * only with the stable template. A rollback in batches has no way back, since it would ship what it took back.
 */
export function wayBack(view: WorkloadView): "pods" | "template" | undefined {
  const { template, restores, context, label } = view;
  if (template !== "released" || context.target.rollback || label.stable === label.updated) return undefined;
  return restores ? "pods" : stableTemplateOf(view) && "template";
}

/** Whether the workload's controller makes its pods of another revision than the stable one, and can be set back. */
export function hasAdvanced(view: WorkloadView): boolean {
  const { current, replicas } = view.owned;
  return replicas > 0 && current !== undefined && wayBack(view) === "template";
}

/** The cache may have lacked the stable revision when the release began. */
export function stableTemplateOf({
  owned,
  context: { target, snapshot },
}: WorkloadView): PodTemplate | undefined {
  return target.stableTemplate ?? templateIn(historyOf(owned, snapshot), target.stableRevision);
}

/**
 * Why a DaemonSet may not roll yet, if so. Its controller replaces all old pods that are not available at once, even
 * if they are the only ready ones and only wait for `minReadySeconds`.
 */
export function awaitsAvailablePod({ owned }: WorkloadView): string | undefined {
  const { workload, profile, pods, latest } = owned;
  const { returnsAsLatest, availability } = profile;
  if (!returnsAsLatest || !latest || !readField(workload, availability?.minReadySeconds)) return undefined;
  const ready = pods.filter(isReady);
  const onlyOldServe = ready.length > 0 && !ready.some((pod) => runs(owned, pod, latest));
  if (!onlyOldServe || readField(workload, availability?.pods)) return undefined;
  return `waiting for a pod of ${nameOf(workload)} to have been ready for minReadySeconds`;
}

/** Whether a pod is missing that will come back as the revision under release, unless the template is restored. */
export function awaitsNewPod(view: WorkloadView): boolean {
  const { owned } = view;
  return owned.profile.returnsAsLatest === true && lacksPods(owned) && wayBack(view) === "template";
}
