// Names as a person types them, and as we print them. Pure.

import { ROLLOUT } from "../core/kinds.ts";
import { groupOf, type Kind, type ObjectRef, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import { registered } from "./registry.ts";

export interface Subject {
  namespace: string;
  name: string;
  /** The kind of the owner, or of its workload. Without it, any kind will do. */
  kind?: string;
}

/** Reads `NAME` or `KIND/NAME`. */
export function parseSubject(text: string, namespace: string): Subject {
  const [, kind, name] = /^(?:([A-Za-z][\w.-]*)\/)?([a-z0-9][a-z0-9.-]*)$/.exec(text) ?? [];
  if (!name) throw new Problem(`${JSON.stringify(text)} is not a name: give NAME or KIND/NAME`);
  return { namespace, name, kind };
}

/** Of workloads. Our own kinds have theirs in the registry. */
const SHORT_NAMES: Record<string, string> = {
  "Deployment.apps": "deploy",
  "StatefulSet.apps": "sts",
  "DaemonSet.apps": "ds",
  "CloneSet.apps.kruise.io": "clone",
  "StatefulSet.apps.kruise.io": "asts",
  "DaemonSet.apps.kruise.io": "ads",
  "CollaSet.apps.kusionstack.io": "cls",
  "PodDecoration.apps.kusionstack.io": "pd",
};

const shortName = (kind: Kind): string | undefined =>
  registered(kind)?.shortName ?? SHORT_NAMES[`${kind.kind}.${groupOf(kind)}`];

/** As kubectl takes it: in any case, singular or plural, with or without the group. */
export function namesKind(given: string, kind: Kind): boolean {
  const [word, ...group] = given.toLowerCase().split(".");
  const singular = kind.kind.toLowerCase();
  return (
    [singular, `${singular}s`, shortName(kind)].includes(word) &&
    (group.length === 0 || group.join(".") === groupOf(kind))
  );
}

export function titleOf({ kind, name }: Pick<ObjectRef, "kind" | "name">): string {
  return `${kind.toLowerCase()}/${name}`;
}

/** With the group, unless it is one that kubectl looks in first. Kruise has a StatefulSet too. */
export function fullTitleOf(ref: ObjectRef): string {
  const group = groupOf(ref);
  return titleOf(["", "apps"].includes(group) ? ref : { ...ref, kind: `${ref.kind}.${group}` });
}

/** As a person would type it. Two APIs have a kind named Rollout, so KusionStack's goes by its short name. */
export function handleOf(ref: ObjectRef): string {
  if (sameKind(ref, ROLLOUT)) return ref.name;
  return ref.kind === ROLLOUT.kind ? `${shortName(ref)}/${ref.name}` : titleOf(ref);
}
