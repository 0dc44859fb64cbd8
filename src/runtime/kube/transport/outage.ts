import type { BlindSpell } from "../../../engine/situation.ts";

/** The back-off of client-go's informers: the first wait, and the longest. A wait is up to twice as long, at random. */
const FIRST_WAIT_MS = 800;
const LONGEST_WAIT_MS = 30_000;

/**
 * Estimates, from our own failures to connect, for how long the cluster's other clients may have missed changes.
 * We reconnect soon after the API server is back. A gateway, or Kubernetes' own controllers, back off and may take
 * several times as long.
 */
export class Outage {
  #from: number | undefined;
  #endedAt: number | undefined;

  /** Outages that follow closely count as one, since a client's back-off keeps growing through them. */
  begin(now: number): void {
    const last = this.blindSpell(now);
    if (!last || last.until < now) this.#from = now;
    this.#endedAt = undefined;
  }

  end(now: number): void {
    this.#endedAt ??= now;
  }

  blindSpell(now: number): BlindSpell | undefined {
    const from = this.#from;
    if (from === undefined) return undefined;
    const end = this.#endedAt ?? now;
    // A client's waits double, so its last wait is about as long as the whole outage. It then waits once more,
    // because a restarted API server cannot resume its watch. The jitter can double both.
    const last = Math.min(end - from + FIRST_WAIT_MS, LONGEST_WAIT_MS);
    return { from, until: end + 2 * (last + Math.min(2 * last, LONGEST_WAIT_MS)) };
  }
}
