// Forward actions that give the canary its part of the stable Service's requests, and none of another backend's.

import { gcd } from "../../../core/numbers.ts";
import { Problem } from "../../../core/problem.ts";
import type { RouteContext } from "../../router.ts";
import { dividedBy, withCanaries } from "../../weights.ts";
import { ALB, type Annotations } from "../matches.ts";
import type { Forward, TargetGroup } from "./annotations.ts";

const MAX_TARGET_GROUPS = 5;
const MAX_WEIGHT = 999;
const DEFAULT_STICKY_SECONDS = 86_400;

export function feedsStable({ targetGroups }: Forward, { stableService }: RouteContext): boolean {
  return targetGroups.some(
    (group) => group.serviceName === stableService && weightOf(group, targetGroups) > 0,
  );
}

/** Both target groups stay in the action at 0% and at 100%: the controller deletes one that no rule names. */
export function weighted(
  forward: Forward,
  percent: number,
  settings: Annotations,
  context: RouteContext,
): Forward {
  const { targetGroups } = forward;
  const written = targetGroups.map((group) => weightOf(group, targetGroups));
  const hundredths = withCanaries(targetGroups, written, percent, (group) =>
    group.serviceName === context.stableService
      ? { ...group, serviceName: context.canaryService }
      : undefined,
  );
  const weights = hundredths.map(({ weight }) => weight);
  const most = Math.max(...weights);
  const divisor = most <= MAX_WEIGHT ? 1 : weights.reduce(gcd);
  if (weights.length > MAX_TARGET_GROUPS)
    throw new Problem(
      `an action would need ${weights.length} target groups, and AWS allows ${MAX_TARGET_GROUPS}`,
    );
  if (most / divisor > MAX_WEIGHT)
    throw new Problem(
      `${percent}% would need a weight of ${most / divisor}, and AWS allows ${MAX_WEIGHT}; use rounder weights`,
    );
  return {
    ...forward,
    targetGroups: dividedBy(hundredths, divisor),
    ...(!forward.targetGroupStickinessConfig?.enabled && groupStickiness(settings)),
  };
}

/** The same action, with the canary in the stable Service's place. */
export function diverted(forward: Forward, { stableService, canaryService }: RouteContext): Forward {
  const divert = (group: TargetGroup): TargetGroup =>
    group.serviceName === stableService ? { ...group, serviceName: canaryService } : group;
  return { ...forward, targetGroups: forward.targetGroups.map(divert) };
}

/** AWS refuses to split between sticky target groups unless the choice of group is sticky too. */
function groupStickiness(settings: Annotations): Pick<Forward, "targetGroupStickinessConfig"> {
  const pairs = (settings[`${ALB}target-group-attributes`] ?? "")
    .split(",")
    .map((pair) => pair.trim().split("="));
  const attribute = (name: string): string | undefined =>
    pairs.find(([key]) => key === `stickiness.${name}`)?.[1];
  if (attribute("enabled") !== "true") return {};
  const seconds = Number(attribute(`${attribute("type") ?? "lb_cookie"}.duration_seconds`));
  return {
    targetGroupStickinessConfig: { enabled: true, durationSeconds: seconds || DEFAULT_STICKY_SECONDS },
  };
}

function weightOf({ weight }: TargetGroup, all: TargetGroup[]): number {
  return all.length === 1 ? 1 : (weight ?? 0);
}
