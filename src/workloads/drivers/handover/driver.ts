// Pods move from whole workloads to another, by their numbers of replicas. With none to give, it only scales.

import { type KubeObject, nameOf } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import { assuming, confirm, type Write } from "../../../core/writes.ts";
import { resolveAmount } from "../../../engine/amounts.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import { withCause } from "../../../engine/move.ts";
import { NO_PODS, type PodGroup } from "../../../engine/observation.ts";
import type { Convergence, Driver, DriverContext, Observed } from "../../driver.ts";
import { converging } from "../../holding/claim.ts";
import { isReady, together } from "../../pods/readiness.ts";
import { type Profile, readField } from "../../profiles/profile.ts";
import type { Transfer } from "../../target.ts";
import { templateHash } from "../../template.ts";
import { type Instance, instanceOf, letGo } from "./instance.ts";
import { observeScaling } from "./scaling.ts";
import { advance, retreat, type Side, type Sizes } from "./sizes.ts";

export function revisionOf(workload: KubeObject, profile: Profile): string {
  return templateHash(readField(workload, profile.template) ?? {});
}

export function handoverDriver(profile: Profile): Driver {
  return {
    revisions: (workload) => ({
      stable: revisionOf(workload, profile),
      latest: revisionOf(workload, profile),
    }),
    isAt: (workload, revision) => revisionOf(workload, profile) === revision,
    observe(workload, context) {
      const transfer = transferOf(context);
      const target = instanceOf(workload, profile, context.snapshot);
      const givers = giversOf(profile, context);
      const observed =
        givers.length > 0
          ? observeMove({ transfer, target, givers, context }, revisionOf(workload, profile))
          : observeScaling(transfer, target);
      return { ...observed, unmarked: true };
    },
    sweep(context) {
      const { snapshot, namespace, target } = context;
      const { apiVersion, kind, name, uid } = target;
      const found = snapshot.get({ apiVersion, kind, namespace, name })?.metadata;
      // With the target deleted, the source has to carry the load again.
      const least = found?.uid === uid && !found.deletionTimestamp ? 0 : transferOf(context).back;
      return giversOf(profile, context).flatMap((giver, index) => {
        const size = Math.max(giver?.size ?? 0, index === 0 ? least : 0);
        return giver?.resize(size) ?? [];
      });
    },
  };
}

function transferOf({ target }: DriverContext): Transfer {
  if (!target.transfer) throw new Problem(`The Release does not say what ${target.name} takes over`);
  return target.transfer;
}

/** Undefined for one that was deleted. */
function giversOf(profile: Profile, context: DriverContext): (Instance | undefined)[] {
  const { snapshot, namespace } = context;
  return transferOf(context).givers.map(({ apiVersion, kind, name, uid }) => {
    const workload = snapshot.get({ apiVersion, kind, namespace, name });
    return workload?.metadata.uid === uid ? instanceOf(workload, profile, snapshot) : undefined;
  });
}

interface HandoverView {
  transfer: Transfer;
  target: Instance;
  givers: (Instance | undefined)[];
  context: DriverContext;
}

/** A changed template of the target counts as a newer revision, since nobody has judged or approved it. */
function observeMove(view: HandoverView, revision: string): Observed {
  const { transfer, target, givers, context } = view;
  const [source, ...former] = givers;
  const key = target.revisionLabel;
  const labelOf = (instance?: Instance): string | undefined => instance?.livePods[0]?.metadata.labels?.[key];
  const problem = source ? source.problem : `${transfer.givers[0]?.name} no longer exists`;
  // Letting go must not wait for a source that cannot take the pods back.
  const stranded = context.abandoned && problem !== undefined;
  return {
    state: {
      template: revision === context.target.revision ? "released" : "newer",
      replicas: transfer.size,
      stable: { ...groupOf([source]), problem },
      updated: stranded ? NO_PODS : groupOf([target]),
      strays: stranded ? NO_PODS : groupOf(former),
      replacesPods: true,
      sparesOne: false,
      stableNeeded: transfer.back,
    },
    label: { key, stable: labelOf(source) ?? context.target.stableRevision, updated: labelOf(target) },
    updatedPods: target.livePods,
    stablePods: source?.livePods ?? [],
    converge: (goal) => move(view, goal),
  };
}

function groupOf(instances: (Instance | undefined)[]): PodGroup {
  const present = instances.filter((instance) => instance !== undefined);
  return together(present.map((each) => ({ ...each, pods: Math.max(each.size, each.pods) })));
}

function sideOf(instance: Instance | undefined): Side {
  const { size = 0, pods = 0, confirmed = 0, livePods = [] } = instance ?? {};
  return { size, pods, ready: confirmed, mayBeReady: Math.min(size, livePods.filter(isReady).length) };
}

function move(view: HandoverView, goal: TargetGoal): Convergence {
  const { transfer, target, givers, context } = view;
  // Nothing waits for the target's status, since it grows only once its pods can be trusted.
  const sides = { target: { ...sideOf(target), ready: target.ready }, givers: givers.map(sideOf) };
  if (goal.action === "revert") return resizeAll(view, retreat(transfer, sides));
  if (goal.action === "clear" || (goal.action === "resume" && !goal.complete))
    return letGo([target, ...givers]);

  const pods = goal.action === "release" ? goal.pods : transfer.size;
  const tolerated = resolveAmount(context.tolerance ?? 0, pods, Math.ceil);
  const sizes = advance(transfer, sides, pods, tolerated);
  const needsRoom = transfer.order === "DecreaseFirst" && sizes.target > target.size;
  const { writes, pending } = needsRoom ? growIntoRoom(view, sizes) : resizeAll(view, sizes);
  if (pending) return { writes, pending };
  if (sizes.target < pods || target.ready + tolerated >= pods) {
    const surplus = groupOf(givers).pods - (transfer.size - pods);
    return { writes, pending: surplus > 0 ? `waiting for old pods to go, ${surplus} left` : undefined };
  }
  // Within a step, the engine waits for them itself.
  if (goal.action === "release") return { writes };
  return {
    writes,
    pending: withCause(`waiting for new pods, ${target.ready} of ${pods} ready`, target.problem),
  };
}

/** Capacity: a giver that has just grown and shrunk may have pods that the cache does not show. */
function growIntoRoom(view: HandoverView, sizes: Sizes): Convergence {
  const givers = view.givers.filter((giver) => giver !== undefined);
  const behind = givers.find(({ isBehind }) => isBehind);
  if (behind)
    return { writes: [], pending: `waiting for the controller of ${nameOf(behind.workload)} to catch up` };
  const { writes, pending } = resizeAll(view, sizes);
  const [first, ...others] = givers;
  if (!first || writes.length === 0) return { writes, pending };
  // A write states one assumption, and a pass makes none of its writes unless all are borne out.
  const more = others.flatMap(({ allSeen, workload }) => assuming(allSeen, [confirm(workload)]));
  return { writes: [...assuming(first.allSeen, writes), ...more], pending };
}

function resizeAll({ target, givers }: HandoverView, sizes: Sizes): Convergence {
  const wanted = [sizes.target, ...sizes.givers];
  const early = [target, ...givers].find(
    (each, index) => each?.showsLostPods && (wanted[index] ?? 0) > each.size,
  );
  if (early)
    return { writes: [], pending: `waiting for the pods that ${nameOf(early.workload)} gave up to go` };
  const writes: Write[] = [
    ...target.resize(sizes.target, { start: true }),
    ...givers.flatMap((giver, index) => giver?.resize(sizes.givers[index] ?? 0) ?? []),
  ];
  return converging(writes, `scaling ${writes.map(({ ref }) => ref.name).join(" and ")}`);
}
