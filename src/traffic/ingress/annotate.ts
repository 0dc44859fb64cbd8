import { Problem } from "../../api/problem.ts";
import type { Split } from "../../api/split.ts";
import type { Abilities } from "../abilities.ts";
import { same } from "../json.ts";
import type { RouteContext } from "../router.ts";
import { findScript, returnedStrings, type Script, scriptLocation } from "../scripts.ts";
import { alternatives } from "../splits.ts";
import { type Annotations, canaryAnnotations, CLASSES } from "./classes.ts";

const MAX_SCRIPT_ROUNDS = 4;

/** From the annotations copied off the stable Ingress, all those of the canary Ingress. */
export type Annotate = (stable: Annotations, split: Split) => Annotations;

/** A user's script for the class beats the built-in class. */
export function annotatorFor(name: string, context: RouteContext): Annotate {
  const key = scriptKey(name);
  const script = findScript(key, context);
  if (script) return scripted(script, context);
  const builtIn = CLASSES.get(name);
  if (builtIn) return (stable, split) => canaryAnnotations(builtIn, stable, split);
  throw new Problem(
    `Ingress class type "${name}" is unknown: use one of ${[...CLASSES.keys()].join(", ")}, or put a ` +
      `script under ${scriptLocation(key, context)}`,
  );
}

export function abilitiesOf(name: string, context: RouteContext): Abilities | undefined {
  return findScript(scriptKey(name), context) ? undefined : CLASSES.get(name)?.abilities;
}

function scriptKey(name: string): string {
  return `lua.traffic.routing.ingress.${name}`;
}

function scripted(script: Script, { scripts, canaryService }: RouteContext): Annotate {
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

  // Scripts written for Kruise Rollouts count on a first call at weight 0, and then on their own output.
  return (stable, split) => {
    let annotations = run(stable, { weight: 0 });
    for (let round = 0; round < MAX_SCRIPT_ROUNDS; round++) {
      const next = run(annotations, split);
      if (same(next, annotations)) return next;
      annotations = next;
    }
    throw new Problem(`Script ${script.key} keeps changing its own output: make it idempotent`);
  };
}
