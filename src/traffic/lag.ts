import { attempt, Problem } from "../core/problem.ts";
import type { Router } from "./router.ts";

/** The longest that any of the routes' proxies is known to lag. A route that cannot be read counts for nothing. */
export function lagSecondsOf(routers: Router[]): number {
  const lags = routers.map((router) => attempt(() => router.abilities()?.lagSeconds ?? 0));
  return Math.max(0, ...lags.filter((lag): lag is number => !(lag instanceof Problem)));
}

/** Undefined unless some route's proxy needs a warm-up. One that cannot be read has yet to show its targets. */
export function canaryTargetsOf(routers: Router[]): "cold" | "registered" | undefined {
  const states = routers.flatMap((router) => attempt(() => router.canaryTargets?.()) ?? []);
  if (states.length === 0) return undefined;
  return states.every((state) => state === "registered") ? "registered" : "cold";
}
