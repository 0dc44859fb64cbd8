// The webhooks for workloads and Services, and when the API server calls them. Any other request works while we are
// down.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import {
  DETACH,
  PAUSED_BY_USER,
  PINNED,
  PINNED_FOR,
  POLICY,
  REVISION,
  SET_ASIDE,
  UNAPPROVED,
} from "../../../core/keys.ts";
import { DEPLOYMENT } from "../../../core/kinds.ts";
import { IN_PROGRESSING, ROLLOUT_ID, WORKLOAD_TYPE } from "../../../core/kruise-keys.ts";
import { groupOf, type KubeObject } from "../../../core/objects.ts";
import { CLASS, type Shard } from "../../../core/shard.ts";
import type { LabelSelector } from "../../../core/snapshot.ts";
import { SIZED_FOR } from "../../../workloads/deployment/replica-sets.ts";
import { partitionHold } from "../../../workloads/drivers/partition/hold.ts";
import type { HoldRule } from "../../../workloads/holding/rule.ts";
import { holdRuleFor } from "../../../workloads/holding/rules-by-kind.ts";
import { LAST_APPLIED } from "../../../workloads/holding/stated.ts";
import { DAEMON_SET, PROFILES, STATEFUL_SET_LIKE } from "../../../workloads/profiles/built-in.ts";
import { type FieldPath, hasPartition, type KindProfile } from "../../../workloads/profiles/profile.ts";
import {
  all,
  annotation,
  any,
  at,
  becomes,
  changed,
  field,
  had,
  has,
  KIND,
  label,
  newlyApplied,
  not,
  NOT_OUR_WRITE,
  OUR_WRITE,
} from "../cel.ts";
import { PATHS } from "../endpoint.ts";
import { IDLE_UNDER_POLICY, inNamespaces, inShard, labelled, UNMANAGED } from "../shards.ts";
import { OPTIONAL, REQUIRED, type ResourceRule, updatesOf, type Webhook } from "../webhook.ts";
import { HAS_BRAKE, HELD_BY_POLICY, IS_BRAKED } from "./hold-policy/receipt.ts";
import { IS_DEFERRED, TWICE } from "./rounds.ts";

export const DEPLOYMENT_UPDATES: ResourceRule = {
  apiGroups: ["apps"],
  apiVersions: ["v1"],
  resources: ["deployments"],
  operations: ["UPDATE"],
};
const REPLICA_SET_CREATIONS: ResourceRule = {
  ...DEPLOYMENT_UPDATES,
  resources: ["replicasets"],
  operations: ["CREATE"],
};
const SERVICE_UPDATES: ResourceRule = {
  apiGroups: [""],
  apiVersions: ["v1"],
  resources: ["services"],
  operations: ["UPDATE"],
};

const DETACHED = has(annotation(DETACH));
/** CEL: before the update, the workload was in release, or was left held by one. */
export const WAS_MARKED = any(...[IN_PROGRESSING, UNAPPROVED].map((key) => had(annotation(key))));
/** CEL for `isInFlight`. */
const IS_IN_FLIGHT = all(
  has(annotation(UNAPPROVED)),
  not(`object${annotation(UNAPPROVED)}.orValue('').contains('"left":true')`),
);
export const NOT_DETACHED = { name: "not-detached", expression: not(DETACHED) };

/** `namespace` is the controller's own. */
export function notTheController(namespace: string): registration.MatchCondition {
  return {
    name: "not-the-controller",
    expression: `request.namespace != '${namespace}' || oldObject${label("control-plane")}.orValue('') != 'controller-manager'`,
  };
}

function newTemplate({ template = "spec.template" }: Pick<KindGroup, "template">): string {
  return changed(at(template));
}

function newRevision(group: KindGroup): string {
  return any(newTemplate(group), changed(annotation(ROLLOUT_ID)));
}

/**
 * The user applies the strategy type that the release has already set. The spec does not change, so only the apply's
 * records show it.
 */
function appliesType(strategy: string, type: string): string {
  return any(
    becomes((object) => `${object}${annotation(LAST_APPLIED)}.orValue('').contains('"type":"${type}"')`),
    newlyApplied(`spec.${strategy}.type`),
  );
}

/** Kinds that share their webhooks. */
interface KindGroup {
  name: string;
  rules: ResourceRule[];
  /** Empty for workloads that are in no release. */
  holds: HoldRule<KubeObject>[];
  template?: FieldPath;
  /** CEL for one more kind of update that disturbs a running release. */
  disturbance?: string;
  conditions?: registration.MatchCondition[];
  /** The updates that the webhooks of an earlier group have taken. */
  taken?: string;
  /** CEL that narrows the optional webhook, which otherwise sees every update that the others skip. */
  watched?: string;
  /** The workloads to be called for. Default: those with the label `workload-type`. */
  selector?: LabelSelector;
}

const KNOWN = [DEPLOYMENT, ...PROFILES].map((kind) => `${groupOf(kind)}/${kind.kind}`);

const CUSTOM_KINDS: KindGroup = {
  name: "custom-kinds",
  rules: [
    {
      apiGroups: ["*"],
      apiVersions: ["*"],
      resources: ["*"],
      operations: ["UPDATE"],
      scope: "Namespaced",
    },
  ],
  holds: [partitionHold(STATEFUL_SET_LIKE)],
  conditions: [
    {
      name: "not-built-in",
      expression: not(`${KIND} in ${JSON.stringify(KNOWN)}`),
    },
    { name: "has-a-template", expression: has(field("spec", "template")) },
  ],
  // Otherwise a kind with a WorkloadProfile would be held twice: here, and then by the profile's own webhooks.
  watched: all(DETACHED, newTemplate({})),
};

/**
 * CEL: we write to a Deployment that is in release, and paused before and after. A template that a later webhook adds
 * to such a write gets no pod, and the release's next pass finds it.
 */
const OUR_PAUSED_WRITE = all(
  `oldObject${at("spec.paused")}.orValue(false)`,
  had(annotation(IN_PROGRESSING)),
  IS_BRAKED,
  not(newTemplate({})),
  IS_IN_FLIGHT,
  OUR_WRITE,
);

function kindGroups(namespace: string): KindGroup[] {
  const partitioned = PROFILES.filter(hasPartition);
  return [
    {
      name: "deployments",
      rules: [DEPLOYMENT_UPDATES],
      holds: [holdRuleFor(DEPLOYMENT)],
      disturbance: appliesType("strategy", "Recreate"),
      conditions: [notTheController(namespace)],
      watched: not(OUR_PAUSED_WRITE),
    },
    {
      name: "daemonsets",
      rules: [updatesOf(DAEMON_SET)],
      holds: [holdRuleFor(DAEMON_SET)],
      disturbance: appliesType("updateStrategy", "OnDelete"),
    },
    {
      name: "partitions",
      rules: partitioned.map(updatesOf),
      holds: partitioned.map((profile) => holdRuleFor(profile)),
    },
    CUSTOM_KINDS,
    underPolicy({ name: "workloads", rules: BUILT_IN_UPDATES, conditions: [notTheController(namespace)] }),
  ];
}

/** Ends the name of a group that `underPolicy` has made. */
export const WITH_POLICY = "-with-policy";

const BUILT_IN_UPDATES = [DEPLOYMENT_UPDATES, ...PROFILES.map(updatesOf)];

const IS_UNLABELLED = not(any(had(label(WORKLOAD_TYPE)), has(label(WORKLOAD_TYPE))));

/**
 * The workloads that have a policy, up to the update that is held. A selector cannot ask for either of two labels, so
 * they need webhooks of their own. An update that removes the policy's label does not need us.
 */
function underPolicy(group: Omit<KindGroup, "holds">): KindGroup {
  const idle = { name: "idle-under-a-policy", expression: all(has(label(POLICY)), IS_UNLABELLED) };
  return {
    ...group,
    name: group.name + WITH_POLICY,
    holds: [],
    selector: IDLE_UNDER_POLICY,
    conditions: [...(group.conditions ?? []), idle],
  };
}

function disturbsRelease({ holds, disturbance }: KindGroup): string {
  const guarded = holds.flatMap(({ fields, labels, annotations }) => [
    ...fields.map(at),
    ...labels.map(label),
    ...[IN_PROGRESSING, PAUSED_BY_USER, ...annotations].map(annotation),
  ]);
  const signs = [...new Set(guarded)].map(changed);
  return all(WAS_MARKED, any(...signs, ...(disturbance ? [disturbance] : [])));
}

function needsHolding(group: KindGroup): string {
  // Without its label, the workload's next update would bypass these webhooks.
  const dropsLabel = all(had(label(WORKLOAD_TYPE)), changed(label(WORKLOAD_TYPE)));
  const marks = [label(CLASS), annotation(UNAPPROVED)].map(changed);
  const inRelease = group.holds.length > 0 ? [disturbsRelease(group), dropsLabel] : [];
  return any(newRevision(group), ...inRelease, ...marks);
}

/** The order of these matters: see `rounds.ts`. */
function updateWebhooks(group: KindGroup, shard: Shard): Webhook[] {
  const { name, rules, conditions = [], taken, watched, selector = labelled(WORKLOAD_TYPE) } = group;
  const workloads = inShard(shard, { rules, objectSelector: selector });
  const needsUs = all(needsHolding(group), not(any(DETACHED, HELD_BY_POLICY, OUR_WRITE)));
  const free = taken ? [{ name: "not-taken", expression: not(taken) }] : [];
  const required = {
    ...REQUIRED,
    ...workloads,
    matchConditions: [
      ...conditions,
      ...free,
      { name: "needs-holding", expression: any(IS_DEFERRED, needsUs) },
    ],
  };
  return [
    { name: `${name}.sluice.dev`, ...required, ...TWICE, path: PATHS.deferredWorkload },
    { name: `${name}.defer.sluice.dev`, ...required, path: PATHS.deferWorkload },
    {
      // A later webhook may still add a new template to any update. To see that in the second round, we must be
      // called in the first.
      name: `${name}.optional.sluice.dev`,
      ...OPTIONAL,
      ...TWICE,
      ...workloads,
      path: PATHS.workload,
      matchConditions: [
        ...conditions,
        { name: "not-held-yet", expression: not(any(IS_DEFERRED, HELD_BY_POLICY)) },
        ...(watched ? [{ name: "watched", expression: watched }] : []),
      ],
    },
  ];
}

/** For workloads that we have not labelled yet. Most of them have no Rollout, so these webhooks mostly fail open. */
function arrivalWebhooks(group: Pick<KindGroup, "name" | "rules" | "template">, shard: Shard): Webhook[] {
  const { name, rules } = group;
  const creations = inShard(shard, {
    ...TWICE,
    path: PATHS.workload,
    rules: rules.map((rule) => ({ ...rule, operations: ["CREATE"] })),
  });
  const restored = all(has(annotation(UNAPPROVED)), not(DETACHED));
  const unlabelled = all(IS_UNLABELLED, not(has(label(POLICY))));
  return [
    {
      name: `${name}.restored.sluice.dev`,
      ...REQUIRED,
      ...creations,
      matchConditions: [{ name: "in-mid-release", expression: all(restored, not(OUR_WRITE)) }],
    },
    {
      name: `${name}.created.optional.sluice.dev`,
      ...OPTIONAL,
      ...creations,
      matchConditions: [{ name: "any-other", expression: not(any(restored, OUR_WRITE)) }],
    },
    {
      name: `${name}.unlabelled.optional.sluice.dev`,
      ...OPTIONAL,
      ...inShard(shard, { path: PATHS.unlabelledWorkload, rules, objectSelector: UNMANAGED }),
      matchConditions: [{ name: "new-template", expression: all(unlabelled, newTemplate(group)) }],
    },
  ];
}

/** Only a restore creates such a ReplicaSet: Kubernetes gives its own an owner. */
const RESTORED_CANARY_SETS: Webhook = {
  name: "canary-sets.restored.sluice.dev",
  ...REQUIRED,
  path: PATHS.workload,
  rules: [REPLICA_SET_CREATIONS],
  matchConditions: [
    { name: "has-no-owner", expression: not(has(".metadata.?ownerReferences[?0]")) },
    { name: "sized-for-a-copy", expression: all(has(annotation(REVISION)), has(annotation(SIZED_FOR))) },
  ],
};

/** For the kind of a WorkloadProfile. */
export function profileWebhooks(name: string, profile: KindProfile, shard: Shard): Webhook[] {
  const group = {
    name,
    rules: [updatesOf(profile)],
    holds: [holdRuleFor(profile, profile)],
    template: profile.template,
    taken: all(has(field("spec", "template")), had(label(WORKLOAD_TYPE)), needsHolding(CUSTOM_KINDS)),
  };
  const updates = [group, underPolicy(group)].flatMap((each) => updateWebhooks(each, shard));
  return [...arrivalWebhooks(group, shard), ...updates];
}

/** The names do not depend on the profile, so this works after it was deleted. */
export function profileWebhookNames(name: string): string[] {
  return profileWebhooks(name, DAEMON_SET, {}).map((webhook) => webhook.name);
}

/** Validating webhooks, which run after every mutation. They refuse a new template that has not been held. */
export function checkingWebhooks(namespace: string, shard: Shard): Webhook[] {
  // `sluice detach` holds its own update, since it may run while we are down.
  const heldByUs = all(WAS_MARKED, OUR_WRITE);
  return kindGroups(namespace).map(
    ({ name, rules, conditions = [], selector = labelled(WORKLOAD_TYPE) }) => ({
      name: `${name}.held.sluice.dev`,
      ...REQUIRED,
      ...inShard(shard, { path: PATHS.checkWorkload, rules, objectSelector: selector }),
      matchConditions: [
        ...conditions,
        NOT_DETACHED,
        {
          name: "seems-unheld",
          expression: all(newTemplate({}), not(IS_BRAKED), not(all(not(HAS_BRAKE), heldByUs))),
        },
      ],
    }),
  );
}

/** `namespace` is the controller's own. */
export function holdingWebhooks(namespace: string, shard: Shard): Webhook[] {
  const pinnedKey = `oldObject${annotation(PINNED)}.orValue(oldObject.metadata.labels['${PINNED}'])`;
  const marks = [label(PINNED), ...[PINNED, PINNED_FOR, SET_ASIDE].map(annotation)];
  const disturbances = [
    ...[...marks, `.spec.?selector[?${pinnedKey}]`].map(changed),
    all(had(annotation(SET_ASIDE)), changed(".spec.?selector")),
  ];
  return [
    ...arrivalWebhooks({ name: "workloads", rules: BUILT_IN_UPDATES }, shard),
    ...kindGroups(namespace).flatMap((group) => updateWebhooks(group, shard)),
    inNamespaces(shard, RESTORED_CANARY_SETS),
    inNamespaces(shard, {
      name: "services.sluice.dev",
      ...REQUIRED,
      path: PATHS.service,
      rules: [SERVICE_UPDATES],
      objectSelector: labelled(PINNED),
      matchConditions: [
        NOT_OUR_WRITE,
        NOT_DETACHED,
        { name: "disturbs-pin", expression: all(had(label(PINNED)), any(...disturbances)) },
      ],
    }),
  ];
}
