import { isObject } from "../../core/json.ts";
import { ORIGINAL_SPEC } from "../../core/kruise-keys.ts";
import { groupOf, type Kind, type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import { contentOf, type Editor, type RouteContent } from "../in-place.ts";
import { extendsValue } from "../likeness.ts";
import type { RouteContext } from "../router.ts";
import { findScript, returnedStrings, type Script, scriptLocation } from "./scripts.ts";
import { alternatives } from "../splits.ts";
import {
  formatContent,
  isSteeredByAnother,
  readContent,
  requireFree,
  SCRIPT_OUTPUT,
  withOriginal,
  withoutRecords,
} from "./original.ts";
import { undo } from "./undo.ts";

export function scriptKey(kind: Kind): string {
  return `lua.traffic.routing.${kind.kind}.${groupOf(kind)}`;
}

/** Edits an object of any kind as a user's script says. */
export function scriptEditor(context: RouteContext): Editor {
  return {
    restore: (object) => restoreScripted(object, context),
    split(object, split): RouteContent {
      const key = scriptKey(object);
      const script = findScript(key, context);
      if (script)
        return splitByScript({ object, user: restoreScripted(object, context), script }, split, context);
      throw new Problem(`${nameOf(object)} needs a script: put one under ${scriptLocation(key, context)}`);
    },
  };
}

/** Uses only the saved annotations, so that a broken or deleted script cannot stop a hand-back. */
export function restoreScripted(object: KubeObject, context: RouteContext): RouteContent {
  if (isSteeredByAnother(object, context)) return contentOf(object);
  const current = withoutRecords(object);
  const original = readContent(object, ORIGINAL_SPEC);
  if (!original) return current;
  // Kruise Rollouts does not save the script's output. After a takeover, every difference from the original counts as
  // the script's.
  const written = readContent(object, SCRIPT_OUTPUT) ?? current;
  const { canaryService, stableService } = context;
  return undo(
    { original, written, current },
    canaryService === stableService ? undefined : canaryService,
  ) as RouteContent;
}

export function splitByScript(
  { object, user, script }: { object: KubeObject; user: RouteContent; script: Script },
  split: Split,
  context: RouteContext,
): RouteContent {
  requireFree(object, context);
  const output = runScript(script, user, split, context);
  const steered = withOriginal(output, user, context);
  steered.annotations[SCRIPT_OUTPUT] = formatContent(output);
  // The API server may have added defaults to what we wrote. They are kept, or every pass would write the spec again.
  const current = contentOf(object);
  const defaulted =
    sameJson(current.annotations, steered.annotations) &&
    extendsValue(current.spec, output.spec) &&
    !sameJson(current.spec, user.spec);
  return defaulted ? { ...steered, spec: current.spec } : steered;
}

function runScript(script: Script, user: RouteContent, split: Split, context: RouteContext): RouteContent {
  const matches = alternatives(split);
  const canaryWeight = split.weight ?? -1;
  const result = context.scripts.run(script, {
    data: JSON.parse(formatContent(user)) as unknown,
    canaryWeight,
    stableWeight: 100 - canaryWeight,
    matches: matches.length > 0 ? matches : undefined,
    canaryService: context.canaryService,
    stableService: context.stableService,
    requestHeaderModifier: split.requestHeaderModifier,
  });
  if (!isObject(result) || (user.spec !== undefined && !isObject(result.spec))) {
    throw new Problem(`Script ${script.key} must return a table with a spec, such as obj.data`);
  }
  return {
    spec: withoutNulls(result.spec, user.spec),
    labels: returnedStrings(result.labels, "labels", script),
    annotations: returnedStrings(result.annotations, "annotations", script),
  };
}

/**
 * Lua returns every empty table as null. Where the user had `{}` or `[]`, that is put back. Any other null is
 * dropped.
 */
function withoutNulls(value: unknown, original: unknown): unknown {
  if (value === null) return sameJson(original, {}) || sameJson(original, []) ? original : undefined;
  if (Array.isArray(value)) {
    const before: unknown[] = Array.isArray(original) ? original : [];
    return value.map((item, index) => {
      const moved = before.find((candidate) => sameJson(asInLua(candidate), item));
      return moved ?? withoutNulls(item, before[index]) ?? {};
    });
  }
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([key, item]): [string, unknown] => [
    key,
    withoutNulls(item, isObject(original) ? original[key] : undefined),
  ]);
  return Object.fromEntries(fields.filter(([, item]) => item !== undefined));
}

function asInLua(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
    typeof item === "object" && item !== null && Object.keys(item).length === 0 ? null : item,
  );
}
