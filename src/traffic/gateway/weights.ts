import { gcd } from "../../core/numbers.ts";
import { sameJson } from "../../core/values.ts";
import { closest } from "../likeness.ts";
import type { RouteContext } from "../router.ts";
import { dividedBy, proportions, withCanaries } from "../weights.ts";
import { type BackendRef, type GatewayRule, isCanary, isStable, weightOf } from "./route.ts";

export const MAX_WEIGHT = 1_000_000;

/**
 * Gives the canary `percent` of the stable Service's requests, and none of another backend's. Beside a backend of 30,
 * a stable 70 at 20% becomes 56 and 14. At 5% that is not whole, so all weights double: 133, 7 and 60.
 */
export function splitWeights(backends: BackendRef[], percent: number, context: RouteContext): BackendRef[] {
  const written = backends.length === 1 ? [100] : backends.map(weightOf);
  const hundredths = withCanaries(backends, written, percent, (backend) =>
    isStable(backend, context) ? { ...backend, name: context.canaryService } : undefined,
  );
  const weights = hundredths.map(weightOf);
  const familiar = weights.reduce(gcd, 100);
  const divisor = Math.max(...weights) / familiar <= MAX_WEIGHT ? familiar : weights.reduce(gcd);
  return dividedBy(hundredths, divisor);
}

/**
 * Returns the canary's weight to the stable Service. The user's original numbers come back if they are in the same
 * ratio. If not, the user has changed the ratio since, and it stays.
 * `earlier` are the rules before this one that have a canary backend too.
 */
export function joinWeights(
  rule: GatewayRule,
  earlier: GatewayRule[],
  originals: GatewayRule[],
  context: RouteContext,
): GatewayRule {
  const joined = joinBackends(rule.backendRefs ?? [], context);
  const candidates = originals.filter(({ backendRefs = [] }) =>
    sameJson(ratioOf(backendRefs), ratioOf(joined)),
  );
  // Unnamed rules may even have the same matches, and are then told apart by their order.
  const isNamesake = ({ name, matches }: GatewayRule): boolean =>
    name === rule.name && sameJson(matches, rule.matches);
  const inTurn = originals.filter(isNamesake)[earlier.filter(isNamesake).length];
  const original =
    candidates.find((candidate) => candidate === inTurn) ??
    candidates.find(isNamesake) ??
    closest({ ...rule, backendRefs: joined }, candidates);
  const backendRefs = joined.map((backend, index) => {
    if (original) return { ...backend, weight: original.backendRefs?.[index]?.weight };
    return joined.length === 1 ? { ...backend, weight: 1 } : backend;
  });
  return { ...rule, backendRefs };
}

function joinBackends(backends: BackendRef[], context: RouteContext): BackendRef[] {
  const joined = backends.filter((backend) => !isCanary(backend, context)).map((backend) => ({ ...backend }));
  for (const [index, canary] of backends.entries()) {
    if (!isCanary(canary, context)) continue;
    // A canary's weight goes to the stable backend just before it, unless someone has reordered or replaced the
    // backends.
    const before = backends.slice(0, index).filter((backend) => !isCanary(backend, context)).length;
    const stable = joined.filter((backend) => isStable(backend, context));
    const partner =
      stable.find((backend) => backend === joined[before - 1]) ??
      stable.find(({ port }) => port === canary.port) ??
      stable[0];
    if (partner) partner.weight = weightOf(partner) + weightOf(canary);
    else if (joined.length === 0) joined.push({ ...canary, name: context.stableService });
  }
  return joined;
}

function ratioOf(backends: BackendRef[]): number[] {
  return proportions(backends.map(weightOf));
}
