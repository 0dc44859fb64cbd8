import { setTimeout as sleep } from "node:timers/promises";
import { refOf } from "../api/objects.ts";
import { Problem } from "../api/problem.ts";
import type { Commands, LogEntry, Release } from "../api/sluice/release.ts";
import type { KubeClient } from "../kube/client.ts";
import { backoff } from "../kube/delay.ts";
import { ApiError, isStale } from "../kube/errors.ts";
import { isOpen } from "../release/records.ts";
import { readOnce } from "./live.ts";
import { commandsFor, type Order, requireSeen, type Seen } from "./orders.ts";
import { findOwner } from "./owners.ts";
import type { Subject } from "./subject.ts";

const ATTEMPTS = 5;

/** Not the controller's, whose writes admission lets through unseen. */
export const CLIENT_MANAGER = "sluice-client";

export interface Receipt {
  /** `kept`: the controller has yet to read it. `void`: the release had moved on, and nothing changed. */
  result: "obeyed" | "void" | "kept";
  /** The step that the order was given at. */
  step: number;
  release: Release;
  log: LogEntry[];
}

/** Writes the order to the subject's open Release, and waits at most `waitMs` for the controller to log it. */
export async function sendOrder(
  client: KubeClient,
  subject: Subject,
  order: Order,
  waitMs: number,
): Promise<Receipt> {
  const by = await userName(client);
  let seen: Seen = order;
  const { written, commands } = await whileStale(async () => {
    const release = await readOnce(client, (snapshot) => requireSeen(findOwner(snapshot, subject), seen));
    seen = { step: release.status.progress.step, revision: release.spec.id };
    const commands = commandsFor(release, order);
    const options = { type: "merge", fieldManager: CLIENT_MANAGER } as const;
    return {
      commands,
      written: await client.patch<Release>(refOf(release), patchOf(release, commands, by), options),
    };
  });
  return { step: seen.step ?? 1, ...(await receiptOf(client, written, commands, waitMs)) };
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

function patchOf({ metadata }: Release, commands: Commands, by: string | undefined): unknown {
  // Null takes away what an earlier command, not yet read, has left under the same key.
  const written = Object.entries(commands).map(([name, command]) => [
    name,
    Object.fromEntries(Object.entries({ ...command, by }).map(([key, value]) => [key, value ?? null])),
  ]);
  return {
    // `promote` names no step, so only the version of the record ties it to one.
    metadata: { uid: metadata.uid, resourceVersion: commands.promote && metadata.resourceVersion },
    spec: { commands: Object.fromEntries(written) },
  };
}

/** Admission signs commands. While it is down, the API server takes only those that name their true author. */
async function userName(client: KubeClient): Promise<string | undefined> {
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

/** The controller moves a command to the log in one write. */
async function receiptOf(
  client: KubeClient,
  written: Release,
  commands: Commands,
  waitMs: number,
): Promise<Omit<Receipt, "step">> {
  const names = Object.keys(commands) as (keyof Commands)[];
  const deadline = Date.now() + waitMs;
  let release = written;
  for (let polls = 0; names.some((name) => release.spec.commands?.[name]); polls++) {
    if (!isOpen(release)) return { result: "void", release, log: [] };
    if (Date.now() >= deadline) return { result: "kept", release, log: [] };
    await sleep(backoff(polls, 50, 500));
    const current = await client.get<Release>(refOf(release));
    if (!current)
      throw new Problem(`Release ${release.metadata.name} was deleted after the command was written`);
    release = current;
  }
  const log = names.flatMap((name) => release.status.log?.findLast(({ command }) => command === name) ?? []);
  return { result: log.every((entry) => entry.void) ? "void" : "obeyed", release, log };
}
