// Replaces an owner's pods with the caller's own rights. It needs no controller, and writes no workload.

import { findOwner, requireInHub, workloadRefs } from "../../apis/owners.ts";
import type { Subject } from "../../apis/subject.ts";
import type { Pod } from "../../core/kinds.ts";
import type { ObjectRef } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { millisecondsOf, timestampOf } from "../../core/time.ts";
import { remove, type Write } from "../../core/writes.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { follow, sleep } from "../../runtime/kube/delay.ts";
import { ApiError, isBlockedByBudget, isStale } from "../../runtime/kube/errors.ts";
import { isLive } from "../../workloads/pods/readiness.ts";
import { fleetOf } from "../../workloads/restart/fleet.ts";
import { restartRound, type Round } from "../../workloads/restart/round.ts";
import { replacedBy, standInsOf } from "../../workloads/restart/stand-ins.ts";
import { FOREVER_MS, openCache } from "./live.ts";
import { requireWorkload } from "./workloads.ts";

/** A budget that allows an eviction again changes no pod, so nothing else would bring the next try. */
const RETRY_MS = 1000;

interface RestartOptions {
  /** Only the pods that were created before this time. Default: all that there are now. */
  before?: number;
  /** Ends it early. No pod is then left half replaced. */
  signal: AbortSignal;
  onWait: (reason: string) => void;
}

export interface Restarted {
  /** How many pods there were to replace. */
  pods: number;
  left: Round["left"];
  /** What it was waiting for, or the refusal that it met, if it ended early. */
  unfinished?: string | ApiError;
  /** The value of `before` that goes on with the same pods. */
  before: string;
}

export async function restart(
  client: KubeClient,
  subject: Subject,
  options: RestartOptions,
): Promise<Restarted> {
  const { signal, onWait } = options;
  const cache = openCache(client);
  const read = <T>(reader: (snapshot: Snapshot) => T, onChange = (): void => {}): Promise<T> =>
    cache.read("restart", reader, onChange);
  /** Resolves to the first refusal. */
  const perform = async (writes: Write[]): Promise<ApiError | undefined> => {
    try {
      for (const write of writes) await cache.write(write);
      return undefined;
    } catch (error) {
      if (error instanceof ApiError) return error;
      throw error;
    }
  };
  try {
    const { refs, pods } = await read((snapshot) => toRestart(snapshot, subject, options.before));
    const due = new Set(pods.map(({ metadata }) => metadata.uid));
    const before = timestampOf(pods.reduce((latest, pod) => Math.max(latest, createdAt(pod)), 0) + 1000);
    // Their old pods are still there, so no request depends on them.
    const stop = async (result: Restarted): Promise<Restarted> => {
      const standIns = await read((snapshot) =>
        refs.flatMap((ref) => standInsOf(requireWorkload(snapshot, ref), snapshot)),
      );
      for (const write of standIns.map(remove)) await cache.write(write);
      return result;
    };
    let avoidsEviction = false;
    for (let said: string | undefined; ; ) {
      const changed = new AbortController();
      const rounds = await read(
        (snapshot) =>
          refs.map((ref) =>
            restartRound(
              fleetOf(requireWorkload(snapshot, ref), snapshot),
              { due, avoidsEviction },
              snapshot,
              Date.now(),
            ),
          ),
        () => changed.abort(),
      );
      const result = { pods: pods.length, left: rounds.flatMap(({ left }) => left), before };
      const { writes = [], waiting, wakeAt } = rounds.find((round) => round.waiting) ?? {};
      if (!waiting) return result;
      if (signal.aborted) return await stop({ ...result, unfinished: said ?? waiting });

      const refusal = await perform(writes);
      const isBlocked = refusal !== undefined && isBlockedByBudget(refusal);
      if (refusal && !isBlocked && !isStale(refusal)) return await stop({ ...result, unfinished: refusal });
      avoidsEviction ||= isBlocked;
      const reason = isBlocked ? `${waiting}: ${refusal.message}` : waiting;
      if (reason !== said) onWait((said = reason));
      const unfollow = follow(changed, signal);
      const pause = refusal
        ? RETRY_MS
        : writes.length > 0
          ? 0
          : (wakeAt ?? Number.POSITIVE_INFINITY) - Date.now();
      await sleep(Math.min(pause, FOREVER_MS), refusal ? signal : changed.signal);
      unfollow();
    }
  } finally {
    cache.stop();
  }
}

function toRestart(
  snapshot: Snapshot,
  subject: Subject,
  before = Number.POSITIVE_INFINITY,
): { refs: ObjectRef[]; pods: Pod[] } {
  const owner = findOwner(snapshot, subject);
  const last = owner.releases.at(-1);
  if (last) requireInHub(owner, last);
  const refs = workloadRefs(owner);
  const workloads = refs.map((ref) => requireWorkload(snapshot, ref));
  // A restart that was killed may have left stand-ins.
  const begun = workloads.flatMap((workload) => standInsOf(workload, snapshot)).map(replacedBy);
  const pods = workloads
    .flatMap((workload) => fleetOf(workload, snapshot).groups)
    .flatMap((group) => group.pods)
    .filter((pod) => isLive(pod) && (createdAt(pod) < before || begun.includes(pod.metadata.uid)));
  return { refs, pods };
}

function createdAt({ metadata }: Pod): number {
  return millisecondsOf(metadata.creationTimestamp ?? "");
}
