// The names of our actions. Each says which Service's release made it and which backend it stands for, so handing
// back needs no record.

import type { IngressServiceBackend } from "kubernetes-types/networking/v1.d.ts";
import { safeHash } from "../../../core/names.ts";
import type { Annotations } from "../matches.ts";
import { actionNamed, actionsIn, USE_ANNOTATION } from "./annotations.ts";

/** An annotation's name may have 63 characters, and `conditions.` takes 11 of them. */
const MAX_LENGTH = 52;

const NAME = /^sluice-([a-z0-9]{6})-(port|action|match)-(.+)$/;

/** The name of the action that replaces a backend in a step with a weight. */
export function standInName({ name, port }: IngressServiceBackend, service: string): string {
  const origin = port?.name === USE_ANNOTATION ? `action-${name}` : `port-${port?.name ?? port?.number}`;
  return nameFor(service, origin);
}

/** The action of a rule that we add ahead of a backend's, for the step's match at `index`. */
export function twinName(backend: IngressServiceBackend, index: number, service: string): string {
  return nameFor(service, `match-${index}-${safeHash(standInName(backend, service)).slice(0, 8)}`);
}

export function isMadeBySluice(name: string): boolean {
  return NAME.test(name);
}

export function isMadeFor(name: string, service: string): boolean {
  const mark = NAME.exec(name)?.[1];
  return mark !== undefined && mark === markOf(service);
}

/** The user's backend that one of our actions replaced. Undefined for a twin, which replaced none. */
export function originOf(
  name: string,
  service: string,
  annotations: Annotations,
): IngressServiceBackend | undefined {
  const [, , kind, id = ""] = NAME.exec(name) ?? [];
  if (kind === "match") return undefined;
  if (kind === "port")
    return { name: service, port: /^\d+$/.test(id) ? { number: Number(id) } : { name: id } };
  // A long name was shortened, so the original is looked for among the user's actions.
  return actionsIn(annotations).find((backend) => standInName(backend, service) === name) ?? actionNamed(id);
}

function nameFor(service: string, origin: string): string {
  const name = `sluice-${markOf(service)}-${origin}`;
  return name.length <= MAX_LENGTH ? name : name.slice(0, MAX_LENGTH - 8) + safeHash(name).slice(0, 8);
}

function markOf(service: string): string {
  return safeHash(service).slice(0, 6);
}
