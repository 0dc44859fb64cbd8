// The arithmetic of a list of weighted backends, which every router shares.

import { gcd } from "../core/numbers.ts";

/** The backend's counterpart that leads to the canary. Undefined for a backend that does not lead to the workload. */
export type CanaryOf<Backend> = (backend: Backend) => Backend | undefined;

/**
 * Puts a canary after each stable backend, with `percent` of that backend's requests. All weights come back times
 * 100, so that they stay whole: at 5%, a stable 70 beside another backend's 30 becomes 6650, 350 and 3000.
 */
export function withCanaries<B>(
  backends: B[],
  weights: number[],
  percent: number,
  canaryOf: CanaryOf<B>,
): (B & { weight: number })[] {
  return backends.flatMap((backend, index) => {
    const weight = weights[index] ?? 0;
    const canary = weight > 0 ? canaryOf(backend) : undefined;
    if (!canary) return [{ ...backend, weight: weight * 100 }];
    return [
      { ...backend, weight: weight * (100 - percent) },
      { ...canary, weight: weight * percent },
    ];
  });
}

export function dividedBy<B extends { weight: number }>(backends: B[], divisor: number): B[] {
  return backends.map((backend) => ({ ...backend, weight: backend.weight / divisor }));
}

/** The smallest whole numbers in the same ratio: 70 and 30 give 7 and 3. */
export function proportions(weights: number[]): number[] {
  const divisor = weights.reduce(gcd, 0) || 1;
  return weights.map((weight) => weight / divisor);
}
