// A release that Kruise Rollouts began has no Release, nor has one of ours whose record was lost as it handed back.
// Its place is read from status and from what it left behind.

import { MADE_FOR } from "../../../core/keys.ts";
import { BATCH_RELEASE, DEPLOYMENT, type Service, SERVICE } from "../../../core/kinds.ts";
import {
  isControlledBy,
  isDeleting,
  type KubeObject,
  nameOf,
  ownerReference,
} from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import type { Split } from "../../../core/split.ts";
import { millisecondsOf } from "../../../core/time.ts";
import { podsFor } from "../../../engine/amounts.ts";
import type { EndedSteps } from "../../../engine/ended-steps.ts";
import type { Plan, Step } from "../../../engine/plan.ts";
import { type Progress, WAITING } from "../../../engine/progress.ts";
import type { Environment } from "../../../release/environment.ts";
import { targetOf } from "../../../release/lifecycle/start.ts";
import { newRelease } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import type { Routing } from "../../../traffic/routing.ts";
import type { Observed } from "../../../workloads/driver.ts";
import { driverFor, mechanismFor, observeUnrecorded } from "../../../workloads/drivers.ts";
import { listCopies } from "../../../workloads/drivers/copy/copies.ts";
import { isClaimed, isHeld } from "../../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../../workloads/holding/note.ts";
import { findWorkload } from "../../../workloads/lookup.ts";
import type { Target } from "../../../workloads/target.ts";
import type { BatchRelease } from "../schema/batch-release.ts";
import { planHash } from "../schema/plan-hash.ts";
import type { Rollout } from "../schema/rollout.ts";
import { strategyOf, styleOf } from "../schema/style.ts";
import { isView } from "./batch-view.ts";
import { planOf, routedOf } from "./plan.ts";
import { LETTING_GO } from "./running-status.ts";
import { readSteps, type StepsStatus } from "./steps-status.ts";

/** States in which the step's pods and routes are in place. */
const REACHED = ["StepMetricsAnalysis", "StepPaused", "StepReady", "Completed"];

/** A release as it was left. */
interface Legacy {
  rollout: Rollout;
  workload: KubeObject;
  shown: StepsStatus;
  target: Target;
  plan: Plan;
  state: Observed["state"];
  pinned: boolean;
  hasCanaryService: boolean;
  /** Status is our own view of a record that has gone. */
  isOurs: boolean;
}

/** The record of the release that status shows as running, if it is none of the `ended` ones. */
export function takenOver(
  rollout: Rollout,
  { snapshot, now }: Environment,
  ended: Release[] = [],
): Release | undefined {
  const { namespace = "", name } = rollout.metadata;
  const shown = readSteps(rollout);
  if (!shown || !lacksRecord(rollout, shown.revision, ended, snapshot)) return undefined;
  const workload = findWorkload(snapshot, { ...rollout.spec.workloadRef, namespace });
  const target = workload && inheritedTarget(rollout, workload, shown, snapshot);
  // A note on the workload shows that the release was ours, and status does not tell all that its record did.
  if (!workload || !target || unapprovedOf(workload)) return undefined;
  // The record may get another revision than status names. Status stays as it is while such records are made.
  if (!lacksRecord(rollout, target.revision, ended, snapshot)) return undefined;

  const routed = routedOf(rollout);
  const { state, label } = observeUnrecorded(workload, target, snapshot);
  const [stable, canary] = servicesOf(routed.routing, namespace, snapshot);
  const pinned = stable?.spec.selector?.[label.key] === label.stable;
  const hasCanaryService = canary !== undefined && isControlledBy(canary, rollout);
  const view = snapshot.get<BatchRelease>({ ...BATCH_RELEASE, namespace, name });
  // Status may only be behind, as when our own last Release has been deleted.
  const traces = [isClaimed(workload), pinned, hasCanaryService, view && isView(view)];
  if (!traces.some(Boolean)) return undefined;

  const plan = planOf(rollout, target, routed);
  // Our own release may lose its record before it has made its note, or while it hands back.
  const isOurs = [canary, view].some((made) => made?.metadata.annotations?.[MADE_FOR] !== undefined);
  const legacy = { rollout, workload, shown, target, plan, state, pinned, hasCanaryService, isOurs };
  const left: EndedSteps[] = [{ from: 1, to: plan.steps.length, how: "unrecorded" }];
  const id = shown.observedRolloutID || target.revision;
  const spec = { owner: ownerReference(rollout), id, targets: [target] satisfies [Target], ...routed, plan };
  return newRelease(
    { namespace, snapshot },
    spec,
    isHeld(workload) ? inSteps(legacy, now) : { ...cleaningUp(legacy), ...(isOurs && { left }) },
    ended,
  );
}

/** Status may only trail a release that has ended. Such a one leaves no canary, whatever its revision. */
function lacksRecord(rollout: Rollout, revision: string, ended: Release[], snapshot: Snapshot): boolean {
  if (!activityOf(rollout)) return false;
  const { namespace = "" } = rollout.metadata;
  const isShown = (release: Release): boolean =>
    [release.spec.targets[0].revision, release.spec.targets[0].formerName].includes(revision) &&
    viewOf(release).outcome !== "Superseded";
  if (!ended.some(isShown)) return true;
  const [, canary] = servicesOf(routedOf(rollout).routing, namespace, snapshot);
  const copies =
    styleOf(rollout) === "canary"
      ? listCopies({ ...DEPLOYMENT, namespace, name: rollout.spec.workloadRef.name }, snapshot)
      : [];
  const services = canary && isControlledBy(canary, rollout) ? [canary] : [];
  return ![...services, ...copies].every(isDeleting);
}

/** The reason of the Progressing condition, while that is true. */
function activityOf({ status }: Rollout): string | undefined {
  return status?.conditions?.find((each) => each.type === "Progressing" && each.status === "True")?.reason;
}

/**
 * The steps that were passed count only for the revision that passed them. If the template has changed since,
 * that revision stays the target, and the engine meets the change as it would any rollback or newer revision.
 */
function inheritedTarget(
  rollout: Rollout,
  workload: KubeObject,
  shown: StepsStatus,
  snapshot: Snapshot,
): Target | undefined {
  const mechanism = mechanismFor(workload, styleOf(rollout));
  if (!mechanism) return undefined;
  const fresh = targetOf({ workload, mechanism }, snapshot)?.target;
  if (!fresh) {
    if (isDeleting(rollout)) return undefined;
    throw new Problem(`Waiting for the controller of ${nameOf(workload)} to catch up`);
  }
  const stableRevision = shown.stableRevision || fresh.stableRevision;
  const serving = driverFor(fresh, mechanism).revisions(workload, snapshot, stableRevision);
  const latest: Target = {
    ...fresh,
    stableRevision,
    stableTemplate: serving?.stable === stableRevision ? serving.stableTemplate : undefined,
    templatePatch: mechanism === "copy" ? strategyOf(rollout).patchPodTemplateMetadata : undefined,
  };
  // Until step 1 has its pods, status does not name them.
  if (!shown.podTemplateHash) return latest;
  const unchanged =
    shown.revision === latest.revision ||
    shown.podTemplateHash === observeUnrecorded(workload, latest, snapshot).label.updated;
  return {
    ...latest,
    revision: unchanged ? latest.revision : shown.podTemplateHash,
    formerName: shown.revision,
  };
}

function servicesOf(
  routing: Routing | undefined,
  namespace: string,
  snapshot: Snapshot,
): (Service | undefined)[] {
  if (!routing || routing.service === routing.canaryService) return [];
  return [routing.service, routing.canaryService].map((name) =>
    snapshot.get<Service>({ ...SERVICE, namespace, name }),
  );
}

/** No grace period counts as passed, since nothing tells when the network was last changed. */
function inSteps(legacy: Legacy, now: number): Progress {
  const { rollout, shown, target, plan, state, pinned, hasCanaryService } = legacy;
  // With no note, our own release of this template has passed no step, whatever its last status said.
  const known = target.formerName !== undefined && !(legacy.isOurs && state.template === "released");
  const step = known ? Math.max(1, Math.min(shown.currentStepIndex ?? 1, plan.steps.length)) : 1;
  // A step that was edited meanwhile is done again.
  const reached =
    known && REACHED.includes(shown.currentStepState) && shown.rolloutHash === planHash(rollout);
  const routed = plan.traffic && (hasCanaryService || !plan.traffic.services);
  return {
    step,
    granted: (reached && plan.steps[step - 1]?.pods) || { [target.id]: state.updated.pods },
    stepState: reached
      ? { type: "InPlace", since: millisecondsOf(shown.lastUpdateTime ?? "") || now }
      : WAITING,
    approval: reached && shown.currentStepState === "Completed" ? {} : undefined,
    pin: pinned ? { value: true } : {},
    canaryService: routed ? "own" : undefined,
    routes: { value: routed ? splitInPlace(legacy, step, reached) : undefined },
  };
}

/**
 * Between steps, the routes are those of the last step that had its pods, which after a jump is not the one
 * before. A step that leaves no stable pod does not change them.
 */
function splitInPlace({ plan, target, state }: Legacy, step: number, reached: boolean): Split | undefined {
  const podsAt = ({ pods }: Step): number => podsFor(pods[target.id] ?? 0, state);
  return plan.steps
    .slice(0, reached ? step : step - 1)
    .filter((each) => !state.replacesPods || podsAt(each) < state.replicas)
    .findLast((each) => reached || podsAt(each) <= state.updated.pods)?.split;
}

/** Kruise Rollouts takes its hold mark off as its clean-up begins. What is left is to finish that. */
function cleaningUp({ rollout, shown, hasCanaryService }: Legacy): Progress {
  const activity = activityOf(rollout);
  const isPromoted = shown.currentStepState === "Completed" && activity !== LETTING_GO;
  return {
    step: shown.currentStepIndex ?? 1,
    stepState: WAITING,
    granted: {},
    outcome: activity === "Cancelling" ? "RolledBack" : isPromoted ? "Promoted" : "Abandoned",
    handBack: "resume",
    pin: {},
    canaryService: hasCanaryService ? "own" : undefined,
    routes: {},
  };
}
