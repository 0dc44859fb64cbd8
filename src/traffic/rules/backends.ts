// Lists of weighted backends, as Istio's and Traefik's rules have them.

import { gcd, sum } from "../../core/numbers.ts";
import { sameJson } from "../../core/values.ts";
import { type CanaryOf, dividedBy, proportions, withCanaries } from "../weights.ts";

/** Istio's weights are 32-bit integers, and so is their sum. */
export const MAX_TOTAL_WEIGHT = 2 ** 31 - 1;

export interface Weighted {
  weight?: number;
}

/** How one kind of list is read. */
export interface Backends<Backend> {
  /** The weights that count, which for a lone backend may not be the one written. */
  weightsOf: (list: Backend[]) => number[];
  isStable: (backend: Backend) => boolean;
  isCanary: (backend: Backend) => boolean;
}

/** True when some of the list's requests go to the workload. */
export function feeds<B>(list: B[], { weightsOf }: Backends<B>, canaryOf: CanaryOf<B>): boolean {
  const weights = weightsOf(list);
  return list.some((backend, index) => weights[index] !== 0 && canaryOf(backend) !== undefined);
}

/**
 * Gives the canary `percent` of the workload's requests, and none of another backend's. Beside a backend of 30, a
 * stable 70 at 20% becomes 56 and 14. At 5% that is not whole, so all weights double: 133, 7 and 60.
 */
export function splitBackends<B extends Weighted>(
  list: B[],
  percent: number,
  backends: Backends<B>,
  canaryOf: CanaryOf<B>,
): B[] {
  if (percent === 0 || !feeds(list, backends, canaryOf)) return list;
  const weights = list.length === 1 ? [100] : backends.weightsOf(list);
  const hundredths = withCanaries(list, weights, percent, canaryOf);
  return dividedBy(hundredths, hundredths.map(({ weight }) => weight).reduce(gcd, 100));
}

/**
 * Takes our canaries out, and returns each one's weight to the stable backend before it. The user's original numbers
 * come back if they are in the same ratio. If not, the user has changed the ratio since, and it stays.
 */
export function joinBackends<B extends Weighted>(list: B[], original: B[], backends: Backends<B>): B[] {
  const { isStable, isCanary, weightsOf } = backends;
  const weights = weightsOf(list);
  const canaries = list.filter(isCanary);
  const surplus = canaries.length - original.filter(isCanary).length;
  if (surplus <= 0) return list;
  const followsStable = (canary: B): number => {
    const before = list[list.indexOf(canary) - 1];
    return Number(before !== undefined && isStable(before));
  };
  const ours = canaries.toSorted((a, b) => followsStable(b) - followsStable(a)).slice(0, surplus);

  const shares = new Map(list.map((backend, index) => [backend, weights[index] ?? 0]));
  for (const canary of ours) {
    const partner = list.slice(0, list.indexOf(canary)).findLast(isStable) ?? list.find(isStable);
    if (partner) shares.set(partner, (shares.get(partner) ?? 0) + (shares.get(canary) ?? 0));
    shares.delete(canary);
  }
  if (shares.size === 0) return original;
  if (sameJson(proportions([...shares.values()]), proportions(weightsOf(original))))
    return withWeightsOf(original, [...shares.keys()]);
  const others = list.toSpliced(list.findLastIndex(isCanary), 1);
  if (wereScaledDown(others, original, sum(weights))) return withWeightsOf(original, others);
  return [...shares].map(([backend, weight]) => ({ ...backend, weight }));
}

/**
 * Recognises a split by Kruise Rollouts, which gives the canary its percentage of all requests, and rounds the other
 * weights down.
 */
function wereScaledDown(others: Weighted[], original: Weighted[], total: number): boolean {
  const [now = [], before = []] = [others, original].map((list) => list.map(({ weight = 0 }) => weight));
  if (now.length !== before.length || total > 100 || total < 100 - now.length) return false;
  return before.every((weight, index) => Math.abs((weight * sum(now)) / sum(before) - (now[index] ?? 0)) < 1);
}

function withWeightsOf<B extends Weighted>(original: B[], list: B[]): B[] {
  return list.map((backend, index) => ({ ...backend, weight: original[index]?.weight }));
}
