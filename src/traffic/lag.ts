import { attempt, Problem } from "../core/problem.ts";
import type { Router } from "./router.ts";

/** The longest known lag of any of the routes' proxies. A route that cannot be read counts as 0. */
export function lagSecondsOf(routers: Router[]): number {
  const lags = routers.map((router) => attempt(() => router.abilities()?.lagSeconds ?? 0));
  return Math.max(0, ...lags.filter((lag): lag is number => !(lag instanceof Problem)));
}

/**
 * Whether the load balancers that must register the canary's pods first, as AWS's does, have done so. Undefined if
 * there is none. A route that cannot be read counts as `cold`.
 */
export function canaryTargetsOf(routers: Router[]): "cold" | "registered" | undefined {
  const states = routers.flatMap((router) => attempt(() => router.canaryTargets?.()) ?? []);
  if (states.length === 0) return undefined;
  return states.every((state) => state === "registered") ? "registered" : "cold";
}
