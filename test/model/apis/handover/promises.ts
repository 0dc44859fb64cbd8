// Between instances, a Handover moves pods only by setting replicas. So each such write is what is judged.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import { isServing, readySince } from "../../../../src/rehearsal/cluster/pods.ts";
import { isOpen } from "../../../../src/release/records.ts";
import { Violation } from "../../promises/watch.ts";
import type { Recent } from "../promises/recent.ts";
import type { Scene } from "../scene.ts";
import { isAborted, lastAllowed, openReleases, ownPods } from "../workloads.ts";
import { podsAllowed } from "./plan.ts";
import type { Scenario, User } from "./user.ts";

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** A release has to keep the pods that it found, up to its size. */
const fewest = ({ size, back, from, givers }): number =>
  Math.min(size, back, from + sum(givers.map((giver) => giver.size)));

/** A Deployment that was created paused has no pods, whatever it says. */
export function sizeOf(workload): number {
  return workload && (!workload.spec.paused || workload.status?.replicas) ? workload.spec.replicas : 0;
}

/** Returns the check to make at rest. */
export function watchInstances(
  { world, user }: Scene<User>,
  { order, tolerance = 0 }: Scenario,
  recent: Recent,
): () => void {
  /** The specs that Sluice may be acting on: all since the last rest, and the one that was in force then. */
  let specs = [];
  /** The Releases that were removed by force, which Sluice goes by until it hears of that. */
  const lost: { release: any; at: number }[] = [];
  const transfers = () =>
    [...lost.filter(({ at }) => world.isNews(at)).map(({ release }) => release), ...openReleases(world)].map(
      ({ spec: { targets } }) => ({ name: targets[0].name, ...targets[0].transfer }),
    );
  const readyIn = (name: string) => ownPods(world, name).filter(isServing).length;

  /** One that has only just become ready may be given up as unready. */
  const settledIn = (name: string) =>
    ownPods(world, name).filter((pod) => isServing(pod) && !world.isNews(readySince(pod))).length;

  function allowed(name: string): number {
    const most = transfers().map(({ name: target, size, from, givers, back }) => {
      if (target !== name)
        return givers[0]?.name === name ? back : (givers.find((each) => each.name === name)?.size ?? 0);
      const own = specs.filter(({ targetRef }) => targetRef.name === name);
      // After a jump back or an edit, the pods that it has stay until the others have theirs.
      return Math.max(
        from,
        ...own.map((spec) =>
          givers.length > 0 ? podsAllowed(spec, size) : from + podsAllowed(spec, size - from),
        ),
      );
    });
    return Math.max(0, ...most);
  }

  function checkGrowth(name: string, size: number): void {
    if (size > allowed(name))
      throw new Violation("Exposure", `${name} is scaled to ${size}, and may have ${allowed(name)} pods`);
    const [transfer] = transfers().slice(-1);
    const disturbed = user.workloads.some((each) => recent.sizes(each).length > 1);
    if (order !== "DecreaseFirst" || transfer.name !== name || transfer.givers.length === 0 || disturbed)
      return;
    const total = size + sum(transfer.givers.map((giver) => ownPods(world, giver.name).length));
    if (total > transfer.size)
      throw new Violation("Capacity", `the instances have ${total} pods, and the limit is ${transfer.size}`);
  }

  function checkShrinking(name: string): void {
    const staying = sum(user.workloads.map((each) => Math.min(readyIn(each), sizeOf(user.live(each)))));
    const release = openReleases(world).at(-1);
    if (
      settledIn(name) <= sizeOf(user.live(name)) ||
      !release ||
      user.workloads.some((each) => recent.sizes(each).length > 1)
    )
      return;
    // Going forwards, decrease-first gives a whole batch up. Going back, it gives up one pod at a time.
    if (order === "DecreaseFirst" && !isAborted(release)) return;
    const slack = order === "DecreaseFirst" ? 1 : tolerance;
    const least = Math.min(...transfers().map(fewest)) - slack;
    if (staying + recent.losses.length < least)
      throw new Violation(
        "Capacity",
        `${name} is scaled down, which leaves ${staying} ready pods where ${least} are needed`,
      );
  }

  world.listen(({ old, object, gone, manager }) => {
    if (gone && object.kind === RELEASE.kind && manager === "user" && isOpen(object))
      lost.push({ release: object, at: world.now });
    if (object.kind === "Handover" && manager === "user")
      specs.push({ ...object.spec, batchPartition: lastAllowed(world, object.spec.batchPartition) });
    if (!object.spec?.template || object.kind === "ReplicaSet" || manager !== FIELD_MANAGER) return;
    if (sizeOf(object) > sizeOf(old)) checkGrowth(object.metadata.name, sizeOf(object));
    else if (sizeOf(object) < sizeOf(old)) checkShrinking(object.metadata.name);
  });

  return () => {
    lost.length = 0;
    const { spec, status } = user.live("handover") ?? {};
    // A spec that cannot be carried out leaves the one before in force.
    if (spec && status.message.endsWith("waiting for approval")) {
      specs = specs.filter(({ targetRef }) => targetRef.name === spec.targetRef.name);
      const last = (spec.numBatches ?? spec.batches.length) - 1;
      if (status.currentBatch < Math.min(spec.batchPartition ?? last, last))
        throw new Violation(
          "Crash-only",
          `batch ${spec.batchPartition} is allowed, and the release waits at ${status.currentBatch}`,
        );
    } else if (openReleases(world).length === 0) specs = spec ? [spec] : [];
    for (const transfer of transfers().filter(({ givers }) => givers.length > 0)) {
      const { name, givers, back } = transfer;
      const present = [name, ...givers.map((giver) => giver.name)];
      if (givers.some((giver) => user.live(giver.name)?.metadata.uid !== giver.uid)) continue;
      const aborted = isAborted(openReleases(world)[0]);
      const sizes = present.map((each) => sizeOf(user.live(each)));
      if (aborted && readyIn(givers[0].name) >= back && sum(sizes) > back)
        throw new Violation("Exposure", `${name} keeps pods after an abort`);
      const least = fewest(transfer);
      if (sum(sizes) < least)
        throw new Violation("Capacity", `the release rests with ${sum(sizes)} of ${least} pods`);
    }
  };
}
