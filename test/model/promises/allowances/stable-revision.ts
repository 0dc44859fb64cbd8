// The rows under "The stable revision fails, or cannot come back" in docs/allowances.md. Each function quotes the start of its row.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import { stableOf } from "../../releases.ts";
import { STYLES } from "../../styles.ts";
import { BROKEN, versionOf, type World } from "../../world.ts";
import type { Workload } from "../workload.ts";

const outcomeOf = ({ release }: Workload): string | undefined => release?.status.progress.outcome;

/** Row: "Traffic may return to fewer stable pods" */
export function podsThatCannotBeStable(workload: Workload, stable: string): number {
  const { style, size, pods, release, currentRevision } = workload;
  const hasAdvanced = style === STYLES.cloneSet && currentRevision !== stable;
  if (style.restores !== false && !hasAdvanced) return 0;
  const versions = pods.map(versionOf);
  const lostUnder = (template: string): number => {
    const others = versions.filter((version) => version !== stable && version !== template);
    // While some are lost the routes go at once, and neither those of the template nor missing ones can be made stable.
    if (template !== stable && release?.status.progress.canaryService === "inherited" && others.length > 0)
      return Math.max(others.length, size - versions.filter((version) => version === stable).length);
    // With the stable template they can, unless only a count says which pods go and they are not all alike.
    return template !== stable || (style.pods === "count" && new Set(others).size > 1) ? others.length : 0;
  };
  return Math.max(...[...workload.templates, workload.template].map(lostUnder));
}

/**
 * Row: "Once the pin is off"
 *
 * Pods of an interrupted revision go only as such a kind's controller, or a step, takes them.
 */
export function cannotBeMadeStable({ style, template }: Workload, version: string): boolean {
  return style.restores === false && version !== template;
}

/** Row: "A step without a split lets" */
export function losesPinBesideStrays(workload: Workload, version: string): boolean {
  const { name, style, sizes, pods, release, released } = workload;
  if (style.restores !== false || version === released) return false;
  if (style.pods === "count") return true;
  const { step, outcome } = release.status.progress;
  const amount = outcome ? undefined : release.spec.plan.steps[step - 1]?.pods[name];
  const { length } = pods.filter((pod) => versionOf(pod) === released);
  return amount !== undefined && sizes.some((size) => length >= countOf(amount, size));
}

/**
 * Row: "A blue-green CloneSet that has lost"
 *
 * So with a DaemonSet or a custom kind, where no stable pod can come back.
 */
export function hasNoStablePodLeft({ style, live, pods, stable, currentRevision }: Workload): boolean {
  const versions = pods.map(versionOf);
  if (stable === undefined || versions.includes(stable)) return false;
  // Its status may be late in saying that the new revision is the current one.
  const isDone =
    versions.length === live?.spec.replicas && versions.every((each) => each === versionOf(live));
  return (
    style.restores === false || (style === STYLES.cloneSetBlueGreen && (currentRevision !== stable || isDone))
  );
}

/** Row: "A rejected revision keeps its pods" */
export function keepsRejectedPods({ release }: Workload): boolean {
  return release?.spec.targets.some((target) => stableOf(target) === BROKEN) ?? false;
}

/**
 * Row: "A rejected revision keeps its pods"
 *
 * With no Rollout to promote it, the user ships another template in place of one of which no pod works.
 */
export function isLetGoWithNoWorkingPod(workload: Workload): boolean {
  if (outcomeOf(workload) !== "Abandoned") return false;
  const { live, pods, failingPods, stable } = workload;
  const isStable = (pod): boolean => versionOf(pod) === stable;
  const started = pods.filter((pod) => isStable(pod) && pod.status.phase === "Running");
  const isDead = stable === BROKEN || failingPods.filter(isStable).length >= Math.max(1, started.length);
  return isDead && live !== undefined && versionOf(live) !== stable;
}

/** Row: "In canary and blue-green style, traffic goes back" */
export function isNotWaitedFor({ style, release }: Workload, pod): boolean {
  const tookNoPod =
    style.strategy !== "partition" || release?.spec.plan.steps[release.status.progress.step - 1]?.inCopy;
  return Boolean(tookNoPod) && pod.status.phase === "Running";
}

/** Row: "A promotion while a stable pod fails" */
export function isPromotedWhileStableFails(workload: Workload): boolean {
  if (outcomeOf(workload) !== "Promoted") return false;
  const { stable, failingPods } = workload;
  return stable === BROKEN || failingPods.map(versionOf).includes(stable);
}

/**
 * Row: "A release from a stable revision that never gets ready"
 *
 * Returns the names of the workloads that have had such a revision, or started with one, in a set that it keeps up to date.
 */
export function startedFromBroken(world: World): Set<string> {
  const names = new Set<string>();
  world.listen(({ old, object, manager }) => {
    const startsAfresh = manager === "user" && object.spec?.template && !old?.spec.replicas;
    if (startsAfresh && versionOf(object) === BROKEN) names.add(object.metadata.name);
    for (const target of object.kind === RELEASE.kind ? object.spec.targets : [])
      if (stableOf(target) === BROKEN) names.add(target.name);
  });
  return names;
}

/** Row: "A workload that is created with a template that cannot start" */
export function hasNoEarlierTemplate({ stableRevision, stableTemplate }): boolean {
  return stableRevision === "" || !stableTemplate;
}
