const LONGEST_REST_MS = 5 * 60_000;
/** Calls may run this far ahead of the rate, which allows a burst of one second's worth. */
const BURST_MS = 1000;

/** The keys by which a call is paced. Both include the namespace, so one tenant never delays another's calls. */
export interface PaceKeys {
  /** The namespace and the host. Calls with the same key share one rate. */
  host: string;
  /** Calls that the server counts as one client's. A Retry-After delays all of them. */
  login: string;
}

/** Spaces out calls, and keeps away from a server that has asked for a rest. */
export class Pacer {
  /** For each host key, when the calls so far will have been worked off at the allowed rate. */
  readonly #busyUntil = new Map<string, number>();
  readonly #restsUntil = new Map<string, number>();

  /** Reserves a turn, and returns how long to wait for it. A turn that is more than `patience` away is not reserved. */
  reserve(
    { host: way, login }: PaceKeys,
    { rate, patience }: { rate: number; patience: number },
    now: number,
  ): number {
    for (const times of [this.#busyUntil, this.#restsUntil])
      for (const [key, until] of times) if (until <= now) times.delete(key);
    const busyUntil = this.#busyUntil.get(way) ?? now;
    const wait = Math.max(0, busyUntil - BURST_MS - now, (this.#restsUntil.get(login) ?? now) - now);
    if (wait <= patience) this.#busyUntil.set(way, busyUntil + 1000 / rate);
    return wait;
  }

  rest({ login }: PaceKeys, ms: number, now: number): void {
    const until = now + Math.min(ms, LONGEST_REST_MS);
    this.#restsUntil.set(login, Math.max(until, this.#restsUntil.get(login) ?? 0));
  }
}

/** A Retry-After header, which holds seconds or a date, in milliseconds from now. */
export function retryAfterOf(header: string | undefined, now: number): number | undefined {
  if (!header) return undefined;
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(0, ms), LONGEST_REST_MS);
}
