import type { Deployment } from "../../../core/kinds.ts";
import { ADVANCED_DEPLOYMENT, DEPLOYMENT_EXTRA_STATUS, STABLE_REVISION } from "../../../core/kruise-keys.ts";
import { mark } from "../../../core/objects.ts";
import { sameJson } from "../../../core/values.ts";
import { assuming, disown, edit, editTo, remove, shallowDraft, type Write } from "../../../core/writes.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import type { TargetState } from "../../../engine/observation.ts";
import { deploymentDriver, restoreDeployment } from "../../deployment/driver.ts";
import { unadoptedSet } from "../../deployment/orphans.ts";
import {
  groupOfSets,
  knownSets,
  livePods,
  type PodSet,
  podSetsOf,
  replicasOf,
  runsTemplateOf,
} from "../../deployment/replica-sets.ts";
import { deploymentRevisions, isDeploymentAt, templateRole } from "../../deployment/revisions.ts";
import { deleteRivals, deletingSets, rivalsOf } from "../../deployment/rivals.ts";
import { finishRecreate } from "../../deployment/rolled-out.ts";
import { crowdsOut, resize, unbornSet } from "../../deployment/scaling.ts";
import { setOfRevision, setsByRevision, type SetsByRevision } from "../../deployment/sets-by-revision.ts";
import {
  type BatchStrategy,
  leavesSetsAlone,
  limitsOf,
  readBatchStrategy,
  writeBatchStrategy,
} from "../../deployment/strategy.ts";
import type { Convergence, Driver, DriverContext, HoldingGoal, Observed } from "../../driver.ts";
import { claim, converging, handBack, isClaimed } from "../../holding/claim.ts";
import type { Target } from "../../target.ts";
import { POD_TEMPLATE_HASH } from "../../template.ts";
import { sizeSets } from "./sizes.ts";

/** Batches inside a Deployment, which is kept from rolling while we scale its ReplicaSets. */
export const batchesDriver: Driver<Deployment> = deploymentDriver({
  revisions: deploymentRevisions,
  isAt: isDeploymentAt,
  observe,
});

function observe(deployment: Deployment, context: DriverContext): Observed {
  const { target, snapshot } = context;
  const sets = podSetsOf(deployment, snapshot);
  const template = templateRole(deployment, sets, target);
  const groups = batchSets(deployment, sets, target, template);
  const replicas = replicasOf(deployment);
  const { surge } = limitsOf(strategyOf(deployment).rollingUpdate, replicas);
  const { updated } = groups;
  // The hash that we would give a new set selects no pod, if the revision has a set that is about to be adopted.
  const isNamed = sets.some((set) => set === updated) || !unadoptedSet(deployment, snapshot);
  return {
    state: {
      template,
      replicas,
      stable: groupOfSets([groups.stable]),
      stableLeaves: template === "released" && updated !== undefined && crowdsOut(updated),
      updated: groupOfSets([updated]),
      strays: groupOfSets(groups.strays),
      surplus: groups.stable && "returns",
      replacesPods: true,
      sparesOne: true,
      straysGoFirst: true,
      // Without surge, the last stable pod has room only once the last canary pod has gone.
      stableNeeded: surge > 0 ? replicas : replicas - 1,
    },
    label: {
      key: POD_TEMPLATE_HASH,
      stable: target.stableRevision,
      updated: isNamed ? updated?.hash : undefined,
    },
    updatedPods: livePods([updated]),
    converge(goal) {
      const convergence = converge(deployment, groups, goal, context);
      if (goal.action === "resume" || goal.action === "clear") return convergence;
      const reverts = goal.action === "revert";
      const deleting = deletingSets(clearWay(deployment, sets, groups, goal));
      if (deleting) return deleting;
      // Beside a full set, Kubernetes may have emptied the stable one before our cache has heard.
      const full =
        reverts && sets.some((set) => set !== groups.stable && set.size > 0 && set.size >= replicas);
      // Until it was set to `Recreate`, Kubernetes was filling the stray sets up to the surge.
      const filling = !updated?.size && groups.strays.some(({ size }) => size > 0);
      // Kubernetes may have made the first set before the Deployment was paused.
      const first = replicas > 0 && sets.length === 0;
      // Resizing the new set forgets that it had every replica, for which Kubernetes may have emptied the stable one.
      const outgrown = updated !== undefined && crowdsOut(updated) && updated.size < replicas;
      if (![full, filling, first, outgrown].includes(true)) return convergence;
      return { ...convergence, writes: assuming(knownSets(deployment, snapshot), convergence.writes) };
    },
    park: () => handBack(deployment, restore(deployment, { paused: true })),
  };
}

/**
 * Deletes the rivals of the stable set, on the way back and while a Deployment is too small for a new pod. With one
 * active set, Kubernetes scales it to 0 by itself, and would start a rival when the replicas return.
 */
function clearWay(
  deployment: Deployment,
  sets: PodSet[],
  { stable }: SetsByRevision,
  goal: HoldingGoal,
): Write[] {
  const replicas = replicasOf(deployment);
  const crowded = goal.action === "release" && stable && goal.most === 0 && replicas <= 1;
  if (goal.action === "release" && !crowded) return [];
  // Emptying them first would leave a moment in which scaling up fills one.
  if (replicas === 0 && stable && !goal.keep.updated && !goal.keep.strays)
    return rivalsOf(deployment, sets, stable).map(({ replicaSet }) => remove(replicaSet));
  return deleteRivals(deployment, sets, stable);
}

function batchSets(
  deployment: Deployment,
  sets: PodSet[],
  target: Target,
  template: TargetState["template"],
): SetsByRevision {
  const updated =
    setOfRevision(sets, target.revision) ??
    (template === "released" ? unbornSet(deployment, sets) : undefined);
  return setsByRevision(updated, deployment, sets, target);
}

function strategyOf(deployment: Deployment): BatchStrategy {
  const { rollingUpdate, partition }: BatchStrategy = readBatchStrategy(deployment) ?? {
    rollingUpdate: deployment.spec.strategy?.rollingUpdate,
  };
  return { rollingStyle: "Partition", rollingUpdate, partition };
}

function converge(
  deployment: Deployment,
  groups: SetsByRevision,
  goal: TargetGoal,
  context: DriverContext,
): Convergence {
  if (goal.action === "resume" || goal.action === "clear") {
    return handBack(deployment, [...restore(deployment), ...recreate(deployment, groups)]);
  }
  const strategy = strategyOf(deployment);
  const draft = heldDraft(deployment, strategy, context);
  const held = sameJson(deployment, draft);
  if (!context.hidesBatches) {
    writeBatchStrategy(draft, { ...strategy, partition: goal.action === "release" ? goal.amount : 0 });
    if (goal.action === "release") reportProgress(draft, groups.updated, goal.pods);
  }
  const marks = editTo(deployment, draft);
  // The ReplicaSets follow the Release, so nothing waits for the partition that the annotation shows.
  const onlyReport = marks.length === 0 || (goal.action === "release" && held);
  const updating = `updating Deployment ${deployment.metadata.name}`;
  if (!leavesSetsAlone(deployment)) return converging(marks, updating);
  const sizing = sizeSets(deployment, groups, goal, limitsOf(strategy.rollingUpdate, replicasOf(deployment)));
  const own = onlyReport ? disown(deployment, "spec") : marks;
  if (own.length === 0) return { ...sizing, reports: marks };
  const pending = sizing.pending ?? (marks.length > 0 ? updating : undefined);
  return { writes: [...own, ...sizing.writes], pending };
}

/** The Deployment as a release needs it. */
function heldDraft(deployment: Deployment, strategy: BatchStrategy, context: DriverContext): Deployment {
  const draft = shallowDraft(deployment);
  Object.assign(draft.spec, { paused: true, strategy: { type: "Recreate" } });
  claim(draft, context.claimant);
  mark(draft, "labels", { [ADVANCED_DEPLOYMENT]: "true", [STABLE_REVISION]: context.target.stableRevision });
  writeBatchStrategy(draft, strategy);
  return draft;
}

/** Written when a batch starts and when it is complete, not for every pod. */
export function reportProgress(draft: Deployment, updated: PodSet | undefined, expected: number): void {
  const ready = updated?.available ?? 0;
  const tail = `"expectedUpdatedReplicas":${expected}}`;
  if (ready < expected && draft.metadata.annotations?.[DEPLOYMENT_EXTRA_STATUS]?.endsWith(tail)) return;
  const status = { updatedReadyReplicas: ready || undefined, expectedUpdatedReplicas: expected || undefined };
  mark(draft, "annotations", { [DEPLOYMENT_EXTRA_STATUS]: JSON.stringify(status) });
}

/**
 * The old pods go first, as they would without us. Kubernetes would never get there if the Deployment was scaled
 * meanwhile: it puts scaling first, and cannot scale several ReplicaSets under `Recreate`.
 */
function recreate(deployment: Deployment, { stable, updated, strays }: SetsByRevision): Write[] {
  const { paused, strategy } = deployment.spec;
  if (paused || strategy?.type !== "Recreate") return [];
  const active = [stable ?? [], updated ?? [], strays].flat().filter(({ size }) => size > 0);
  if (active.length <= 1) return updated ? finishRecreate(deployment, updated) : [];
  const limits = { surge: 0, unavailable: 0 };
  return active
    .filter((set) => !runsTemplateOf(deployment, set))
    .flatMap((set) => resize(deployment, set, 0, { limits, shared: false }));
}

function restore(deployment: Deployment, { paused = false } = {}): Write[] {
  if (!readBatchStrategy(deployment) && !isClaimed(deployment)) return [];
  return edit(deployment, (draft) => {
    restoreDeployment(draft, { paused });
    mark(draft, "labels", { [STABLE_REVISION]: undefined });
  });
}
