import type { Ingress } from "../../core/kinds.ts";
import { nameOf } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import type { Abilities } from "../abilities.ts";
import { withoutToolMarks } from "../ownership.ts";
import type { RouteContext } from "../router.ts";
import { returnedStrings, type Script } from "../custom/scripts.ts";
import { alternatives } from "../splits.ts";
import { canaryAnnotations, type CanaryClass } from "./classes.ts";
import type { Annotations } from "./matches.ts";

const MAX_SCRIPT_ROUNDS = 4;

export interface Annotator {
  /** Absent for a script. */
  abilities?: Abilities;
  /** All the annotations of the canary Ingress. */
  annotate: (stable: Ingress, split: Split) => Annotations;
}

export function byClass(canaryClass: CanaryClass, context: RouteContext): Annotator {
  return {
    abilities: canaryClass.abilities,
    annotate(stable, split): Annotations {
      const refusal = (cause: string): Problem => new Problem(`${nameOf(stable)} cannot be split: ${cause}`);
      const obstacle = canaryClass.obstacle(stable, split, context);
      if (obstacle) throw refusal(obstacle);
      const outcome = attempt(() =>
        canaryAnnotations(canaryClass, withoutToolMarks(stable.metadata.annotations), split),
      );
      if (outcome instanceof Problem) throw refusal(outcome.message);
      return outcome;
    },
  };
}

export function byScript(script: Script, { scripts, canaryService }: RouteContext): Annotator {
  function run(annotations: Annotations, split: Split): Annotations {
    const matches = alternatives(split);
    const result = scripts.run(script, {
      annotations: Object.keys(annotations).length > 0 ? annotations : undefined,
      weight: String(split.weight ?? -1),
      matches: matches.length > 0 ? matches : undefined,
      canaryService,
      requestHeaderModifier: split.requestHeaderModifier,
    });
    const returned = returnedStrings(result, "annotations", script);
    if (Object.keys(returned).length > 0) return returned;
    // Without annotations the copy would be an ordinary Ingress, and might take every request.
    throw new Problem(`Script ${script.key} returned no annotations: return those of the canary Ingress`);
  }

  return {
    // Kruise Rollouts calls a script at weight 0 first, and then on its own output. Scripts written for it rely on
    // that.
    annotate(stable, split): Annotations {
      let annotations = run(withoutToolMarks(stable.metadata.annotations), { weight: 0 });
      for (let round = 0; round < MAX_SCRIPT_ROUNDS; round++) {
        const next = run(annotations, split);
        if (sameJson(next, annotations)) return next;
        annotations = next;
      }
      throw new Problem(`Script ${script.key} keeps changing its own output: make it idempotent`);
    },
  };
}
