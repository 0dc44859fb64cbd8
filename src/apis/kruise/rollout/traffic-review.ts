// What the routers say of a Rollout's steps, for admission and for lint.

import { attempt, Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { requireExpressible, unusedParts } from "../../../traffic/abilities.ts";
import { routerFor } from "../../../traffic/routers.ts";
import type { Rollout } from "../schema/rollout.ts";
import { strategyOf } from "../schema/style.ts";
import type { ValidationResult } from "../schema/validation.ts";
import { strategyPath } from "../schema/validation/reviewed.ts";
import { routedOf, splitOfStep } from "./plan.ts";

/** `snapshot` has the users' scripts, in `home`. Without the route objects, their kind or class alone counts. */
export function reviewTraffic(rollout: Rollout, snapshot: Snapshot, home: string): ValidationResult {
  const verdict: ValidationResult = { errors: [], warnings: [] };
  const { routing } = routedOf(rollout);
  if (!routing) return verdict;
  const context = {
    snapshot,
    namespace: rollout.metadata.namespace ?? "",
    stableService: routing.service,
    canaryService: routing.canaryService,
    owners: [],
    routes: routing.routes,
    scripts: { namespace: home, run: () => undefined },
  };
  const path = strategyPath({ rollout });
  const routers = attempt(() => routing.routes.map((route) => routerFor(route, context).abilities()));
  if (routers instanceof Problem)
    return { errors: [{ field: `${path}.trafficRoutings[0]`, message: routers.message }], warnings: [] };

  for (const [index, step] of (strategyOf(rollout).steps ?? []).entries()) {
    const [field, split] = [`${path}.steps[${index}]`, splitOfStep(step)];
    if (!split) continue;
    const refusal = attempt(() => requireExpressible(routers, split));
    if (refusal instanceof Problem) verdict.errors.push({ field, message: refusal.message });
    else {
      const unused = new Set(
        routers.flatMap((abilities) => (abilities ? [...unusedParts(abilities, split)] : [])),
      );
      verdict.warnings.push(...[...unused].map((message) => `${field}: ${message}`));
    }
  }
  return verdict;
}
