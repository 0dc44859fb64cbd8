// The status of a guard itself.

import type { Actions } from "../../core/actions.ts";
import { type Unstamped, stamp } from "../../core/conditions.ts";
import { BATCH_RELEASE, HANDOVER, ROLLOUT } from "../../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../../core/kusionstack-keys.ts";
import { controllerOf, type KubeObject, type ObjectRef, refOf } from "../../core/objects.ts";
import { editStatus } from "../../core/writes.ts";
import { covers } from "../../guards/coverage/matching.ts";
import type { Guard } from "../../guards/schema/guard.ts";
import { guardErrors } from "../../guards/schema/validation.ts";
import type { Environment } from "../../release/environment.ts";

/** The kinds that Releases are made for. */
const OWNER_KINDS = [ROLLOUT, KUSIONSTACK_ROLLOUT, BATCH_RELEASE, HANDOVER];
const NAMES_SHOWN = 50;

export function reconcileGuard(ref: ObjectRef, { snapshot, now }: Environment): Actions {
  const guard = snapshot.get<Guard>(ref);
  if (!guard) return { done: true };
  const names = OWNER_KINDS.flatMap((kind) => snapshot.list({ ...kind, namespace: ref.namespace }))
    .filter((owner) => !isPartOfAnother(owner) && covers(guard, refOf(owner), snapshot))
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

function isPartOfAnother(owner: KubeObject): boolean {
  return owner.kind === BATCH_RELEASE.kind && controllerOf(owner)?.kind === ROLLOUT.kind;
}

function readiness({ spec }: Guard, names: string[]): Unstamped {
  const unready = (reason: string, message: string): Unstamped => ({
    type: "Ready",
    status: "False",
    reason,
    message,
  });
  const errors = guardErrors(spec);
  if (errors.length > 0)
    return unready("Invalid", `It holds the releases that it covers: ${errors.join("; ")}`);
  const covered = new Set(names);
  const missing = spec.rollouts?.filter((name) => !covered.has(name)) ?? [];
  if (missing.length > 0)
    return unready("NotFound", `spec.rollouts: there is no Rollout ${missing.join(" or ")}`);
  if (names.length === 0) return unready("NoMatch", "No Rollout matches");
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return {
    type: "Ready",
    status: "True",
    reason: "Covering",
    message: `Covers ${names.slice(0, 3).join(", ")}${more}`,
  };
}
