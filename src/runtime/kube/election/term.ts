import { refOf } from "../../../core/objects.ts";
import { sleep } from "../delay.ts";
import { isStale, messageOf } from "../errors.ts";
import { type Candidate, type HeldLease, claimLease, type Lease, promptly, released } from "./lease.ts";

/** One unbroken time as the leader. It keeps renewing the lease while the work shuts down. */
export class Term {
  readonly ending = new AbortController();
  readonly #candidate: Candidate;
  readonly #closing = new AbortController();
  readonly #renewing: Promise<void>;
  #claim: HeldLease;
  #deadline: NodeJS.Timeout | undefined;
  #over = false;

  constructor(candidate: Candidate, claim: HeldLease) {
    this.#candidate = candidate;
    this.#claim = claim;
    this.#armDeadline();
    this.#renewing = this.#keepRenewing();
  }

  held(): boolean {
    return !this.#over && this.#timeLeft() > 0;
  }

  async close(): Promise<void> {
    const { log } = this.#candidate;
    this.#closing.abort();
    await this.#renewing;
    clearTimeout(this.#deadline);
    const held = this.held();
    this.#over = true;
    this.ending.abort();
    if (!held) return;
    try {
      await this.#release();
      log.info("released the lease");
    } catch (error) {
      log.warn(`cannot release the lease, so it will have to expire: ${messageOf(error)}`);
    }
  }

  /**
   * It reads the lease again on a conflict: someone may have edited it, or a renewal may have landed although it
   * reported a failure.
   */
  async #release(): Promise<void> {
    const { client, identity, timing } = this.#candidate;
    const release = (lease: Lease): Promise<Lease> =>
      client.replace(released(lease, new Date()), promptly(timing));
    try {
      await release(this.#claim.lease);
    } catch (error) {
      if (!isStale(error)) throw error;
      const current = await client.get<Lease>(refOf(this.#claim.lease), promptly(timing));
      if (current?.spec?.holderIdentity === identity) await release(current);
    }
  }

  async #keepRenewing(): Promise<void> {
    const { log, timing } = this.#candidate;
    for (;;) {
      await sleep(timing.retryMs, this.#closing.signal);
      if (this.#closing.signal.aborted || !this.held()) return;
      try {
        const claim = await this.#renew();
        if (!claim) return this.#lose("another process holds it");
        // A term that has lapsed stays over, even if a late renewal gets through.
        if (!this.held()) return;
        this.#claim = claim;
        this.#armDeadline();
      } catch (error) {
        log.warn(`cannot renew the lease: ${messageOf(error)}`);
      }
    }
  }

  async #renew(): Promise<HeldLease | undefined> {
    const { client, identity, timing } = this.#candidate;
    try {
      return await claimLease(this.#candidate, this.#claim.lease);
    } catch (error) {
      if (!isStale(error)) throw error;
      const current = await client.get<Lease>(refOf(this.#claim.lease), promptly(timing));
      if (current && current.spec?.holderIdentity !== identity) return undefined;
      return claimLease(this.#candidate, current);
    }
  }

  #timeLeft(): number {
    return this.#claim.at + this.#candidate.timing.renewDeadlineMs - performance.now();
  }

  #armDeadline(): void {
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(
      () => this.#lose("it was not renewed in time"),
      Math.max(0, this.#timeLeft()),
    );
  }

  #lose(reason: string): void {
    if (this.#over) return;
    this.#over = true;
    this.#candidate.log.warn(`lost the lease: ${reason}`);
    this.ending.abort();
  }
}
