// Who may write what in a Release. The API server enforces it by itself, so commands work with us down.

import { isDeepStrictEqual } from "node:util";
import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { RELEASE_OWNER } from "../../core/keys.ts";
import type { Shard } from "../../core/shard.ts";
import { COMMAND_NAMES, COMMAND_VERBS, COMMANDS } from "../../release/commands.ts";
import { RECORDED_FIELDS, type Release } from "../../release/schema.ts";
import { all, any, changed, field, had, has, label, not } from "./cel.ts";
import { PATHS } from "./endpoint.ts";
import type { AdmissionRequest, AdmissionResult } from "./review.ts";
import { inShard, SHARD_WEBHOOK } from "./shards.ts";
import { OPTIONAL, type Webhook } from "./webhook.ts";

const RELEASES = { apiGroups: ["sluice.dev"], apiVersions: ["v1alpha1"], resources: ["releases"] };

const command = (name: string, ...more: string[]): string => field("spec", "commands", name, ...more);

/** Anyone can choose a field manager's name, so only the authenticated user tells our writes apart. */
export function notBy(controller: string): registration.MatchCondition {
  return {
    name: "not-the-controller",
    expression: `request.userInfo.username != ${JSON.stringify(controller)}`,
  };
}

function may(verb: string): string {
  return `authorizer.group('sluice.dev').resource('releases').namespace(request.namespace).name(request.name).check('${verb}').allowed()`;
}

/** A rule that checks only updates. A creation is refused by the first rule, which has the better message. */
function onUpdate(expression: string, message: string): registration.Validation {
  return { expression: any("oldObject == null", expression), message, reason: "Forbidden" };
}

function needsVerb(verb: string): registration.Validation {
  const names = COMMAND_NAMES.filter((name) => COMMANDS[name].verb === verb);
  return onUpdate(
    any(not(any(...names.map((name) => changed(command(name))))), may(verb)),
    `Writing spec.commands.${names.join(" or ")} needs the verb ${verb} on releases.sluice.dev`,
  );
}

/** Under an enforced policy, the verb `approve` ends only a step that asks for it, and skips none. */
function keepsEnforcedSteps(): registration.Validation[] {
  const unlessOverrider = (name: string, cuts: string, what: string): registration.Validation => {
    const isEnforced = `oldObject${field("spec", "policy", "enforced")}.orValue(false)`;
    return onUpdate(
      any(not(all(isEnforced, has(command(name)), changed(command(name)), cuts)), may("override")),
      `A ClusterRolloutPolicy selects this workload, so ${what} needs the verb override on releases.sluice.dev`,
    );
  };
  const step = "oldObject.spec.plan.steps[?(object.spec.commands.approve.step - 1)]";
  const isTimed = all(`${step}.?pauseSeconds.hasValue()`, "oldObject.status.phase != 'AwaitingApproval'");
  return [
    unlessOverrider("approve", isTimed, "ending a timed pause early"),
    unlessOverrider(
      "jump",
      "object.spec.commands.jump.to > object.spec.commands.jump.step",
      "a jump forwards",
    ),
  ];
}

/** `controller` is the user that we run as. */
export function releasePolicy(controller: string, shard: Shard): registration.ValidatingAdmissionPolicySpec {
  const recorded = [
    ...RECORDED_FIELDS.map((name) => field("spec", name)),
    field("status"),
    label(RELEASE_OWNER),
    // With a made-up owner, the garbage collector would delete the Release, and so end the release.
    field("metadata", "ownerReferences"),
  ];
  const signed = (name: string): string =>
    any(
      not(has(command(name))),
      not(changed(command(name))),
      `object${command(name, "by")}.orValue('') == request.userInfo.username`,
    );
  const keepsAnothers = (name: string): string =>
    any(
      not(all(had(command(name)), has(command(name)), changed(command(name)))),
      `oldObject${command(name, "by")}.orValue('') == request.userInfo.username`,
    );
  return {
    failurePolicy: "Fail",
    matchConstraints: inShard(shard, { resourceRules: [{ ...RELEASES, operations: ["CREATE", "UPDATE"] }] }),
    matchConditions: [notBy(controller)],
    validations: [
      {
        expression: "oldObject != null",
        message: "Only Sluice creates Releases. To start one, update the workload",
        reason: "Forbidden",
      },
      onUpdate(not(any(...recorded.map(changed))), "A Release is Sluice's record: write only spec.commands"),
      onUpdate(
        any(not(changed(field("metadata", "finalizers"))), may("delete")),
        "Changing a Release's finalizers needs the verb delete on releases.sluice.dev",
      ),
      ...COMMAND_VERBS.map(needsVerb),
      ...keepsEnforcedSteps(),
      onUpdate(
        all(...COMMAND_NAMES.map(keepsAnothers)),
        "Another user has given this command, and Sluice has yet to read it. Yours was not taken",
      ),
      {
        expression: any("oldObject == null", all(...COMMAND_NAMES.map(signed))),
        messageExpression: `'Sluice did not answer to sign the command. It is kept until Sluice returns if you add by: ' + request.userInfo.username`,
        reason: "Forbidden",
      },
    ],
  };
}

export function commandWebhook(controller: string): Webhook {
  return {
    name: SHARD_WEBHOOK,
    ...OPTIONAL,
    // If the webhook times out, the policy refuses the command, because it is unsigned.
    timeoutSeconds: 5,
    path: PATHS.release,
    rules: [{ ...RELEASES, operations: ["UPDATE"] }],
    matchConditions: [
      notBy(controller),
      { name: "commands", expression: changed(field("spec", "commands")) },
    ],
  };
}

/** Puts the authenticated user's name on every command that the update adds or changes. */
export function signCommands({ object, oldObject, userInfo }: AdmissionRequest): AdmissionResult {
  const release = structuredClone(object) as Release | null;
  const before = (oldObject as Release | null)?.spec.commands;
  for (const name of COMMAND_NAMES) {
    const written = release?.spec?.commands?.[name];
    // The schema has yet to be checked, and will refuse what is not an object.
    if (written instanceof Object && !isDeepStrictEqual(written, before?.[name]))
      written.by = userInfo.username;
  }
  return { object: release ?? undefined };
}
