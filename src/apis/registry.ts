// Every kind that Sluice serves. The controller, admission, the roles and the tools all go by this list.

import { keyOf } from "../core/actions.ts";
import type { CustomResourceDefinition } from "../core/crd.ts";
import { groupOf, type Kind, sameKind } from "../core/objects.ts";
import { type GroupsOff, isOn, OFF_BY_DEFAULT } from "./groups.ts";
import type { ApiKind, ObjectChange, OwnerKind, OwnerTraits, WorkItem } from "./kind.ts";
import { KRUISE_KINDS } from "./kruise/kinds.ts";
import { KUSIONSTACK_KINDS } from "./kusionstack/kinds.ts";
import { HANDOVER_KIND } from "./sluice/handover/kind.ts";
import { commonKinds } from "./sluice/kinds.ts";
import { POLICY_KINDS } from "./sluice/policy/kinds.ts";

const ADAPTED: ApiKind[] = [...KRUISE_KINDS, ...KUSIONSTACK_KINDS, HANDOVER_KIND];

/** The kinds that ask for releases. */
export const OWNER_KINDS = ADAPTED.filter((kind): kind is OwnerKind => kind.owner !== undefined);

export const KINDS: ApiKind[] = [...ADAPTED, ...commonKinds(OWNER_KINDS), ...POLICY_KINDS];

export function registered(kind: Kind): ApiKind | undefined {
  return KINDS.find((each) => sameKind(each, kind));
}

/** Undefined for a kind that asks for no releases. */
export function traitsOf(kind: Kind): OwnerTraits | undefined {
  return registered(kind)?.owner;
}

/** The installer adds the conversion webhook to those with several versions. */
export function crds(off: GroupsOff = OFF_BY_DEFAULT): CustomResourceDefinition[] {
  return KINDS.filter((kind) => isOn(kind, off)).map((kind) => kind.crd());
}

/** For the rules of webhooks and policies. A group can be switched off, so each needs a rule of its own. */
export function resourcesByGroup(kinds: ApiKind[]): [group: string, resources: string[]][] {
  const groups = [...new Set(kinds.map(groupOf))];
  return groups.map((group) => [
    group,
    kinds.filter((kind) => groupOf(kind) === group).map(({ plural }) => plural),
  ]);
}

/** The passes that a change to an object of ours brings. From then on, whatever a pass reads wakes it too. */
export function workFor(change: ObjectChange): WorkItem[] {
  const kind = registered(change.object);
  if (kind?.wakes) return kind.wakes(change);
  return kind?.reconciler ? [{ reconciler: kind.reconciler, key: keyOf(change.object) }] : [];
}
