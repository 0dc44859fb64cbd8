// What all our webhooks have in common.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { groupOf, type Kind } from "../../core/objects.ts";

/** The type library leaves out `resources` and `scope`. */
export interface ResourceRule extends registration.RuleWithOperations {
  resources: string[];
  scope?: "Namespaced";
}

export type Webhook = Omit<registration.MutatingWebhook, "clientConfig"> & { path: string };

export const TIMEOUT_SECONDS = 10;

/** The request fails if we cannot be asked. */
export const REQUIRED = {
  admissionReviewVersions: ["v1"],
  sideEffects: "None",
  failurePolicy: "Fail",
  timeoutSeconds: TIMEOUT_SECONDS,
};

/** The request goes through, after a short wait at most, if we cannot be asked. */
export const OPTIONAL = { ...REQUIRED, failurePolicy: "Ignore", timeoutSeconds: 2 };

/** The API server converts an update in another version of the kind to this one, so the profile's field paths apply. */
export function updatesOf(profile: Kind & { resource: string }): ResourceRule {
  const { apiVersion, resource } = profile;
  const apiVersions = [apiVersion.slice(apiVersion.indexOf("/") + 1)];
  return { apiGroups: [groupOf(profile)], apiVersions, resources: [resource], operations: ["UPDATE"] };
}
