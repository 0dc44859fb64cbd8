// The next size of each instance in a handover. A side shrinks only as far as its order allows.

import { sum } from "../../../core/numbers.ts";
import type { Transfer } from "../../target.ts";

export interface Side {
  size: number;
  /** Those that may still serve, which may be more than `size`. */
  pods: number;
  ready: number;
  /** More than `ready` while the workload's status trails its pods. */
  mayBeReady: number;
}

interface Sides {
  target: Side;
  /** As in `Transfer.givers`. */
  givers: Side[];
}

export interface Sizes {
  target: number;
  givers: number[];
}

/** Towards `goal` pods in the target. `tolerated` of them may be unready. */
export function advance(transfer: Transfer, sides: Sides, goal: number, tolerated: number): Sizes {
  const { target, givers } = sides;
  const wanted = Math.max(goal, Math.min(transfer.from, transfer.size));
  const left = shareOut(
    transfer.givers.map(({ size }, index) => ({ size, mayBeReady: givers[index]?.mayBeReady ?? 0 })),
    transfer.size - wanted,
  );
  // After a jump back, the target gives pods up only as the others have theirs again.
  const spare = Math.min(target.size, transfer.size - sum(givers.map(({ ready }) => ready)));
  const grown = { target: Math.max(wanted, spare), givers: left };

  if (transfer.order === "DecreaseFirst") {
    const shrinking = givers.some(({ size, pods }, index) => Math.max(size, pods) > (left[index] ?? 0));
    return shrinking ? { ...grown, target: Math.min(target.size, grown.target) } : grown;
  }
  if (target.ready >= Math.max(wanted - tolerated, Math.min(wanted, 1))) return grown;
  return { ...grown, givers: givers.map(({ size }, index) => Math.max(size, left[index] ?? 0)) };
}

/** Back to the source. The others keep as many pods as it still lacks ready ones. */
export function retreat({ back, order }: Transfer, { target, givers: [source, ...former] }: Sides): Sizes {
  // Where there is no room for extra pods, one has to go before the next can start.
  const slack = order === "DecreaseFirst" ? 1 : 0;
  const kept = shareOut([...former, target], Math.max(0, back - (source?.ready ?? 0) - slack));
  return { target: kept.at(-1) ?? 0, givers: [back, ...kept.slice(0, -1)] };
}

/** What each side keeps of `total`, in order, and within its size. Pods that may be ready come before all others. */
function shareOut(sides: Pick<Side, "size" | "mayBeReady">[], total: number): number[] {
  let room = total;
  const take = (most: number): number => {
    const kept = Math.min(most, room);
    room -= kept;
    return kept;
  };
  return sides
    .map(({ size, mayBeReady }) => ({ size, kept: take(Math.min(size, mayBeReady)) }))
    .map(({ size, kept }) => kept + take(size - kept));
}
