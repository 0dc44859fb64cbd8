// Marks an order to release as it is created. Only that tells it, later, from one that a restore brings back.

import { KUSIONSTACK } from "../../../core/kusionstack-keys.ts";
import { admitOrder } from "../../../release/served.ts";
import { PATHS } from "../endpoint.ts";
import { notBy } from "../releases.ts";
import type { AdmissionRequest, AdmissionResult } from "../review.ts";
import { REQUIRED, type Webhook } from "../webhook.ts";

/** One webhook for each group, since a group can be switched off. */
const ORDERS: Record<string, string[]> = {
  "rollouts.kruise.io": ["batchreleases"],
  [KUSIONSTACK]: ["rolloutruns", "scaleruns"],
  "sluice.dev": ["handovers"],
};

/** `controller` is the user that we run as. */
export function orderWebhooks(controller: string): Webhook[] {
  return Object.entries(ORDERS).map(([group, resources]) => ({
    name: `${group}.orders.sluice.dev`,
    ...REQUIRED,
    path: PATHS.order,
    rules: [{ apiGroups: [group], apiVersions: ["*"], resources, operations: ["CREATE"] }],
    matchConditions: [notBy(controller)],
  }));
}

export function reviewOrder({ object }: AdmissionRequest): AdmissionResult {
  return object ? { object: admitOrder(object) } : {};
}
