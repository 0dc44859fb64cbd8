import { errorsOf } from "../../../apis/kusionstack/schema/validation.ts";
import { KUSIONSTACK, ONE_TIME_STRATEGY } from "../../../core/kusionstack-keys.ts";
import { annotation, any, changed, field } from "../cel.ts";
import { PATHS } from "../endpoint.ts";
import type { AdmissionRequest, AdmissionResult } from "../review.ts";
import { REQUIRED, type Webhook } from "../webhook.ts";

/** A RolloutStrategy has its fields at the top level. */
const JUDGED = [
  ...["spec", "canary", "canaryV2", "batch", "batchV2", "webhooks"].map((name) => field(name)),
  annotation(ONE_TIME_STRATEGY),
];
const RULE = {
  apiGroups: [KUSIONSTACK],
  apiVersions: ["v1alpha1"],
  resources: ["*"],
  operations: ["CREATE", "UPDATE"],
};

/** Triggers and commands pass without us. */
export const KUSIONSTACK_WEBHOOK: Webhook = {
  name: "kusionstack.sluice.dev",
  ...REQUIRED,
  path: PATHS.kusionStack,
  rules: [RULE],
  matchConditions: [{ name: "changes-plan", expression: any("oldObject == null", ...JUDGED.map(changed)) }],
};

export function reviewKusionStack({ object, oldObject }: AdmissionRequest): AdmissionResult {
  if (!object) return {};
  const errors = errorsOf(object, oldObject ?? undefined);
  if (object.metadata.annotations?.[ONE_TIME_STRATEGY] !== undefined)
    errors.push(`${ONE_TIME_STRATEGY}: is not supported; edit the batches of the RolloutRun instead`);
  return errors.length > 0 ? { refusal: errors.join("\n") } : {};
}
