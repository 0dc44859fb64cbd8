// A MutatingAdmissionPolicy that holds a new revision inside the API server, so that a deploy is accepted while we
// are down.
// It runs before any webhook. An update that it cannot hold still needs our webhook, and is refused if we do not
// answer.

import { HELD_FROM, POLICY as POLICY_LABEL, UNAPPROVED } from "../../../../core/keys.ts";
import { CONTROL_INFO, IN_PROGRESSING, ROLLOUT_ID, WORKLOAD_TYPE } from "../../../../core/kruise-keys.ts";
import type { KubeObject, ObjectRef } from "../../../../core/objects.ts";
import { CLASS, ownName, type Shard } from "../../../../core/shard.ts";
import { GUARDED } from "../../../../guards/coverage/label.ts";
import { BY_POLICY } from "../../../../workloads/holding/note.ts";
import { holdRuleFor } from "../../../../workloads/holding/rules-by-kind.ts";
import { POD_TEMPLATE_HASH } from "../../../../workloads/template.ts";
import type { KubeClient } from "../../../kube/client.ts";
import { isNotFound } from "../../../kube/errors.ts";
import { all, annotation, any, at, changed, had, has, label, not, NOT_OUR_WRITE } from "../../cel.ts";
import { PATHS } from "../../endpoint.ts";
import { configurationOf, IDLE_UNDER_POLICY, inShard, labelled } from "../../shards.ts";
import { OPTIONAL, updatesOf, type Webhook } from "../../webhook.ts";
import { TWICE } from "../rounds.ts";
import { NOT_DETACHED, notTheController } from "../webhooks.ts";
import {
  addLabel,
  annotate,
  carryOver,
  literal,
  makeParents,
  type Patch,
  sequence,
  set,
  when,
} from "./patch.ts";
import { firstReceipt, HELD_BY_POLICY, IN_RELEASE, RUNNING_RECEIPT, RUNNING_ROLLOUT } from "./receipt.ts";
import { byKind, POLICY_RULES, type PolicyRule } from "./rules.ts";

const GROUP = "admissionregistration.k8s.io";
const POLICY = "MutatingAdmissionPolicy";

const WORKLOADS = {
  rules: POLICY_RULES.map(({ kind }) => updatesOf(kind)),
  objectSelector: labelled(WORKLOAD_TYPE),
};

/**
 * While we are up, this webhook undoes the policy's hold, so that the webhooks after it can decide with full
 * knowledge.
 */
export const POLICY_WEBHOOK: Webhook = {
  name: "policy.optional.sluice.dev",
  ...OPTIONAL,
  ...TWICE,
  ...WORKLOADS,
  path: PATHS.heldWorkload,
  matchConditions: [{ name: "held-by-policy", expression: HELD_BY_POLICY }],
};

/** The API version in which the API server has these policies, if it does. */
export async function policyVersion(client: Pick<KubeClient, "request">): Promise<string | undefined> {
  for (const apiVersion of [`${GROUP}/v1`, `${GROUP}/v1beta1`]) {
    const served = await client
      .request<{ resources: { kind: string }[] }>("GET", `/apis/${apiVersion}`)
      .catch((error: unknown) => {
        if (!isNotFound(error)) throw error;
      });
    if (served?.resources.some(({ kind }) => kind === POLICY)) return apiVersion;
  }
  return undefined;
}

/** A selector cannot ask for either of two labels, so each has a binding. */
const BINDINGS = { "sluice-hold": labelled(WORKLOAD_TYPE), "sluice-hold-with-policy": IDLE_UNDER_POLICY };

/** The policy, and then its bindings. */
export function holdPolicyRefs(shard: Shard, apiVersion = `${GROUP}/v1`): [ObjectRef, ...ObjectRef[]] {
  return [
    { apiVersion, kind: POLICY, name: ownName("sluice-hold", shard) },
    ...Object.keys(BINDINGS).map((name) => ({
      apiVersion,
      kind: `${POLICY}Binding`,
      name: ownName(name, shard),
    })),
  ];
}

/** The policy and its bindings. `namespace` is the controller's own. */
export function holdPolicy(apiVersion: string, shard: Shard, namespace: string): KubeObject[] {
  // The policy takes our webhook configuration as its parameter, and so stops acting when that is deleted or
  // replaced, by Kruise Rollouts or by a person in an emergency. Nobody would be left to end its holds.
  const { name: configuration, ...paramKind } = configurationOf(shard);
  const [policy] = holdPolicyRefs(shard, apiVersion);
  const spec = {
    // An expression that fails leaves the update as it was, and so to the webhook.
    failurePolicy: "Ignore",
    reinvocationPolicy: "Never",
    paramKind,
    matchConstraints: inShard(shard, { resourceRules: WORKLOADS.rules }),
    matchConditions: [
      NOT_OUR_WRITE,
      NOT_DETACHED,
      notTheController(namespace),
      {
        name: "webhooks-know-it",
        expression: `params.?webhooks.orValue([]).exists(each, each.name == '${POLICY_WEBHOOK.name}')`,
      },
      { name: "not-held-yet", expression: not(HELD_BY_POLICY) },
      { name: "can-hold", expression: canHold() },
    ],
    mutations: [{ patchType: "JSONPatch", jsonPatch: { expression: byKind(patchOf, "[]") } }],
  };
  const paramRef = { name: configuration, parameterNotFoundAction: "Allow" };
  return [
    { apiVersion, kind: policy.kind, metadata: { name: policy.name }, spec },
    ...Object.entries(BINDINGS).map(([name, objectSelector]) => ({
      apiVersion,
      kind: `${POLICY}Binding`,
      metadata: { name: ownName(name, shard) },
      spec: { policyName: policy.name, paramRef, matchResources: { objectSelector } },
    })),
  ];
}

function canHold(): string {
  const id = annotation(ROLLOUT_ID);
  const inTemplate = (path: string): string => changed(at(`spec.template.${path}`));
  // Only changes that `sameTemplate` is sure to count as a new revision too.
  const newTemplate = any(
    inTemplate("spec"),
    inTemplate("metadata.annotations"),
    all(
      inTemplate("metadata.labels"),
      not(changed(`${at("spec.template.metadata.labels")}[?'${POD_TEMPLATE_HASH}']`)),
    ),
  );
  const claim = annotation(CONTROL_INFO);
  // `control-info` without `in-progressing` was set by another tool. Undoing our hold would remove that tool's
  // annotations too.
  const claimed = any(had(claim), all(has(claim), not(has(annotation(IN_PROGRESSING)))));
  // A workload with the `unapproved` annotation is usually stopped already. A first hold would save our settings as
  // the user's.
  const remembers = (flag: string): string =>
    `oldObject${annotation(UNAPPROVED)}.orValue('').contains('"${flag}":true')`;
  const runs = any(not(had(annotation(UNAPPROVED))), all(remembers("restored"), remembers("left")));
  const begins = all(runs, any(all(has(id), changed(id)), newTemplate), not(claimed));
  const possible = ({ first, running }: PolicyRule): string =>
    when(IN_RELEASE, running.possible, first.possible);
  return all(
    any(had(label(WORKLOAD_TYPE)), has(label(POLICY_LABEL))),
    not(changed(label(CLASS))),
    has(at("spec.template")),
    when(IN_RELEASE, all(newTemplate, `${RUNNING_ROLLOUT} != ''`), begins),
    byKind(possible, "false"),
  );
}

function patchOf({ kind, brake, first, running }: PolicyRule): Patch {
  const { labels, annotations } = holdRuleFor(kind);
  const marked = (receipt: string, patch: Patch | undefined): Patch =>
    sequence(annotate(IN_PROGRESSING, receipt), ...(patch ? [patch] : []));
  return sequence(
    makeParents(brake.path),
    carryOver("labels", [WORKLOAD_TYPE, GUARDED, ...labels]),
    when(
      not(any(had(label(WORKLOAD_TYPE)), has(label(WORKLOAD_TYPE)))),
      addLabel(WORKLOAD_TYPE, literal(BY_POLICY)),
    ),
    carryOver("annotations", [UNAPPROVED, HELD_FROM, ...annotations]),
    when(IN_RELEASE, marked(RUNNING_RECEIPT, running.patch), marked(firstReceipt(brake.path), first.patch)),
    set(brake.path, literal(brake.value)),
  );
}
