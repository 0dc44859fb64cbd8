import type { Deployment } from "../../../../core/kinds.ts";
import { STABLE_REVISION } from "../../../../core/kruise-keys.ts";
import { mark } from "../../../../core/objects.ts";
import { assuming, disown, edit } from "../../../../core/writes.ts";
import type { Amount } from "../../../../engine/amounts.ts";
import { deploymentDriver } from "../../../deployment/driver.ts";
import {
  besideStable,
  groupOfSets,
  knownSets,
  livePods,
  type PodSet,
  podSetsOf,
  replicasOf,
  runsTemplateOf,
} from "../../../deployment/replica-sets.ts";
import { deploymentRevisions, isDeploymentAt, templateRole } from "../../../deployment/revisions.ts";
import { deleteRivals, deletingSets } from "../../../deployment/rivals.ts";
import { resize } from "../../../deployment/scaling.ts";
import { setOfRevision, setsByRevision } from "../../../deployment/sets-by-revision.ts";
import { limitsOf, mayGetSets, restoreStrategy, stopRolling } from "../../../deployment/strategy.ts";
import type { Convergence, Driver, DriverContext, HoldingGoal, Observed } from "../../../driver.ts";
import { claim, converging } from "../../../holding/claim.ts";
import { isReady } from "../../../pods/readiness.ts";
import { POD_TEMPLATE_HASH } from "../../../template.ts";
import { DEPLOYMENT_SETTINGS, NEVER, startSurge, surgePods } from "../settings.ts";
import { letGo, restoreSettings, withSets } from "./hand-back.ts";
import {
  isShortOfStable,
  isSizedForOther,
  sizeSets,
  surgeOf,
  type SurgeView,
  undoesEveryMove,
} from "./sizes.ts";

/** Kubernetes adds the new pods. We only remove pods, and correct what its proportional scaling rounds off. */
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
  const { stable, strays } = setsByRevision(updated, deployment, sets, target);
  const view = { deployment, context, current, sets, stable, updated, strays };
  const hides = mayHideSet(view);
  return {
    state: {
      template,
      replicas: replicasOf(deployment),
      updated: {
        ...groupOfSets([updated]),
        ...(hides && { unconfirmed: "the cache may lack a new ReplicaSet" }),
      },
      strays: groupOfSets(strays),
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
      if (goal.action === "release") return hold(view, goal);
      if (goal.action === "revert") return revert(view, goal);
      return letGo(view, { complete: goal.action === "resume" && goal.complete });
    },
    park: () => letGo(view, { paused: true }),
  };
}

/** Kubernetes may have made a set that the cache lacks. `revert` makes sure before it ends the surge. */
function mayHideSet({ deployment, context, sets, stable, updated }: SurgeView): boolean {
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

function hold(view: SurgeView, goal: HoldingGoal): Convergence {
  const { deployment, context } = view;
  const { name, generation } = deployment.metadata;
  const surge = surgeOf(view, goal);
  const starts = mayRun(view, goal) && mustRun(view, goal);
  const marks = edit(deployment, (draft) => {
    claim(draft, context.claimant);
    mark(draft, "labels", { [STABLE_REVISION]: context.target.stableRevision });
    restoreStrategy(draft);
    startSurge(draft, DEPLOYMENT_SETTINGS, surge);
    if (!mayRun(view, goal)) draft.spec.paused = true;
    else if (starts) delete draft.spec.paused;
    if (draft.spec.paused && undoesEveryMove(view)) draft.spec.strategy = { type: "Recreate" };
  });
  if (marks.length > 0) {
    // If there is a set that the cache lacks, unpausing or lowering the surge makes Kubernetes remove stable pods.
    const risky = (starts && deployment.spec.paused) || lowersSurge(deployment, surge);
    const writes = risky ? assuming(knownSets(deployment, context.snapshot), marks) : marks;
    return { writes, pending: `updating Deployment ${name}` };
  }

  const own = disown(deployment, "spec");
  const catchingUp = `waiting for Deployment ${name} to report its pods`;
  if (deployment.status?.observedGeneration !== generation || isSizedForOther(view))
    return { writes: own, pending: catchingUp };
  const sizing = clearWay(view) ?? sizeSets(view, goal, surgePods(surge, replicasOf(deployment)));
  // Clients read the Deployment's status as soon as a step shows as paused.
  const reported = (deployment.status?.readyReplicas ?? 0) >= livePods(view.sets).filter(isReady).length;
  return {
    writes: [...own, ...sizing.writes],
    pending: sizing.pending ?? (reported ? undefined : catchingUp),
  };
}

/** Scaled up from 0, the paused Deployment has to start the stable set. */
function clearWay({ deployment, sets, stable }: SurgeView): Convergence | undefined {
  const idle = stable && deployment.spec.paused && replicasOf(deployment) === 0;
  return idle ? deletingSets(deleteRivals(deployment, sets, stable)) : undefined;
}

function lowersSurge(deployment: Deployment, surge: Amount): boolean {
  const { minReadySeconds, strategy } = deployment.spec;
  const pods = (amount: Amount): number => surgePods(amount, replicasOf(deployment));
  return minReadySeconds === NEVER && pods(surge) < pods(strategy?.rollingUpdate?.maxSurge ?? 0);
}

/** Whether a paused Deployment could not reach the goal. */
function mustRun(view: SurgeView, goal: HoldingGoal): boolean {
  const { deployment, stable, updated } = view;
  // Paused, Kubernetes would give every pod that we take from the new set back to it.
  if (stable && isShortOfStable(view)) return (updated?.size ?? 0) >= stable.size;
  // Running, it would give the new revision what an empty stable set lacks, too.
  const full = !stable || stable.size >= replicasOf(deployment);
  return full && goal.action === "release" && (updated?.size ?? 0) < goal.pods;
}

/** Whether the Deployment may be unpaused. Kubernetes then gives its template all the room that the stable pods leave. */
function mayRun({ current, strays }: SurgeView, goal: HoldingGoal): boolean {
  return current && goal.action === "release" && goal.pods > 0 && strays.every(({ size }) => size === 0);
}

/** An aborted release may be held for days. With only stable pods left, it needs none of our settings. */
function revert(view: SurgeView, goal: HoldingGoal): Convergence {
  const { deployment, context, sets, stable } = view;
  const { metadata, spec, status } = deployment;
  const stopped = spec.paused && status?.observedGeneration === metadata.generation;
  const surging = spec.minReadySeconds === NEVER;
  if (groupOfSets(sets.filter((set) => set !== stable)).pods > 0 || (surging && !stopped))
    return hold(view, goal);
  const deleting = deletingSets(deleteRivals(deployment, sets, stable));
  if (deleting) return deleting;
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
    view,
    converging(
      marks.length > 0 ? checked : disown(deployment, "spec"),
      `updating Deployment ${metadata.name}`,
    ),
  );
}
