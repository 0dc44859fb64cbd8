import type { Deployment } from "../../../core/kinds.ts";
import { STABLE_REVISION } from "../../../core/kruise-keys.ts";
import { mark } from "../../../core/objects.ts";
import { assuming, disown, edit, type Write } from "../../../core/writes.ts";
import { type Amount, resolveAmount } from "../../../engine/amounts.ts";
import { claim, converging, dropClaimant, handBack, isClaimed, unclaim } from "../../holding/claim.ts";
import { type SetsByRevision, castAround, setOfRevision } from "../../deployment/sets-by-revision.ts";
import { deploymentDriver } from "../../deployment/driver.ts";
import {
  besideStable,
  deploymentRevisions,
  groupOfSets,
  isDeploymentAt,
  knownSets,
  livePods,
  type PodSet,
  podSetsOf,
  replicasOf,
  runsTemplateOf,
  templateRole,
} from "../../deployment/replica-sets.ts";
import { finishRecreate, rollingOut } from "../../deployment/rolled-out.ts";
import { nextSizes } from "../../deployment/rolling.ts";
import { deleteRivals, resize } from "../../deployment/scaling.ts";
import { limitsOf, mayGetSets, restoreStrategy, stopRolling } from "../../deployment/strategy.ts";
import type { Convergence, Driver, DriverContext, Observed } from "../../driver.ts";
import { isReady } from "../../pods/readiness.ts";
import type { HoldingGoal } from "../../owned-pods/driver.ts";
import { POD_TEMPLATE_HASH } from "../../template.ts";
import { DEPLOYMENT_SETTINGS, endSurge, NEVER, startSurge, surgeFor, userSettings } from "./settings.ts";

/** Kubernetes adds the new pods. We only take away, and put right what its proportional scaling rounds off. */
export const deploymentSurge: Driver<Deployment> = deploymentDriver({
  // Two full sets serve alike, so only the label tells which was there first.
  revisions: (deployment, snapshot, stable) =>
    deploymentRevisions(
      deployment,
      snapshot,
      stable === undefined
        ? surgedFrom(deployment)
        : (setOfRevision(podSetsOf(deployment, snapshot), stable)?.hash ?? stable),
    ),
  isAt: isDeploymentAt,
  observe,
});

interface Scene extends SetsByRevision {
  deployment: Deployment;
  context: DriverContext;
  /** Whether the template is still the one under release. */
  current: boolean;
  sets: PodSet[];
}

function surgedFrom({ metadata, spec }: Deployment): string | undefined {
  return spec.minReadySeconds === NEVER ? metadata.labels?.[STABLE_REVISION] : undefined;
}

function observe(deployment: Deployment, context: DriverContext): Observed {
  const { target, snapshot } = context;
  const sets = podSetsOf(deployment, snapshot).map(countingReadyPods);
  const template = templateRole(deployment, sets, target);
  const current = template === "released";
  const updated = current
    ? sets.find((set) => runsTemplateOf(deployment, set))
    : setOfRevision(sets, target.revision);
  const { stable, strays } = castAround(updated, deployment, sets, target);
  const scene = { deployment, context, current, sets, stable, updated, strays };
  const hides = mayHideSet(scene);
  return {
    state: {
      template,
      replicas: replicasOf(deployment),
      updated: groupOfSets([updated]),
      strays: groupOfSets(strays),
      ...(hides && { lingering: 1 }),
      standsAlone: groupOfSets([updated]).ready >= Math.max(1, replicasOf(deployment)),
      ...besideStable(deployment, stable),
    },
    label: {
      key: POD_TEMPLATE_HASH,
      stable: target.stableRevision,
      updated: updated?.hash,
      assumes: hides ? knownSets(deployment, snapshot) : undefined,
    },
    updatedPods: livePods([updated]),
    converge(goal) {
      if (goal.action === "release") return hold(scene, goal);
      if (goal.action === "revert") return revert(scene, goal);
      return letGo(scene, { complete: goal.action === "resume" && goal.complete });
    },
    park: () => letGo(scene, { paused: true }),
  };
}

/** Kubernetes may have made a set that the cache lacks. `revert` makes sure before it ends the surge. */
function mayHideSet({ deployment, context, sets, stable, updated }: Scene): boolean {
  const others = groupOfSets(sets.filter((set) => set !== stable)).pods;
  return deployment.spec.minReadySeconds === NEVER && !updated && others === 0 && !context.abandoned;
}

/** No pod becomes available in a surge, so being ready has to do. */
function countingReadyPods(set: PodSet): PodSet {
  if (set.replicaSet.spec.minReadySeconds !== NEVER) return set;
  return {
    ...set,
    available: Math.min(set.size, set.replicaSet.status?.readyReplicas ?? 0, set.pods.filter(isReady).length),
  };
}

function hold(scene: Scene, goal: HoldingGoal): Convergence {
  const { deployment, context, updated } = scene;
  const { name, generation } = deployment.metadata;
  const surge = surgeOf(scene, goal);
  // Kubernetes would give the new revision what the stable set lacks, too.
  const full = !scene.stable || scene.stable.size >= replicasOf(deployment);
  const starts = full && mayRun(scene, goal) && goal.action === "release" && (updated?.size ?? 0) < goal.pods;
  const marks = edit(deployment, (draft) => {
    claim(draft, context.claimant);
    mark(draft, "labels", { [STABLE_REVISION]: context.target.stableRevision });
    restoreStrategy(draft);
    startSurge(draft, DEPLOYMENT_SETTINGS, surge);
    if (!mayRun(scene, goal)) draft.spec.paused = true;
    else if (starts) delete draft.spec.paused;
  });
  if (marks.length > 0) {
    // Running, Kubernetes would make room by taking stable pods if there is a set that we do not know of.
    // So it would to meet a lower surge.
    const risky = (starts && deployment.spec.paused) || lowersSurge(deployment, surge);
    const writes = risky ? assuming(knownSets(deployment, context.snapshot), marks) : marks;
    return { writes, pending: `updating Deployment ${name}` };
  }

  const own = disown(deployment, "spec");
  const catchingUp = `waiting for Deployment ${name} to report its pods`;
  if (deployment.status?.observedGeneration !== generation) return { writes: own, pending: catchingUp };
  const sizing =
    clearWay(scene) ?? sizeSets(scene, goal, resolveAmount(surge, replicasOf(deployment), Math.ceil));
  // Clients read the Deployment's status as soon as a step shows as paused.
  const reported = (deployment.status?.readyReplicas ?? 0) >= livePods(scene.sets).filter(isReady).length;
  return {
    writes: [...own, ...sizing.writes],
    pending: sizing.pending ?? (reported ? undefined : catchingUp),
  };
}

/** Scaled up from 0, the paused Deployment has to start the stable set. */
function clearWay({ deployment, sets, stable }: Scene): Convergence | undefined {
  const idle = stable && deployment.spec.paused && replicasOf(deployment) === 0;
  const rivals = idle ? deleteRivals(deployment, sets, stable) : [];
  return rivals.length > 0 ? converging(rivals, "deleting empty ReplicaSets") : undefined;
}

function lowersSurge(deployment: Deployment, surge: Amount): boolean {
  const { minReadySeconds, strategy } = deployment.spec;
  const pods = (amount: Amount): number => resolveAmount(amount, replicasOf(deployment), Math.ceil);
  return minReadySeconds === NEVER && pods(surge) < pods(strategy?.rollingUpdate?.maxSurge ?? 0);
}

/** Running, Kubernetes gives the template all the room that the stable pods leave. */
function mayRun({ current, strays }: Scene, goal: HoldingGoal): boolean {
  return current && goal.action === "release" && goal.pods > 0 && strays.every(({ size }) => size === 0);
}

function surgeOf(scene: Scene, goal: HoldingGoal): Amount {
  const { deployment, updated, strays } = scene;
  const replicas = replicasOf(deployment);
  const current = deployment.spec.strategy?.rollingUpdate?.maxSurge ?? 0;
  const released = updated?.size ?? 0;
  // Kubernetes would meet a lower surge by shrinking the stable revision too.
  const emptying = goal.action === "revert" || strays.some(({ size }) => size > 0);
  // Paused, it would hand a higher one to the largest set, whatever that may have.
  const frozen = released > 0 && !scene.current;
  const { amount, pods } = emptying || frozen ? { amount: current, pods: 0 } : goal;
  return surgeFor({ replicas, amount, pods, released, current });
}

/** One round towards a full stable set, no more new pods than the surge, and no others. */
function sizeSets(scene: Scene, goal: HoldingGoal, surge: number): Convergence {
  const { deployment, stable, updated } = scene;
  const sets = [...new Set([...scene.sets, ...(stable ? [stable] : [])])];
  const replicas = replicasOf(deployment);
  const goalOf = (set: PodSet): number => {
    if (set === stable) return Math.max(replicas, set.size);
    if (set === updated && goal.action === "release") return Math.min(set.size, surge);
    if (!stable) return set.size;
    // What scaling gave it beyond the surge is room that the stable set needs to take the traffic back.
    const routed = set === updated ? goal.keep.updated : goal.keep.strays;
    return routed ? Math.min(set.size, Math.max(1, surge)) : 0;
  };
  const sizings = sets.map((set) => ({ ...set, live: set.size, goal: goalOf(set) }));
  const { type, ...rollingUpdate } = userSettings(deployment, DEPLOYMENT_SETTINGS);
  const { unavailable } = limitsOf(type === "Recreate" ? undefined : rollingUpdate, replicas);
  // Paused, Kubernetes hands the room that we free to the largest set. Running, it hands it to the newest.
  const room = deployment.spec.paused ? surge : Number.POSITIVE_INFINITY;
  const sizes = nextSizes(sizings, replicas, { surge: room, unavailable });
  const writes = sets.flatMap((set, index) => {
    const size = sizes[index] ?? set.size;
    if (size !== set.size) {
      const resizing = resize(deployment, set, size, { limits: { surge, unavailable }, shared: false });
      // Kubernetes may have given the room to another set already.
      return size > set.size ? assuming(knownSets(deployment, scene.context.snapshot), resizing) : resizing;
    }
    // Kubernetes does this only for the newest set. With it, the Deployment's status treats all pods alike.
    return set === stable && scene.sets.includes(set) ? setMinReadySeconds(set, NEVER) : [];
  });
  const behind = sizings.find(({ size, goal: wanted }) => size !== wanted);
  if (behind)
    return { writes, pending: `scaling ReplicaSet ${behind.replicaSet.metadata.name} to ${behind.goal}` };
  const awaited = writes[0]?.ref.name ?? (goal.action === "release" ? stillAvailable(stable) : undefined);
  return { writes, pending: awaited && `updating ReplicaSet ${awaited}` };
}

/**
 * The name of a stable set whose status has yet to show the surge. On a rollback, Kubernetes would take it for
 * complete and empty the new set at once, so no route may lead there yet.
 */
function stillAvailable(stable: PodSet | undefined): string | undefined {
  return stable?.replicaSet.status?.availableReplicas ? stable.replicaSet.metadata.name : undefined;
}

/** An aborted release may be held for days. With only stable pods left, it needs none of our settings. */
function revert(scene: Scene, goal: HoldingGoal): Convergence {
  const { deployment, context, sets, stable } = scene;
  const { metadata, spec, status } = deployment;
  const stopped = spec.paused && status?.observedGeneration === metadata.generation;
  const surging = spec.minReadySeconds === NEVER;
  if (groupOfSets(sets.filter((set) => set !== stable)).pods > 0 || (surging && !stopped))
    return hold(scene, goal);
  const rivals = deleteRivals(deployment, sets, stable);
  if (rivals.length > 0) return converging(rivals, "deleting empty ReplicaSets");
  const marks = edit(deployment, (draft) => {
    claim(draft, context.claimant);
    restoreSettings(draft);
    draft.spec.paused = true;
    if (mayGetSets(draft)) stopRolling(draft);
  });
  const replicas = replicasOf(deployment);
  if (marks.length === 0 && stable && !sets.includes(stable) && replicas > 0) {
    const limits = limitsOf(spec.strategy?.rollingUpdate, replicas);
    const making = resize(deployment, stable, replicas, { limits, shared: false });
    // Kubernetes may have made one, under a name of its own.
    return converging(
      assuming(knownSets(deployment, context.snapshot), making),
      "making the stable ReplicaSet again",
    );
  }
  const checked = surging ? assuming(knownSets(deployment, context.snapshot), marks) : marks;
  return withSets(
    scene,
    converging(
      marks.length > 0 ? checked : disown(deployment, "spec"),
      `updating Deployment ${metadata.name}`,
    ),
  );
}

function letGo(scene: Scene, { paused = false, complete = false }): Convergence {
  const { deployment, sets } = scene;
  const reviving = paused ? undefined : reviveStable(scene);
  if (reviving) return reviving;
  const restore = edit(deployment, (draft) => {
    (paused ? dropClaimant : unclaim)(draft);
    mark(draft, "labels", { [STABLE_REVISION]: undefined });
    restoreSettings(draft);
    if (!paused) delete draft.spec.paused;
  });
  // A release that was deleted has left its surge behind, without a claim.
  const ours = isClaimed(deployment) || deployment.spec.minReadySeconds === NEVER;
  const own = handBack(deployment, ours ? restore : []);
  const trimming = own.writes.length > 0 ? [] : trimSurplus(scene);
  if (trimming.length > 0) return converging(trimming, "removing unready pods beyond maxSurge");
  const { writes, pending } = withSets(scene, own);
  return { writes, pending: pending ?? (complete ? rollingOut(deployment, sets) : undefined) };
}

/**
 * Kubernetes leaves unready new pods that the user's surge has no room for. Held for the next revision, it would
 * take that surplus from the stable pods too.
 */
function trimSurplus({ deployment, context, current, sets, updated }: Scene): Write[] {
  const { paused, strategy } = deployment.spec;
  if (paused || !current || !updated || strategy?.type === "Recreate") return [];
  const replicas = replicasOf(deployment);
  const limits = limitsOf(strategy?.rollingUpdate, replicas);
  const surplus = sets.reduce((sum, { size }) => sum + size, 0) - replicas - limits.surge;
  const serving = updated.available + (updated.unsure ?? 0);
  const size = Math.max(1, serving + limits.surge, updated.size - surplus);
  if (size >= updated.size) return [];
  return assuming(
    knownSets(deployment, context.snapshot),
    resize(deployment, updated, size, { limits, shared: false }),
  );
}

/** Rolling to a third revision, Kubernetes would take stable pods that are never available for the first to spare. */
function reviveStable({ deployment, current, stable, strays }: Scene): Convergence | undefined {
  const third = deployment.spec.paused && (!current || strays.some(({ size }) => size > 0));
  if (!third || !stable?.size || runsTemplateOf(deployment, stable)) return undefined;
  const { metadata, spec, status } = stable.replicaSet;
  const pending = `handing ReplicaSet ${metadata.name} back`;
  const { minReadySeconds } = userSettings(deployment, DEPLOYMENT_SETTINGS);
  if (spec.minReadySeconds === NEVER) return { writes: setMinReadySeconds(stable, minReadySeconds), pending };
  return status?.observedGeneration === metadata.generation ? undefined : { writes: [], pending };
}

function restoreSettings(draft: Deployment): void {
  restoreStrategy(draft);
  endSurge(draft, DEPLOYMENT_SETTINGS);
  if (draft.spec.strategy?.type === "Recreate") delete draft.spec.strategy.rollingUpdate;
}

/** The ReplicaSets are handed back after the Deployment, since only its write fails if its template has changed. */
function withSets({ deployment, sets }: Scene, own: Convergence): Convergence {
  if (own.writes.length > 0) return own;
  const { minReadySeconds } = userSettings(deployment, DEPLOYMENT_SETTINGS);
  const handedBack = sets.map((set) => {
    // Kubernetes keeps the newest set in step with the Deployment.
    const ours = set.replicaSet.spec.minReadySeconds === NEVER && !runsTemplateOf(deployment, set);
    return handBack(
      set.replicaSet,
      ours ? setMinReadySeconds(set, minReadySeconds) : finishRecreate(deployment, set),
    );
  });
  return {
    writes: handedBack.flatMap(({ writes }) => writes),
    pending: handedBack.find(({ pending }) => pending)?.pending,
  };
}

function setMinReadySeconds({ replicaSet }: PodSet, seconds: number | undefined): Write[] {
  return edit(replicaSet, (draft) => {
    draft.spec.minReadySeconds = seconds;
  });
}
