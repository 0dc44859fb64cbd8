// Detaching a workload gives its template to every pod with no steps. If a guard covers it, that needs the right to
// override. Signing a return needs the right to approve.
// A policy enforces this, and not a webhook, because users detach when the controller is down.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { DETACH, POLICY, UNAPPROVED } from "../../../core/keys.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../../core/kruise-keys.ts";
import type { Shard } from "../../../core/shard.ts";
import { RETURN, SIGNATURE } from "../../../core/signature.ts";
import { GUARDED } from "../../../guards/coverage/label.ts";
import { BY_POLICY } from "../../../workloads/holding/note.ts";
import { all, annotation, any, changed, had, label, mayOverrideIn, not } from "../cel.ts";
import { notBy } from "../releases.ts";
import { inShard } from "../shards.ts";
import { DETACHES, DROPS_GUARDED, isOwnSignature, noForgery, WORKLOADS } from "../signing.ts";

/** A guard covers the workload's Rollout, or the template that is held. Every policy has a guard. */
const IS_GUARDED = any(
  had(label(GUARDED)),
  all(
    any(had(label(POLICY)), `oldObject${label(WORKLOAD_TYPE)}.orValue('') == '${BY_POLICY}'`),
    had(annotation(IN_PROGRESSING)),
  ),
  `oldObject${annotation(UNAPPROVED)}.orValue('').contains('"guarded":true')`,
);

const MAY_APPROVE =
  "authorizer.group('sluice.dev').resource('releases').namespace(request.namespace).check('approve').allowed()";

/** `controller` is the user that we run as. */
export function detachPolicy(controller: string, shard: Shard): registration.ValidatingAdmissionPolicySpec {
  const signature = annotation(SIGNATURE);
  const unlessOverrider = (what: string, message: string): registration.Validation => ({
    expression: any(not(what), mayOverrideIn("request.namespace")),
    message: `A guard covers this workload, so ${message} needs the verb override on releases.sluice.dev`,
    reason: "Forbidden",
  });
  return {
    failurePolicy: "Fail",
    matchConstraints: inShard(shard, {
      resourceRules: [WORKLOADS.rule],
      objectSelector: WORKLOADS.objectSelector,
    }),
    matchConditions: [
      notBy(controller),
      { name: "detaches-or-signs", expression: any(DETACHES, DROPS_GUARDED, changed(signature)) },
    ],
    validations: [
      unlessOverrider(all(DETACHES, IS_GUARDED), `the annotation ${DETACH}`),
      unlessOverrider(all(DROPS_GUARDED, had(annotation(IN_PROGRESSING))), `removing the label ${GUARDED}`),
      {
        expression: any(
          not(all(DETACHES, IS_GUARDED)),
          all(isOwnSignature(signature), `object${signature}.value().startsWith('detach by ')`),
        ),
        messageExpression: `'Sluice did not answer to sign this. Run sluice detach, or also set the annotation ${SIGNATURE} to "detach by ' + request.userInfo.username + ': YOUR REASON"'`,
        reason: "Forbidden",
      },
      {
        expression: any(
          not(all(changed(signature), `object${signature}.orValue('').startsWith('${RETURN}')`)),
          all(isOwnSignature(signature), MAY_APPROVE),
        ),
        message: `Signing a return, which skips approvals, needs the verb approve on releases.sluice.dev and your own name. Leave out the annotation ${SIGNATURE}, or run sluice undo`,
        reason: "Forbidden",
      },
      noForgery(signature, DETACHES),
    ],
  };
}
