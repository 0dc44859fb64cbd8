/** Allows `rate` requests a second, after a burst of one second's worth. */
export class TokenBucket {
  readonly #rate: number;
  readonly #burst: number;
  #tokens: number;
  #countedAt = performance.now();

  constructor(rate: number) {
    if (!(rate > 0 && Number.isFinite(rate))) {
      throw new RangeError(`the request rate must be a number above 0, not ${rate}`);
    }
    this.#rate = rate;
    this.#burst = Math.max(1, rate);
    this.#tokens = this.#burst;
  }

  /** Takes a token, on credit if need be, and says how many milliseconds to wait before using it. */
  take(): number {
    const now = performance.now();
    const earned = ((now - this.#countedAt) / 1000) * this.#rate;
    this.#countedAt = now;
    this.#tokens = Math.min(this.#burst, this.#tokens + earned) - 1;
    return Math.max(0, (-this.#tokens / this.#rate) * 1000);
  }
}
