// A write makes its field manager the owner of what it changes, and a route's rules or a selector are owned as a
// whole.
// This webhook gives up our ownership within the same write. If we did that in a second write, a server-side apply
// between the two, as in `helm rollback`, would conflict.

import jsonPatch from "fast-json-patch";
import { disown } from "../../../core/writes.ts";
import { PROVIDERS } from "../../../traffic/routers.ts";
import { changed, field, not, NOT_OUR_WRITE } from "../cel.ts";
import { PATHS } from "../endpoint.ts";
import { notBy } from "../releases.ts";
import type { AdmissionRequest, AdmissionResult } from "../review.ts";
import { OPTIONAL, TIMEOUT_SECONDS, type Webhook } from "../webhook.ts";

/**
 * It is called only for the controller's own writes. If the call fails, the controller gives up the fields in a
 * second write.
 */
export function ownershipWebhook(controller: string): Webhook {
  const steered = ["services", ...PROVIDERS.flatMap(({ resources }) => resources.edited ?? [])];
  return {
    name: "ownership.optional.sluice.dev",
    ...OPTIONAL,
    timeoutSeconds: TIMEOUT_SECONDS,
    path: PATHS.ownership,
    rules: steered.map((spelling) => {
      const [resource = "", ...group] = spelling.split(".");
      return {
        apiGroups: [group.join(".")],
        apiVersions: ["*"],
        resources: [resource],
        operations: ["UPDATE"],
      };
    }),
    matchConditions: [
      { name: "by-the-controller", expression: not(notBy(controller).expression) },
      { name: "written-by-sluice", expression: not(NOT_OUR_WRITE.expression) },
      { name: "changes-spec", expression: changed(field("spec")) },
    ],
  };
}

/** The API server updates `managedFields` before it calls webhooks, so our entry is there to remove. */
export function disownSpec({ object }: AdmissionRequest): AdmissionResult {
  const [write] = object ? disown(object, "spec") : [];
  if (!object || write?.verb !== "patch") return {};
  return { object: jsonPatch.applyPatch(structuredClone(object), write.operations).newDocument };
}
