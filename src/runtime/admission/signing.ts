// Signs the writes that steer a release through its owner or workload, such as a pause or a detach, with the user's
// name.
// While we are down they go through unsigned, and a policy refuses a signature in another user's name.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { API_GROUPS } from "../../apis/groups.ts";
import type { OwnerTraits } from "../../apis/kind.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { OWNER_KINDS, resourcesByGroup, traitsOf } from "../../apis/registry.ts";
import { DETACH } from "../../core/keys.ts";
import type { PodTemplate } from "../../core/kinds.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { MANUAL_COMMAND } from "../../core/kusionstack-keys.ts";
import { type KubeObject, mark } from "../../core/objects.ts";
import type { Shard } from "../../core/shard.ts";
import {
  readSignature,
  REASON,
  RETURN,
  returnSignedOn,
  sign,
  SIGNATURE,
  signatureText,
} from "../../core/signature.ts";
import { GUARDED } from "../../guards/coverage/label.ts";
import { isDetached } from "../../workloads/holding/claim.ts";
import { unapprovedOf } from "../../workloads/holding/note.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import { sameTemplate } from "../../workloads/template.ts";
import { all, annotation, any, at, changed, field, type Field, had, has, label, not } from "./cel.ts";
import { notBy } from "./releases.ts";
import type { AdmissionRequest, AdmissionResult } from "./review.ts";
import { inShard, labelled } from "./shards.ts";
import { OPTIONAL, type Webhook } from "./webhook.ts";

export const SIGNING_PATH = "/mutate-signature";

const OWNERS = resourcesByGroup(OWNER_KINDS);

/** The name of the act that a new value of one of an owner's steering fields stands for. */
const ACTS: Record<string, (value: unknown) => string> = {
  disabled: (disabled: unknown) => (disabled ? "disable" : "enable"),
  paused: (paused: unknown) => (paused ? "pause" : "resume"),
  batchPartition: () => "advance",
} satisfies Record<keyof NonNullable<OwnerTraits["steering"]>, unknown>;

const SUB_STATUSES = ["canaryStatus", "blueGreenStatus"] as const;

/** The states that an approval can end. */
const WAITING = ["StepPaused", "StepMetricsAnalysis", "StepReady"];

function updates(group: string, resources: string[]): registration.RuleWithOperations {
  const rule = {
    apiGroups: [group],
    apiVersions: ["*"],
    resources,
    operations: ["UPDATE"],
    scope: "Namespaced",
  };
  return rule;
}

const STATUS_UPDATES = updates(API_GROUPS.kruise, ["rollouts/status"]);

/** Updates of labelled workloads of every kind, built in or not. */
export const WORKLOADS = { rule: updates("*", ["*"]), objectSelector: labelled(WORKLOAD_TYPE) };

export const DETACHES = all(has(annotation(DETACH)), not(had(annotation(DETACH))));
export const DROPS_GUARDED = all(had(label(GUARDED)), changed(label(GUARDED)));

/** `controller` is the user that we run as. */
export function signingWebhooks(controller: string, shard: Shard): Webhook[] {
  const webhook = (name: string, more: Partial<Webhook>, ...signs: string[]): Webhook =>
    inShard(shard, {
      name: `${name}.signatures.sluice.dev`,
      ...OPTIONAL,
      path: SIGNING_PATH,
      matchConditions: [notBy(controller), { name: "steers-a-release", expression: any(...signs) }],
      ...more,
    });
  const fields = new Set(OWNER_KINDS.flatMap(({ owner }) => Object.values(owner.steering ?? {})));
  const steers = [...[...fields].map(at), annotation(MANUAL_COMMAND), annotation(SIGNATURE)];
  const commands = SUB_STATUSES.flatMap((name) =>
    ["currentStepState", "nextStepIndex"].map((each) => field("status", name, each)),
  );
  return [
    ...OWNERS.map(([group, resources]) =>
      webhook(group, { rules: [updates(group, resources)] }, ...steers.map(changed)),
    ),
    webhook("status", { rules: [STATUS_UPDATES] }, ...commands.map(changed)),
    webhook(
      "workloads",
      { rules: [WORKLOADS.rule], objectSelector: WORKLOADS.objectSelector },
      changed(annotation(DETACH)),
      changed(annotation(SIGNATURE)),
      DROPS_GUARDED,
      all(had(annotation(IN_PROGRESSING)), changed(field("spec", "template"))),
    ),
  ];
}

/** CEL: the text at `path` is a signature of the caller's. */
export function isOwnSignature(path: Field): string {
  const text = `object${path}.orValue('')`;
  const rest = `(${text}.substring(${text}.indexOf(' by ') + 4) + ': ')`;
  return all(
    `${text}.matches('^[a-z]+(@[0-9]+)? by ')`,
    `${rest}.startsWith(request.userInfo.username + ': ')`,
  );
}

/**
 * Refuses a signature in another user's name, if the write adds it, or does something that it would appear to sign
 * (`takenFor`).
 * Between releases, a signature of an earlier generation is ignored, because `kubectl rollout undo` brings those
 * back.
 */
export function noForgery(path: Field, ...takenFor: string[]): registration.Validation {
  const text = `object${path}.orValue('')`;
  const untied = `${text}.matches('^[a-z]+ by ')`;
  const current = all(
    `${text}.matches('^[a-z]+@[0-9]{1,18} by ')`,
    any(
      had(annotation(IN_PROGRESSING)),
      `int(${text}.find('[0-9]+')) >= object.metadata.?generation.orValue(0)`,
    ),
  );
  const counts = any(all(untied, any(changed(path), ...takenFor)), all(changed(path), current));
  return {
    expression: any(not(counts), isOwnSignature(path)),
    messageExpression: `'The signature "' + ${text}.split(': ')[0] + '" is not yours, and Sluice did not answer to replace it. Remove it, or sign as ' + request.userInfo.username`,
    reason: "Forbidden",
  };
}

export function signaturePolicy(
  controller: string,
  shard: Shard,
): registration.ValidatingAdmissionPolicySpec {
  const owners = OWNERS.map(([group, resources]) => updates(group, resources));
  const command = annotation(MANUAL_COMMAND);
  return {
    failurePolicy: "Fail",
    matchConstraints: inShard(shard, { resourceRules: [...owners, STATUS_UPDATES] }),
    matchConditions: [notBy(controller)],
    validations: [
      noForgery(annotation(SIGNATURE), all(has(command), changed(command))),
      ...SUB_STATUSES.map((name) => noForgery(field("status", name, "message"))),
    ],
  };
}

export function signWrite(request: AdmissionRequest & { subResource?: string }): AdmissionResult {
  const { object, oldObject: old, userInfo, subResource } = request;
  if (!object || !old) return {};
  const draft = structuredClone(object);
  if (subResource === "status") return signStatus(draft as Rollout, old as Rollout, userInfo.username);

  const newValueOf = (key: string): string | undefined => {
    const value = object.metadata.annotations?.[key];
    return value === old.metadata.annotations?.[key] ? undefined : value;
  };
  const stated = readSignature(newValueOf(SIGNATURE));
  const isCurrent = stated?.generation === undefined || stated.generation > (old.metadata.generation ?? 0);
  const own = isCurrent ? stated : undefined;
  const traits = traitsOf(object);
  const act = traits
    ? newValueOf(MANUAL_COMMAND) === undefined
      ? steeringAct(object, old, traits)
      : "command"
    : workloadAct(object, old, own?.act);
  if (act) sign(draft, old, act, { by: userInfo.username, reason: own?.reason ?? newValueOf(REASON) });
  else if (outdatesSignature(object, old)) mark(draft, "annotations", { [SIGNATURE]: undefined });
  else if (stated) mark(draft, "annotations", { [SIGNATURE]: old.metadata.annotations?.[SIGNATURE] });
  if (old.metadata.labels?.[GUARDED]) mark(draft, "labels", { [GUARDED]: old.metadata.labels[GUARDED] });
  return { object: draft };
}

/** Two signatures outlast a generation: that of a detach until it is lifted, and that of a return until the next template. */
function outdatesSignature(object: KubeObject, old: KubeObject): boolean {
  const [now, before] = [object, old].map((each) => readField<PodTemplate>(each, "spec.template"));
  return (
    (isDetached(old) && !isDetached(object)) ||
    (returnSignedOn(old) !== undefined && !sameTemplate(now, before))
  );
}

function steeringAct(
  object: KubeObject,
  old: KubeObject,
  { steering = {} }: OwnerTraits,
): string | undefined {
  // A typed client writes `false` where there was nothing.
  const valueIn = (each: KubeObject, path: string): unknown => readField(each, path) ?? false;
  const [role = "", path = ""] =
    Object.entries(steering).find(([, each]) => valueIn(object, each) !== valueIn(old, each)) ?? [];
  return ACTS[role]?.(valueIn(object, path));
}

function workloadAct(object: KubeObject, old: KubeObject, stated: string | undefined): string | undefined {
  if (isDetached(object) && !isDetached(old)) return "detach";
  const [now, before] = [object, old].map((each) => readField<PodTemplate>(each, "spec.template"));
  const stable = unapprovedOf(old)?.stableTemplate;
  const goesBack = stable && sameTemplate(now, stable) && !sameTemplate(before, stable);
  if (stated === RETURN) return RETURN;
  return stated === "undo" || goesBack ? "undo" : undefined;
}

/**
 * A write of status cannot change metadata, so the signature goes into the status message. A new message counts as
 * the reason.
 */
function signStatus(draft: Rollout, old: Rollout, by: string): AdmissionResult {
  for (const name of SUB_STATUSES) {
    const [steps, before] = [draft.status?.[name], old.status?.[name]];
    // A write that changes the step index is no command. Restoring a backup writes status too.
    if (!steps || !before || steps.currentStepIndex !== before.currentStepIndex) continue;
    const approves = steps.currentStepState === "StepReady" && before.currentStepState !== "StepReady";
    const jumps = steps.nextStepIndex !== before.nextStepIndex;
    // An approval names no step. One that comes a moment late would otherwise end the next step, which nobody has
    // looked at.
    if (approves && !jumps && !WAITING.includes(before.currentStepState))
      return {
        refusal: `step ${before.currentStepIndex} is not waiting for approval, but is ${before.currentStepState}, so nothing was approved. To skip the rest of a step, run: sluice promote`,
      };
    if (!approves && !jumps) continue;
    const given = steps.message === before.message ? undefined : steps.message;
    const stated = readSignature(given);
    steps.message = signatureText({
      act: jumps ? "jump" : "approve",
      by,
      reason: stated ? stated.reason : given,
    });
  }
  return { object: draft };
}
