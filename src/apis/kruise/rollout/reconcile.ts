import { type Actions, type Key, merge } from "../../../core/actions.ts";
import { BATCH_RELEASE, ROLLOUT } from "../../../core/kinds.ts";
import { PLAN_HASH, ROLLOUT_FINALIZER, WORKLOAD_TYPE } from "../../../core/kruise-keys.ts";
import { isDeleting, mark, setFinalizer } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import { oncePerObject } from "../../../core/values.ts";
import { create, disown, edit, editStatus, type Write } from "../../../core/writes.ts";
import { labelGuarded } from "../../../guards/coverage/label.ts";
import type { Environment } from "../../../release/environment.ts";
import { evictLatePods } from "../../../release/leftovers.ts";
import { isOpen, prune, releasesOf, supersede } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { isHeld } from "../../../workloads/holding/claim.ts";
import { driverFor, findWorkload, mechanismFor, workloadTypeOf } from "../../../workloads/drivers.ts";
import { learnedProfile } from "../../../workloads/profiles/learned.ts";
import { leftHeld, sweepFor } from "../../sweep.ts";
import { unreportedRefusal } from "../../words.ts";
import type { BatchRelease } from "../schema/batch-release.ts";
import { planHash } from "../schema/plan-hash.ts";
import type { Rollout } from "../schema/rollout.ts";
import { styleOf } from "../schema/style.ts";
import { deleteView, isView } from "./batch-view.ts";
import { recordBeginning, recordUnsettled } from "./begin.ts";
import { keepHistory } from "./history.ts";
import { idleReport } from "./idle-status.ts";
import { run } from "./run.ts";
import { publish, type Report, restate } from "./status.ts";
import { takenOver } from "./takeover.ts";

/** Everything to do for the Rollout of this name, whether or not it still exists. */
export function reconcileRollout(key: Key, environment: Environment): Actions {
  const { snapshot, now, refusal } = environment;
  const rollout = snapshot.get<Rollout>({ ...ROLLOUT, ...key });
  if (rollout && !isDeleting(rollout)) {
    const marks = marksOf(rollout);
    if (marks.length > 0) return { record: marks };
  }

  const actions = attempt(() => reconcile(key, rollout, environment));
  if (!rollout) {
    if (actions instanceof Problem) throw actions;
    return actions;
  }
  if (actions instanceof Problem) return publish(rollout, restate(rollout, actions.message), now);
  const message = unreportedRefusal(actions, refusal, rollout.status?.message);
  if (!message) return actions;
  return { writes: editStatus(rollout, { ...rollout.status, message }), reportsRefusal: true };
}

const marksOf = oncePerObject((rollout: Rollout) =>
  edit(rollout, (draft) => {
    setFinalizer(draft, ROLLOUT_FINALIZER, true);
    mark(draft, "annotations", { [PLAN_HASH]: planHash(rollout) });
  }),
);

function reconcile(key: Key, rollout: Rollout | undefined, environment: Environment): Actions {
  const { snapshot, now, settings } = environment;
  const releases = releasesOf(snapshot, { ...ROLLOUT, ...key });
  const [open, successor] = releases.filter(isOpen);
  if (open && successor) return { record: supersede(open, now) };
  const inherited = rollout && !open ? takenOver(rollout, environment, releases) : undefined;
  if (inherited) return { record: [create(inherited)] };

  const history = rollout && settings.rolloutHistory ? keepHistory(rollout, releases, environment) : [];
  if (open) return merge(run(open, rollout, releases, environment), { writes: history });
  if (history.length > 0) return { writes: history };
  if (!rollout) return betweenReleases(key, rollout, releases, environment);
  // A kind that cannot be read must not keep its Rollout from being deleted.
  const unsettled = attempt(() => recordUnsettled(rollout, releases, environment));
  if (!(unsettled instanceof Problem) && unsettled.length > 0) return { record: unsettled };
  const swept = sweepFor(rollout, environment);
  // The finalizer outlasts the hand-back, so that a crash cannot lose it. Only a refusal is not waited for.
  if (swept.writes?.length && !environment.refusal) return swept;
  const late = attempt(() => latePods(rollout, releases, environment));
  return merge(
    swept,
    { writes: late instanceof Problem ? [] : late },
    betweenReleases(key, rollout, releases, environment),
  );
}

function latePods({ metadata, spec }: Rollout, releases: Release[], { snapshot }: Environment): Write[] {
  const workload = findWorkload(snapshot, { ...spec.workloadRef, namespace: metadata.namespace });
  return workload ? evictLatePods(workload, snapshot, releases) : [];
}

function betweenReleases(
  key: Key,
  rollout: Rollout | undefined,
  releases: Release[],
  environment: Environment,
): Actions {
  const { snapshot, settings } = environment;
  const view = snapshot.get<BatchRelease>({ ...BATCH_RELEASE, ...key });
  const next = rollout && !isDeleting(rollout) ? idle(rollout, releases, environment) : undefined;
  if (next?.record?.length) return next;
  if (view && isView(view)) return { writes: deleteView(view) };

  // The last release tells status how it ended.
  const pruned = prune(releases, next ? Math.max(1, settings.historyLimit) : 0);
  if (next) return merge(next, { writes: pruned });
  if (pruned.length > 0) return { writes: pruned };
  return rollout
    ? { writes: edit(rollout, (draft) => setFinalizer(draft, ROLLOUT_FINALIZER, false)) }
    : { done: true };
}

/** No release is running: start one if the workload waits for it. */
function idle(rollout: Rollout, releases: Release[], environment: Environment): Actions {
  const { snapshot, now } = environment;
  const { workloadRef, disabled } = rollout.spec;
  const title = `${workloadRef.kind} ${workloadRef.name}`;
  const say = (report: Report, whenDisabled = `Updates of ${title} are not held`): Actions =>
    publish(rollout, disabled ? { ...report, phase: "Disabled", message: whenDisabled } : report, now);

  const mechanism = mechanismFor(workloadRef, styleOf(rollout));
  if (!mechanism)
    return say({
      phase: "Initial",
      message: `A ${workloadRef.kind} cannot be released in steps`,
      conditions: [],
    });
  const workload = findWorkload(snapshot, { ...workloadRef, namespace: rollout.metadata.namespace });
  if (!workload || isDeleting(workload))
    return say({ phase: "Initial", message: `Waiting for ${title} to be created`, conditions: [] });

  const driver = driverFor(workload, mechanism, learnedProfile(workload, snapshot));
  // Not Healthy before this label is on: it is what makes admission hold the next update.
  const labelling = edit(workload, (draft) => {
    mark(draft, "labels", {
      [WORKLOAD_TYPE]: workload.metadata.labels?.[WORKLOAD_TYPE] ?? workloadTypeOf(workload),
    });
    labelGuarded(draft, rollout, snapshot);
  });
  if (labelling.length > 0) return { record: labelling };
  if (isHeld(workload) && !disabled) {
    const record = recordBeginning({ rollout, workload, earlier: releases }, environment);
    if (record.length > 0) return { record };
    return {
      lazy: publish(
        rollout,
        restate(rollout, `Waiting for the controller of ${title} to see its update`),
        now,
      ).writes,
    };
  }

  const last = releases.findLast(
    ({ spec }) => spec.owner.uid === rollout.metadata.uid && spec.targets[0].uid === workload.metadata.uid,
  );
  const report = idleReport({ rollout, workload, driver, last }, environment);
  return merge(say(report, isHeld(workload) ? leftHeld(workload) : undefined), { writes: disown(workload) });
}
