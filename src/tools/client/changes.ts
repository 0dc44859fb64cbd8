// The commands that change the user's own objects, not a Release: pause, resume and undo.

import { isWorkloadOwner } from "../../apis/holders.ts";
import { findOwner, openRelease, type Owner, ownerAt } from "../../apis/owners.ts";
import { traitsOf } from "../../apis/registry.ts";
import { type Subject, titleOf } from "../../apis/subject.ts";
import { isPaused } from "../../apis/summary.ts";
import { MANUAL_COMMAND } from "../../core/kusionstack-keys.ts";
import { type KubeObject, mark } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { sign, type Signed } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { asStored, edit, editVersion, type Write } from "../../core/writes.ts";
import { viewOf } from "../../release/view.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { writeField } from "../../workloads/profiles/profile.ts";
import { type EditingAction, OVER, type Seen, type UserCommand } from "./commands.ts";
import { readLive, readOnce } from "./live.ts";
import { mayApprove } from "./rights.ts";
import { requireSeen, requireStated } from "./seen.ts";
import { CLIENT_MANAGER, userName, whileStale } from "./send.ts";
import { type Undo, undoing } from "./undo.ts";

export interface Change {
  writes: Write[];
  /** What has happened once they are made. */
  message: string;
  /** Whether the controller has seen the writes. Without it, the message is true at once. */
  isTaken?: (owner: Owner) => boolean;
}

const CHANGES: Record<
  EditingAction,
  (owner: Owner, snapshot: Snapshot, asked: UserCommand & Undo) => Change
> = {
  pause: (owner, _snapshot, asked) => pausing(owner, true, asked),
  resume: (owner, _snapshot, asked) => pausing(owner, false, asked),
  undo: undoing,
};

/**
 * Decides on the cluster as it is, and writes as the user, so that admission sees it. It waits at most `waitMs` for
 * the controller.
 */
export async function makeChange(
  client: KubeClient,
  subject: Subject,
  command: UserCommand,
  waitMs: number,
): Promise<{ result: "obeyed" | "kept"; message: string }> {
  const by = await userName(client);
  const approves = command.action === "undo" && (await mayApprove(client, subject.namespace));
  const { ref, message, isTaken } = await whileStale(async () => {
    const change = await readOnce(client, (snapshot) => {
      const owner = findOwner(snapshot, subject);
      return {
        ...CHANGES[command.action as EditingAction](owner, snapshot, { ...command, by, approves }),
        ref: owner.ref,
      };
    });
    for (const write of change.writes) {
      if (write.verb === "patch")
        await client.patch(write.ref, write.operations, { type: "json", fieldManager: CLIENT_MANAGER });
    }
    return change;
  });
  if (!isTaken) return { result: "obeyed", message };
  const signal = AbortSignal.timeout(waitMs);
  for await (const taken of readLive(client, (snapshot) => isTaken(ownerAt(snapshot, ref)), { signal }))
    if (taken) return { result: "obeyed", message };
  return {
    result: "kept",
    message: `the change of ${titleOf(ref)} is stored, and the controller has not read it`,
  };
}

export function pausing(owner: Owner, paused: boolean, asked: Seen & Signed): Change {
  const { ref, object, run } = owner;
  if (isWorkloadOwner(ref)) return pausingRelease(owner, paused, asked);
  const title = titleOf(ref);
  if (!object) throw new Problem(`${title} is gone, or you may not read it`);
  requireStated(owner, asked, paused);
  const unread = run?.metadata.annotations?.[MANUAL_COMMAND];
  if (unread !== undefined)
    throw new Problem(
      `${title} has the command ${JSON.stringify(unread)}, which the controller has yet to read`,
    );
  if (isPaused(owner) === paused)
    return { writes: [], message: `${title} is ${paused ? "paused already" : "not paused"}` };

  const message = `${title} ${paused ? "paused" : "resumed"}`;
  const signing = (old: KubeObject, act: string, change: (draft: KubeObject) => void): Change => {
    const writes = edit(old, (draft) => {
      change(draft);
      sign(draft, old, act, asked);
    });
    return { writes, message, isTaken: openRelease(owner) && hasTaken(paused) };
  };
  // KusionStack's own `resume` would also approve a canary or a breakpoint.
  const command = { [MANUAL_COMMAND]: paused ? "pause" : "unpause" };
  if (run) return signing(run, "command", (draft) => mark(draft, "annotations", command));
  const { paused: path, batchPartition } = traitsOf(ref)?.steering ?? {};
  if (path)
    return signing(object, paused ? "pause" : "resume", (draft) =>
      writeField(draft, path, paused || undefined),
    );
  throw new Problem(
    batchPartition
      ? `a ${ref.kind} has no pause: it goes no further than ${batchPartition}`
      : `${title} has no run to ${paused ? "pause" : "resume"}`,
  );
}

/** Under a policy there is no object of the user's to pause, so the command goes on the Release. */
function pausingRelease(owner: Owner, paused: boolean, asked: Seen & Signed): Change {
  const release = requireSeen(owner, asked, paused);
  const title = titleOf(owner.ref);
  const { outcome } = viewOf(release);
  if (outcome) throw new Problem(`${title} ${OVER[outcome]}`);
  const unread = (["pause", "resume"] as const).find((name) => release.spec.commands?.[name]);
  if (unread) throw new Problem(`${title} has the command ${unread}, which the controller has yet to read`);
  if (release.spec.plan.paused === paused)
    return { writes: [], message: `${title} is ${paused ? "paused already" : "not paused"}` };
  const { by, reason } = asked;
  const writes = editVersion(asStored(release), ({ spec }) => {
    spec.commands = { ...spec.commands, [paused ? "pause" : "resume"]: { by, reason } };
  });
  return { writes, message: `${title} ${paused ? "paused" : "resumed"}`, isTaken: hasTaken(paused) };
}

function hasTaken(paused: boolean): Change["isTaken"] {
  return (owner) => {
    const open = openRelease(owner);
    return !open || viewOf(open).outcome !== undefined || open.spec.plan.paused === paused;
  };
}
