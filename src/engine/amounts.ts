import { z } from "zod";

/** A count, or a percentage such as `"20%"`. */
export const amount = z.union([z.number(), z.string()]).meta({ "x-kubernetes-int-or-string": true });
export type Amount = z.infer<typeof amount>;

/** An amount as a count. Text that is no percentage gives 0, since NaN would reach the API server as null. */
export function resolveAmount(amount: Amount, total: number, round: (value: number) => number): number {
  const pods = typeof amount === "number" ? amount : round((Number.parseInt(amount, 10) * total) / 100);
  return pods > 0 ? Math.min(pods, Number.MAX_SAFE_INTEGER) : 0;
}

/** These fields of `TargetState` decide how an amount is rounded. */
interface Sized {
  replicas: number;
  sparesOne: boolean;
  replacesPods?: boolean;
  largest?: number;
}

/**
 * How many of `replicas` pods a step releases. Percentages round up: 20% of 3 is 1, and 90% of 5 is 5.
 * With `sparesOne`, only `"100%"` takes the last old pod of several: 90% of 5 is 4, and 50% of 1 is 1.
 * A step that leaves an old pod at the `largest` size leaves one at every size: 2 of 10, scaled to 2, is 1.
 */
export function podsFor(amount: Amount, target: Sized): number {
  const { replicas, sparesOne, replacesPods, largest = replicas } = target;
  const rounded = sparesOne && typeof amount === "string" && amount !== "100%" && replicas > 1;
  const shrunk =
    replacesPods && largest > replicas && podsFor(amount, { replicas: largest, sparesOne }) < largest;
  const most = rounded || shrunk ? Math.max(0, replicas - 1) : replicas;
  return Math.min(resolveAmount(amount, replicas, Math.ceil), most);
}
