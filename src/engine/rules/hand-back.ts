// The rules that give the workloads back, once the steps are over.

import { awaitTargets, type Move, waitFor } from "../move.ts";
import { inEffect, type RuleContext, staysHeld } from "../situation.ts";
import { restoreRoutes } from "./routes.ts";

/**
 * Lets the workloads run by themselves. The canary keeps its traffic meanwhile, so that none falls back to the old
 * version. No dropped request: if they would replace the canary's pods, it leaves the routes first.
 */
export function resume(context: RuleContext): Move | undefined {
  const { outcome, handBack, canaryService } = context.progress;
  if (!outcome || handBack === "clear" || staysHeld(context)) return undefined;
  // A release that lets go does not wait to learn what the template is, so it has to expect another.
  const others = ["stable", "newer", ...(context.abandoned ? ["unknown"] : [])];
  const changed = context.targets.filter(({ template }) => others.includes(template));
  // The template changed between the decision to resume and the write. The routes have to go first after all.
  if (handBack && inEffect(context, "routes") && changed.some(({ held }) => held))
    return { change: { handBack: undefined } };
  if (handBack) return awaitTargets(context, "resume");
  const replacesCanary = canaryService === "inherited" || changed.length > 0;
  return (replacesCanary ? restoreRoutes(context) : undefined) ?? { change: { outcome, handBack: "resume" } };
}

/** Removes the last traces of the release. An aborted one stops short of that. */
export function clear(context: RuleContext): Move | undefined {
  const { outcome, handBack } = context.progress;
  if (!outcome) return undefined;
  if (staysHeld(context))
    return awaitTargets(context, "takeBack") ?? waitFor("aborted", "waiting for a retry or another revision");
  return handBack === "clear" ? awaitTargets(context, "clear") : { change: { outcome, handBack: "clear" } };
}
