import type { Limits } from "./strategy.ts";

/** A ReplicaSet as far as scaling cares. */
interface Sizing {
  size: number;
  /** Pods that exist. More than `size` while it shrinks. */
  live: number;
  available: number;
  /**
   * Pods that only one of two caches shows as available.
   * They do not add to the capacity, and removing one still uses up `maxUnavailable`.
   */
  unsure?: number;
  goal: number;
}

/**
 * The next size of each set on the way to its goal. Sets shrink in the order given.
 *
 * With 5 replicas, a surge of 1 and no unavailability, sizes 5 and 0 with goals 2 and 3 become 5 and 1.
 * Once the new pod is available they become 4 and 1, and once the old pod is gone, 4 and 2.
 */
export function nextSizes(sets: Sizing[], replicas: number, limits: Limits): number[] {
  const total = (count: (set: Sizing) => number): number => sets.reduce((sum, set) => sum + count(set), 0);
  let room = Math.max(0, replicas + limits.surge - total(({ size, live }) => Math.max(size, live)));
  let spare = Math.max(0, total(({ available }) => available) - (replicas - limits.unavailable));

  // Kubernetes scales a lone active set back to full size, so a second one has to start first, room or not.
  const starting = sets.find(({ size, goal }) => size === 0 && goal > 0);
  const active = sets.filter(({ size }) => size > 0).length;
  if (starting && active <= 1) {
    // The lone set may be back at full size before this write lands.
    const free = active === 1 ? Math.min(room, limits.surge) : room;
    return sets.map((set) => (set === starting ? Math.min(set.goal, Math.max(1, free)) : set.size));
  }

  const sizes = sets.map(({ size, available, unsure = 0, goal }) => {
    if (goal >= size) {
      const added = Math.min(goal - size, room);
      room -= added;
      return size + added;
    }
    // Unavailable pods go first and cost nothing.
    const serving = Math.min(size, available + unsure);
    const costly = Math.min(Math.max(0, serving - goal), spare);
    spare -= costly;
    return Math.max(goal, serving - costly);
  });
  if (!starting) return sizes;

  // For the same reason, all sets but one are emptied only once it has started.
  const staying = sizes.filter((size, index) => size > 0 && sets[index]?.size !== 0);
  if (staying.length > 1 || (staying[0] ?? 0) >= replicas) return sizes;
  const kept = sets.map(({ size }, index) => Math.max(sizes[index] ?? 0, Math.min(size, 1)));
  const stuck = limits.surge === 0 && sets.every(({ size }, index) => size === kept[index]);
  const going = sets.filter(({ size }, index) => size > 0 && sizes[index] === 0);
  const [first] = going.toSorted((a, b) => a.available - b.available);
  if (!stuck || !first) return kept;
  // An extra pod that is out already makes room for the next.
  const extra = total(({ size }) => size) > replicas;
  return extra ? kept.with(sets.indexOf(first), 0) : kept.with(sets.indexOf(starting), 1);
}

/**
 * Shares `total` pods among old sets, given newest first. Unavailable pods go first, then the newest
 * revision's. If the sets have too few, the largest grows.
 */
export function shareAmongOld(sets: Pick<Sizing, "size" | "available">[], total: number): number[] {
  let excess = sets.reduce((sum, { size }) => sum + size, 0) - total;
  if (excess < 0) {
    const largest = sets.toSorted((a, b) => b.size - a.size)[0];
    return sets.map((set) => (set === largest ? set.size - excess : set.size));
  }
  const shrink = (size: number, most: number): number => {
    const removed = Math.min(excess, most);
    excess -= removed;
    return size - removed;
  };
  return sets.map(({ size, available }) => shrink(size, size - available)).map((size) => shrink(size, size));
}
