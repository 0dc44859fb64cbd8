import type { Summary } from "../../../apis/summary.ts";
import { groupOf } from "../../../core/objects.ts";
import type { ActionRequest } from "../protocol.ts";

/** With the group, since two APIs have a kind named Rollout. */
export function subjectOf(summary: Summary): ActionRequest["subject"] {
  const { namespace, name } = summary;
  return { namespace, kind: [summary.kind.toLowerCase(), groupOf(summary)].filter(Boolean).join("."), name };
}

export function pathOf(summary: Summary): string {
  const { namespace, kind, name } = subjectOf(summary);
  return `${namespace}/${kind}/${name}`;
}
