// The labels and annotations that only a canary copy's pods get, whatever the copy's kind.

import type { PodTemplate } from "../../../core/kinds.ts";
import { mark } from "../../../core/objects.ts";
import type { LabelSelector } from "../../../core/snapshot.ts";
import type { TemplatePatch } from "../../target.ts";

export function patchedTemplate(template: PodTemplate, patch: TemplatePatch = {}): PodTemplate {
  const patched = structuredClone(template);
  mark(patched, "labels", patch.labels ?? {});
  mark(patched, "annotations", patch.annotations ?? {});
  return patched;
}

/** The selector stays the same, except where it would no longer select the patched pods. */
export function patchedSelector(selector: LabelSelector, labels: Record<string, string>): LabelSelector {
  const { matchLabels = {}, matchExpressions } = selector;
  const selected = new Set([...Object.keys(matchLabels), ...(matchExpressions ?? []).map(({ key }) => key)]);
  const replaced = Object.fromEntries(Object.entries(labels).filter(([key]) => selected.has(key)));
  return {
    matchLabels: { ...matchLabels, ...replaced },
    matchExpressions: matchExpressions?.filter(({ key }) => !(key in replaced)),
  };
}
