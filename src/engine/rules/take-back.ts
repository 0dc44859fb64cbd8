// Takes traffic, and then pods, away from a revision that is no longer wanted: one that was rolled back or aborted, or
// one that an earlier release left behind.

import { copiesLoseTrafficAt, runsInCopy } from "../copies.ts";
import { dropsStrays } from "../goals.ts";
import { about, awaitService, type Move, settle, waitFor } from "../move.ts";
import { mayHavePods, NO_PODS, type PodGroup, type TargetState } from "../observation.ts";
import { isReverting, type RuleContext } from "../situation.ts";
import { losesEveryNewPod, surgedPastStep } from "../sizes.ts";
import { hasStuckStrays, lacksStablePods, wayOut } from "./stuck-strays.ts";

/** A pod that has been unready for longer is not merely starting, and would keep traffic on a rejected revision for ever. */
const POD_START_MS = 120_000;

export function takeBack(context: RuleContext): Move | undefined {
  const { outcome, canaryService } = context.progress;
  const reverts = isReverting(context);
  if (outcome && !reverts && !hasStraysBehindPin(context)) return undefined;
  const losesPods =
    losesEveryNewPod(context) || context.targets.some((each) => surgedPastStep(context, each));
  if (reverts || outcome === "Abandoned" || canaryService === "inherited" || losesPods) {
    const move =
      awaitService(context, "takeBack") ?? returnTraffic(context) ?? settle(context, "routes", "takeBack");
    if (move) return move;
  }
  if (reverts)
    return awaitRemoval(context, ({ updated, strays, stuckStrays = NO_PODS }) => [
      updated,
      strays,
      stuckStrays,
    ]);
  return (
    removeStrays(context) ??
    (canaryService === "inherited" ? { change: { canaryService: undefined } } : undefined)
  );
}

/**
 * Whether an ending has pods to remove before it unpins: a canary copy's when it lets go, or the strays that an early
 * promotion finds. Where stable pods fail, that is left to `unpinFromFailing`.
 */
function hasStraysBehindPin({
  progress: { outcome, handBack, pin },
  targets,
  abandoned,
}: RuleContext): boolean {
  if (handBack) return false;
  if (outcome === "Abandoned") return targets.some(({ copies }) => mayHavePods(copies?.all));
  const hasStrays = (target: TargetState): boolean =>
    (mayHavePods(target.strays) || hasStuckStrays(target)) && !target.stable.problem;
  return outcome === "Promoted" && !abandoned && pin.value === true && targets.some(hasStrays);
}

/** Capacity: with 4 of 10 stable pods ready, the canary keeps up to 60% of the traffic. */
function returnTraffic(context: RuleContext): Move | undefined {
  const { plan, progress, targets, outstanding, now } = context;
  const { routes, pin, canaryService } = progress;
  if (!routes.value) return undefined;
  // An inherited pin may select a revision that has no pod left.
  if (canaryService === "inherited" && pin.value && outstanding.pin)
    return waitFor("takeBack", outstanding.pin);
  const { weight = 0 } = routes.value;
  // An unpinned Service spreads its traffic over all pods, so it can take everything at once.
  const isPinned = pin.value || outstanding.pin;
  const short = targets.filter((target) => isPinned && target.stable.ready < awaitedPods(target, now));
  const [first] = short;
  if (!first || weight === 0) return { change: { routes: {} } };
  const shortfall = Math.max(...short.map(({ stable, replicas }) => 1 - stable.ready / replicas));
  const lowered = Math.max(1, Math.round(100 * shortfall));
  // Selectors have no weight between 0 and 100, so they switch back only once the stable pods can take it all.
  if (lowered < weight && !plan.traffic?.bySelectors)
    return { change: { routes: { value: { ...routes.value, weight: lowered } } } };

  const reason = `waiting for stable pods to take the traffic back, ${first.stable.ready} of ${awaitedPods(first, now)} ready`;
  const isHopeless = hasStuckStrays(first) && lacksStablePods(first) && !isReverting(context);
  const cause = isHopeless ? wayOut(first) : first.stable.problem;
  const ends = [copiesLoseTrafficAt(context) ?? now, ...startDeadlines(first)].filter((end) => end > now);
  const until = ends.length > 0 ? Math.min(...ends) : undefined;
  return {
    wait: {
      stage: "takeBack",
      reason: about(context, first.id, reason, cause),
      until,
      countsStablePods: true,
    },
  };
}

/**
 * How many stable pods have to be ready for all the traffic. A node was drained, and 5 of 10 are starting again:
 * that is 9, since no abort waits for a single pod that the release did not take away.
 */
function awaitedPods(target: TargetState, now: number): number {
  const { replicas, stableNeeded } = target;
  const deadlines = startDeadlines(target);
  const failed = deadlines.filter((deadline) => deadline <= now).length;
  return failed < deadlines.length ? Math.max(stableNeeded, replicas - failed - 1) : stableNeeded;
}

function startDeadlines({ stable }: TargetState): number[] {
  return (stable.unreadySince ?? []).map((since) => since + POD_START_MS);
}

/** Strays go where the pin would leave the stable revision short of pods. A canary copy goes once its step is over. */
function removeStrays(context: RuleContext): Move | undefined {
  if (dropsStrays(context)) return awaitRemoval(context, ({ strays }) => [strays]);
  const oldCopies = ({ id, copies }: TargetState): PodGroup[] =>
    copies && !runsInCopy(context, id) ? [copies.all] : [];
  return context.targets.flatMap(oldCopies).some(mayHavePods) ? awaitRemoval(context, oldCopies) : undefined;
}

function awaitRemoval(context: RuleContext, unwanted: (target: TargetState) => PodGroup[]): Move | undefined {
  const unseen = context.targets.find((candidate) => candidate.unseen)?.unseen;
  if (unseen) return waitFor("takeBack", unseen);
  const target = context.targets.find((candidate) => unwanted(candidate).some(mayHavePods));
  if (!target) return undefined;
  const groups = unwanted(target);
  const left = groups.reduce((sum, { pods }) => sum + pods, 0);
  const reason =
    left > 0
      ? `waiting for pods of other revisions to go, ${left} left`
      : `making sure that no pods of other revisions are left, since ${groups.find(mayHavePods)?.unconfirmed}`;
  const cause = target.stable.problem ?? context.outstanding.targets[target.id];
  return waitFor("takeBack", about(context, target.id, reason, cause));
}
