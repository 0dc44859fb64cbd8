import { batchRelease } from "./families/batch-release/family.ts";
import { handover } from "./families/handover/family.ts";
import { handoverInPlace } from "./families/handover/in-place.ts";
import { kusionStack } from "./families/kusionstack/family.ts";
import { policies } from "./families/policy/family.ts";
import { trafficRouting } from "./families/traffic-routing/family.ts";
import type { Family } from "./family.ts";
import { rollouts } from "./families/rollout/family.ts";

export const FAMILIES: Family[] = [
  rollouts,
  kusionStack,
  handover,
  handoverInPlace,
  batchRelease,
  trafficRouting,
  policies,
];

/** Seeds go to the families in turn, as many to each as its weight. */
export function familyOf(seed: number): Family {
  const turns = FAMILIES.flatMap((family) => Array(family.weight ?? 1).fill(family));
  return turns[seed % turns.length];
}
