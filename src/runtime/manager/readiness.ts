/** How long the probe must have failed before we suspect the Service. */
const PATIENCE_MS = 3000;
const OFFER_MS = 60_000;
const REST_MS = 30_000;

/**
 * What /readyz says. The controller is ready once the API server reaches its webhooks.
 * But a Service sends nothing to a pod that is not ready, so the first pod behind one could never be reached. A pod
 * whose probe keeps failing therefore reports ready for a minute at a time, to let the probe through.
 */
export class ReadyzState {
  readonly #behindService: boolean;
  #obstacle: string | undefined = "starting";
  #firstMiss: number | undefined;
  #offeredUntil = Number.NEGATIVE_INFINITY;

  constructor(behindService: boolean) {
    this.#behindService = behindService;
  }

  /** Why the controller is not ready, or nothing if it is. */
  obstacle(now: number): string | undefined {
    return now < this.#offeredUntil ? undefined : this.#obstacle;
  }

  unreachable(cause: string, now: number): void {
    this.#obstacle = `the API server does not reach the webhooks: ${cause}`;
    this.#firstMiss ??= now;
    const due = now - this.#firstMiss >= PATIENCE_MS && now - this.#offeredUntil >= REST_MS;
    if (this.#behindService && due) this.#offeredUntil = now + OFFER_MS;
  }

  /**
   * A pod that reports ready to let the probe through keeps doing so, since listing Rollouts may need our conversion
   * webhook.
   */
  syncing(): void {
    this.#obstacle = "the caches are not synced";
  }

  ready(): void {
    this.#obstacle = undefined;
  }

  stopping(): void {
    this.#obstacle = "stopping";
    this.#offeredUntil = Number.NEGATIVE_INFINITY;
  }
}
