import { patienceEnd, runsAside } from "./aside.ts";
import { dropsStrays } from "./goals.ts";
import { about, type Move, settle, waitFor, withCause } from "./move.ts";
import type { TargetState } from "./observation.ts";
import { isReverting, type Position } from "./situation.ts";

/**
 * Takes traffic, and then pods, away from a revision that is no longer wanted: the one that was rolled back or aborted,
 * or the one that an earlier release left behind.
 */
export function takeBack(position: Position): Move | undefined {
  const { outcome, canaryService } = position.progress;
  const rollingBack = isReverting(position);
  if (outcome && !rollingBack && !discardsFirst(position)) return undefined;
  if (rollingBack || outcome === "Abandoned" || canaryService === "inherited") {
    const move = returnTraffic(position) ?? settle(position, "routes", "takeBack");
    if (move) return move;
  }
  if (rollingBack)
    return awaitRemoval(
      position,
      ({ updated, strays, lingering = 0 }) => updated.pods + strays.pods + lingering,
    );
  // Unpinning would expose the strays, and pinning would leave the stable revision short of pods.
  const unwanted = ({ id, strays, copies }: TargetState): number =>
    dropsStrays(position) ? strays.pods : runsAside(position, id) ? 0 : (copies?.all.pods ?? 0);
  const due = dropsStrays(position) || position.targets.some((target) => unwanted(target) > 0);
  const move = due ? awaitRemoval(position, unwanted) : undefined;
  return move ?? (canaryService === "inherited" ? { change: { canaryService: undefined } } : undefined);
}

/** Unpinning would expose the pods of a copy that is let go, or the strays that an early promotion finds. */
function discardsFirst({ progress: { outcome, handBack, pin }, targets, abandoned }: Position): boolean {
  if (handBack) return false;
  if (outcome === "Abandoned") return targets.some(({ copies }) => copies?.all.pods);
  const strayed = targets.some(
    ({ strays, lost, stable }) => (strays.pods > 0 || lost?.goFirst) && !stable.problem,
  );
  return outcome === "Promoted" && !abandoned && pin.value === true && strayed;
}

/** Capacity: with 4 of 10 stable pods ready, the canary keeps up to 60% of the traffic. */
function returnTraffic(position: Position): Move | undefined {
  const { routes, pin } = position.progress;
  if (!routes.value) return undefined;
  // An inherited pin may select a revision that has no pod left.
  const repinning = position.progress.canaryService === "inherited" && pin.value && position.outstanding.pin;
  if (repinning) return waitFor("takeBack", repinning);
  const { weight = 0 } = routes.value;
  // An unpinned Service spreads its traffic over all pods, so it can take everything at once.
  const pinned = pin.value || position.outstanding.pin;
  const short = position.targets.filter(({ stable, stableNeeded }) => pinned && stable.ready < stableNeeded);
  const [first] = short;
  if (!first || weight === 0) return { change: { routes: {} } };
  const shortfall = Math.max(...short.map(({ stable, replicas }) => 1 - stable.ready / replicas));
  const lowered = Math.max(1, Math.round(100 * shortfall));
  if (lowered < weight) return { change: { routes: { value: { ...routes.value, weight: lowered } } } };
  const reason = `waiting for stable pods to take the traffic back, ${first.stable.ready} of ${first.stableNeeded} ready`;
  const { now } = position;
  const end = patienceEnd(position) ?? now;
  const words = about(position, first.id, withCause(reason, first.stable.problem));
  return waitFor("takeBack", words, end > now ? end : undefined);
}

function awaitRemoval(position: Position, unwanted: (target: TargetState) => number): Move | undefined {
  const unseen = position.targets.find((candidate) => candidate.unseen)?.unseen;
  if (unseen) return waitFor("takeBack", unseen);
  const target = position.targets.find((candidate) => unwanted(candidate) > 0);
  if (!target) return undefined;
  const reason = `waiting for pods of other revisions to go, ${unwanted(target)} left`;
  const cause = target.stable.problem ?? position.outstanding.targets[target.id];
  return waitFor("takeBack", about(position, target.id, withCause(reason, cause)));
}
