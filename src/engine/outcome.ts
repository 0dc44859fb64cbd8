import type { TargetState } from "./observation.ts";
import { isTakenBack, type Outcome } from "./progress.ts";
import type { Situation } from "./situation.ts";
import { mostPods } from "./sizes.ts";

/** What the user's own changes make of the release, whatever step it is at. Undefined: it goes on. */
export function outcomeOf(situation: Situation): Outcome | undefined {
  const { progress, targets, abandoned } = situation;
  const { outcome } = progress;
  // What was done to the others can be judged only with all of them in sight.
  if (targets.some(({ unseen }) => unseen)) return outcome ?? (abandoned ? "Abandoned" : undefined);
  const present = targets.filter(({ template }) => template !== "gone");
  const changed = hasChanged(situation);

  // Once the workloads have resumed, a change is the business of the next release.
  if (progress.handBack) return changed ? afterLateChange(situation) : outcome;
  if (present.length < targets.length || present.some(({ held }) => !held)) return "Abandoned";
  if (present.every(({ template }) => template === "stable")) return afterRollback(situation);
  // Another revision is not the rejected one, so letting go may ship it. Where the hold stays, none is shipped.
  const newer = present.filter(({ template }) => template === "newer").length;
  if (abandoned && newer >= (situation.plan.endings.letGo === "holds" ? 1 : present.length))
    return hidesRejected(situation) ? "Superseded" : "Abandoned";
  if (outcome === "Aborted") return afterAbort(situation, changed);
  if (abandoned) return afterAbandoning(situation, changed);
  if (changed) return restarts(situation) ? "Superseded" : undefined;
  // A release that is scaled to 0 waits, or the next scaling would give its revision every pod.
  const empty = present.every(({ replicas, beganEmpty }) => replicas === 0 && beganEmpty);
  return outcome ?? (empty ? "Skipped" : undefined);
}

function hasChanged({ progress: { outcome, handBack }, targets }: Situation): boolean {
  const expected = outcome === "RolledBack" ? "stable" : "released";
  // An abort may restore the template of some targets and not of others.
  const harmless = [expected, "unknown", "gone", ...(outcome === "Aborted" && !handBack ? ["stable"] : [])];
  return targets.some(({ held, template }) => held && !harmless.includes(template));
}

/** The targets whose unapproved pods only the pin keeps from the stable Service's requests. */
function behindPin({ plan, goesBack, progress, targets }: Situation): TargetState[] {
  // An order to stop leaves the pods where they are.
  if (!progress.pin.value || (plan.endings.letGo === "holds" && !goesBack)) return [];
  return targets.filter(({ updated, strays }) => updated.pods + strays.pods > 0);
}

/**
 * Unpinning would give traffic to the pods that are being taken back. Another release finishes that first, unless no
 * stable pod works: the new template is then the only way to a Service that serves.
 */
function hidesRejected(situation: Situation): boolean {
  const { goesBack, progress } = situation;
  const canGoBack = ({ stable }: TargetState): boolean => !stable.problem || stable.ready > 0;
  return goesBack === true && isTakenBack(progress.outcome) && behindPin(situation).some(canGoBack);
}

/** With nobody to begin the next release, a plan that keeps the hold must not resume the change. */
function afterLateChange({
  plan,
  progress: { outcome },
  targets,
  abandoned,
}: Situation): Outcome | undefined {
  // Nor can one begin without all of its workloads.
  if (!abandoned && targets.every(({ template }) => template !== "gone")) return "Superseded";
  return plan.endings.letGo === "holds" && outcome !== "Aborted" ? "Abandoned" : outcome;
}

function afterAbandoning({ progress: { outcome, rejection } }: Situation, changed: boolean): Outcome {
  if (outcome === "RolledBack" && !changed) return outcome;
  if (rejection !== undefined) return "Aborted";
  return outcome === "Promoted" && !changed ? outcome : "Abandoned";
}

/** Letting go of a rejected revision must not ship it. */
function afterAbort({ progress, abandoned }: Situation, changed: boolean): Outcome {
  const retried = progress.rejection === undefined;
  return !abandoned && (changed || retried) ? "Superseded" : "Aborted";
}

function afterRollback(situation: Situation): Outcome | undefined {
  const { plan, progress, targets, abandoned } = situation;
  // Letting go must not depend on stable pods that cannot start, unless it would give their traffic to others.
  const isStuck = ({ stable, replacesPods }: TargetState): boolean =>
    stable.problem !== undefined && (replacesPods || stable.ready === 0);
  if (abandoned)
    return targets.some(isStuck) && behindPin(situation).length === 0 ? "Abandoned" : "RolledBack";
  // Admission holds no update at 0 replicas, so only this release can keep the rejected template out.
  const isEmpty = targets.every(({ replicas }) => replicas === 0);
  if (progress.outcome === "Aborted" && progress.rejection !== undefined && isEmpty) return "Aborted";
  if (progress.outcome) return "RolledBack";
  if (plan.paused && !isOverrun(situation)) return undefined;
  const inSteps = plan.endings.rollback === "inSteps" && targets.some(({ updated }) => updated.pods > 0);
  return inSteps ? "Superseded" : "RolledBack";
}

function restarts(situation: Situation): boolean {
  const { plan, progress, targets } = situation;
  if (progress.outcome || isOverrun(situation)) return true;
  const newPodsExist = targets.some(({ updated, replicas }) => updated.pods > 0 && replicas > 0);
  return !plan.paused && !(plan.endings.newerRevision === "waits" && newPodsExist);
}

/**
 * Whether Kubernetes gives out pods that no step has released, or has left the stable revision none. A changed
 * template then waits for nothing, since only its own release can put that right.
 */
function isOverrun(situation: Situation): boolean {
  return situation.targets.some((target) => {
    const { surplus, overrun, replicas, replacesPods, stable, updated } = target;
    if (!surplus || overrun) return surplus !== undefined;
    if (situation.plan.endings.newerRevision === "waits") return replicas > 0 && stable.pods === 0;
    const canGo = stable.pods === 0 || (replacesPods && (surplus === "returns" || surplus === "aborts"));
    return canGo && updated.pods > mostPods(situation, target);
  });
}
