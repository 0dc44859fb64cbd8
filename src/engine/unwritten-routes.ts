// A change of the routes is recorded first and written afterwards, and a crash can put minutes between the two.
// Stable pods that could take 20% of the requests back may have gone by then. So such a change is decided again.

import { type Goals, goalsOf } from "./goals.ts";
import type { Outstanding } from "./observation.ts";
import type { Change, Progress } from "./progress.ts";
import type { Situation } from "./situation.ts";

/** Keeps the split that `change` takes requests back from, until the routes are seen in place. */
export function noteRoutesBefore(progress: Progress, { routes }: Change): Pick<Progress, "routesBefore"> {
  if (!routes) return {};
  const { value, since } = progress.routesBefore ?? progress.routes;
  const takesBack = routes.since === undefined && (routes.value?.weight ?? 0) < (value?.weight ?? 0);
  if (value && takesBack) return { routesBefore: { value, since } };
  return progress.routesBefore ? { routesBefore: undefined } : {};
}

/** Forgets a change that no route has had yet. The rules make it again if it is still right. */
export function withRoutesAsFound(given: Situation, compare: (goals: Goals) => Outstanding): Situation {
  const { routesBefore, ...progress } = given.progress;
  if (!routesBefore) return given;
  const undone = { ...given, progress: { ...progress, routes: routesBefore } };
  return compare(goalsOf(undone)).routes ? given : undone;
}
