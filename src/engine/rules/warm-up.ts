// No dropped request: some load balancers answer with errors until they have checked a new backend's health, which
// they do only once a route names it. So the routes first name the canary at a weight of 0.

import type { Split } from "../../core/split.ts";
import { type Move, settle, type WaitStage } from "../move.ts";
import { isWarmingUp, type RuleContext } from "../situation.ts";

const AT_WEIGHT_0: Move = { change: { routes: { value: { weight: 0 } } } };

/** The warm-up that has to come before `split`, if any. */
export function warmUp(context: RuleContext, split: Split, stage: WaitStage): Move | undefined {
  if (!context.canaryTargets || !sendsRequests(split)) return undefined;
  if (!context.progress.routes.value) return AT_WEIGHT_0;
  return isWarmingUp(context) ? settle(context, "routes", stage) : undefined;
}

/** A user's apply has reset the routes, and the load balancer has forgotten the canary, or is about to. */
export function warmUpAgain({ canaryTargets, progress, outstanding }: RuleContext): Move | undefined {
  const { value, since } = progress.routes;
  const hadBegun = value && (sendsRequests(value) || since !== undefined);
  return canaryTargets === "cold" && outstanding.routes && hadBegun ? AT_WEIGHT_0 : undefined;
}

function sendsRequests({ weight = 0, matches }: Split): boolean {
  return weight > 0 || matches !== undefined;
}
