// Hands a workload back, with or without the controller.
//
// The mark of a detach, or the stable template, tells a controller that is running to let go, and its Release stays
// as the record. If none writes to the Release, the client makes the same passes, and then deletes it. Only the
// controller may write status, so the client keeps its progress in an annotation, and a second run goes on from there.

import { z } from "zod";
import { deleteView, findView } from "../../apis/kruise/rollout/batch-view.ts";
import type { BatchRelease } from "../../apis/kruise/schema/batch-release.ts";
import { sharedRouter } from "../../apis/kruise/traffic-routing/member.ts";
import { reconcileTrafficRouting } from "../../apis/kruise/traffic-routing/reconcile.ts";
import {
  findOwner,
  namedWorkloads,
  openRelease,
  type Owner,
  ownersMeant,
  requireInHub,
  requireReadable,
  workloadRefs,
} from "../../apis/owners.ts";
import { type Subject, titleOf } from "../../apis/subject.ts";
import { onlyResizes } from "../../apis/summary.ts";
import { keyOf } from "../../core/actions.ts";
import { isObject, readJson } from "../../core/json.ts";
import { HAND_BACK } from "../../core/keys.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT, ROLLOUT_GUARD } from "../../core/kinds.ts";
import {
  controllerReference,
  isDeleting,
  type KubeObject,
  mark,
  type ObjectRef,
  refOf,
  sameKind,
  setFinalizer,
} from "../../core/objects.ts";
import { Problem, readable } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { disown, edit, remove, type Write } from "../../core/writes.ts";
import { withEndings } from "../../engine/plan.ts";
import type { Progress } from "../../engine/progress.ts";
import type { Environment } from "../../release/environment.ts";
import { pass } from "../../release/pass.ts";
import { withProgress } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { findWorkload } from "../../workloads/drivers.ts";
import { isHeld } from "../../workloads/holding/claim.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { type Detaching, isLeftHeld, liftHold, markDetached, putBack, type Way } from "./detach-hold.ts";
import { workloadNamed } from "./workloads.ts";

const NOTE = "sluice.dev/detaching";

/** How long a controller has to show itself, and how long one that has may then be silent. */
const HEAD_START_MS = 3000;
const SILENCE_MS = 60_000;

const noteSchema = z.object({
  way: z.enum(["finish", "revert"]),
  /** The stored progress when the client took over. Any other means that the controller is at work. */
  stored: z.string(),
  progress: z.custom<Progress>(isObject),
  /** When the client begins to make the passes. */
  from: z.number().default(0),
});

type Note = z.infer<typeof noteSchema>;

export interface Round {
  /** In order: one that fails stops the rest. */
  writes: Write[];
  /** What it waits for. Absent once all is done. */
  waiting?: string;
  wakeAt?: number;
}

/** A workload that is held though nothing releases it stands for its own owner. Pure. */
export function toDetach(snapshot: Snapshot, subject: Subject): { owner: Owner; workloads: ObjectRef[] } {
  const isOwned = ownersMeant(snapshot, subject).length > 0;
  const orphan = isOwned ? undefined : readable(() => workloadNamed(snapshot, subject));
  if (orphan && isLeftHeld(orphan)) {
    const ref = { ...refOf(orphan), namespace: subject.namespace };
    return { owner: { ref, releases: [] }, workloads: [ref] };
  }
  const owner = findOwner(snapshot, subject);
  const refs = [...workloadRefs(owner), ...namedWorkloads(owner)];
  return { owner, workloads: [...new Map(refs.map((ref) => [ref.name, ref])).values()] };
}

/** The next writes towards a workload that runs by itself, and whose updates are no longer held. Pure. */
export function detachRound(
  owner: Owner,
  refs: ObjectRef[],
  asked: Detaching,
  environment: Environment,
): Round {
  const { snapshot } = environment;
  requireReadable(owner);
  const open = openRelease(owner);
  const workloads = refs.flatMap((ref) => findWorkload(snapshot, ref) ?? []);
  if (!open) return withoutRelease(owner, workloads, asked, snapshot);
  requireInHub(owner, open);

  const note = noteOf(open);
  const way = requireWay(owner, open, asked.way, note);
  const reverting = way === "revert" && !note?.progress.handBack ? reversal(open, asked, snapshot) : [];
  const { handBack, outcome } = open.status.progress;
  if (reverting.length > 0 && handBack && outcome !== "RolledBack" && outcome !== "Aborted")
    throw new Problem(
      `${titleOf(owner.ref)} is too far to revert, since its workload runs by itself again: use --finish`,
    );
  if (reverting.length > 0) return { writes: reverting, waiting: "putting the stable template back" };
  const marks = markDetached(workloads, asked);
  const signal = signalFor(open, way, marks);
  // Under a guard the mark may be refused, which must leave no note that would bind the next attempt.
  if (signal.length > 0) return { writes: signal, waiting: "telling the controller to let go" };
  return takeOver(open, way, marks, environment);
}

function withoutRelease(owner: Owner, workloads: KubeObject[], asked: Detaching, snapshot: Snapshot): Round {
  const lifting = workloads.flatMap((each) => liftHold(each, owner.releases.at(-1), asked, snapshot));
  const writes = lifting.length > 0 ? lifting : workloads.flatMap((each) => disown(each));
  return { writes, waiting: writes.length > 0 ? "marking the workload as detached" : undefined };
}

/** A rollback moves traffic before pods, which letting go does not, so there the marks come last. */
function signalFor(open: Release, way: Way, marks: Write[]): Write[] {
  const { plan } = open.spec;
  if (way === "finish" || plan.endings.rollback === "inSteps") return marks;
  // A pause holds up a rollback too.
  return plan.paused && !open.status.progress.outcome && !isDeleting(open) ? [remove(open)] : [];
}

function takeOver(open: Release, way: Way, marks: Write[], environment: Environment): Round {
  const { now, snapshot } = environment;
  const note = noteOf(open);
  const stored = JSON.stringify(open.status.progress);
  const noting = (progress: Progress, from: number): Write[] =>
    edit(open, (draft) =>
      mark(draft, "annotations", { [NOTE]: JSON.stringify({ way, stored, progress, from }) }),
    );
  const waiting = "waiting for the controller to hand the workload back";
  if (note?.stored !== stored)
    return { writes: noting(open.status.progress, now + (note ? SILENCE_MS : HEAD_START_MS)), waiting };
  if (now < note.from) return { writes: [], waiting, wakeAt: note.from };

  const { round, progress } = letGo(withProgress(open, note.progress), way, environment);
  if (round.waiting) return { ...round, writes: [...noting(progress, note.from), ...round.writes] };
  // Without them and without its Release, an owner might begin again.
  if (marks.length > 0) return { writes: marks, waiting: "marking the workload as detached" };
  if (!isDeleting(open)) return { writes: [remove(open)], waiting: "removing the Release" };
  const view = viewIn(open, snapshot);
  const writes = view ? deleteView(view) : edit(open, (draft) => setFinalizer(draft, HAND_BACK, false));
  return { writes, waiting: "removing the Release" };
}

function noteOf({ metadata }: Release): Note | undefined {
  return readJson(metadata.annotations?.[NOTE], noteSchema);
}

function requireWay(owner: Owner, release: Release, asked: Way | undefined, note: Note | undefined): Way {
  const { rejection, outcome } = release.status.progress;
  const title = titleOf(owner.ref);
  if (onlyResizes(release)) {
    if (!asked) return "finish";
    throw new Problem(`${title} only changes sizes, which detach leaves as they are: give no --${asked}`);
  }
  const way = asked ?? note?.way;
  if (!way) throw new Problem(`${title} is in mid-release: choose --finish or --revert`);
  if (note && note.way !== way)
    throw new Problem(`${title} is being detached with --${note.way}: let that end first`);
  if (note) return way;
  if (way === "finish" && rejection !== undefined && outcome !== "RolledBack")
    throw new Problem(`${title} is aborted, and a rejected revision is never shipped: use --revert`);
  return way;
}

/** A release that takes another back has the earlier template already. */
function reversal({ metadata, spec }: Release, asked: Detaching, snapshot: Snapshot): Write[] {
  return spec.targets.flatMap((target) => {
    const old = findWorkload(snapshot, { ...target, namespace: metadata.namespace });
    if (!old || old.metadata.uid !== target.uid || target.rollback) return [];
    return putBack(old, target.stableTemplate, profileFor(target), asked);
  });
}

function letGo(given: Release, way: Way, environment: Environment): { round: Round; progress: Progress } {
  const { snapshot } = environment;
  const { owner, id, plan, sharedRouting } = given.spec;
  const release = {
    ...given,
    // To a pass, a deletion is an order to go back and keep the hold.
    metadata: { ...given.metadata, deletionTimestamp: undefined },
    spec: { ...given.spec, commands: undefined },
    status: { ...given.status, guarding: undefined },
  };
  const view = viewIn(release, snapshot);
  const claimant = view ? controllerReference(view) : { ...owner, controller: true };
  const instructions = {
    plan: withEndings(plan, onlyResizes(release) ? { letGo: "holds" } : { letGo: "resumes", promotion: {} }),
    id,
    commands: [],
    abandoned: true,
    claimant,
    // The client's own mark must not end the release before its traffic and pods are taken back.
    isHeld: sameKind(owner, ROLLOUT) && way === "finish" ? isHeld : () => true,
  };
  const result = pass(release, instructions, {
    ...environment,
    snapshot: withoutGuards(snapshot),
    sharedRouter,
  });
  const { progress } = result.release.status;
  if (result.state !== "running") return { round: { writes: [] }, progress };
  const { namespace = "" } = release.metadata;
  const { record = [], writes = [] } = sharedRouting
    ? reconcileTrafficRouting({ namespace, name: sharedRouting }, environment)
    : {};
  const { reason, until } = result.wait;
  return {
    round: { writes: [...result.moves, ...record, ...writes], waiting: reason, wakeAt: until },
    progress,
  };
}

function viewIn(release: Release, snapshot: Snapshot): BatchRelease | undefined {
  const { owner } = release.spec;
  return sameKind(owner, ROLLOUT) ? findView({ ...keyOf(release), name: owner.name }, snapshot) : undefined;
}

/** Their hooks and notifications are the controller's to run. */
function withoutGuards(snapshot: Snapshot): Snapshot {
  const guards = [ROLLOUT_GUARD, CLUSTER_ROLLOUT_GUARD];
  return {
    members: snapshot.members,
    get: (ref) => snapshot.get(ref),
    list: (query) => (guards.some((kind) => sameKind(kind, query)) ? [] : snapshot.list(query)),
  };
}
