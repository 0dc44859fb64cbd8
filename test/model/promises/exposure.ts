// No version gets more pods or traffic than the steps that it has reached allow.

import { POD, RELEASE, REPLICA_SET, ROLLOUT } from "../../../src/api/kinds.ts";
import { isControlledBy, isDeleting } from "../../../src/api/objects.ts";
import { WORKLOAD_TYPE } from "../../../src/api/kruise/keys.ts";
import { FIELD_MANAGER } from "../../../src/api/writes.ts";
import { templateHash } from "../../../src/workloads/template.ts";
import type { Change } from "../../../src/preview/cluster/memory-cluster.ts";
import { countOf } from "../../../src/preview/cluster/deployments.ts";
import { livePods } from "../../../src/preview/cluster/pods.ts";
import { BROKEN, versionOf } from "../world.ts";
import { NETWORK_KINDS, trafficOf } from "../proxy.ts";
import { isStopped, styleOf } from "../styles.ts";
import { isHeld, openRelease, shownSteps, stableVersion } from "../user.ts";
import { unbiddenPods } from "./unbidden.ts";
import { failingVersions, isNewPod, isScaledAway, recentReplicas, type Scene, Violation } from "./watch.ts";

const ALL = { pods: Number.POSITIVE_INFINITY, traffic: 100 };
const UNBIDDEN = "unbidden";
const NOTHING = { pods: 0, traffic: 0 };

/** Undefined for a step that steers no traffic. */
function weightOf({ traffic, matches }): number | undefined {
  return traffic || matches ? Number.parseInt(traffic ?? "0", 10) : undefined;
}

function stepsIn({ spec: { strategy } }) {
  return (strategy.canary ?? strategy.blueGreen).steps;
}

/** Returns the check to make whenever all is at rest. */
export function watchExposure(scene: Scene): () => void {
  const { world, scenario, user, sluice, proxy } = scene;
  const replicas = recentReplicas(scene);
  const style = styleOf(scenario);
  const replaces = style.strategy === "partition";
  const unbidden = unbiddenPods(scene);
  const failing = failingVersions(scene);
  let size = replicas.current;
  /** The stable version of the last release. */
  let lastStable = "v1";
  /** The most that each version has been allowed, since pods already released stay. */
  const allowances = new Map([
    ["v1", ALL],
    [UNBIDDEN, ALL],
  ]);
  const versions = new Map<string, string>();
  /** The version that is aborted, for as long as it is the template. */
  let rejected: string | undefined;
  const plans = [stepsIn(user.manifests.rollout)];
  let hasLetGo = false;
  /** The replicas have changed since all was last at rest, and Sluice has yet to make a write in answer. */
  let unanswered = false;
  /** The workload was made since all was last at rest, so it may lack the label that admission goes by. */
  let isNew = false;
  const allowed = (version: string) => allowances.get(version) ?? NOTHING;

  /** A pod that no step released counts against none. */
  const releasedAs = (pod): string => (unbidden.has(pod.metadata.uid) ? UNBIDDEN : versionOf(pod));
  const templateVersion = () => versionOf(user.manifests.workload);
  const podsOf = (version: string) =>
    livePods(world).filter((pod) => releasedAs(pod) === version && !isScaledAway(scene, pod)).length;

  function raise(version: string, { pods, traffic }): void {
    const before = allowed(version);
    allowances.set(version, {
      pods: Math.max(before.pods, pods),
      traffic: Math.max(before.traffic, traffic),
    });
  }

  /** A step with no split leaves traffic to the pod counts, and so does one that replaces every pod. */
  function allowanceOf(step, total: number) {
    const amount = step.replicas;
    const spared =
      scenario.style === "batches" && typeof amount === "string" && amount !== "100%" && total > 1;
    const pods = Math.min(countOf(amount, total), total - Number(spared));
    return { pods, traffic: replaces && pods >= total ? 100 : (weightOf(step) ?? 100) };
  }

  function followOutcome(release, version: string): void {
    const { outcome } = release.status.progress;
    if (outcome === "Aborted" && release === (openRelease(world) ?? release))
      rejected = release.status.progress.rejection && version;
    else if (!outcome || (outcome === "Abandoned" && templateVersion() !== rejected)) rejected = undefined;
    // Once the stable revision has lost its last pod, the one that serves most takes its place.
    if (outcome === "RolledBack" && stableVersion(release) !== rejected) raise(stableVersion(release), ALL);
    if (outcome === "Promoted" && !release.status.progress.endedAt) raise(version, ALL);
    const noneStable =
      outcome === "Promoted" &&
      (stableVersion(release) === BROKEN || failing().includes(stableVersion(release)));
    if ((outcome === "Abandoned" && hasLetGo) || noneStable || (outcome && replicas.values.includes(0))) {
      // The pin has to come off, whichever pods are left.
      for (const each of allowances.keys()) raise(each, { pods: 0, traffic: 100 });
    }
  }

  /** In blue-green, Kruise makes the new revision the current one if the last stable pod is lost. */
  function isExhausted(release): boolean {
    const stable = stableVersion(release);
    const advanced =
      scenario.style === "cloneSetBlueGreen" &&
      world.get(style.kind)?.status?.currentRevision !== `web-${stable}`;
    return (style.restores === false || advanced) && !livePods(world).map(versionOf).includes(stable);
  }

  /** Where no pod can be made stable again, the pin has to come off whichever pods the controller, or the step, has left. */
  function followUnpinned(release, version: string): void {
    const { step, outcome } = release.status.progress;
    const amount = outcome ? undefined : release.spec.plan.steps[step - 1]?.pods.web;
    const { length } = livePods(world).filter((pod) => versionOf(pod) === version);
    const noneDue = amount !== undefined && replicas.values.some((total) => length >= countOf(amount, total));
    for (const each of allowances.keys()) {
      if (isExhausted(release) || ((style.pods === "count" || noneDue) && each !== version))
        raise(each, { pods: 0, traffic: 100 });
    }
  }

  /** A stable revision that has lost its last pod for good leaves the pin to the one that serves most. */
  function followStable(release): void {
    const gone = style.restores === false && !livePods(world).map(versionOf).includes(lastStable);
    lastStable = stableVersion(release);
    if (gone) raise(lastStable, { pods: 0, traffic: 100 });
  }

  function followRelease(release): void {
    const version = versions.get(release.spec.targets[0].revision);
    const { step, outcome } = release.status.progress;
    const { pods, split } = release.spec.plan.steps[step - 1] ?? {};
    followOutcome(release, version);
    if ((style.restores === false || isExhausted(release)) && !release.status.progress.pin.value)
      followUnpinned(release, version);
    if (outcome || !pods) return;
    // The release may be an edit behind, but only a step that the user wrote allows anything.
    const candidates = plans.flatMap((steps) => steps[step - 1] ?? []);
    const written = candidates.findLast(
      (each) => each.replicas === pods.web && weightOf(each) === (split && (split.weight ?? 0)),
    );
    for (const total of replicas.values) {
      const allowance = allowanceOf(written ?? candidates.at(-1), total);
      raise(version, allowance);
      // A batch that goes by the size before is then scaled like one that came before.
      if (scenario.style === "batches" && total > 0)
        raise(version, { pods: Math.ceil((allowance.pods * replicas.current) / total), traffic: 0 });
    }
  }

  function followUser({ old, object }: Change): void {
    const workload = world.get(user.manifests.workload);
    const rollout = world.get(ROLLOUT);
    const steered = rollout && !isDeleting(rollout) && !rollout.spec.disabled;
    if (object === rollout) plans.push(stepsIn(rollout));
    hasLetGo ||= !steered || !workload;
    isNew ||= object === workload && !old;
    const before = size;
    size = replicas.current;
    unanswered ||= size !== before;
    if (!workload) return;
    const version = versionOf(workload);
    for (const name of [templateHash(workload.spec.template), `web-${version}`, version])
      versions.set(name, version);
    if ((!steered || replicas.current === 0) && version !== rejected) raise(version, ALL);
    if (object === workload || size !== before)
      followUpdate(object === workload ? old : workload, workload, { steered, before });
  }

  /** An update goes through when there is no pod, no Rollout, or the user starts a parked workload. */
  function followUpdate(old, workload, { steered, before }): void {
    const version = versionOf(workload);
    // A paused Deployment starts its stable ReplicaSet, but an empty StatefulSet forgets its stable revision.
    const empty = (before === 0 || livePods(world).length === 0 || refills(workload)) && !old?.spec.paused;
    const unlabelled = isNew && !old?.metadata.labels?.[WORKLOAD_TYPE];
    if (!isHeld(old) && (empty || unlabelled || (!isStopped(workload) && (isStopped(old) || !steered)))) {
      rejected = undefined;
      raise(version, ALL);
      if (before !== size) followScaling(before, size);
    } else if (before !== size) followScaling(before, size);
    else if (!isHeld(old) && isHeld(workload) && !isStillOut(version, workload)) allowances.delete(version);
  }

  /** In the gap of a `Recreate`, Kubernetes fills the template's own ReplicaSet, paused or not. */
  function refills(workload): boolean {
    const sets = world.cluster.list<any>(REPLICA_SET).filter((set) => isControlledBy(set, workload));
    return sets.every(({ spec }) => spec.replicas === 0) && sets.map(versionOf).includes(versionOf(workload));
  }

  /** A version that once had every pod starts from nothing when it comes back, unless added pods still get it. */
  function isStillOut(version: string, { status }): boolean {
    return podsOf(version) > 0 || status?.currentRevision === `web-${version}`;
  }

  /** Scaling keeps each version's ratio, but a partition that counts old pods gives added ones the new template. */
  function followScaling(from: number, to: number): void {
    if (style.pods !== "replicaSets" && from === 0 && rejected) raise(rejected, ALL);
    for (const [version, { pods }] of allowances) {
      const [added, inRatio] = [pods + to - from, Math.ceil((pods * to) / (from || to || 1))];
      const byCount = scenario.style === "cloneSet" ? Math.max(added, inRatio) : inRatio;
      const scaled = style.pods === "ordinals" ? added : byCount;
      raise(version, { pods: scaled, traffic: replaces && pods >= to ? 100 : 0 });
    }
    const release = openRelease(world);
    if (release) followRelease(release);
  }

  function fail(detail: string): never {
    throw new Violation(sluice.admits ? "Exposure" : "Safe without us", detail);
  }

  function checkPods(version: string): void {
    const [pods, most] = [podsOf(version), allowed(version).pods];
    if (pods > most) fail(`${version} has ${pods} pods, and may have ${most}`);
  }

  function checkTraffic(): void {
    const pods = livePods(world);
    for (const [version, share] of proxy.recent.flatMap((network) =>
      Object.entries(trafficOf(network, pods, releasedAs)),
    )) {
      const { traffic } = allowed(version);
      if (share > traffic + 0.01)
        fail(`${version} gets ${share.toFixed()}% of the traffic, and may get ${traffic}%`);
    }
  }

  /** Unlike pods, traffic does go back for an earlier step. */
  function checkPause({ old, object: rollout }: Change): void {
    const shown = shownSteps(rollout);
    if (shown?.currentStepState !== "StepPaused" || shownSteps(old)?.currentStepState === "StepPaused")
      return;
    const step = stepsIn(rollout)[shown.currentStepIndex - 1];
    const version = versions.get(shown.canaryRevision ?? shown.updatedRevision);
    const pods = livePods(world);
    if (pods.every((pod) => versionOf(pod) === version) || replicas.values.length > 1) return;
    // An earlier step has released every pod, and the last old one is a surge's surplus.
    if (scenario.style === "cloneSet" && podsOf(version) >= replicas.current) return;
    if (openRelease(world) && isExhausted(openRelease(world))) return;
    const { traffic } = allowanceOf(step, replicas.current);
    const share = Math.max(
      ...proxy.current.map((network) => trafficOf(network, pods, releasedAs)[version] ?? 0),
    );
    if (share > traffic + 0.01)
      fail(`${version} gets ${share.toFixed()}% of the traffic at a pause of ${traffic}%`);
  }

  world.listen((change) => {
    const { object, manager } = change;
    if (object.kind === RELEASE.kind && !change.old) followStable(object);
    if (manager === FIELD_MANAGER && [REPLICA_SET.kind, style.kind.kind].includes(object.kind))
      unanswered = false;
    if (manager === "user") followUser(change);
    else if (object.kind === RELEASE.kind && !change.old?.status.progress.endedAt) followRelease(object);
    else if (object.kind === ROLLOUT.kind) checkPause(change);
    // Kubernetes shares a change of replicas between blue and green by its own rounding, which we then correct.
    const rounding = scenario.style === "blueGreen" && (replicas.values.length > 1 || unanswered);
    // A ReplicaSet that is made for a workload that has just been deleted goes again at once.
    if (isNewPod(change) && !rounding && world.get(style.kind)) checkPods(releasedAs(object));
    if (object.kind === POD.kind || NETWORK_KINDS.includes(object.kind)) checkTraffic();
  });

  return () => {
    isNew = unanswered = false;
    // Stable pods that cannot start take the place of none.
    const release = openRelease(world);
    if (!release || stableVersion(release) !== BROKEN) allowances.delete(rejected);
    for (const pod of livePods(world)) checkPods(releasedAs(pod));
    const current = world.get(user.manifests.workload)?.status.currentRevision;
    if (release && current === `web-${rejected}`) fail(`every new pod would be ${rejected}`);
  };
}
