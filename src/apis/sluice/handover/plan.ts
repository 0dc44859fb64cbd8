import { Problem } from "../../../core/problem.ts";
import { type Amount, resolveAmount } from "../../../engine/amounts.ts";
import { type Plan, tolerating, USUAL_ENDINGS } from "../../../engine/plan.ts";
import type { Target } from "../../../workloads/target.ts";
import type { HandoverSpec } from "./schema.ts";

/** How many pods the batches share out. */
export function totalOf({ transfer, replicas = 0 }: Target): number {
  if (!transfer) return replicas;
  return transfer.givers.length > 0 ? transfer.size : Math.abs(transfer.size - transfer.from);
}

export function handoverPlan(spec: HandoverSpec, target: Target): Plan {
  const total = totalOf(target);
  const totals = batchTotals(spec, total);
  const tolerances = spec.batches?.map(({ maxUnavailable = 0 }, index) =>
    countOf(maxUnavailable, total, `spec.batches[${index}].maxUnavailable`),
  );
  const lastAllowed = spec.batchPartition ?? totals.length;
  return {
    steps: totals.map((pods, index) => {
      const isLast = index === totals.length - 1;
      return {
        // A workload that is updated in place may be scaled meanwhile.
        pods: { [target.id]: isLast ? "100%" : pods },
        readiness: tolerating(target.id, tolerances?.[index]),
        pauseSeconds: index < lastAllowed || isLast ? 0 : undefined,
      };
    }),
    paused: spec.paused ?? false,
    endings: { ...USUAL_ENDINGS, letGo: "holds" },
  };
}

/** The pods that are done by the end of each batch. */
export function batchTotals({ batches, numBatches }: HandoverSpec, total: number): number[] {
  if (batches && numBatches)
    throw new Problem("spec.batches and spec.numBatches exclude each other: remove one");
  const sizes = batches ? statedSizes(batches, total) : evenSizes(numBatches ?? 1, total);
  let done = 0;
  return sizes.map((size) => (done += size));
}

/** The last batches get the remainder: 10 in 3 is 3, 3 and 4. */
function evenSizes(count: number, total: number): number[] {
  return Array.from({ length: count }, (_, index) => Math.floor((total + index) / count));
}

function statedSizes(batches: NonNullable<HandoverSpec["batches"]>, total: number): number[] {
  const sizes = batches.map(({ replicas = 0 }, index) =>
    countOf(replicas, total, `spec.batches[${index}].replicas`),
  );
  if (total === 0) return sizes.fill(0);
  const first = sizes.slice(0, -1);
  const rest = first.reduce((left, size) => left - size, total);
  if (rest <= 0)
    throw new Problem(
      `spec.batches: those before the last add up to ${total - rest} pods, and must leave some of the ${total}`,
    );
  const last = batches.at(-1)?.replicas;
  if (typeof last === "number" && last !== rest)
    throw new Problem(
      `spec.batches: they add up to ${total - rest + last} pods, not ${total}; leave out the last replicas to give it the rest`,
    );
  return [...first, rest];
}

function countOf(amount: Amount, total: number, field: string): number {
  const valid = typeof amount === "number" ? amount >= 0 : /^(100|\d{1,2})%$/.test(amount);
  if (!valid)
    throw new Problem(`${field}: ${JSON.stringify(amount)} is neither a count nor a percentage up to 100%`);
  return resolveAmount(amount, total, Math.ceil);
}
