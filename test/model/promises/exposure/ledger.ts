// The most that each version of one workload has been allowed. It only rises until the next rest, since pods already released stay.

/** What a version may have. */
export interface Allowed {
  /** Pods in the workload itself, and in a canary copy. */
  pods?: number;
  copies?: number;
  /** In percent. */
  traffic?: number;
}

export const ALL = Number.POSITIVE_INFINITY;
export const EVERYTHING = { pods: ALL, copies: 0, traffic: 100 };
const NOTHING = { pods: 0, copies: 0, traffic: 0 };

export class Ledger {
  /** The pods that Kubernetes may give a version as the workload grows. Sluice has taken them back by the next rest. */
  readonly windfalls = new Map<string, number>();
  readonly #allowed = new Map<string, Required<Allowed>>([["v1", EVERYTHING]]);
  /** The versions that were allowed every pod of the size that the workload had then. */
  readonly #completed = new Set<string>();

  get versions(): string[] {
    return [...this.#allowed.keys()];
  }

  of(version: string | undefined): Required<Allowed> {
    return this.#allowed.get(version) ?? NOTHING;
  }

  /** The workload's own pods that a version may have just now. */
  mostPods(version: string): number {
    return Math.max(this.of(version).pods, this.windfalls.get(version) ?? 0);
  }

  /** Whether it may have every pod at any size, as a stable or promoted version may. */
  hasPassed(version: string): boolean {
    return this.of(version).pods === ALL;
  }

  wasAllowedEveryPod(version: string): boolean {
    return this.#completed.has(version);
  }

  raise(version: string, { pods = 0, copies = 0, traffic = 0 }: Allowed, size = ALL): void {
    const before = this.of(version);
    this.#allowed.set(version, {
      pods: Math.max(before.pods, pods),
      copies: Math.max(before.copies, copies),
      traffic: Math.max(before.traffic, traffic),
    });
    if (pods > 0 && pods >= size) this.#completed.add(version);
  }

  addWindfall(version: string, pods: number): void {
    this.windfalls.set(version, Math.max(this.windfalls.get(version) ?? 0, pods));
  }

  lower(version: string, allowed: Allowed): void {
    this.#allowed.set(version, { ...this.of(version), ...allowed });
  }

  forget(version: string | undefined): void {
    this.#allowed.delete(version);
    this.#completed.delete(version);
  }
}
