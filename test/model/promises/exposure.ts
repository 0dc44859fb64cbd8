// No version gets more pods or traffic than the steps that it has reached allow.

import { POD, RELEASE, REPLICA_SET, ROLLOUT } from "../../../src/core/kinds.ts";
import { WORKLOAD_TYPE } from "../../../src/core/kruise-keys.ts";
import { controllerOf, isControlledBy, isDeleting } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { countOf } from "../../../src/rehearsal/cluster/deployments.ts";
import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { templateHash } from "../../../src/workloads/template.ts";
import { unapprovedOf } from "../../../src/workloads/holding/note.ts";
import { NETWORK_KINDS, trafficOf } from "../proxy.ts";
import { isStopped, styleOf } from "../styles.ts";
import { BACKUP } from "../upheavals.ts";
import { isHeld, isSteered, openRelease, shownSteps, stableVersion } from "../user.ts";
import { BROKEN, versionOf } from "../world.ts";
import { unbiddenPods } from "./unbidden.ts";
import { isExhausted, isPinned, unpinnedVersions } from "./unpinned.ts";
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
  let size = replicas.current;
  /** The most that each version has been allowed, since pods already released stay. */
  const allowances = new Map([
    ["v1", ALL],
    [UNBIDDEN, ALL],
  ]);
  /** What Kubernetes may give a version when the workload grows. Sluice has taken it back once all is at rest. */
  const windfalls = new Map<string, number>();
  /** Since all was last at rest, the workload was made again over its pods, or has had 0 replicas. */
  let isFresh = false;
  /** The versions that Kubernetes has filled it with. Their pods serve until they are taken back, unless there is a pin. */
  const filling = new Set<string>();
  let followed: string;
  /** The steps that each version has reached, and the largest size that it has been released at. */
  const reached = new Map<string, { steps: Set<any>; peak: number }>();
  const byCount = unpinnedVersions(scene, failingVersions(scene));
  const versions = new Map<string, string>();
  /** The version that is aborted, for as long as it is the template. */
  let rejected: string | undefined;
  /** The version that was left held when its Rollout went. */
  let left: string | undefined;
  const plans = [stepsIn(user.manifests.rollout)];
  /** The replicas have changed since all was last at rest, and Sluice has yet to make a write in answer. */
  let unanswered = false;
  let hasShrunk = false;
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
  function allowanceOf(step, total: number, peak = total) {
    const amount = step.replicas;
    const podsAt = (size: number): number => {
      const spared =
        scenario.style === "batches" && typeof amount === "string" && amount !== "100%" && size > 1;
      return Math.min(countOf(amount, size), size - Number(spared));
    };
    // No change of size promotes.
    const takesAll = replaces && peak > 0 && podsAt(peak) >= peak;
    const pods = replaces && !takesAll ? Math.min(podsAt(total), Math.max(0, total - 1)) : podsAt(total);
    return { pods, traffic: takesAll && pods >= total ? 100 : (weightOf(step) ?? 100) };
  }

  function followOutcome(release, version: string): void {
    const { outcome } = release.status.progress;
    if (outcome === "Aborted" && release === (openRelease(world) ?? release))
      rejected = release.status.progress.rejection && version;
    else if (!outcome || (outcome === "Abandoned" && templateVersion() !== rejected)) rejected = undefined;
    if (outcome === "Promoted" && !release.status.progress.endedAt) raise(version, ALL);
  }

  /** Having every pod makes no revision the stable one. */
  function checkSuccession(release): void {
    const before = world.cluster.list<any>(RELEASE).find(({ status }) => !status.progress.endedAt);
    if (!before || before.spec.targets[0].uid !== release.spec.targets[0].uid) return;
    const [was, is] = [before, release].map(stableVersion);
    if (is !== was && !before.status.progress.outcome && allowed(is).pods !== ALL.pods)
      fail(`${is} has become the stable version, and was never promoted`);
  }

  function followRelease(release): void {
    const version = versions.get(release.spec.targets[0].revision);
    const { step, outcome } = release.status.progress;
    const { pods, split } = release.spec.plan.steps[step - 1] ?? {};
    followOutcome(release, version);
    if (outcome || !pods) return;
    // The release may be an edit behind, but only a step that the user wrote allows anything.
    const candidates = plans.flatMap((steps) => steps[step - 1] ?? []);
    const written = candidates.findLast(
      (each) => each.replicas === pods.web && weightOf(each) === (split && (split.weight ?? 0)),
    );
    if (!reached.has(version)) reached.set(version, { steps: new Set(), peak: 0 });
    // A new release knows no earlier size.
    if (release.metadata.uid !== followed) reached.get(version).peak = 0;
    followed = release.metadata.uid;
    reached.get(version).steps.add(written ?? candidates.at(-1));
    allowSteps(version);
  }

  function allowSteps(version: string): void {
    const { steps, peak } = reached.get(version);
    for (const total of replicas.values) {
      for (const step of steps) raise(version, allowanceOf(step, total, Math.max(total, peak)));
    }
  }

  /** Only a size that all has rested at is sure to be known. */
  function notePeak(): void {
    const release = openRelease(world);
    const version = release && versions.get(release.spec.targets[0].revision);
    for (const [each, record] of reached)
      record.peak = each === version && !release.status.progress.outcome ? Math.max(record.peak, size) : 0;
  }

  function learnNames(workload): void {
    const version = versionOf(workload);
    for (const name of [templateHash(workload.spec.template), `web-${version}`, version])
      versions.set(name, version);
  }

  function followUser({ old, object, gone }: Change): void {
    const workload = world.get(user.manifests.workload);
    if (object.kind === ROLLOUT.kind && !gone) plans.push(stepsIn(object));
    const before = size;
    size = replicas.current;
    unanswered ||= size !== before;
    if (workload) {
      learnNames(workload);
      followLettingGo({ old, object, gone }, workload);
      if (object === workload || size !== before)
        followUpdate(object === workload ? old : workload, workload, before);
      followFreshStart(workload);
    }
    hasShrunk ||= size < before;
  }

  /** Letting go needs an order: the feature gate, disabling, or another template. A guard has its say on the first two. */
  function followLettingGo({ old, object, gone }: Omit<Change, "manager">, workload): void {
    const version = versionOf(workload);
    const steered = isSteered(world);
    const deleted = [ROLLOUT.kind, RELEASE.kind].includes(object.kind) && (gone || isDeleting(object));
    const finishes = deleted
      ? scenario.finishesOnDeletion
      : object.kind === ROLLOUT.kind && object.spec.disabled;
    const changed = object === workload && old && versionOf(old) !== version;
    if (finishes && !scenario.guard) {
      if (version !== rejected) raise(version, ALL);
    } else if (deleted && isHeld(workload)) left ??= version;
    if (!changed || version === left) return;
    left = undefined;
    if (version !== rejected && (!steered || (replicas.values.includes(0) && !isHeld(old))))
      raise(version, ALL);
  }

  function followUpdate(old, workload, before: number): void {
    const version = versionOf(workload);
    isFresh ||= old ? before === 0 : livePods(world).length > 0;
    if (!old && !unapprovedOf(workload)) rejected = left = undefined;
    const isNewlyHeld = old && !isHeld(old) && isHeld(workload) && isSteered(world);
    if (!isHeld(old) && goesThrough(old, workload, before)) {
      rejected = left = undefined;
      raise(version, ALL);
    } else if (before === size && isNewlyHeld && !isStillOut(version, workload)) forget(version);
    if (before !== size) followScaling(before, size);
  }

  /** Its controller has yet to see it, and will start every pod from whatever template it finds. */
  function isUnseen(workload): boolean {
    return (
      style.pods !== "replicaSets" && workload && !workload.status && livePods(world).every(controllerOf)
    );
  }

  /** An update goes through when there is no pod, no Rollout, or the user starts a parked workload. */
  function goesThrough(old, workload, before: number): boolean {
    const empty = isUnseen(old) || before === 0 || livePods(world).length === 0 || refills(workload);
    // One that is made again beside its pods keeps its step, if a Rollout is there to hold it.
    if (!old) return empty || !isSteered(world);
    // A paused Deployment starts its stable ReplicaSet, but an empty StatefulSet forgets its stable revision.
    if (empty && !old.spec.paused && versionOf(old) !== versionOf(workload)) return true;
    const unlabelled = !sluice.admits && !old.metadata.labels?.[WORKLOAD_TYPE];
    return unlabelled || (!isStopped(workload) && (isStopped(old) || !isSteered(world)));
  }

  function forget(version: string): void {
    allowances.delete(version);
    reached.delete(version);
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

  /** A workload that is new, or has had no pods, takes its template for the current revision, and fills every gap with it. */
  function followFreshStart(workload): void {
    if (style.pods === "replicaSets" || !isFresh) return;
    const missing = size - livePods(world).filter((pod) => !isScaledAway(scene, pod)).length;
    for (const version of [versionOf(workload), workload.status?.currentRevision?.replace("web-", "")]) {
      if (!version || missing <= 0) continue;
      windfalls.set(version, Math.max(windfalls.get(version) ?? 0, podsOf(version) + missing));
      filling.add(version);
    }
  }

  /** Kubernetes keeps each version's ratio, fills a lone ReplicaSet, and gives added ordinals the new template. */
  function followScaling(from: number, to: number): void {
    const release = openRelease(world);
    const released = release && versions.get(release.spec.targets[0].revision);
    for (const [version, allowance] of allowances) {
      const pods = Math.max(allowance.pods, windfalls.get(version) ?? 0);
      const [added, inRatio] = [pods + to - from, Math.ceil((pods * to) / (from || to || 1))];
      const scaled = { ordinals: added, count: Math.max(added, inRatio) }[style.pods] ?? inRatio;
      const heeded =
        scenario.style === "batches" && !hasShrunk && pods < reached.get(version)?.peak && pods >= from;
      if (version !== released && version !== templateVersion()) raise(version, { pods: scaled, traffic: 0 });
      else if (!heeded) windfalls.set(version, Math.max(pods, scaled, from === 0 && hasShrunk ? to : 0));
    }
    if (reached.has(released) && !release.status.progress.outcome) allowSteps(released);
  }

  function fail(detail: string): never {
    throw new Violation(sluice.admits ? "Exposure" : "Safe without us", detail);
  }

  function checkPods(version: string): void {
    const [pods, most] = [podsOf(version), Math.max(allowed(version).pods, windfalls.get(version) ?? 0)];
    if (pods > most) fail(`${version} has ${pods} pods, and may have ${most}`);
  }

  function checkTraffic(): void {
    const pods = livePods(world);
    for (const network of proxy.recent) {
      for (const [version, share] of Object.entries(trafficOf(network, pods, releasedAs))) {
        const { traffic } = allowed(version);
        const isExcused = byCount.has(version) || (filling.has(version) && !isPinned(network));
        if (share > traffic + 0.01 && !isExcused)
          fail(`${version} gets ${share.toFixed()}% of the traffic, and may get ${traffic}%`);
      }
    }
  }

  /** Unlike pods, traffic does go back for an earlier step. */
  function checkPause({ old, object: rollout }: Change): void {
    const shown = world.disrupted ? undefined : shownSteps(rollout);
    if (shown?.currentStepState !== "StepPaused" || shownSteps(old)?.currentStepState === "StepPaused")
      return;
    const step = stepsIn(rollout)[shown.currentStepIndex - 1];
    const version = versions.get(shown.canaryRevision ?? shown.updatedRevision);
    const pods = livePods(world);
    if (pods.every((pod) => versionOf(pod) === version) || replicas.values.length > 1) return;
    // An earlier step has released every pod, and the last old one is a surge's surplus.
    if (scenario.style === "cloneSet" && podsOf(version) >= replicas.current) return;
    if (openRelease(world) && isExhausted(scene, openRelease(world))) return;
    const { traffic } = allowanceOf(step, replicas.current);
    const share = Math.max(
      ...proxy.current.map((network) => trafficOf(network, pods, releasedAs)[version] ?? 0),
    );
    if (share > traffic + 0.01)
      fail(`${version} gets ${share.toFixed()}% of the traffic at a pause of ${traffic}%`);
  }

  learnNames(world.get(user.manifests.workload));
  world.listen((change) => {
    const { object, manager } = change;
    if (object.kind === RELEASE.kind && !change.old) checkSuccession(object);
    if (manager === FIELD_MANAGER && [REPLICA_SET.kind, style.kind.kind].includes(object.kind))
      unanswered = false;
    if (manager === "user") followUser(change);
    else if (manager === BACKUP) return;
    else if (object.kind === RELEASE.kind && !change.old?.status.progress.endedAt) followRelease(object);
    else if (object.kind === ROLLOUT.kind) checkPause(change);
    // Kubernetes shares a change of replicas between blue and green by its own rounding, which we then correct.
    const rounding = scenario.style === "blueGreen" && (replicas.values.length > 1 || unanswered);
    // A ReplicaSet that is made for a workload that has just been deleted goes again at once.
    if (isNewPod(change) && manager !== BACKUP && !rounding && world.get(style.kind))
      checkPods(releasedAs(object));
    if (!world.disrupted && (object.kind === POD.kind || NETWORK_KINDS.includes(object.kind))) checkTraffic();
  });

  return () => {
    unanswered = hasShrunk = isFresh = false;
    byCount.atRest();
    notePeak();
    // Stable pods that cannot start take the place of none.
    const release = openRelease(world);
    if (!release || stableVersion(release) !== BROKEN) {
      // Pods of an interrupted revision go only as such a kind's controller, or a step, takes them.
      const stays = (version: string) => style.restores === false && version !== templateVersion();
      for (const version of windfalls.keys()) if (!stays(version)) windfalls.delete(version);
      for (const version of filling) if (!stays(version)) filling.delete(version);
      forget(rejected);
      if (!release && isHeld(world.get(style.kind))) forget(left);
    }
    checkTraffic();
    for (const pod of livePods(world)) checkPods(releasedAs(pod));
    // Only behind a partition are pods made of the current revision.
    const workload = world.get(user.manifests.workload);
    if (release && isStopped(workload) && workload.status.currentRevision === `web-${rejected}`)
      fail(`every new pod would be ${rejected}`);
  };
}
