// The next size of each instance in a handover. A side shrinks only as far as its order allows.

import type { Transfer } from "../../api/sluice/release.ts";

export interface Side {
  size: number;
  /** Those that may still serve, which may be more than `size`. */
  pods: number;
  ready: number;
}

export interface Sides {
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
  const left = shareOut(transfer, givers, transfer.size - wanted);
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

/** What each giver keeps of `total`, the source first. No pod that is not ready is kept in the place of one that is. */
function shareOut(transfer: Transfer, givers: Side[], total: number): number[] {
  let room = total;
  const take = (most: number): number => {
    const kept = Math.min(most, room);
    room -= kept;
    return kept;
  };
  const ready = transfer.givers.map(({ size }, index) => take(Math.min(size, givers[index]?.ready ?? 0)));
  return transfer.givers.map(({ size }, index) => (ready[index] ?? 0) + take(size - (ready[index] ?? 0)));
}

/** Back to the source. The others keep as many ready pods as it still lacks. */
export function retreat({ back, order }: Transfer, { target, givers: [source, ...former] }: Sides): Sizes {
  // Where there is no room for extra pods, one has to go before the next can start.
  const slack = order === "DecreaseFirst" ? 1 : 0;
  let lacking = Math.max(0, back - (source?.ready ?? 0) - slack);
  const keep = ({ ready }: Side): number => {
    const kept = Math.min(ready, lacking);
    lacking -= kept;
    return kept;
  };
  const others = former.map(keep);
  return { target: keep(target), givers: [back, ...others] };
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
