// A Deployment in batches is paused and set to Recreate. Unpausing it stops nearly every pod at once, and
// another strategy type adds pods beyond the step. The API server refuses both by itself, even with us gone.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { DETACH, PINNED, UNAPPROVED } from "../../../core/keys.ts";
import { DEPLOYMENT_STRATEGY, IN_PROGRESSING } from "../../../core/kruise-keys.ts";
import { all, annotation, any, had, has, not, NOT_OUR_WRITE } from "../cel.ts";
import { DEPLOYMENT_UPDATES, WAS_MARKED } from "./webhooks.ts";

/** A cancelled run or a BatchRelease leaves its Deployment in batches with only the `unapproved` annotation. */
const HOLDS = [IN_PROGRESSING, UNAPPROVED].map(annotation);
const KEEPS_MARKS = [...HOLDS, annotation(DEPLOYMENT_STRATEGY)].map((mark) => any(not(had(mark)), has(mark)));

const isRecreate = (object: string): string => `${object}.spec.strategy.type == 'Recreate'`;
const isPaused = (object: string): string => `${object}.spec.?paused.orValue(false)`;

/**
 * The user's saved `maxSurge` and `maxUnavailable`. They go into a shell command, so only harmless characters match.
 */
const SAVED_LIMITS = `oldObject${annotation(DEPLOYMENT_STRATEGY)}.orValue('').find('"rollingUpdate":[{][a-zA-Z0-9":,%]*[}]')`;

const REFUSAL = [
  JSON.stringify(
    "Sluice is releasing this Deployment in batches. Unpausing it would stop nearly every pod at once, so " +
      "spec.paused, spec.strategy.type and Sluice's annotations must stay as they are. Start Sluice again, or " +
      `finish without it: on any Service with the label ${PINNED}, set the annotation ${DETACH} and remove the ` +
      "selector key that the label names; then run: kubectl patch deployment ",
  ),
  "object.metadata.name",
  '" --namespace "',
  "request.namespace",
  JSON.stringify(
    ` --type merge --patch '{"metadata":{"annotations":{"${DETACH}":"true"}},"spec":{"paused":false,"strategy":{`,
  ),
  `(variables.limits == '' ? '' : variables.limits + ',')`,
  JSON.stringify(`"type":"RollingUpdate"}}}'`),
].join(" + ");

export const BATCH_POLICY: registration.ValidatingAdmissionPolicySpec = {
  failurePolicy: "Fail",
  matchConstraints: { resourceRules: [DEPLOYMENT_UPDATES] },
  matchConditions: [
    NOT_OUR_WRITE,
    {
      name: "in-batches",
      expression: all(
        WAS_MARKED,
        had(annotation(DEPLOYMENT_STRATEGY)),
        isRecreate("oldObject"),
        isPaused("oldObject"),
      ),
    },
  ],
  variables: [{ name: "limits", expression: SAVED_LIMITS }],
  validations: [
    {
      // A detach may change the strategy type. Even a detach may not unpause a Deployment that is still Recreate.
      expression: `${isRecreate("object")} ? ${all(isPaused("object"), ...KEEPS_MARKS)} : ${has(annotation(DETACH))}`,
      messageExpression: REFUSAL,
      reason: "Forbidden",
    },
  ],
};
