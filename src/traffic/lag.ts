import { attempt, Problem } from "../api/problem.ts";
import type { Router } from "./router.ts";

/** The longest that any of the routes' proxies is known to lag. A route that cannot be read counts for nothing. */
export function lagSecondsOf(routers: Router[]): number {
  const lags = routers.map((router) => attempt(() => router.abilities()?.lagSeconds ?? 0));
  return Math.max(0, ...lags.filter((lag): lag is number => !(lag instanceof Problem)));
}
