// One object often has the rules of all of a chart's Services. Under a policy each Service keeps a record of its own on
// it, so that they can be split at the same time. A Rollout keeps to Kruise Rollouts' annotation, which has room for one.

import { z } from "zod";
import { canonical, readJson } from "../../core/json.ts";
import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { requireFree, SCRIPT_OUTPUT, STEERED_FOR } from "../custom/original.ts";
import { splitKey } from "../ownership.ts";
import type { RouteContext } from "../router.ts";

const sharedRecord = z.object({
  /** The spec without this Service's split. */
  original: z.unknown(),
  twins: z.array(z.string()).optional(),
  /** The listed route that leads to this object. */
  through: z.string().optional(),
});
type SharedRecord = z.infer<typeof sharedRecord>;

export function sharedRecordOf(
  { metadata }: KubeObject,
  { stableService }: RouteContext,
): SharedRecord | undefined {
  return readJson(metadata.annotations?.[splitKey(stableService)], sharedRecord);
}

export function sharedAnnotation(
  record: SharedRecord,
  { stableService }: RouteContext,
): Record<string, string> {
  return { [splitKey(stableService)]: canonical(record) };
}

/** The `twinId` of each rule that was added for another Service. */
export function othersTwins({ metadata }: KubeObject, { stableService }: RouteContext): string[] {
  return Object.entries(metadata.annotations ?? {})
    .filter(([key]) => key.startsWith("sluice.dev/") && key !== splitKey(stableService))
    .flatMap(([, text]) => readJson(text, sharedRecord)?.twins ?? []);
}

/**
 * `neighbours` share a list of backends with the stable Service. Two splits of one list would rescale each other's
 * weights, so that neither could put the user's back.
 */
export function requireOwnLists(object: KubeObject, neighbours: string[], context: RouteContext): void {
  const { annotations = {} } = object.metadata;
  const { stableService, siblings = [] } = context;
  if (SCRIPT_OUTPUT in annotations) requireFree(object, context);
  const isSplit = (service: string): boolean =>
    splitKey(service) in annotations || annotations[STEERED_FOR] === service;
  const rival = neighbours.find(
    (each) => each !== stableService && (isSplit(each) || siblings.includes(each)),
  );
  if (!rival) return;
  const wait = siblings.includes(rival) ? "" : `wait for the release of Service ${rival} to end, or `;
  throw new Problem(
    `${nameOf(object)} has Services ${stableService} and ${rival} in one list of backends, which can be split for one at a time: ${wait}give each a rule of its own`,
  );
}
