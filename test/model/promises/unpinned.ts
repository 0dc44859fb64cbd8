// Where the pin has to come off whichever pods are left, those get traffic by their count, for as long as that lasts.

import { countOf } from "../../../src/rehearsal/cluster/deployments.ts";
import { livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { styleOf } from "../styles.ts";
import { openRelease, stableVersion } from "../user.ts";
import { BROKEN, versionOf } from "../world.ts";
import { recentReplicas, type Scene } from "./watch.ts";

export const isPinned = ({ selectors }): boolean => Object.keys(selectors.web ?? {}).length > 1;

/** No stable pod is left, and none can come back. In blue-green, Kruise then makes the new revision the current one. */
export function isExhausted({ world, scenario }: Scene, release): boolean {
  const style = styleOf(scenario);
  const stable = stableVersion(release);
  const { spec, status } = world.get(style.kind) ?? {};
  // Its status may be late in saying so.
  const pods = livePods(world).map(versionOf);
  const isDone = pods.length === spec?.replicas && pods.every((version) => version === versionOf({ spec }));
  const advanced =
    scenario.style === "cloneSetBlueGreen" && (status?.currentRevision !== `web-${stable}` || isDone);
  return (style.restores === false || advanced) && !pods.includes(stable);
}

export function unpinnedVersions(
  scene: Scene,
  failing: () => string[],
): { has(version: string): boolean; atRest(): void } {
  const { world, scenario, proxy } = scene;
  const style = styleOf(scenario);
  const replicas = recentReplicas(scene);
  const excused = new Set<string>();

  /** Those that a release left as they were when it ended. Their pods may be the last that serve. */
  const handedBack = new Set<string>();

  /** With no Rollout to promote it, the user ships another template in place of one of which no pod works. */
  function replacesDead(stable: string): boolean {
    const workload = world.get(style.kind);
    const count = (versions: string[]): number => versions.filter((each) => each === stable).length;
    const started = livePods(world).filter(({ status }) => status.phase === "Running");
    const isDead = stable === BROKEN || count(failing()) >= Math.max(1, count(started.map(versionOf)));
    return isDead && workload !== undefined && versionOf(workload) !== stable;
  }

  function isHandedBackAsItIs(release): boolean {
    const { outcome } = release.status.progress;
    const stable = stableVersion(release);
    if (outcome === "Promoted") return stable === BROKEN || failing().includes(stable);
    if (outcome !== "Abandoned") return false;
    return (scenario.finishesOnDeletion && !scenario.guard) || replacesDead(stable);
  }

  /** Whether this version's pods cannot be kept from the stable Service's requests just now. */
  function hasCause(version: string): boolean {
    const release = openRelease(world);
    if (!release) return false;
    const { step, outcome, pin } = release.status.progress;
    const [released] = release.spec.targets[0].images;
    if (isHandedBackAsItIs(release)) return true;
    if (pin.value) return false;
    if (isExhausted(scene, release)) return true;
    if (style.restores !== false || version === released) return false;
    // Pods of an interrupted revision go only as the kind's controller, or the step, takes them.
    const amount = outcome ? undefined : release.spec.plan.steps[step - 1]?.pods.web;
    const { length } = livePods(world).filter((pod) => versionOf(pod) === released);
    return (
      style.pods === "count" ||
      (amount !== undefined && replicas.values.some((total) => length >= countOf(amount, total)))
    );
  }

  /** An excuse ends with its cause, once the version's pods are gone or every proxy has the pin again. */
  function update(rested: boolean): void {
    const present = new Set(livePods(world).map(versionOf));
    const pinned = excused.size > 0 && proxy.recent.every(isPinned);
    for (const version of excused) {
      if (!pinned && present.has(version) && (!rested || handedBack.has(version))) continue;
      excused.delete(version);
      handedBack.delete(version);
    }
    for (const version of present) if (!excused.has(version) && hasCause(version)) excused.add(version);
    const release = openRelease(world);
    if (release?.status.progress.handBack && isHandedBackAsItIs(release))
      for (const version of excused) handedBack.add(version);
  }

  world.listen(
    ({ object }) => ["Pod", "Release", "Service", style.kind.kind].includes(object.kind) && update(false),
  );
  return { has: (version) => excused.has(version), atRest: () => update(true) };
}
