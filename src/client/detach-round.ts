// Hands a workload back, with or without the controller.
//
// The Release is deleted first, which tells a controller that is running to let go. Until one shows itself by
// writing to the Release, the client makes the same passes. Only the controller may write status, so the client
// keeps its progress in an annotation, and a second run goes on where the first stopped.

import { z } from "zod";
import { isObject, readJson } from "../api/json.ts";
import { HAND_BACK } from "../api/keys.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT, ROLLOUT_GUARD } from "../api/kinds.ts";
import type { BatchRelease } from "../api/kruise/batch-release.ts";
import type { Rollout } from "../api/kruise/rollout.ts";
import {
  controllerReference,
  isDeleting,
  type KubeObject,
  mark,
  nameOf,
  type ObjectRef,
  refOf,
  sameKind,
  setFinalizer,
} from "../api/objects.ts";
import { Problem } from "../api/problem.ts";
import type { Release } from "../api/sluice/release.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { disown, edit, editTo, remove, type Write } from "../api/writes.ts";
import type { Progress } from "../engine/progress.ts";
import { deleteView, viewOf } from "../frontends/rollout/batch-view.ts";
import { begin } from "../frontends/rollout/begin.ts";
import { reconcileTrafficRouting } from "../frontends/traffic-routing.ts";
import type { Environment } from "../release/environment.ts";
import { pass } from "../release/pass.ts";
import { withProgress } from "../release/records.ts";
import { isHeld } from "../workloads/claim.ts";
import { findWorkload } from "../workloads/drivers.ts";
import { holdUpdate } from "../workloads/hold.ts";
import { profileFor } from "../workloads/profiles.ts";
import { restoring } from "./changes.ts";
import { isMarkedHeld, liftHold, markDetached, type Way } from "./detach-hold.ts";
import {
  findOwner,
  namedWorkloads,
  type Owner,
  openRelease,
  ownersMeant,
  requireInHub,
  requireReadable,
  workloadRefs,
} from "./owners.ts";
import { readable } from "./readable.ts";
import { type Subject, titleOf } from "./subject.ts";
import { onlyResizes } from "./summary.ts";
import { workloadNamed } from "./workloads.ts";

const NOTE = "sluice.dev/detaching";

const noteSchema = z.object({
  way: z.enum(["finish", "revert"]),
  /** The stored progress when the client took over. Any other means that the controller is at work. */
  stored: z.string(),
  progress: z.custom<Progress>(isObject),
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
  if (orphan && isMarkedHeld(orphan)) {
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
  way: Way | undefined,
  environment: Environment,
): Round {
  const { snapshot } = environment;
  requireReadable(owner);
  const open = openRelease(owner);
  if (open) requireInHub(owner, open);
  const workloads = refs.flatMap((ref) => findWorkload(snapshot, ref) ?? []);
  const rollout = persists(owner) ? undefined : (owner.object as Rollout | undefined);
  const held = rollout && workloads.find(isHeld);
  // The controller may have stopped between holding the update and recording its release.
  const release = open ?? (held && begin({ rollout, workload: held, earlier: owner.releases }, environment));
  if (!release) {
    if (held) return { writes: [], waiting: `waiting for the controller of ${nameOf(held)}` };
    return withoutRelease(owner, workloads, way, snapshot);
  }

  const note = noteOf(release);
  const chosen = requireWay(owner, release, way, note);
  const reverting = chosen === "revert" && !note?.progress.handBack ? reversal(release, snapshot) : [];
  if (reverting.length > 0) return { writes: reverting, waiting: "putting the stable template back" };
  if (!open) return letGo(release, environment).round;
  return takeOver(open, chosen, persists(owner) ? markDetached(workloads) : undefined, environment);
}

function withoutRelease(
  owner: Owner,
  workloads: KubeObject[],
  way: Way | undefined,
  snapshot: Snapshot,
): Round {
  // While the controller is down, the holding policy also holds a workload whose Rollout is gone.
  const onHold = persists(owner) ? workloads : owner.object ? [] : workloads.filter(isMarkedHeld);
  const lifting = onHold.flatMap((each) => liftHold(each, owner.releases.at(-1), way, snapshot));
  const writes = [markDetached(workloads), lifting, workloads.flatMap((each) => disown(each))].find(
    ({ length }) => length > 0,
  );
  return { writes: writes ?? [], waiting: writes && "marking the workload as detached" };
}

/** Only a Kruise Rollout leaves a workload alone once its release is gone. Any other would begin again. */
function persists({ ref }: Owner): boolean {
  return !sameKind(ref, ROLLOUT);
}

/** With `marks`, they tell a controller to let go, and the Release is deleted only if none does. */
function takeOver(open: Release, way: Way, marks: Write[] | undefined, environment: Environment): Round {
  const note = noteOf(open);
  const stored = JSON.stringify(open.status.progress);
  const noting = (progress: Progress): Write[] =>
    edit(open, (draft) => mark(draft, "annotations", { [NOTE]: JSON.stringify({ way, stored, progress }) }));
  if (!note) return { writes: noting(open.status.progress), waiting: "taking over" };
  if (marks?.length) return { writes: marks, waiting: "taking over" };
  if (!marks && !isDeleting(open)) return { writes: [remove(open)], waiting: "taking over" };
  if (note.stored !== stored) return { writes: [], waiting: "the controller is handing the workload back" };

  const { round, progress } = letGo(withProgress(open, note.progress), environment);
  if (round.waiting) return { ...round, writes: [...noting(progress), ...round.writes] };
  if (!isDeleting(open)) return { writes: [remove(open)], waiting: "removing the Release" };
  const view = viewIn(open, environment.snapshot);
  const writes = view ? deleteView(view) : edit(open, (draft) => setFinalizer(draft, HAND_BACK, false));
  return { writes, waiting: "removing the Release" };
}

function noteOf({ metadata }: Release): Note | undefined {
  return readJson(metadata.annotations?.[NOTE], noteSchema);
}

function requireWay(owner: Owner, release: Release, asked: Way | undefined, note: Note | undefined): Way {
  const { rejection, handBack, outcome } = release.status.progress;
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
  if (way === "revert" && handBack && outcome !== "RolledBack")
    throw new Problem(`${title} is too far to revert, since its workload runs by itself again: use --finish`);
  return way;
}

/** Admission may be down, so the client does to its update what admission would. */
function reversal({ metadata, spec }: Release, snapshot: Snapshot): Write[] {
  return spec.targets.flatMap((target) => {
    const old = findWorkload(snapshot, { ...target, namespace: metadata.namespace });
    if (!old || old.metadata.uid !== target.uid) return [];
    const update = restoring(old, target);
    return update.updated === old
      ? []
      : editTo(old, holdUpdate(update, undefined, profileFor(target)).object);
  });
}

function letGo(given: Release, environment: Environment): { round: Round; progress: Progress } {
  const { snapshot } = environment;
  const { owner, id, plan, sharedRouting } = given.spec;
  const release = {
    ...given,
    spec: { ...given.spec, commands: undefined },
    status: { ...given.status, guarding: undefined },
  };
  const view = viewIn(release, snapshot);
  const claimant = view ? controllerReference(view) : { ...owner, controller: true };
  const mandate = {
    plan: onlyResizes(release)
      ? { ...plan, keepsHold: true }
      : { ...plan, keepsHold: false, stopsShort: undefined },
    id,
    commands: [],
    abandoned: true,
    claimant,
    // The client's own mark must not end the release before its traffic and pods are taken back.
    isHeld: sameKind(owner, ROLLOUT) ? isHeld : () => true,
  };
  const result = pass(release, mandate, { ...environment, snapshot: withoutGuards(snapshot) });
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
  return sameKind(release.spec.owner, ROLLOUT) ? viewOf(release, false, snapshot).view : undefined;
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
