// A Deployment beside its canary copy: paused on its stable ReplicaSet until the release ends.

import type { Deployment } from "../../../core/kinds.ts";
import { STABLE_REVISION } from "../../../core/kruise-keys.ts";
import { mark, nameOf } from "../../../core/objects.ts";
import { assuming, disown, edit, type Write } from "../../../core/writes.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import { NO_PODS } from "../../../engine/observation.ts";
import { restoreClaimed } from "../../deployment/driver.ts";
import {
  besideStable,
  groupOfSets,
  knownSets,
  type PodSet,
  podSetsOf,
  replicasOf,
} from "../../deployment/replica-sets.ts";
import { deploymentRevisions, isDeploymentAt, templateRole } from "../../deployment/revisions.ts";
import { deleteRivals } from "../../deployment/rivals.ts";
import { rollingOut } from "../../deployment/rolled-out.ts";
import { scaleTowards, stableSet } from "../../deployment/scaling.ts";
import {
  leavesSetsAlone,
  limitsOf,
  mayGetSets,
  readBatchStrategy,
  restoreStrategy,
  stopRolling,
} from "../../deployment/strategy.ts";
import type { Convergence, Driver, DriverContext, Observed } from "../../driver.ts";
import { claim, converging, handBack } from "../../holding/claim.ts";
import { POD_TEMPLATE_HASH } from "../../template.ts";

export const stableDeployment: Driver<Deployment> = {
  revisions: deploymentRevisions,
  isAt: isDeploymentAt,
  observe,
};

interface Original {
  deployment: Deployment;
  context: DriverContext;
  sets: PodSet[];
  stable?: PodSet;
}

function observe(deployment: Deployment, context: DriverContext): Observed {
  const { target, snapshot } = context;
  const sets = podSetsOf(deployment, snapshot);
  const stable = stableSet(deployment, sets, target);
  const strays = groupOfSets(sets.filter((set) => set !== stable));
  return {
    state: {
      template: templateRole(deployment, sets, target),
      replicas: replicasOf(deployment),
      updated: NO_PODS,
      strays,
      // Only a copy's pods go whatever the user's limits say.
      straysGoFirst: strays.pods === 0,
      ...besideStable(deployment, stable),
    },
    label: { key: POD_TEMPLATE_HASH, stable: target.stableRevision },
    updatedPods: [],
    converge: (goal) => converge({ deployment, context, sets, stable }, goal),
    park: () => handBack(deployment, restoreClaimed(deployment, { paused: true })),
  };
}

function converge(original: Original, goal: TargetGoal): Convergence {
  const { deployment, context, sets, stable } = original;
  if (goal.action === "resume" || goal.action === "clear") {
    const restored = handBack(deployment, restoreClaimed(deployment));
    const rollsOut = !restored.pending && goal.action === "resume" && goal.complete;
    return rollsOut ? { writes: [], pending: rollingOut(deployment, sets) } : restored;
  }
  const marks = edit(deployment, (draft) => {
    claim(draft, context.claimant);
    draft.spec.paused = true;
    mark(draft, "labels", { [STABLE_REVISION]: context.target.stableRevision });
    // While there are stray sets, Kubernetes would hand each pod that we take from the largest straight back to it.
    if (straySets(original).length > 0 || mayGetSets(draft)) stopRolling(draft);
    else restoreStrategy(draft);
  });
  // The user's next apply must not conflict with the strategy that we set.
  const own = marks.length === 0 && readBatchStrategy(deployment) ? disown(deployment, "spec") : marks;
  const clearsRivals = deployment.spec.paused && (goal.action === "revert" || stable);
  const sizing = [
    ...replaceStrays(original),
    ...(clearsRivals ? deleteRivals(deployment, sets, stable) : []),
  ];
  // Kubernetes may have resized a set as the Deployment was paused.
  const writes = [...own, ...assuming(knownSets(deployment, context.snapshot), sizing)];
  return converging(writes, `updating ${nameOf(deployment)}`);
}

function straySets({ sets, stable }: Original): PodSet[] {
  return stable ? sets.filter((set) => set !== stable && set.size > 0) : [];
}

/** The stable revision takes over from the others within the user's limits, and gets its set back if it has none. */
function replaceStrays(original: Original): Write[] {
  const { deployment, sets, stable } = original;
  const strays = straySets(original);
  if (!stable || !deployment.spec.paused) return [];
  if (strays.length > 0 ? !leavesSetsAlone(deployment) : sets.includes(stable)) return [];
  const replicas = replicasOf(deployment);
  const goals = new Map(strays.map((set) => [set, 0])).set(stable, replicas);
  const { rollingUpdate } = readBatchStrategy(deployment) ?? deployment.spec.strategy ?? {};
  return scaleTowards(deployment, goals, limitsOf(rollingUpdate, replicas));
}
