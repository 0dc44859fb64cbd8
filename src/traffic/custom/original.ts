// The saved original of a custom object, in the annotation and the format of Kruise Rollouts.

import { z } from "zod";
import { canonical, readJson } from "../../core/json.ts";
import { ORIGINAL_SPEC } from "../../core/kruise-keys.ts";
import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { type RouteContent, contentOf } from "../in-place.ts";
import type { RouteContext } from "../router.ts";

/**
 * Annotation on a custom object: the Service whose release steers it. Only one can, since only one original can be
 * saved.
 */
export const STEERED_FOR = "sluice.dev/steered-for";

/** Annotation on a custom object: what a script made of the original. */
export const SCRIPT_OUTPUT = "sluice.dev/script-output";

const Marks = z.record(z.string(), z.string()).default({});
const SavedContent = z.object({ spec: z.unknown(), labels: Marks, annotations: Marks });

export function readContent<Spec>(object: KubeObject, key: string): RouteContent<Spec> | undefined {
  return readJson(object.metadata.annotations?.[key], SavedContent) as RouteContent<Spec> | undefined;
}

export function formatContent({ spec, labels, annotations }: RouteContent): string {
  const parts = Object.entries({ spec, labels, annotations })
    .filter(([, part]) => part !== undefined && canonical(part) !== "{}")
    .map(([name, part]) => `"${name}":${canonical(part)}`);
  return `{${parts.join(",")}}`;
}

export function withoutRecords<Spec>(object: KubeObject): RouteContent<Spec> {
  const content = contentOf<Spec>(object);
  const records = [ORIGINAL_SPEC, STEERED_FOR, SCRIPT_OUTPUT];
  const annotations = Object.entries(content.annotations).filter(([key]) => !records.includes(key));
  return { ...content, annotations: Object.fromEntries(annotations) };
}

export function withOriginal(
  steered: RouteContent,
  user: RouteContent,
  { stableService }: RouteContext,
): RouteContent {
  const record = { [ORIGINAL_SPEC]: formatContent(user), [STEERED_FOR]: stableService };
  return { ...steered, annotations: { ...steered.annotations, ...record } };
}

export function isSteeredByAnother(object: KubeObject, { stableService }: RouteContext): boolean {
  return (object.metadata.annotations?.[STEERED_FOR] ?? stableService) !== stableService;
}

export function requireFree(object: KubeObject, context: RouteContext): void {
  if (!isSteeredByAnother(object, context)) return;
  throw new Problem(
    `${nameOf(object)} is being steered for Service ${object.metadata.annotations?.[STEERED_FOR]}: wait ` +
      "for that release to end, or give each Service an object of its own",
  );
}
