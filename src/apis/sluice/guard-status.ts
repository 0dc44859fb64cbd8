// The status of a guard itself.

import type { Actions } from "../../core/actions.ts";
import { stamp, type Unstamped } from "../../core/conditions.ts";
import { type KubeObject, type ObjectRef, refOf } from "../../core/objects.ts";
import { classOf, type Shard } from "../../core/shard.ts";
import { oncePerObject } from "../../core/values.ts";
import { editStatus } from "../../core/writes.ts";
import { covers } from "../../guards/coverage/matching.ts";
import type { Guard } from "../../guards/schema/guard.ts";
import { guardErrors } from "../../guards/schema/validation.ts";
import type { Environment } from "../../release/environment.ts";
import type { OwnerKind } from "../kind.ts";
import { workloadsUnderPolicy } from "./policy/workloads.ts";

const NAMES_SHOWN = 50;

/** Every change to a Rollout brings a pass, and parsing the guard's conditions is most of one. */
const errorsIn = oncePerObject(guardErrors);

export function reconcileGuard(
  ref: ObjectRef,
  kinds: OwnerKind[],
  { snapshot, now, settings }: Environment,
): Actions {
  const guard = snapshot.get<Guard>(ref);
  if (!guard || !reportsOn(guard, settings.shard ?? {})) return { done: true };
  const isCovered = (owner: KubeObject): boolean => covers(guard, refOf(owner), snapshot, owner);
  const owners = kinds
    .flatMap(({ apiVersion, kind, owner }) =>
      snapshot
        .list({ apiVersion, kind, namespace: ref.namespace })
        .filter((each) => !owner.servesAnother?.(each)),
    )
    .filter(isCovered);
  // A guard that has found every name is spared the watches of workloads.
  const isComplete = guard.spec.rollouts?.every((name) =>
    owners.some(({ metadata }) => metadata.name === name),
  );
  const workloads = isComplete ? [] : workloadsUnderPolicy(snapshot, ref.namespace).filter(isCovered);
  const names = [...owners, ...workloads]
    .map(({ metadata: { namespace, name } }) => (ref.namespace ? name : `${namespace}/${name}`))
    .toSorted();
  return {
    writes: editStatus(guard, {
      observedGeneration: guard.metadata.generation,
      covered: names.length,
      rollouts: names.slice(0, NAMES_SHOWN),
      conditions: stamp([readiness(guard, names)], guard.status?.conditions, now),
    }),
  };
}

/** A guard applies in every class, and one controller writes its status. */
export function reportsOn(guard: KubeObject, shard: Shard): boolean {
  return guard.metadata.namespace ? classOf(guard) === shard.class : shard.name === undefined;
}

function readiness({ spec }: Guard, names: string[]): Unstamped {
  const unready = (reason: string, message: string): Unstamped => ({
    type: "Ready",
    status: "False",
    reason,
    message,
  });
  const errors = errorsIn(spec);
  if (errors.length > 0)
    return unready("Invalid", `It holds the releases that it covers: ${errors.join("; ")}`);
  const covered = new Set(names);
  const missing = spec.rollouts?.filter((name) => !covered.has(name)) ?? [];
  if (missing.length > 0)
    return unready(
      "NotFound",
      `spec.rollouts: there is no Rollout ${missing.join(" or ")}, and no such workload under a policy`,
    );
  if (names.length === 0) return unready("NoMatch", "No Rollout matches, and no workload under a policy");
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return {
    type: "Ready",
    status: "True",
    reason: "Covering",
    message: `Covers ${names.slice(0, 3).join(", ")}${more}`,
  };
}
