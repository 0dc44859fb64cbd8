// Letting go of a release with no controller, as `sluice detach` does.
//
// Only the controller may write a Release's status: whoever else could, could forge a guard's evidence. So the client
// makes the controller's passes, and keeps their progress in an annotation, which the controller never reads.

import { z } from "zod";
import type { Actions } from "../core/actions.ts";
import { isObject, readJson } from "../core/json.ts";
import { HAND_BACK } from "../core/keys.ts";
import { CLUSTER_ROLLOUT_GUARD, ROLLOUT_GUARD } from "../core/kinds.ts";
import { mark, sameKind, setFinalizer } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { asStored, edit, type Write } from "../core/writes.ts";
import type { Progress } from "../engine/progress.ts";
import type { Environment } from "./environment.ts";
import type { Instructions } from "./instructions.ts";
import { migratedProgress } from "./migration/detach-note.ts";
import { pass } from "./pass.ts";
import { type Release, STATE_VERSION } from "./schema.ts";

const NOTE = "sluice.dev/detaching";

/** How long a controller has to show itself, and how long one that has may then be silent. */
const HEAD_START_MS = 3000;
const SILENCE_MS = 60_000;

const noteSchema = z.object({
  way: z.enum(["finish", "revert"]),
  /** The Release's own progress when the note was written. Any other means that the controller is at work. */
  stored: z.string(),
  stateVersion: z.number().optional(),
  progress: z.custom<Progress>(isObject),
  /** When the client begins to make the passes. */
  from: z.number().default(0),
});

export type Way = z.infer<typeof noteSchema>["way"];

/** One round of a detach. */
export interface Round extends Actions {
  /** What it waits for. Absent once all is done. */
  waiting?: string;
}

/** The way that an earlier round has chosen, and whether it has begun to hand the workloads back. */
export function detachSoFar(release: Release): { way: Way; isHandingBack: boolean } | undefined {
  const note = noteOf(release);
  return note && { way: note.way, isHandingBack: note.progress?.handBack !== undefined };
}

/** Waits for the controller, or makes one pass in its place. It ends once the workloads are handed back. */
export function letGoAlone(
  open: Release,
  way: Way,
  asked: Pick<Instructions, "plan" | "claimant" | "isHeld" | "hidesBatches">,
  environment: Environment,
): Round & { isOwnPass?: true } {
  const { now, snapshot } = environment;
  const note = noteOf(open);
  const stored = JSON.stringify(asStored(open).status.progress);
  const noting = (progress: Progress, from: number): Write[] => {
    const text = JSON.stringify({ way, stored, stateVersion: STATE_VERSION, progress, from });
    return editMetadata(open, (draft) => mark(draft, "annotations", { [NOTE]: text }));
  };
  const waiting = "waiting for the controller to hand the workload back";
  if (note?.stored !== stored || !note.progress)
    return { record: noting(open.status.progress, now + (note ? SILENCE_MS : HEAD_START_MS)), waiting };
  if (now < note.from) return { waiting, wakeAt: note.from };

  const release = {
    ...open,
    // A pass over a deleted Release would go back to the stable pods, and leave the workload held.
    metadata: { ...open.metadata, deletionTimestamp: undefined },
    spec: { ...open.spec, commands: undefined },
    status: { ...open.status, progress: note.progress, guarding: undefined },
  };
  const instructions = { ...asked, id: open.spec.id, commands: [], abandoned: true };
  const result = pass(release, instructions, { ...environment, snapshot: withoutGuards(snapshot) });
  if (result.state !== "running") return {};
  const { reason, until } = result.wait;
  const record = noting(result.release.status.progress, note.from);
  return { record, writes: result.moves, waiting: reason, wakeAt: until, isOwnPass: true };
}

export function dropFinalizer(release: Release): Write[] {
  return editMetadata(release, (draft) => setFinalizer(draft, HAND_BACK, false));
}

/** An edit of a migrated Release would store the new format too, and admission refuses a user that. */
function editMetadata(release: Release, change: (draft: Release) => void): Write[] {
  return edit(asStored(release), change);
}

function noteOf(release: Release) {
  const note = readJson(release.metadata.annotations?.[NOTE], noteSchema);
  return note && { ...note, progress: migratedProgress(release, note.progress, note.stateVersion) };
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
