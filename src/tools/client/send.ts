import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { findOwner, ownerAt } from "../../apis/owners.ts";
import { type Subject, titleOf } from "../../apis/subject.ts";
import { refOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { CommandName, Commands } from "../../release/commands.ts";
import { isOpen } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { stateOf } from "../../release/seen.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { backoff } from "../../runtime/kube/delay.ts";
import { ApiError, isStale } from "../../runtime/kube/errors.ts";
import { USER_COMMANDS, type UserCommand } from "./commands.ts";
import { readOnce } from "./live.ts";
import { type Receipt, receiptOf } from "./receipts.ts";
import { commandsFor, requireSeen } from "./seen.ts";

const ATTEMPTS = 5;

/** It differs from the controller's, since admission does not look at that one's writes. */
export const CLIENT_MANAGER = "sluice-client";

/** Writes the command to the subject's open Release, and waits at most `waitMs` for the controller to log it. */
export async function sendCommand(
  client: KubeClient,
  subject: Subject,
  command: UserCommand,
  waitMs: number,
): Promise<Receipt> {
  const by = await userName(client);
  const seen = await readOnce(client, (snapshot) =>
    requireSeen(findOwner(snapshot, subject), command, USER_COMMANDS[command.action].recorded?.stops),
  );
  const commands = commandsFor(seen, command);
  const names = Object.keys(commands) as CommandName[];
  const deadline = Date.now() + waitMs;
  const unread = (release: Release) => names.flatMap((name) => release.spec.commands?.[name] ?? []);
  const marks = { by, id: randomUUID().slice(0, 8), state: stateOf(seen) };

  // A Release has room for one command of each name. Ours is written even if another came first, to be logged.
  let release = seen;
  let isWritten = false;
  for (let attempt = 1; !isWritten; attempt++) {
    release = await until(client, release, deadline, (each) => unread(each).length === 0);
    if (!isOpen(release)) break;
    const rival = unread(release).find((each) => each.by !== by);
    if (rival)
      throw new Problem(
        `${titleOf(seen.spec.owner)} has the same command from ${rival.by}, which the controller has yet to read, so yours was not written`,
      );
    try {
      const options = { type: "merge", fieldManager: CLIENT_MANAGER } as const;
      release = await client.patch<Release>(refOf(release), patchOf(release, commands, marks), options);
      isWritten = true;
    } catch (error) {
      if (!isStale(error) || (attempt >= ATTEMPTS && Date.now() >= deadline)) throw error;
      release = await current(client, release);
    }
  }

  // The log will have the id as the API server stored it.
  const id = isWritten ? unread(release)[0]?.id : marks.id;
  const isKept = (each: Release): boolean => unread(each).some((written) => written.id === id);
  release = await until(client, release, deadline, (each) => !isKept(each));
  const successor = isOpen(release) ? undefined : await successorOf(client, release);
  const log = names.flatMap(
    (name) => release.status.log?.findLast((entry) => entry.command === name && entry.id === id) ?? [],
  );
  const kept = isOpen(release) && isKept(release);
  return receiptOf({ command, seen, release, successor, log, kept, now: Date.now() });
}

/** Reads and writes again when another write came in between. */
export async function whileStale<T>(readAndWrite: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readAndWrite();
    } catch (error) {
      if (!isStale(error) || attempt === ATTEMPTS) throw error;
    }
  }
}

function patchOf(
  { metadata: { uid, resourceVersion } }: Release,
  commands: Commands,
  marks: object,
): unknown {
  // Null takes away what an earlier command of ours, not yet read, has left under the same key.
  const written = Object.entries(commands).map(([name, command]) => [
    name,
    Object.fromEntries(Object.entries({ ...command, ...marks }).map(([key, value]) => [key, value ?? null])),
  ]);
  return { metadata: { uid, resourceVersion }, spec: { commands: Object.fromEntries(written) } };
}

/** Admission puts the user's name on a command. While it is down, the client must, and the API server checks it. */
export async function userName(client: KubeClient): Promise<string | undefined> {
  const apiVersion = "authentication.k8s.io/v1";
  try {
    const { status } = await client.request<{ status?: { userInfo?: { username?: string } } }>(
      "POST",
      `/apis/${apiVersion}/selfsubjectreviews`,
      { apiVersion, kind: "SelfSubjectReview" },
    );
    return status?.userInfo?.username;
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  }
}

/** The Release once it `holds`, has ended, or the time is over. */
async function until(
  client: KubeClient,
  first: Release,
  deadline: number,
  holds: (release: Release) => boolean,
): Promise<Release> {
  let release = first;
  for (let polls = 0; isOpen(release) && !holds(release) && Date.now() < deadline; polls++) {
    await sleep(backoff(polls, 50, 500));
    release = await current(client, release);
  }
  return release;
}

async function current(client: KubeClient, release: Release): Promise<Release> {
  const found = await client.get<Release>(refOf(release));
  if (found && found.metadata.uid === release.metadata.uid) return found;
  throw new Problem(`Release ${release.metadata.name} was deleted before it had answered the command`);
}

function successorOf(client: KubeClient, { metadata, spec }: Release): Promise<Release | undefined> {
  const ref = { ...spec.owner, namespace: metadata.namespace ?? "" };
  return readOnce(client, (snapshot) =>
    ownerAt(snapshot, ref).releases.find((each) => each.spec.sequence > spec.sequence),
  );
}
