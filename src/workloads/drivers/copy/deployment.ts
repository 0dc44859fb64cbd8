import { REVISION } from "../../../core/keys.ts";
import { type Deployment, DEPLOYMENT } from "../../../core/kinds.ts";
import { STABLE_REVISION } from "../../../core/kruise-keys.ts";
import { isDeleting, mark } from "../../../core/objects.ts";
import { assuming, create, disown, edit, type Write } from "../../../core/writes.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import { withCause } from "../../../engine/move.ts";
import { claim, converging, dropClaimant, handBack, isClaimed, unclaim } from "../../holding/claim.ts";
import type { Convergence, Driver, DriverContext, Observed } from "../../driver.ts";
import { patchedTemplate } from "./patch.ts";
import { POD_TEMPLATE_HASH, sameTemplate } from "../../template.ts";
import { copiesOf, deleteCopy, isLastToServe, newCopy, scaleCopy } from "./copies.ts";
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
import { rollingOut } from "../../deployment/rolled-out.ts";
import { deleteRivals, scaleTowards, stableSet } from "../../deployment/scaling.ts";
import {
  type BatchStrategy,
  leavesSetsAlone,
  limitsOf,
  mayGetSets,
  readBatchStrategy,
  restoreStrategy,
  stopRolling,
} from "../../deployment/strategy.ts";

/** An extra canary Deployment beside the user's, which stays paused on its stable pods until the end. */
export const canaryDriver: Driver<Deployment> = deploymentDriver({
  revisions: deploymentRevisions,
  isAt: isDeploymentAt,
  observe,
  sweep,
  retire: (context) => copiesWithSets(context).flatMap(retire),
  copyPods(context) {
    const left = copiesWithSets(context).filter((copy) => !isEmpty(copy));
    const group = groupOfSets(left.flatMap(({ sets }) => sets));
    return { ...group, pods: Math.max(group.pods, left.length) };
  },
});

interface Copy {
  deployment: Deployment;
  sets: PodSet[];
}

interface Scene {
  deployment: Deployment;
  context: DriverContext;
  /** Whether the template is still the one under release. */
  current: boolean;
  sets: PodSet[];
  stable?: PodSet;
  copy?: Copy;
  /** Copies of other revisions, and any that somebody deleted. */
  otherCopies: Copy[];
}

/** The sweeper finishes deleting a copy that is the last to serve, since the next template waits for this release. */
function sweep(context: DriverContext): Write[] {
  const { snapshot, namespace, target, goesBack } = context;
  const original = goesBack && snapshot.get<Deployment>({ ...DEPLOYMENT, namespace, name: target.name });
  return copiesOf(context)
    .filter((copy) => !(original && isDeleting(copy) && isLastToServe(copy, original, snapshot)))
    .flatMap(deleteCopy);
}

function copiesWithSets(context: DriverContext): Copy[] {
  return copiesOf(context).map((deployment) => ({
    deployment,
    sets: podSetsOf(deployment, context.snapshot),
  }));
}

function observe(deployment: Deployment, context: DriverContext): Observed {
  const { target, snapshot } = context;
  const sets = podSetsOf(deployment, snapshot);
  const stable = stableSet(deployment, sets, target);
  const copies = copiesWithSets(context);
  const role = templateRole(deployment, sets, target);
  const wanted = patchedTemplate(deployment.spec.template, target.templatePatch);
  const runsWanted = (candidate?: Copy): boolean => sameTemplate(candidate?.deployment.spec.template, wanted);
  const copy = copies.find((candidate) => {
    const revision = candidate.deployment.metadata.annotations?.[REVISION];
    // A copy made by Kruise Rollouts does not name its revision.
    const ours = revision ? revision === target.revision : role === "released" && runsWanted(candidate);
    return ours && !isDeleting(candidate.deployment);
  });
  const template = runsWanted(copy) ? "released" : role;
  const otherCopies = copies.filter((other) => other !== copy);
  const scene = {
    deployment,
    context,
    current: template === "released",
    sets,
    stable,
    copy,
    otherCopies,
  };
  const updated = copy?.sets ?? [];
  return {
    state: {
      template,
      replicas: replicasOf(deployment),
      updated: groupOfSets(updated),
      ...(copy && groupOfSets(updated).pods === 0 && !isEmpty(copy) && { lingering: 1 }),
      strays: groupOfSets([
        ...sets.filter((set) => set !== stable),
        ...otherCopies.flatMap((other) => other.sets),
      ]),
      ...besideStable(deployment, stable),
    },
    label: {
      key: POD_TEMPLATE_HASH,
      stable: target.stableRevision,
      updated: copy?.sets.find((set) => runsTemplateOf(copy.deployment, set))?.hash,
    },
    updatedPods: livePods(updated),
    converge: (goal) => converge(scene, goal),
    park: () => handBack(deployment, restore(deployment, { paused: true })),
  };
}

function converge(scene: Scene, goal: TargetGoal): Convergence {
  const { deployment, context, copy, otherCopies } = scene;
  if (goal.action === "resume") {
    const restored = handBack(deployment, restore(deployment));
    return restored.pending || !goal.complete
      ? restored
      : { writes: [], pending: rollingOut(deployment, scene.sets) };
  }
  if (goal.action === "clear") return clear(scene);
  const marks = edit(deployment, (draft) => {
    claim(draft, context.claimant);
    draft.spec.paused = true;
    mark(draft, "labels", { [STABLE_REVISION]: context.target.stableRevision });
    steerStrategy(draft, scene);
  });
  // The user's next apply must not conflict with the strategy that we set.
  const own = marks.length === 0 && readBatchStrategy(deployment) ? disown(deployment, "spec") : marks;
  const unwanted = goal.action === "revert" && copy && !goal.keep.updated ? [copy] : [];
  const retired = otherCopies.filter(
    (other) => !(isDeleting(other.deployment) ? goal.keep.updated : goal.keep.strays),
  );
  const staying = [scene.stable, ...(goal.action === "release" && copy ? copy.sets : [])];
  const spare = (other: Copy): boolean => goal.keep.stable || !servesAlone(other, deployment, staying);
  const rivals = deployment.spec.paused ? deleteRivals(deployment, scene.sets, scene.stable) : [];
  const writes = [
    ...own,
    ...consolidate(scene),
    ...[...unwanted, ...retired].filter(spare).flatMap(retire),
    ...(goal.action === "release" ? grow(scene, goal) : []),
    ...(goal.action === "revert" || scene.stable
      ? assuming(knownSets(deployment, context.snapshot), rivals)
      : []),
  ];
  return converging(writes, `updating Deployment ${deployment.metadata.name} and its canary`);
}

function clear({ deployment, sets, copy, otherCopies }: Scene): Convergence {
  const copies = copy ? [copy, ...otherCopies] : otherCopies;
  const spare = copies.filter((each) => !servesAlone(each, deployment, sets));
  const writes = [
    ...handBack(deployment, restore(deployment)).writes,
    ...spare.flatMap((each) => deleteCopy(each.deployment)),
  ];
  if (spare.length === copies.length) return converging(writes, "deleting the canary Deployment");
  const reason = `keeping the canary until Deployment ${deployment.metadata.name} has a ready pod`;
  return { writes, pending: withCause(reason, groupOfSets(sets).problem) };
}

/** No dropped request: an unpinned Service may have no ready pod but the copy's. */
function servesAlone(copy: Copy, deployment: Deployment, staying: (PodSet | undefined)[]): boolean {
  return replicasOf(deployment) > 0 && groupOfSets(copy.sets).ready > 0 && groupOfSets(staying).ready === 0;
}

/** A copy shrinks only with a Deployment that is scaled to 0, since its pods may be serving. */
function grow(scene: Scene, { pods, keep }: Extract<TargetGoal, { action: "release" }>): Write[] {
  const { deployment, context, current, copy, otherCopies } = scene;
  if (copy && replicasOf(deployment) === 0 && !keep.updated) return scaleCopy(copy.deployment, 0);
  if (copy) return scaleCopy(copy.deployment, Math.max(pods, replicasOf(copy.deployment)));
  const nameTaken = otherCopies.some((other) => isDeleting(other.deployment));
  return current && pods > 0 && !nameTaken ? [create(newCopy(deployment, pods, context))] : [];
}

/** Emptied first: once a copy is deleted, nothing tells when its pods have stopped serving. */
function retire(copy: Copy): Write[] {
  const { deployment } = copy;
  return isEmpty(copy) || isDeleting(deployment) ? deleteCopy(deployment) : scaleCopy(deployment, 0);
}

/** Its status may tell of pods that the cache of ReplicaSets lacks. */
function isEmpty({ deployment, sets }: Copy): boolean {
  return replicasOf(deployment) === 0 && groupOfSets(sets).pods === 0 && !deployment.status?.replicas;
}

/**
 * While an interrupted update has left pods of other revisions, the sets are ours to scale, as in batches.
 * Kubernetes would hand each pod that we take from the largest set straight back to it.
 */
function steerStrategy(draft: Deployment, scene: Scene): void {
  if (interruptedSets(scene).length > 0 || mayGetSets(draft)) stopRolling(draft);
  else restoreStrategy(draft);
}

function interruptedSets({ sets, stable }: Scene): PodSet[] {
  return stable ? sets.filter((set) => set !== stable && set.size > 0) : [];
}

function userLimits(deployment: Deployment): BatchStrategy["rollingUpdate"] {
  return (readBatchStrategy(deployment) ?? deployment.spec.strategy)?.rollingUpdate;
}

/** The stable revision takes over from the others within the user's limits, and gets its set back if it has none. */
function consolidate(scene: Scene): Write[] {
  const { deployment, context, sets, stable } = scene;
  const others = interruptedSets(scene);
  if (!stable || !deployment.spec.paused) return [];
  if (others.length > 0 ? !leavesSetsAlone(deployment) : sets.includes(stable)) return [];
  const replicas = replicasOf(deployment);
  const goals = new Map(others.map((set) => [set, 0])).set(stable, replicas);
  const writes = scaleTowards(deployment, goals, limitsOf(userLimits(deployment), replicas));
  // Kubernetes may have resized a set as the Deployment was paused.
  return assuming(knownSets(deployment, context.snapshot), writes);
}

function restore(deployment: Deployment, { paused = false } = {}): Write[] {
  if (!isClaimed(deployment)) return [];
  return edit(deployment, (draft) => {
    (paused ? dropClaimant : unclaim)(draft);
    restoreStrategy(draft);
    if (!paused) delete draft.spec.paused;
  });
}
