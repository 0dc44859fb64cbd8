// A guard applies to the end of a release even if it is deleted, so the Release holds a copy. Tenants read Releases,
// and a ClusterRolloutGuard is not theirs: whatever may be a credential is sealed in that copy.

import { CLUSTER_ROLLOUT_GUARD, CLUSTER_ROLLOUT_POLICY } from "../../core/kinds.ts";
import { copyJson } from "../../core/values.ts";
import { fieldsSet, type PrivateField, privateFieldsOf } from "../calls/access.ts";
import type { GuardedRelease } from "../context.ts";
import { providersOf } from "../providers/list.ts";
import type { GuardSpec } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";
import { seal, unseal } from "./seal.ts";

const HIDDEN = "(hidden)";
const KEY_LOST = "it is gone, and the key to this Release's copy has changed: create it again";

/** The guard of a ClusterRolloutPolicy is the operator's too. */
export function isClusterGuard({ id }: Pick<AppliedGuard, "id">): boolean {
  return [CLUSTER_ROLLOUT_GUARD, CLUSTER_ROLLOUT_POLICY].some(({ kind }) => id.startsWith(`${kind}/`));
}

/** Whether it is a ClusterRolloutGuard with credentials that are not sealed yet. */
export function isExposed(guard: AppliedGuard): boolean {
  return isClusterGuard(guard) && guard.sealed === undefined && privateValuesOf(guard.spec).length > 0;
}

/** The status as it may be stored. Without a key, the private values are left out. */
export function concealed<S extends GuardedRelease["status"]>(status: S, key?: string): S {
  const { guarding } = status;
  if (!guarding) return status;
  const guards = guarding.guards.map((guard) => (isExposed(guard) ? sealedGuard(guard, key) : guard));
  return { ...status, guarding: { ...guarding, guards } };
}

/** The guard as it was written. If that cannot be had, it stays sealed, and holds its release. */
export function opened(guard: AppliedGuard, key?: string): AppliedGuard {
  const { sealed, problem, ...rest } = guard;
  if (sealed === undefined) return guard;
  const text = key && unseal(sealed, key);
  if (!text) return { ...guard, problem: problem ?? KEY_LOST };
  const values = JSON.parse(text) as unknown[];
  const spec = withPrivateValues(guard.spec, () => values.shift());
  return { ...rest, spec, problem: problem === KEY_LOST ? undefined : problem };
}

function sealedGuard(guard: AppliedGuard, key: string | undefined): AppliedGuard {
  return {
    ...guard,
    spec: withPrivateValues(guard.spec, (value) => (typeof value === "string" ? HIDDEN : {})),
    sealed: key ? seal(JSON.stringify(privateValuesOf(guard.spec)), key) : "",
  };
}

/** Every URL, header value, body and pod. The order is part of what is stored, so add only at the end. */
function privateFields({ checks = [], hooks = [], notifications = [] }: GuardSpec): PrivateField[] {
  return [
    ...checks.flatMap((check) => [
      ...providersOf(check).flatMap(({ provider, settings }) => provider.privateFields(settings)),
      ...privateFieldsOf(check.http, "url", "body"),
    ]),
    ...hooks.flatMap(({ http, job }) => [
      ...privateFieldsOf(http, "url"),
      ...fieldsSet(job, "pod", "podMetadata"),
    ]),
    ...notifications.flatMap((receiver) => fieldsSet(receiver, "url")),
  ];
}

export function privateValuesOf(spec: GuardSpec): unknown[] {
  return privateFields(spec).map(([holder, field]) => holder[field]);
}

function withPrivateValues(spec: GuardSpec, change: (value: unknown) => unknown): GuardSpec {
  const copy = copyJson(spec);
  for (const [holder, field] of privateFields(copy)) holder[field] = change(holder[field]);
  return copy;
}
