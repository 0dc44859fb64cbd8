import { patienceEnd, runsInCopy } from "./copies.ts";
import { dropsStrays } from "./goals.ts";
import { about, type Move, settle, waitFor, withCause } from "./move.ts";
import type { TargetState } from "./observation.ts";
import { isReverting, type RuleContext } from "./situation.ts";

/**
 * Takes traffic, and then pods, away from a revision that is no longer wanted: the one that was rolled back or aborted,
 * or the one that an earlier release left behind.
 */
export function takeBack(context: RuleContext): Move | undefined {
  const { outcome, canaryService } = context.progress;
  const rollingBack = isReverting(context);
  if (outcome && !rollingBack && !discardsFirst(context)) return undefined;
  if (rollingBack || outcome === "Abandoned" || canaryService === "inherited") {
    const move = returnTraffic(context) ?? settle(context, "routes", "takeBack");
    if (move) return move;
  }
  if (rollingBack)
    return awaitRemoval(
      context,
      ({ updated, strays, lingering = 0 }) => updated.pods + strays.pods + lingering,
    );
  // Unpinning would expose the strays, and pinning would leave the stable revision short of pods.
  const unwanted = ({ id, strays, copies }: TargetState): number =>
    dropsStrays(context) ? strays.pods : runsInCopy(context, id) ? 0 : (copies?.all.pods ?? 0);
  const due = dropsStrays(context) || context.targets.some((target) => unwanted(target) > 0);
  const move = due ? awaitRemoval(context, unwanted) : undefined;
  return move ?? (canaryService === "inherited" ? { change: { canaryService: undefined } } : undefined);
}

/** Unpinning would expose the pods of a copy that is let go, or the strays that an early promotion finds. */
function discardsFirst({ progress: { outcome, handBack, pin }, targets, abandoned }: RuleContext): boolean {
  if (handBack) return false;
  if (outcome === "Abandoned") return targets.some(({ copies }) => copies?.all.pods);
  const strayed = targets.some(
    ({ strays, lost, stable }) => (strays.pods > 0 || lost?.goFirst) && !stable.problem,
  );
  return outcome === "Promoted" && !abandoned && pin.value === true && strayed;
}

/** Capacity: with 4 of 10 stable pods ready, the canary keeps up to 60% of the traffic. */
function returnTraffic(context: RuleContext): Move | undefined {
  const { routes, pin } = context.progress;
  if (!routes.value) return undefined;
  // An inherited pin may select a revision that has no pod left.
  const repinning = context.progress.canaryService === "inherited" && pin.value && context.outstanding.pin;
  if (repinning) return waitFor("takeBack", repinning);
  const { weight = 0 } = routes.value;
  // An unpinned Service spreads its traffic over all pods, so it can take everything at once.
  const pinned = pin.value || context.outstanding.pin;
  const short = context.targets.filter(({ stable, stableNeeded }) => pinned && stable.ready < stableNeeded);
  const [first] = short;
  if (!first || weight === 0) return { change: { routes: {} } };
  const shortfall = Math.max(...short.map(({ stable, replicas }) => 1 - stable.ready / replicas));
  const lowered = Math.max(1, Math.round(100 * shortfall));
  if (lowered < weight) return { change: { routes: { value: { ...routes.value, weight: lowered } } } };
  const reason = `waiting for stable pods to take the traffic back, ${first.stable.ready} of ${first.stableNeeded} ready`;
  const { now } = context;
  const end = patienceEnd(context) ?? now;
  const words = about(context, first.id, withCause(reason, first.stable.problem));
  return waitFor("takeBack", words, end > now ? end : undefined);
}

function awaitRemoval(context: RuleContext, unwanted: (target: TargetState) => number): Move | undefined {
  const unseen = context.targets.find((candidate) => candidate.unseen)?.unseen;
  if (unseen) return waitFor("takeBack", unseen);
  const target = context.targets.find((candidate) => unwanted(candidate) > 0);
  if (!target) return undefined;
  const reason = `waiting for pods of other revisions to go, ${unwanted(target)} left`;
  const cause = target.stable.problem ?? context.outstanding.targets[target.id];
  return waitFor("takeBack", about(context, target.id, withCause(reason, cause)));
}
