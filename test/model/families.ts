import { API_FAMILIES } from "./apis/families.ts";
import type { Family } from "./family.ts";
import { rollouts } from "./rollouts.ts";

export const FAMILIES: Family[] = [rollouts, ...API_FAMILIES];

/** Seeds go to the families in turn, as many to each as its weight. */
export function familyOf(seed: number): Family {
  const turns = FAMILIES.flatMap((family) => Array(family.weight ?? 1).fill(family));
  return turns[seed % turns.length];
}
