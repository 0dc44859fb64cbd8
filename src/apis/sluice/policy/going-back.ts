// Under a policy, a return to a stable revision waits for nobody, and a restart for no pause or approval.

import { withEndings } from "../../../engine/plan.ts";
import type { Context, Directions } from "../../../release/lifecycle/adapter.ts";
import type { Pass } from "../../../release/pass.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { hasEarlierTemplate } from "../../../release/waiver.ts";

/** Whatever is wrong with the policy, its guards or the routes, it holds no return. */
export function withWayBack(directions: Directions, release: Release, context: Context): Directions {
  const { plan = release.spec.plan, blocker } = directions;
  // Blue-green makes another template wait for the release in hand, which a person can finish. An earlier template
  // is the way out of that, and a release with a waiver has no person to wait for.
  const mustGiveWay =
    plan.endings.newerRevision === "waits" &&
    (viewOf(release).waiver !== undefined || hasEarlierTemplate(release, context));
  return {
    ...directions,
    ...(mustGiveWay && { plan: withEndings(plan, { newerRevision: "supersedes" }) }),
    waives: ["return", "restart"],
    blocker: (progress, point) => (progress.waiver?.of === "return" ? undefined : blocker?.(progress, point)),
    amend: (pass) => withoutProblem(directions.amend?.(pass) ?? pass),
  };
}

function withoutProblem(pass: Pass): Pass {
  const { spec } = pass.release;
  if (!spec.policy || viewOf(pass.release).waiver?.of !== "return") return pass;
  const policy = { ...spec.policy, problem: undefined };
  return { ...pass, release: { ...pass.release, spec: { ...spec, policy } } };
}
