// Callers inside the cluster reach the pods through a Service, with no route to split them.

import { RELEASE, SERVICE } from "../../../../src/core/kinds.ts";
import { matchesSelector } from "../../../../src/core/snapshot.ts";
import { areStepsOver } from "../../../../src/engine/progress.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { stopsServing } from "../../pods.ts";
import { Violation } from "../../promises/violation.ts";
import type { Workload } from "../../promises/workload.ts";
import { openRelease, releasedOf } from "../../releases.ts";
import { STYLES } from "../../styles.ts";
import { GRACE_SECONDS, versionOf } from "../../world.ts";
import { INNER } from "./manifests.ts";

const LAG_MS = GRACE_SECONDS * 1000 - 100;

const isPinned = (selector): boolean => Object.keys(selector).length > 1;
const behind = (matchLabels, pods: any[]) =>
  pods.filter((pod) => matchesSelector(pod.metadata.labels, { matchLabels }));
const weightOf = ({ split }): number => (split ? (split.matches ? 0 : split.weight) : 100);

/** For a release that steers traffic, by routes or else `bySelectors`. Returns the check to make at rest. */
export function watchCallers(workload: Workload, bySelectors: boolean): () => void {
  const { world } = workload;
  const past: { name: string; selector: object; until: number }[] = [];
  /** A Service that has just been made selects what its manifest says. */
  let isFresh = false;

  const current = (name: string) => world.get(SERVICE, name)?.spec.selector;
  /** Each selector that a node may still be acting on. */
  const recent = (name: string) => [
    ...past
      .filter((each) => each.name === name && each.until + LAG_MS > world.now)
      .map((each) => each.selector),
    ...(current(name) ? [current(name)] : []),
  ];

  function checkGrant({ spec, status: { progress } }): void {
    const step = spec.plan.steps[progress.step - 1];
    if (!progress.pin.value || areStepsOver(progress) || isFresh || recent(INNER).every(isPinned)) return;
    if (bySelectors && progress.routes.value) return;
    const amount = step.pods.web;
    // In a Deployment's batches, a percentage below 100 leaves one stable pod: 80% of 2 is 1.
    const sparesOne = workload.style === STYLES.batches && typeof amount === "string" && amount !== "100%";
    const podsAt = (size: number) =>
      Math.min(countOf(amount, size), sparesOne && size > 1 ? size - 1 : Infinity);
    const fits = (size: number) => 100 * (podsAt(size) - 1) < weightOf(step) * size;
    // A number of pods shrinks with the workload.
    if (![...workload.sizes, progress.sizes?.web?.largest ?? 0].some(fits))
      throw new Violation("Exposure", `a step's pods are granted while Service ${INNER} is not pinned`);
  }

  function checkEndpoints(lost): void {
    const pods = [...livePods(world).filter(isServing), ...workload.losses];
    const isDead = (selector) => behind(selector, pods).length === 0;
    const hasLost = recent(INNER).some(
      (each) => isPinned(each) && isDead(each) && behind(each, [lost]).length > 0,
    );
    // Whether the routes' own Service may lose its last pod is judged with the routes.
    const othersServe = bySelectors
      ? pods.length > 0 && workload.sizes.length === 1
      : !recent("web").some(isDead);
    // A workload that is deleted or scaled to 0 is asked to have no pod.
    if (hasLost && othersServe && workload.size > 0 && workload.live)
      throw new Violation("No dropped request", `Service ${INNER} is pinned, and has no ready pod`);
  }

  world.listen((change) => {
    const { old, object }: any = change;
    if (object.kind === SERVICE.kind) {
      if (old) past.push({ name: old.metadata.name, selector: old.spec.selector, until: world.now });
      else isFresh ||= object.metadata.name === INNER;
    }
    if (world.disrupted) return;
    if (stopsServing(change)) checkEndpoints(old);
    const granted = (release) => release?.status.progress.granted.web;
    if (object.kind === RELEASE.kind && granted(object) !== undefined && granted(object) !== granted(old))
      checkGrant(object);
  });

  return () => {
    isFresh = false;
    const release = openRelease(world);
    const { step, pin, stepState } = release?.status.progress ?? {};
    if (!current(INNER) || !pin?.value || stepState.type !== "InPlace") return;
    if (areStepsOver(release.status.progress)) return;
    const version = releasedOf(release.spec.targets[0]);
    const pods = livePods(world);
    // A new rollout id releases the revision that is there.
    if (pods.every((pod) => versionOf(pod) === version)) return;
    const added = behind(current(INNER), pods).filter((pod) => versionOf(pod) === version).length;
    const weight = weightOf(release.spec.plan.steps[step - 1]);
    if (100 * added > weight * Math.max(pods.length, workload.size))
      throw new Violation("Exposure", `Service ${INNER} has ${added} new pods at a step of ${weight}%`);
  };
}
