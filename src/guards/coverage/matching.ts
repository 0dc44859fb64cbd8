// Which guards cover which releases.

import { isDeepStrictEqual } from "node:util";
import { CLUSTER_ROLLOUT_GUARD, NAMESPACE, ROLLOUT_GUARD } from "../../core/kinds.ts";
import { bytesOf, excess, LIMITS } from "../../core/limits.ts";
import type { KubeObject, ObjectRef } from "../../core/objects.ts";
import { matchesSelector, type Snapshot } from "../../core/snapshot.ts";
import type { GuardedRelease } from "../context.ts";
import type { Guard } from "../schema/guard.ts";
import { guardErrors } from "../schema/validation.ts";
import type { AppliedGuard } from "../state.ts";
import { opened } from "./privacy.ts";

/** Stands in for the guards that a Release has no room for, and holds it for as long as there are any. */
const OVERFLOW = "the set of guards";

/** Whether a guard covers the releases of an object, of whatever API. It reads only what the guard asks about, and not the object if that is `known`. */
export function covers(
  { metadata, spec }: Guard,
  owner: ObjectRef,
  snapshot: Snapshot,
  known?: KubeObject,
): boolean {
  const { rollouts, selector, namespaceSelector = {} } = spec;
  if (metadata.namespace !== undefined && metadata.namespace !== owner.namespace) return false;
  if (Object.keys(namespaceSelector).length > 0) {
    // One watch serves every release, where a `get` would need one for each namespace.
    const home = snapshot.list(NAMESPACE).find(({ metadata }) => metadata.name === owner.namespace);
    if (!matchesSelector(home?.metadata.labels, namespaceSelector)) return false;
  }
  if (rollouts) return rollouts.includes(owner.name);
  if (selector) return matchesSelector((known ?? snapshot.get(owner))?.metadata.labels, selector);
  return metadata.namespace === undefined;
}

/**
 * The guards that cover the release, those that its owner has `brought`, and the stored copies of those that were
 * deleted or no longer match.
 */
export function applyingGuards(
  release: GuardedRelease,
  snapshot: Snapshot,
  ownNamespace: string,
  { sealingKey, brought = [] }: { sealingKey?: string; brought?: Guard[] } = {},
): AppliedGuard[] {
  const { namespace } = release.metadata;
  const applied = new Map(
    release.status.guarding?.guards.map((guard) => [guard.id, opened(guard, sealingKey)]),
  );
  applied.delete(OVERFLOW);
  let overflow: AppliedGuard | undefined;
  const candidates = [
    ...brought,
    ...snapshot.list<Guard>(CLUSTER_ROLLOUT_GUARD),
    ...snapshot.list<Guard>({ ...ROLLOUT_GUARD, namespace }),
  ];
  for (const guard of candidates) {
    const { kind, metadata, spec } = guard;
    const id = `${kind}/${metadata.name}`;
    if (isDeepStrictEqual(applied.get(id)?.spec, spec)) continue;
    const isLost = applied.get(id)?.sealed !== undefined;
    const owner = { ...release.spec.owner, namespace };
    if (!isLost && !brought.includes(guard) && !covers(guard, owner, snapshot)) continue;
    const next = { id, namespace: metadata.namespace ?? ownNamespace, spec };
    const refusal =
      excess(LIMITS.guard, bytesOf(spec)) ?? excessOf([...new Map(applied).set(id, next).values()]);
    if (refusal) {
      const problem = `with ${id}, ${refusal}`;
      overflow ??= { id: OVERFLOW, namespace: ownNamespace, spec: { onFailure: "Pause" }, problem };
    } else applied.set(id, { ...next, problem: guardErrors(spec)[0] });
  }
  if (overflow) applied.set(OVERFLOW, overflow);
  return [...applied.values()].toSorted((a, b) => a.id.localeCompare(b.id));
}

function excessOf(guards: AppliedGuard[]): string | undefined {
  const specs = guards.map(({ spec }) => spec);
  return (
    excess(LIMITS.guards, specs.length) ??
    excess(LIMITS.checks, specs.flatMap(({ checks = [] }) => checks).length) ??
    excess(LIMITS.hooks, specs.flatMap(({ hooks = [] }) => hooks).length) ??
    excess(LIMITS.guardsSize, bytesOf(specs))
  );
}
