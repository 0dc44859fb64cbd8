// A release was lost, as in a restore. The run that takes back what it left begins as aborted, so needs no trigger.

import { keyOf } from "../../core/actions.ts";
import { ROLLOUT_RUN } from "../../core/kusionstack-keys.ts";
import { controllerOf, type KubeObject, refOf } from "../../core/objects.ts";
import { readable } from "../../core/problem.ts";
import { isUnderRelease, releasesOf } from "../../release/records.ts";
import { hasLeftovers, type RecoveryScope } from "../../release/recovery.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { isInFlight, LOST, unapprovedOf } from "../../workloads/holding/note.ts";
import { recoveryFor } from "./begin.ts";
import { boundBy } from "./binding.ts";
import { titleOf, titleOfPlaced } from "./fleet.ts";
import { routingFor } from "./routing.ts";
import type { RunContext } from "./scene.ts";
import type { RolloutRun } from "./schema/run.ts";
import { namesIn, stagesOf } from "./stages.ts";

/** `run` is the one that the Rollout would start. */
export function needsRecovery(scene: RunContext, run: RolloutRun): boolean {
  const { rollout, fleet, environment } = scene;
  const { snapshot } = environment;
  if (fleet.some(({ workload }) => isUnsettled(workload) && !isUnderRelease(workload, snapshot))) return true;
  if (!run.spec.canary || fleet.length === 0) return false;
  const scope: RecoveryScope = {
    owners: [rollout, ...madeByHand(scene)].map(({ metadata }) => metadata.name),
    // The copies in a member have no owners at any time.
    workloads: fleet.flatMap(({ workload, member }) => (member ? [] : workload)),
    copies: true,
    routing: readable(() => routingFor(run, fleet, snapshot)),
    next: () => recoveryFor(run, environment),
  };
  return hasLeftovers(scope, {
    ...environment,
    key: keyOf(rollout),
    releases: releasesOf(snapshot, refOf(rollout)),
  });
}

function isUnsettled(workload: KubeObject): boolean {
  const { revision, rejection } = unapprovedOf(workload) ?? {};
  // Its update was waiting, and its controller has forgotten which revision is the stable one.
  const wasWaiting = revision === "" && rejection === LOST;
  return isHeld(workload) && (isInFlight(workload) || wasWaiting);
}

/** The runs of the Rollout's workloads that are not its own. An active one recovers by itself. */
export function madeByHand({ rollout, fleet, environment: { snapshot } }: RunContext): RolloutRun[] {
  const titles = fleet.map(titleOfPlaced);
  return snapshot
    .list<RolloutRun>({ ...ROLLOUT_RUN, namespace: rollout.metadata.namespace })
    .filter((run) => !controllerOf(run) && !boundBy(run))
    .filter((run) => namesIn(stagesOf(run)).some((name) => titles.includes(titleOf(name))));
}
