// Steps that ask too much of too few pods.

import { counted } from "../../core/plural.ts";
import { podsFor } from "../../engine/amounts.ts";
import type { Plan } from "../../engine/plan.ts";

/** A pod that gets more than this many times its usual requests may fail for that alone. */
const OVERLOAD = 2;

export interface Fleet {
  replicas: number;
  /** New pods take the place of stable ones. */
  replaces: boolean;
  isDeployment: boolean;
}

/** Whether the first of several steps leaves no stable pod. */
export function firstStepTakesAll({ steps }: Plan, fleet: Fleet): boolean {
  const [first, second] = steps.map((step) => sidesAt(step, fleet));
  return first?.stable === 0 && second !== undefined;
}

/** `field` is what the user's steps call their number of pods. */
export function* overloads(
  { steps }: Plan,
  fleet: Fleet,
  field: "replicas" | "pods",
): Generator<{ index: number; message: string }> {
  const { replicas } = fleet;
  for (const [index, step] of steps.entries()) {
    const { weight, matches } = step.split ?? {};
    const { updated, stable } = sidesAt(step, fleet);
    if (weight === undefined || matches || stable === 0) continue;
    const enough = Math.ceil((weight * replicas) / 100);
    const sides = [
      { name: "new", count: updated, share: weight, fix: `${enough} ${field}, or less traffic` },
      { name: "stable", count: stable, share: 100 - weight, fix: `fewer ${field}, or more traffic` },
    ];
    for (const { name, count, share, fix } of sides) {
      const load = (share * replicas) / (100 * count);
      if (load <= OVERLOAD) continue;
      const message = `sends ${share}% of the requests to ${counted(count, `${name} pod`)} where ${replicas} carry all, which is ${Number(load.toFixed(1))} times the usual load; give the step ${fix}`;
      yield { index, message };
    }
  }
}

function sidesAt({ pods }: Plan["steps"][number], fleet: Fleet): { updated: number; stable: number } {
  const { replicas, replaces, isDeployment } = fleet;
  const [amount = 0] = Object.values(pods);
  const updated = podsFor(amount, { replicas, sparesOne: replaces && isDeployment });
  return { updated, stable: replaces ? replicas - updated : replicas };
}
