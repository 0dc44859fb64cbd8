// The batches of a Handover, in both of its families.

import fc from "fast-check";
import { HANDOVER } from "../../../../src/core/kinds.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import type { Amount } from "../../styles.ts";
import type { World } from "../../world.ts";
import { oneOf } from "../scenario.ts";
import { manifestOf } from "../workloads.ts";

export interface Planned {
  /** What each batch but the last adds, or a number of even batches. */
  batches: Amount[] | number;
  /** Unready pods that each batch puts up with. */
  tolerance?: number;
  hooks?: boolean;
}

const batches = fc.oneof(fc.array(oneOf<Amount[]>(1, 2, "20%", "50%"), { maxLength: 2 }), oneOf(2, 3));

export const PLANNED = {
  batches,
  tolerance: oneOf(undefined, undefined, undefined, 1),
  hooks: oneOf(undefined, undefined, true),
};

/** Each merges into the spec. */
export const PLAN_ACTIONS: [number, ...unknown[]][] = [
  [8, "ask", fc.record({ batchPartition: oneOf(1, 2, 0) })],
  [2, "ask", fc.record({ paused: fc.boolean() })],
  [2, "plan", batches],
];

export const summaries = { Handover: ({ status }) => `${status?.phase}: ${status?.message}` };

export function handoverOf(planned: Planned, spec) {
  const types = ["initialize-rollout", "pre-batch-rollout", "post-batch-rollout", "finalize-rollout"];
  const hooks = planned.hooks && types.map((type) => ({ type, name: type, url: "http://hooks.test/" }));
  return manifestOf(HANDOVER, "web", { spec: { ...batchesOf(planned), batchPartition: 0, hooks, ...spec } });
}

export function batchesOf({ batches: sizes, tolerance: maxUnavailable }: Planned) {
  if (typeof sizes === "number") return { numBatches: sizes, batches: undefined };
  return {
    numBatches: undefined,
    batches: [...sizes, undefined].map((replicas) => ({ replicas, maxUnavailable })),
  };
}

/** How many of `total` pods a spec lets go. */
export function podsAllowed(
  { batches: listed, numBatches, batchPartition = Number.POSITIVE_INFINITY },
  total: number,
): number {
  if (batchPartition >= (numBatches ?? listed.length) - 1) return total;
  if (numBatches) return Math.floor(((batchPartition + 1) * total) / numBatches);
  return listed.slice(0, batchPartition + 1).reduce((sum, { replicas }) => sum + countOf(replicas, total), 0);
}

/** Hooks that fail now and then. */
export function flakyHooks(world: World) {
  return () => ({ ok: true, status: world.chance(80) ? 200 : 503, body: "" }) as const;
}

/** The spec that lets a release end, unless the Handover has it already. */
export function openSpec({ spec }) {
  const open = { numBatches: 2, batches: undefined, batchPartition: undefined, paused: undefined };
  return Object.entries(open).some(([key, value]) => spec[key] !== value) ? open : undefined;
}
