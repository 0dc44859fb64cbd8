// Two mechanisms in one release: a copy for the steps that run aside, and the workload's own for the others.

import { type Pod, POD } from "../../../core/kinds.ts";
import { assuming, evict, type Write } from "../../../core/writes.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import type { PodGroup } from "../../../engine/observation.ts";
import type { Convergence, Driver, DriverContext, Observed } from "../../driver.ts";
import { copyScope, isOwnerless } from "../../pods/ownerless.ts";
import { isLive, isReady, mayServe } from "../../pods/readiness.ts";

/** Several workloads behind one Service have no revision label in common. */
export const LANES = { key: "sluice-lane", stable: "stable", updated: "canary" };

/** The target's `templatePatch` has to give the copy's pods `COPY_OF` and their lane. */
export function withCopy(own: Driver, copier: Driver, runsAside: boolean): Driver {
  return {
    ...own,
    sweep: (context) => [...(copier.sweep?.(context) ?? []), ...evictOwnerless(podsOfCopies(context))],
    copyPods(context) {
      const pods = podsOfCopies(context).filter(mayServe);
      const unseen = Number(Boolean(copier.sweep?.(context).length));
      return { pods: Math.max(pods.length, unseen), ready: pods.filter(isReady).length };
    },
    observe(workload, context) {
      const { namespace, target } = context;
      const original = own.observe(workload, context);
      const copy = copier.observe(workload, context);
      const query = { ...POD, ...copyScope({ namespace, name: target.name }) };
      const listed = podsOfCopies(context);
      const pods = listed.filter(mayServe);
      const deletions = copier.sweep?.(context) ?? [];
      // The caches may not show the pods of a new copy yet, and nothing tells of them once it is deleted.
      const unseen = Number(deletions.length > 0 && pods.length === 0);
      const current = { ...copy.state.updated, pods: Math.max(copy.state.updated.pods, unseen) };
      const all = { pods: Math.max(pods.length, current.pods), ready: pods.filter(isReady).length };
      const sweeping = pods.length < all.pods ? assuming({ query, objects: listed }, deletions) : deletions;

      const converge = (goal: TargetGoal): Convergence => {
        if (goal.action === "release" && goal.inCopy) {
          const { writes, pending } = copy.converge(goal);
          const needed = goal.keep.strays || (goal.keep.updated && current.ready === 0);
          return { writes: [...writes, ...(needed ? [] : evictOwnerless(listed, writes))], pending };
        }
        const { writes, pending } = original.converge(goal);
        const serving = "keep" in goal ? goal.keep.updated || goal.keep.strays : goal.action === "resume";
        const swept = serving ? [] : [...sweeping, ...evictOwnerless(listed, writes)];
        const deleting = swept.length > 0 ? `deleting the canary ${target.kind}` : undefined;
        return {
          writes: [...writes, ...swept],
          pending: pending ?? deleting ?? standingIn(original, all, goal),
        };
      };
      const { label, updatedPods } = runsAside ? copy : original;
      return {
        ...original,
        state: { ...original.state, stable: stableLane(original), copies: { current, all } },
        label,
        updatedPods,
        converge,
      };
    },
  };
}

function podsOfCopies({ snapshot, namespace, target }: DriverContext): Pod[] {
  return snapshot.list<Pod>({ ...POD, ...copyScope({ namespace, name: target.name }) });
}

/** Deleting the copy does not take those that a restore has brought without it. */
function evictOwnerless(pods: Pod[], made: Write[] = []): Write[] {
  const isMoved = ({ metadata }: Pod): boolean =>
    made.some(({ ref }) => ref.kind === POD.kind && ref.name === metadata.name);
  return pods.filter((pod) => isLive(pod) && isOwnerless(pod) && !isMoved(pod)).map((pod) => evict(pod));
}

/** No dropped request: a promoted workload may be handed back before it has a ready pod. */
function standingIn({ state }: Observed, copies: PodGroup, goal: TargetGoal): string | undefined {
  const { stable, updated, strays, replicas } = state;
  const alone = copies.ready > 0 && replicas > 0 && stable.ready + updated.ready + strays.ready === 0;
  const promoted = goal.action === "resume" && goal.complete;
  return promoted && alone ? "waiting for a ready pod, since only the canary serves" : undefined;
}

/** Letting go puts new pods that cannot be taken back in no group. They stay, and so can take the copy's traffic. */
function stableLane({ state: { stable, updated }, updatedPods }: Observed): PodGroup {
  if (stable.pods + updated.pods > 0 || updatedPods.length === 0) return stable;
  return { pods: updatedPods.length, ready: updatedPods.filter(isReady).length };
}
