import { convert, V1ALPHA1 } from "../../../apis/kruise/schema/conversion.ts";
import { keepUnseenFields } from "../../../apis/kruise/schema/old-clients.ts";
import type { Rollout } from "../../../apis/kruise/schema/rollout.ts";
import {
  type RolloutRequest,
  validateRollout,
  type ValidationOptions,
} from "../../../apis/kruise/schema/validation.ts";
import { ROLLOUT } from "../../../core/kinds.ts";
import { ROLLING_STYLE } from "../../../core/kruise-keys.ts";
import type { Kind, KubeObject } from "../../../core/objects.ts";
import { annotation, any, changed, field } from "../cel.ts";
import { PATHS } from "../endpoint.ts";
import { NOT_A_PROBE } from "../probe.ts";
import type { AdmissionRequest, AdmissionResult } from "../review.ts";
import { OPTIONAL, REQUIRED, type Webhook } from "../webhook.ts";

const ROLLOUTS = {
  apiGroups: ["rollouts.kruise.io"],
  apiVersions: ["v1alpha1", "v1beta1"],
  resources: ["rollouts"],
};

/** It has no match condition, since a request in v1alpha1 needs us anyway, to convert it. */
export const ALPHA_WEBHOOK: Webhook = {
  name: "v1alpha1.rollouts.sluice.dev",
  ...REQUIRED,
  path: PATHS.alphaRollout,
  rules: [{ ...ROLLOUTS, apiVersions: ["v1alpha1"], operations: ["UPDATE"] }],
  matchPolicy: "Exact",
};

export const ROLLOUT_WEBHOOKS: Webhook[] = [
  {
    name: "rollouts.sluice.dev",
    ...REQUIRED,
    path: PATHS.rollout,
    rules: [{ ...ROLLOUTS, operations: ["CREATE", "UPDATE"] }],
    matchConditions: [
      NOT_A_PROBE,
      {
        name: "changes-plan",
        expression: any("oldObject == null", changed(field("spec")), changed(annotation(ROLLING_STYLE))),
      },
    ],
  },
  {
    name: "rollouts.optional.sluice.dev",
    ...OPTIONAL,
    path: PATHS.rollout,
    rules: [{ ...ROLLOUTS, operations: ["DELETE"] }],
    matchConditions: [
      {
        name: "in-mid-release",
        expression: `oldObject${field("status", "phase")}.orValue('') == 'Progressing'`,
      },
    ],
  },
];

export const DELETION_WARNING =
  "deleting a Rollout aborts its running release, and leaves the new template held; with KeepWorkloadPausedOnRolloutDeletion=false, a release that no guard covers finishes instead";

/** Validates a creation or an update, in either version. `others` are the Rollouts of the same namespace. */
export function reviewRollout(
  object: KubeObject,
  old: KubeObject | null,
  others: Rollout[],
  { traffic, ...options }: ValidationOptions & Pick<RolloutRequest, "traffic">,
): AdmissionResult {
  const version = object.apiVersion === V1ALPHA1 ? "v1alpha1" : "v1beta1";
  const request = {
    rollout: inBeta(object),
    old: old ? inBeta(old) : undefined,
    version,
    others,
    traffic,
  } as const;
  const { errors, warnings } = validateRollout(request, options);
  if (errors.length === 0) return { warnings };
  return { warnings, refusal: errors.map(({ field, message }) => `${field}: ${message}`).join("\n") };
}

/** Puts back the fields that an old client has dropped from a v1alpha1 Rollout, because it does not know them. */
export function mendAlphaUpdate({ object, oldObject, options }: AdmissionRequest): AdmissionResult {
  if (!object || !oldObject) return {};
  const update = { rollout: inBeta(object), old: inBeta(oldObject), fieldManager: options?.fieldManager };
  const { rollout, warnings } = keepUnseenFields(update);
  return { object: convert(rollout, V1ALPHA1), warnings };
}

/** The kind of the Rollout's workload. Undefined unless both its apiVersion and its kind are given. */
export function workloadKindOf(rollout: KubeObject): Kind | undefined {
  const ref: Partial<Kind> | undefined = inBeta(rollout).spec?.workloadRef;
  return ref?.apiVersion && ref.kind ? { apiVersion: ref.apiVersion, kind: ref.kind } : undefined;
}

function inBeta(rollout: KubeObject): Rollout {
  return convert(rollout, ROLLOUT.apiVersion) as Rollout;
}
