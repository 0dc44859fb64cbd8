// Refuses an invalid object of any kind whose entry in the registry has a `validation`.

import { KINDS, registered, resourcesByGroup } from "../../apis/registry.ts";
import { groupOf } from "../../core/objects.ts";
import { annotation, any, changed, field } from "./cel.ts";
import type { AdmissionRequest, AdmissionResult } from "./review.ts";
import { REQUIRED, type Webhook } from "./webhook.ts";

const VALIDATED = KINDS.filter(({ validation }) => validation);

export const VALIDATION_WEBHOOKS = resourcesByGroup(VALIDATED).map(([group, resources]): Webhook => {
  // Such as "kusionstack", of rollout.kusionstack.io.
  const project = group.split(".").at(-2);
  const checked = VALIDATED.filter((kind) => groupOf(kind) === group).flatMap(({ validation }) => [
    ...(validation?.fields ?? []).map((name) => field(name)),
    ...(validation?.annotations ?? []).map(annotation),
  ]);
  const expression = any("oldObject == null", ...[...new Set(checked)].map(changed));
  const rule = { apiGroups: [group], apiVersions: ["*"], resources, operations: ["CREATE", "UPDATE"] };
  return {
    name: `${project}.sluice.dev`,
    ...REQUIRED,
    path: `/validate-${project}`,
    rules: [rule],
    matchConditions: [{ name: "changes-plan", expression }],
  };
});

export function validateObject({ object, oldObject }: AdmissionRequest): AdmissionResult {
  const errors = (object && registered(object)?.validation?.errors(object, oldObject ?? undefined)) ?? [];
  return errors.length > 0 ? { refusal: errors.join("\n") } : {};
}
