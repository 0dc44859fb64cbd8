// The counts that the engine gets of a workload that owns its pods.

import type { Condition } from "kubernetes-types/meta/v1.d.ts";
import { nameOf } from "../../core/objects.ts";
import { NO_PODS } from "../../engine/observation.ts";
import type { Observed } from "../driver.ts";
import { inWords, isLive } from "../pods/readiness.ts";
import { readField } from "../profiles/profile.ts";
import { groupOfPods, hidesOldPods, reported, runs, type WorkloadPods } from "./pods.ts";
import { awaitsNewPod, hasAdvanced, stableTemplateOf, wayBack, type WorkloadView } from "./view.ts";

/** `untouched` says that the workload has yet to let a pod go in this release. */
export function stateOf(view: WorkloadView, untouched: boolean): Observed["state"] {
  const { owned, template, replicas, restores, spared } = view;
  const stable = hasOnlyNewPods(view) ? { ...NO_PODS } : groupOfPods(owned, view.stable);
  const updated = groupOfPods(owned, view.updated);
  const strays = groupOfPods(owned, view.strays);
  const readyInStatus = readField<number>(owned.workload, owned.profile.status.updatedReady);
  if (template === "released" && readyInStatus !== undefined) {
    updated.ready = Math.max(0, Math.min(updated.ready, readyInStatus - groupOfPods(owned, spared).ready));
  }
  stable.ready = Math.min(stable.ready, Math.max(1, mostStableReady(view, updated.ready + strays.ready)));
  updated.problem ??= failureOf(owned);
  // A stable pod that is being replaced is still asked for, and so is one in place of a stray that fails.
  const due = Math.max(replicas - updated.pods - strays.pods, Number(strays.problem !== undefined));
  if (restores) stable.pods = Math.max(stable.pods, due);
  const surplus = fateOfSurplus(view);
  // While the template is unknown, it is most likely still the released one.
  const canReplace =
    template === "unknown" ? surplus === "returns" : template !== "released" || hasAdvanced(view);
  const areStuck = strays.pods > 0 && !restores && !canReplace;
  // Letting go does not wait for pods that nothing can take back.
  const givesUp = view.context.abandoned && template === "released" && !wayBack(view);
  if (updated.pods + strays.pods === 0 && mayHaveNewPods(view, untouched))
    updated.unconfirmed = `the status of ${nameOf(owned.workload)} has yet to confirm it`;
  return {
    template,
    replicas,
    stable,
    updated: givesUp ? { ...NO_PODS, unconfirmed: updated.unconfirmed } : updated,
    strays: areStuck ? NO_PODS : strays,
    ...(areStuck &&
      !givesUp && { stuckStrays: { ...strays, goFirst: owned.profile.returnsAsLatest === true } }),
    surplus,
    ...(isOverrun(view) && { overrun: true }),
    replacesPods: true,
    sparesOne: false,
    // The last stable pod has room only once the last canary pod has gone.
    stableNeeded: Math.max(0, replicas - 1),
  };
}

/** See `TargetState.surplus`. It must not depend on the template, which is unknown for a moment after each write. */
function fateOfSurplus(view: WorkloadView): Observed["state"]["surplus"] {
  const { owned, restores, context } = view;
  if (context.target.rollback || view.label.stable === view.label.updated) return undefined;
  if (restores) return "returns";
  if (!stableTemplateOf(view)) return "stays";
  const { revisions, partition, returnsAsLatest } = owned.profile;
  const aborts = partition && !returnsAsLatest ? "aborts" : "abortsLate";
  if (revisions?.current) return "returns";
  return hidesOldPods(owned) ? "stays" : aborts;
}

/** See `TargetState.overrun`. Nothing keeps a DaemonSet's template from its added pods, so it never counts. */
function isOverrun(view: WorkloadView): boolean {
  const { owned, template, restores, context } = view;
  const { current, latest, replicas, profile } = owned;
  if (template === "released") return hasAdvanced(view) && current === latest;
  if (template === "unknown" || profile.returnsAsLatest) return false;
  if (replicas === 0) return true;
  if (template === "newer" && view.strays.some((pod) => isLive(pod) && runs(owned, pod, latest))) return true;
  const tookEveryPod = current === context.target.revision && !view.stable.some(isLive);
  return current !== undefined && !restores && !tookEveryPod;
}

/** A controller that goes by a partition removes stable pods itself, which status may show before the cache does. */
function mostStableReady({ owned, context, spared }: WorkloadView, othersReady: number): number {
  const { workload, profile } = owned;
  const [pods, latest] = [reported(owned, "pods"), reported(owned, "updated")];
  if (!profile.partition || pods === 0 || spared.length > 0) return Number.POSITIVE_INFINITY;
  const live = statusNames(owned, context.target.stableRevision) ? latest : pods - latest;
  const waits = readField(workload, profile.availability?.minReadySeconds);
  const ready = waits ? undefined : readField<number>(workload, profile.availability?.pods);
  return Math.min(live, (ready ?? Number.POSITIVE_INFINITY) - othersReady);
}

/** The pods' cache may be behind. Only a status that has seen the full hold can say that no new pod is out. */
function mayHaveNewPods(view: WorkloadView, untouched: boolean): boolean {
  const { owned, template, label, context } = view;
  const hurries = context.abandoned && !context.goesBack;
  if (hurries || context.target.rollback || label.stable === label.updated) return false;
  if (template === "stable") return hidesOldPods(owned);
  if (template !== "released") return template === "unknown";
  const rolling = owned.profile.partition !== undefined && !untouched;
  return rolling || reported(owned, "updated") > 0 || awaitsNewPod(view);
}

/** The status may tell before the pods' cache does, and a Service must not be pinned to pods that have gone. */
function hasOnlyNewPods({ owned, template, stable, context: { target } }: WorkloadView): boolean {
  const { profile, replicas } = owned;
  const released = template === "released" || (template === "unknown" && statusNames(owned, target.revision));
  const pods = reported(owned, "pods");
  const noneReturns = pods === replicas || profile.returnsAsLatest === true;
  return released && stable.some(isLive) && pods > 0 && noneReturns && reported(owned, "updated") === pods;
}

/** Whether the status counts the pods of this revision as updated. It may be older than the spec. */
function statusNames({ workload, profile }: WorkloadPods, revision: string): boolean {
  return readField<string>(workload, profile.revisions?.latest)?.endsWith(revision) === true;
}

/** Why the workload's controller cannot make a pod, such as a quota. */
function failureOf({ workload, profile }: WorkloadPods): string | undefined {
  const failure = readField<Condition[]>(workload, "status.conditions")?.find(
    ({ type, status }) => status === "True" && profile.status.failures?.includes(type),
  );
  return failure && inWords(failure);
}
