// A Deployment whose versions must never run together. While it is paused, Kubernetes refills its ReplicaSets the
// moment that all are empty. Only its own `Recreate` waits for the old pods to stop, so that makes every move.

import type { Deployment } from "../../../core/kinds.ts";
import { nameOf } from "../../../core/objects.ts";
import { disown, edit } from "../../../core/writes.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import type { TargetState } from "../../../engine/observation.ts";
import { deploymentDriver, restoreClaimed } from "../../deployment/driver.ts";
import { groupOfSets, livePods, podSetsOf, replicasOf } from "../../deployment/replica-sets.ts";
import { deploymentRevisions, isDeploymentAt, templateRole } from "../../deployment/revisions.ts";
import { deleteRivals, deletingSets } from "../../deployment/rivals.ts";
import { finishRecreate, rollingOut } from "../../deployment/rolled-out.ts";
import { setOfRevision, setsByRevision } from "../../deployment/sets-by-revision.ts";
import { restoreStrategy } from "../../deployment/strategy.ts";
import type { Convergence, Driver, DriverContext, HoldingGoal, Observed } from "../../driver.ts";
import { claim, converging, handBack } from "../../holding/claim.ts";
import { markRestored } from "../../holding/note.ts";
import { POD_TEMPLATE_HASH, withoutHash } from "../../template.ts";

export const recreateDriver: Driver<Deployment> = deploymentDriver({
  revisions: deploymentRevisions,
  isAt: isDeploymentAt,
  observe,
});

interface Seen {
  deployment: Deployment;
  context: DriverContext;
  template: TargetState["template"];
  /** Only the stable revision has pods, and nothing is about to replace them. */
  isUndisturbed: boolean;
}

function observe(deployment: Deployment, context: DriverContext): Observed {
  const { target, snapshot } = context;
  const sets = podSetsOf(deployment, snapshot);
  const template = templateRole(deployment, sets, target);
  const { stable, updated, strays } = setsByRevision(
    setOfRevision(sets, target.revision),
    deployment,
    sets,
    target,
  );
  const replicas = replicasOf(deployment);
  const hasStable = replicas === 0 || !stable || stable.size > 0;
  const isAtRest = deployment.spec.paused === true || template === "stable";
  const isUndisturbed = hasStable && isAtRest && groupOfSets([updated, ...strays]).pods === 0;
  // A way back is over only once the stable pods start. Until then, a hold would bring the others back.
  const unconfirmed = hasStable && isAtRest ? undefined : `${nameOf(deployment)} is between two revisions`;
  const group = groupOfSets([updated]);
  const seen = { deployment, context, template, isUndisturbed };
  // Scaled up from 0, a paused Deployment fills its newest ReplicaSet. That has to be the stable one.
  const isEmpty = replicas === 0 && deployment.spec.paused === true;
  const clearWay = (): Convergence | undefined =>
    isEmpty && stable ? deletingSets(deleteRivals(deployment, sets, stable)) : undefined;
  // After a lost release in batches, the stable set may be short. Kubernetes would not fill it.
  const isShort = stable && stable.size < replicas && groupOfSets([updated, ...strays]).pods === 0;
  const filling = isShort ? finishRecreate(deployment, stable) : [];
  return {
    state: {
      template,
      replicas,
      stable: groupOfSets([stable]),
      updated: group.pods > 0 ? group : { ...group, unconfirmed },
      strays: groupOfSets(strays),
      replacesPods: true,
      sparesOne: false,
      stableNeeded: 0,
    },
    label: { key: POD_TEMPLATE_HASH, stable: target.stableRevision, updated: updated?.hash },
    updatedPods: livePods([updated]),
    converge(goal: TargetGoal): Convergence {
      if (filling.length > 0)
        return converging(filling, `filling the stable ReplicaSet of ${nameOf(deployment)}`);
      if (goal.action === "release" || goal.action === "revert") return clearWay() ?? steer(seen, goal);
      const restored = handBack(deployment, restoreClaimed(deployment));
      const rollsOut = !restored.pending && goal.action === "resume" && goal.complete;
      return rollsOut ? { writes: [], pending: rollingOut(deployment, sets) } : restored;
    },
    park: () => handBack(deployment, restoreClaimed(deployment, { paused: true })),
  };
}

function steer({ deployment, context, template, isUndisturbed }: Seen, goal: HoldingGoal): Convergence {
  const { stableTemplate } = context.target;
  const goesOn = goal.action === "release" && goal.pods > 0 && template === "released";
  const goesBack = goal.action === "revert" && !isUndisturbed && template !== "newer";
  const marks = edit(deployment, (draft) => {
    claim(draft, context.claimant);
    restoreStrategy(draft);
    if (goesBack && template === "released") {
      if (!stableTemplate) return;
      draft.spec.template = withoutHash(stableTemplate);
      markRestored(draft);
    }
    if (goesOn || goesBack) delete draft.spec.paused;
  });
  // The user's next apply must not conflict with the template that we put back.
  return converging(marks.length > 0 ? marks : disown(deployment, "spec"), `updating ${nameOf(deployment)}`);
}
