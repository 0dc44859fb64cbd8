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
import { ownsCanaryService } from "../ownership.ts";
import type { RouteContext } from "../router.ts";
import type { SplitRecord } from "./join.ts";

/** Annotation on a steered object: the rules that we added, by `twinId`. */
const TWINS = "sluice.dev/twins";

/** Annotation on a steered object that the release does not list: the listed one that leads to it. */
export const STEERED_THROUGH = "sluice.dev/steered-through";

export interface SpecEditor<Spec> {
  /** False for an object that no split would change. Another release is then free to steer it. */
  concerns(object: KubeObject, spec: Spec): boolean;
  split(object: KubeObject, spec: Spec, split: Split): { spec: Spec; twins?: string[] };
  /** Takes out what `split` added. */
  join: (spec: Spec, past: SplitRecord<Spec>) => Spec;
}

/** The content without our changes, but with any edits that the user has made since. */
export function usersContent<Spec>(
  object: KubeObject,
  join: SpecEditor<Spec>["join"],
  context: RouteContext,
): RouteContent<Spec> {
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

export function editorOf<Spec>(editor: SpecEditor<Spec>, context: RouteContext, through?: string): Editor {
  return {
    restore: (object) => usersContent(object, editor.join, context),
    split(object, split): RouteContent {
      const user = usersContent(object, editor.join, context);
      const given = user.spec ?? ({} as Spec);
      if (!editor.concerns(object, given)) return user;
      requireFree(object, context);
      const { spec, twins } = editor.split(object, given, split);
      if (sameJson(spec, given)) return user;
      const annotations = {
        ...user.annotations,
        ...(twins && { [TWINS]: twins.join(",") }),
        ...(through !== undefined && { [STEERED_THROUGH]: through }),
      };
      const content = withOriginal({ ...user, annotations, spec }, user, context);
      if (annotationsFit(content.annotations)) return content;
      throw new Problem(
        `${nameOf(object)} is too large for its original to be saved in its annotations: move the rules of ` +
          `Service ${context.stableService} to an object of their own`,
      );
    },
  };
}
