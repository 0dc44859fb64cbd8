import type { BlindSpell } from "../../../engine/situation.ts";

/** The back-off of client-go's informers: the first wait, and the longest. A wait is up to twice as long, at random. */
const FIRST_WAIT_MS = 800;
const LONGEST_WAIT_MS = 30_000;

/**
 * Tells from our own failures to connect when the cluster's other clients may have seen no change. We are back
 * soon after the API server is. A gateway, or Kubernetes' own controllers, may be away for several times as long.
 */
export class Outage {
  #from: number | undefined;
  #endedAt: number | undefined;

  /** Outages that follow closely are one, since a back-off goes on growing through them. */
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
    // Waits double, so the last one to start is at most all before it together. A second one follows, because a
    // new API server lacks the history that the watch resumes from.
    const last = Math.min(end - from + FIRST_WAIT_MS, LONGEST_WAIT_MS);
    return { from, until: end + 2 * (last + Math.min(2 * last, LONGEST_WAIT_MS)) };
  }
}
