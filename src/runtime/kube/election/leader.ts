import { follow, jitter, sleep } from "../delay.ts";
import { isStale, messageOf } from "../errors.ts";
import type { Fence } from "../transport/fence.ts";
import { Informer } from "../cache/informer.ts";
import {
  type Candidate,
  type HeldLease,
  claimLease,
  type Lease,
  LEASE,
  type LeaseTiming,
  promptly,
} from "./lease.ts";
import { nameSelector } from "../selectors.ts";
import { keyOf } from "../cache/store.ts";
import { Term } from "./term.ts";

/** The same as client-go's. */
const DEFAULT_TIMING: LeaseTiming = { durationMs: 15_000, renewDeadlineMs: 10_000, retryMs: 2000 };

type LeaderOptions = Omit<Candidate, "timing"> & { timing?: LeaseTiming };

export interface Leadership {
  /** Aborts when the work must end: the lease is lost, or the process is stopping. */
  signal: AbortSignal;
  /** Whether a write is safe now. It reads the clock, so it is right even after the process was frozen. */
  held: Fence;
}

/**
 * Runs `whileLeading` each time this process wins the lease. Ends, having released the lease, when `signal`
 * aborts or when `whileLeading` ends of its own accord.
 */
export async function lead(
  options: LeaderOptions,
  whileLeading: (leadership: Leadership) => Promise<void>,
): Promise<void> {
  const candidate = { ...options, timing: options.timing ?? DEFAULT_TIMING };
  const { signal, log, identity, timing } = candidate;
  const marginMs = timing.durationMs - timing.renewDeadlineMs;
  while (!signal.aborted) {
    const claim = await campaign(candidate);
    if (!claim) return;
    log.info({ identity }, "became the leader");
    const term = new Term(candidate, claim);
    const held = Object.assign(() => term.held(), { marginMs });
    const unfollow = follow(term.ending, signal);
    try {
      if (!signal.aborted) await whileLeading({ signal: term.ending.signal, held });
      if (term.held()) return;
    } catch (error) {
      const askedToEnd = term.ending.signal.aborted && error instanceof Error && error.name === "AbortError";
      if (!askedToEnd) throw error;
    } finally {
      unfollow();
      await term.close();
    }
  }
}

/** Watches the lease and takes it once it is free. Clocks differ, so the times written in it are not used. */
async function campaign(candidate: Candidate): Promise<HeldLease | undefined> {
  const { client, namespace, name, identity, log, signal, timing } = candidate;
  let news = new AbortController();
  let freeAt = 0;
  const informer = new Informer(client, {
    query: { ...LEASE, namespace, fieldSelector: nameSelector(name) },
    // A deleted lease is waited out like a held one, since its holder does not know of the deletion yet.
    onChange: ({ object }) => {
      const { holderIdentity, leaseDurationSeconds = 0 } = (object as Lease).spec ?? {};
      const taken = holderIdentity && holderIdentity !== identity;
      freeAt = taken ? performance.now() + leaseDurationSeconds * 1000 : 0;
      news.abort();
    },
    onState: () => news.abort(),
    log,
  });
  informer.start();
  try {
    while (!signal.aborted) {
      news = new AbortController();
      const wait = informer.synced ? freeAt - performance.now() : timing.retryMs;
      const claim = wait <= 0 ? await tryClaim(candidate, informer) : undefined;
      if (claim) return claim;
      const unfollow = follow(news, signal);
      await sleep(wait <= 0 ? jitter(timing.retryMs) : Math.min(wait, timing.durationMs), news.signal);
      unfollow();
    }
    return undefined;
  } finally {
    informer.stop();
  }
}

async function tryClaim(candidate: Candidate, informer: Informer): Promise<HeldLease | undefined> {
  const { client, namespace, name, log, timing } = candidate;
  const key = keyOf(candidate);
  try {
    return await claimLease(candidate, informer.store.get(key) as Lease | undefined).catch(
      async (error: unknown) => {
        if (!isStale(error)) throw error;
        // Usually another replica was quicker. But our watch may have stalled, so the lease is read directly.
        const current = await client.get<Lease>({ ...LEASE, namespace, name }, promptly(timing));
        if (current) informer.advance(key, current, current.metadata.resourceVersion ?? "");
        return undefined;
      },
    );
  } catch (error) {
    log.warn(`cannot take the lease ${namespace}/${name}: ${messageOf(error)}`);
    return undefined;
  }
}
