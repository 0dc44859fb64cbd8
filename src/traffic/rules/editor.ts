// Edits the spec of an object whose original is saved beside it, as Kruise Rollouts saves it.

import { ORIGINAL_SPEC } from "../../core/kruise-keys.ts";
import { annotationsFit, type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import {
  isSteeredByAnother,
  readContent,
  requireFree,
  SCRIPT_OUTPUT,
  withOriginal,
  withoutRecords,
} from "../custom/original.ts";
import { restoreScripted } from "../custom/scripted.ts";
import { contentOf, type Editor, type RouteContent } from "../in-place.ts";
import { ownsCanaryService, splitKey } from "../ownership.ts";
import type { RouteContext } from "../router.ts";
import type { SplitRecord } from "./join.ts";
import { requireOwnLists, sharedAnnotation, sharedRecordOf } from "./shared.ts";

/** Annotation on a steered object: the rules that we added, by `twinId`. */
const TWINS = "sluice.dev/twins";

/** Annotation on a steered object that the release does not list: the listed one that leads to it. */
const STEERED_THROUGH = "sluice.dev/steered-through";

export interface SpecEditor<Spec> {
  /** False for an object that no split would change. Another release is then free to steer it. */
  concerns(object: KubeObject, spec: Spec): boolean;
  split(object: KubeObject, spec: Spec, split: Split): { spec: Spec; twins?: string[] };
  /** The names in the lists of backends that lead to the stable Service. */
  neighbours?(spec: Spec): string[];
  /** Takes out what `split` added. */
  join: (spec: Spec, past: SplitRecord<Spec>) => Spec;
}

/** The content without our changes, but with any edits that the user has made since. */
export function usersContent<Spec>(
  object: KubeObject,
  join: SpecEditor<Spec>["join"],
  context: RouteContext,
): RouteContent<Spec> {
  const shared = sharedRecordOf(object, context) as SplitRecord<Spec> | undefined;
  if (shared && object.spec) {
    const content = contentOf<Spec>(object);
    const { [splitKey(context.stableService)]: _, ...annotations } = content.annotations;
    return { ...content, annotations, spec: join(content.spec, shared) };
  }
  if (isSteeredByAnother(object, context) || !object.spec) return contentOf(object);
  if (object.metadata.annotations?.[SCRIPT_OUTPUT])
    return restoreScripted(object, context) as RouteContent<Spec>;
  const current = withoutRecords<Spec>(object);
  const { [TWINS]: twins, [STEERED_THROUGH]: _, ...annotations } = current.annotations;
  const original = readContent<Spec>(object, ORIGINAL_SPEC)?.spec;
  const past = { original, twins: twins?.split(",").filter(Boolean) };
  const spec = original || ownsCanaryService(context) ? join(current.spec, past) : current.spec;
  return { ...current, annotations, spec };
}

/** The listed route through which this Service's release has steered an object that it does not list. */
export function steeredThrough(object: KubeObject, context: RouteContext): string | undefined {
  const through = isSteeredByAnother(object, context)
    ? undefined
    : object.metadata.annotations?.[STEERED_THROUGH];
  return sharedRecordOf(object, context)?.through ?? through;
}

export function editorOf<Spec>(editor: SpecEditor<Spec>, context: RouteContext, through?: string): Editor {
  return {
    restore: (object) => usersContent(object, editor.join, context),
    split(object, split): RouteContent {
      const user = usersContent(object, editor.join, context);
      const given = user.spec ?? ({} as Spec);
      if (!editor.concerns(object, given)) return user;
      if (context.isDiscovered) requireOwnLists(object, editor.neighbours?.(given) ?? [], context);
      else requireFree(object, context);
      const { spec, twins } = editor.split(object, given, split);
      if (sameJson(spec, given)) return user;
      const record = context.isDiscovered
        ? sharedAnnotation({ original: given, twins, through }, context)
        : {
            ...(twins && { [TWINS]: twins.join(",") }),
            ...(through !== undefined && { [STEERED_THROUGH]: through }),
          };
      const steered = { ...user, annotations: { ...user.annotations, ...record }, spec };
      const content = context.isDiscovered ? steered : withOriginal(steered, user, context);
      if (annotationsFit(content.annotations)) return content;
      throw new Problem(
        `${nameOf(object)} is too large for its original to be saved in its annotations: move the rules of ` +
          `Service ${context.stableService} to an object of their own`,
      );
    },
  };
}
