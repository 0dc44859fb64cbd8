import { type Actions, merge } from "../../../core/actions.ts";
import { controllerReference, isDeleting } from "../../../core/objects.ts";
import type { Write } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Mandate } from "../../../release/mandate.ts";
import { pass, type Pass, type RunningPass } from "../../../release/pass.ts";
import { record } from "../../../release/records.ts";
import { touchesNetwork } from "../../../release/recovery.ts";
import type { Release } from "../../../release/schema.ts";
import { isHeld } from "../../../workloads/holding/claim.ts";
import { driverFor, findWorkload } from "../../../workloads/drivers.ts";
import { proceed } from "../../proceed.ts";
import { waitingMessage } from "../../words.ts";
import type { Rollout } from "../schema/rollout.ts";
import { updateView, viewOf } from "./batch-view.ts";
import { recordBeginning, recordSuccessor, releaseIdOf } from "./begin.ts";
import { commandsOf } from "./commands.ts";
import { stepAfterEdit } from "./edited-steps.ts";
import { isInForce, namesWorkload } from "./holder.ts";
import { finishing, heirOf, lettingGo, unlessInherited, withoutOrder } from "./letting-go.ts";
import { planOf, steeredBy } from "./plan.ts";
import { runningReport } from "./running-status.ts";
import { publish, type Report } from "./status.ts";

/** One pass over the open release of a Rollout, which may be gone or replaced by another of its name. */
export function run(
  stored: Release,
  found: Rollout | undefined,
  earlier: Release[],
  environment: Environment,
): Actions {
  const { owner, targets } = stored.spec;
  const rollout = found?.metadata.uid === owner.uid ? found : undefined;
  const steering =
    rollout && namesWorkload(rollout, targets[0]) && !isDeleting(rollout) ? rollout : undefined;
  const release =
    steering && !touchesNetwork(stored)
      ? { ...stored, spec: { ...stored.spec, ...steeredBy(steering) } }
      : stored;

  const { view, writes } = viewOf(release, needsView(release, steering), environment.snapshot);
  if (writes.length > 0) return { record: writes };
  const claimant = view ? controllerReference(view) : { ...owner, controller: true };
  const heir = steering ? undefined : heirOf(release, found, environment.snapshot);
  const mandate = steering
    ? mandateOf(steering, release, environment)
    : lettingGo(release, rollout, heir, environment);
  const result = pass(release, { ...mandate, claimant, isHeld, keepsMark: true }, environment);
  if (result.state === "superseded") return { record: succeed(result, steering, earlier, environment) };

  const recorded = record(
    stored,
    steering?.spec.disabled ? withoutOrder(result.release, stored) : result.release,
  );
  if (result.state === "ended") return { record: recorded };
  const viewed = view ? updateView(view, result, environment) : {};
  const report = rollout ? runningReport(rollout, result, environment) : waitingReport(result, environment);
  const status = found ? publish(found, report, environment.now) : {};
  return merge(
    { record: unlessInherited(heir, result, recorded) },
    proceed(result, environment, viewed, status),
  );
}

/** For a Rollout that was made again, while the release of the one before has yet to let go. */
function waitingReport({ release, wait }: RunningPass, { refusal }: Environment): Report {
  const message = `Waiting for Release ${release.metadata.name} of the Rollout that was deleted: ${waitingMessage(release, wait, refusal)}`;
  return { phase: "Initial", message, conditions: [] };
}

function needsView(release: Release, steering: Rollout | undefined): boolean {
  return (
    steering !== undefined && isInForce(steering) && !isDeleting(release) && !release.status.progress.handBack
  );
}

/** Begins the release that takes over from this one, once the workload's controller has caught up. */
function succeed(
  { release: interrupted, targets: [target] }: Pass,
  rollout: Rollout | undefined,
  earlier: Release[],
  environment: Environment,
): Write[] {
  const workload = target?.workload;
  if (!workload) return [];
  const succession = { workload, earlier, interrupted };
  return rollout
    ? recordBeginning({ ...succession, rollout }, environment)
    : recordSuccessor(succession, environment);
}

function mandateOf(
  rollout: Rollout,
  release: Release,
  { snapshot }: Environment,
): Omit<Mandate, "claimant" | "isHeld"> {
  const {
    targets: [target],
    id,
  } = release.spec;
  const workload = findWorkload(snapshot, {
    ...rollout.spec.workloadRef,
    namespace: rollout.metadata.namespace,
  });
  // An id that comes with another template belongs to the next release.
  const current = workload && driverFor(target, target.mechanism).isAt(workload, target.revision);
  const plan = planOf(rollout, target, release.spec);
  const steered = {
    plan,
    stepAfterEdit,
    id: current ? releaseIdOf(workload, target) : id,
    commands: commandsOf(rollout, release, plan.steps.length),
    abandoned: false,
  };
  return rollout.spec.disabled ? finishing(steered, release, workload) : steered;
}
