// A MutatingAdmissionPolicy that holds a new revision inside the API server, so that a deploy is accepted while we
// are down.
// It runs before any webhook. An update that it cannot hold still needs our webhook, and is refused if we do not
// answer.

import { HELD_FROM, POLICY as POLICY_LABEL, UNAPPROVED } from "../../../../core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY } from "../../../../core/kinds.ts";
import { CONTROL_INFO, IN_PROGRESSING, ROLLOUT_ID, WORKLOAD_TYPE } from "../../../../core/kruise-keys.ts";
import { type Kind, type KubeObject, type ObjectRef, refOf } from "../../../../core/objects.ts";
import { CLASS, ownName, type Shard } from "../../../../core/shard.ts";
import type { LabelSelector } from "../../../../core/snapshot.ts";
import { GUARDED } from "../../../../guards/coverage/label.ts";
import { BY_POLICY } from "../../../../workloads/holding/note.ts";
import { holdRuleFor } from "../../../../workloads/holding/rules-by-kind.ts";
import { POD_TEMPLATE_HASH } from "../../../../workloads/template.ts";
import type { KubeClient } from "../../../kube/client.ts";
import { isNotFound } from "../../../kube/errors.ts";
import { all, annotation, any, at, changed, had, has, label, not, NOT_OUR_WRITE } from "../../cel.ts";
import { PATHS } from "../../endpoint.ts";
import { IS_SELECTABLE, isSelected, matches, SELECTS_ANY } from "../../enforcement/selectors.ts";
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

/** The policies, each before its bindings. */
export function holdPolicyRefs(shard: Shard, apiVersion = `${GROUP}/v1`): ObjectRef[] {
  return holdPolicy(apiVersion, shard, "").map(refOf);
}

/** One way in which the API server can tell that a workload's updates are ours to hold. */
interface Variant {
  name: string;
  paramKind: Kind;
  paramRef: object;
  /** Each binding's workloads, by its name. */
  bindings: Record<string, LabelSelector>;
  /** CEL. `when` may not read the namespace, and `where` may. */
  when: string;
  where?: string;
}

function variantsOf(shard: Shard): Variant[] {
  const { name: configuration, ...paramKind } = configurationOf(shard);
  return [
    {
      name: "sluice-hold",
      // It takes our webhook configuration as its parameter, and so stops acting when that is deleted or replaced, by
      // Kruise Rollouts or by a person in an emergency. Nobody would be left to end its holds.
      paramKind,
      paramRef: { name: configuration },
      // A selector cannot ask for either of two labels, so each has a binding.
      bindings: { "sluice-hold": labelled(WORKLOAD_TYPE), "sluice-hold-with-policy": IDLE_UNDER_POLICY },
      when: all(
        `params.?webhooks.orValue([]).exists(each, each.name == '${POLICY_WEBHOOK.name}')`,
        any(had(label(WORKLOAD_TYPE)), has(label(POLICY_LABEL))),
      ),
    },
    {
      name: "sluice-hold-selected",
      paramKind: CLUSTER_ROLLOUT_POLICY,
      paramRef: { selector: {} },
      bindings: { "sluice-hold-selected": {} },
      when: all(
        SELECTS_ANY,
        IS_SELECTABLE,
        isSelected("object"),
        not(any(had(label(WORKLOAD_TYPE)), has(label(WORKLOAD_TYPE)), has(label(POLICY_LABEL)))),
      ),
      where: matches("namespaceSelector", "namespaceObject"),
    },
  ];
}

/** The policies and their bindings. `namespace` is the controller's own. */
export function holdPolicy(apiVersion: string, shard: Shard, namespace: string): KubeObject[] {
  const patch = byKind(patchOf, "[]");
  return variantsOf(shard).flatMap(({ paramKind, bindings, where, ...variant }) => {
    const policyName = ownName(variant.name, shard);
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
        { name: "is-ours", expression: variant.when },
        { name: "not-held-yet", expression: not(HELD_BY_POLICY) },
        { name: "can-hold", expression: canHold() },
      ],
      mutations: [{ patchType: "JSONPatch", jsonPatch: { expression: where ? when(where, patch) : patch } }],
    };
    const paramRef = { ...variant.paramRef, parameterNotFoundAction: "Allow" };
    return [
      { apiVersion, kind: POLICY, metadata: { name: policyName }, spec },
      ...Object.entries(bindings).map(([name, objectSelector]) => ({
        apiVersion,
        kind: `${POLICY}Binding`,
        metadata: { name: ownName(name, shard) },
        spec: { policyName, paramRef, matchResources: { objectSelector } },
      })),
    ];
  });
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
