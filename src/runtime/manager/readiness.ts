/** How long the API server must have missed us before we conclude that the Service is the cause. */
const PATIENCE_MS = 3000;
const OFFER_MS = 60_000;
const REST_MS = 30_000;

/**
 * What /readyz says. A Service sends nothing to a pod that is not ready, so the first pod behind one can never
 * be reached before it is. Such a pod offers itself for a minute at a time, until the proof comes.
 */
export class Readiness {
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

  /** An offer stands meanwhile, since listing Rollouts may need our conversion webhook. */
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
