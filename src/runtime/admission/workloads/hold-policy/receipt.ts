// The policy cannot know whether a workload has a Rollout. So it writes a receipt of what it changed into the
// `in-progressing` annotation, from which our webhook can undo the hold.

import { z } from "zod";
import { readJson } from "../../../../core/json.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../../../core/kruise-keys.ts";
import { type KubeObject, mark, sameKind } from "../../../../core/objects.ts";
import { bringsTemplate } from "../../../../release/admission/admit.ts";
import { isHeld } from "../../../../workloads/holding/claim.ts";
import type { Update } from "../../../../workloads/holding/rule.ts";
import { holdRuleFor } from "../../../../workloads/holding/rules-by-kind.ts";
import { profileFor } from "../../../../workloads/profiles/built-in.ts";
import { type FieldPath, readField, writeField } from "../../../../workloads/profiles/profile.ts";
import { all, annotation, at, had, has, label } from "../../cel.ts";
import { json } from "./patch.ts";
import { byKind, is, POLICY_RULES } from "./rules.ts";

const MARK = annotation(IN_PROGRESSING);

/**
 * The receipt names the resource version that the update replaces. One that was copied from a stored object never
 * matches.
 */
const STAMP = `',"heldAt":"' + oldObject.metadata.resourceVersion + '"'`;

/** CEL: the update is of a kind that the policy knows how to stop. */
export const HAS_BRAKE = byKind(() => "true", "false");

/** CEL: the new object is marked as held, and its own controller cannot roll it out. */
export const IS_BRAKED = all(
  has(MARK),
  byKind(({ brake }) => is("object", brake.path, brake.value), "false"),
);

/** Whether the policy has held this very update. */
export const HELD_BY_POLICY = all(`object${MARK}.orValue('').contains(${STAMP})`, IS_BRAKED);
export const IN_RELEASE = had(MARK);

/** The start of the old annotation, up to the Rollout's name. It is empty if the annotation was set by hand. */
export const RUNNING_ROLLOUT = `oldObject${MARK}.orValue('').find('^[{]"rolloutName":"[^"]*"')`;
export const RUNNING_RECEIPT = `${RUNNING_ROLLOUT} + ${STAMP} + '}'`;

export function firstReceipt(brake: FieldPath): string {
  const asked = Object.entries({ brake: at(brake), label: label(WORKLOAD_TYPE) }).map(
    ([name, path]) => `(${has(path)} ? ',"${name}":' + ${json(`object${path}.value()`)} : '')`,
  );
  return [`'{"rolloutName":""'`, STAMP, ...asked, "'}'"].join(" + ");
}

const receipt = z.object({ heldAt: z.string(), brake: z.unknown().optional(), label: z.string().optional() });

/** The update as the user sent it, before the policy held it. Undefined if the hold is to stay as it is. */
export function asAsked(update: Update<KubeObject>): KubeObject | undefined {
  const { old, updated } = update;
  const asked = readJson(updated.metadata.annotations?.[IN_PROGRESSING], receipt);
  const rule = POLICY_RULES.find(({ kind }) => sameKind(kind, updated));
  if (!asked || !rule) return undefined;
  const running = isHeld(old);
  // A running release stays held, unless a later webhook has taken the new template back.
  if (running && bringsTemplate(update, profileFor(updated))) return undefined;
  const draft = structuredClone(updated);
  writeField(draft, rule.brake.path, running ? readField(old, rule.brake.path) : asked.brake);
  if (!running) mark(draft, "labels", { [WORKLOAD_TYPE]: asked.label });
  for (const key of [IN_PROGRESSING, ...holdRuleFor(updated).annotations])
    mark(draft, "annotations", { [key]: old.metadata.annotations?.[key] });
  return draft;
}
