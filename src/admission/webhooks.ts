// When the API server calls us. Whatever these conditions leave out works while the controller is down.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { DETACH, PINNED } from "../api/keys.ts";
import { DEPLOYMENT } from "../api/kinds.ts";
import { IN_PROGRESSING, ROLLOUT_ID, WORKLOAD_TYPE } from "../api/kruise/keys.ts";
import { groupOf, type Kind, type KubeObject } from "../api/objects.ts";
import { CLASS, type Share } from "../api/share.ts";
import type { HoldRule } from "../workloads/hold-rule.ts";
import { holdRuleFor } from "../workloads/hold.ts";
import { partitionHold } from "../workloads/partition/hold.ts";
import { type FieldPath, hasPartition, type KindProfile } from "../workloads/profile.ts";
import { DAEMON_SET, PROFILES, STATEFUL_SET_LIKE } from "../workloads/profiles.ts";
import { LAST_APPLIED } from "../workloads/stated.ts";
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
  label,
  newlyApplied,
  NOT_OUR_WRITE,
  not,
} from "./cel.ts";
import { PATHS } from "./endpoint.ts";
import { HELD_BY_POLICY } from "./hold-policy/receipt.ts";
import { inNamespaces, inShare, labelled } from "./shares.ts";

/** The type library leaves out `resources` and `scope`. */
interface Rule extends registration.RuleWithOperations {
  resources: string[];
  scope?: "Namespaced";
}

export const DEPLOYMENT_UPDATES: Rule = {
  apiGroups: ["apps"],
  apiVersions: ["v1"],
  resources: ["deployments"],
  operations: ["UPDATE"],
};
const SERVICE_UPDATES: Rule = {
  apiGroups: [""],
  apiVersions: ["v1"],
  resources: ["services"],
  operations: ["UPDATE"],
};

export type Webhook = Omit<registration.ValidatingWebhook, "clientConfig"> & { path: string };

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

const DETACHED = has(annotation(DETACH));
export const NOT_DETACHED = { name: "not-detached", expression: not(DETACHED) };
export const KIND = "request.kind.group + '/' + request.kind.kind";

/** `namespace` is the controller's own. */
export function notTheController(namespace: string): registration.MatchCondition {
  return {
    name: "not-the-controller",
    expression: `request.namespace != '${namespace}' || oldObject${label("control-plane")}.orValue('') != 'controller-manager'`,
  };
}

function newRevision({ template = "spec.template" }: Family): string {
  return any(changed(at(template)), changed(annotation(ROLLOUT_ID)));
}

/** A user's move to the strategy type that a release has set already shows only in how it was applied. */
function appliesType(strategy: string, type: string): string {
  return any(
    becomes((object) => `${object}${annotation(LAST_APPLIED)}.orValue('').contains('"type":"${type}"')`),
    newlyApplied(`spec.${strategy}.type`),
  );
}

/** Kinds that share their webhooks. */
interface Family {
  name: string;
  rules: Rule[];
  holds: HoldRule<KubeObject>[];
  template?: FieldPath;
  /** Another sign that an update disturbs a release. */
  disturbance?: string;
  conditions?: registration.MatchCondition[];
}

/** An update in another version of a built-in kind is converted, so that its profile's paths apply. */
export function updatesOf(profile: Kind & { resource: string }): Rule {
  const { apiVersion, resource } = profile;
  const apiVersions = [apiVersion.slice(apiVersion.indexOf("/") + 1)];
  return { apiGroups: [groupOf(profile)], apiVersions, resources: [resource], operations: ["UPDATE"] };
}

const KNOWN = [DEPLOYMENT, ...PROFILES].map((kind) => `${groupOf(kind)}/${kind.kind}`);

const CUSTOM_KINDS: Family = {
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
};

function families(namespace: string): Family[] {
  const partitioned = PROFILES.filter(hasPartition);
  return [
    {
      name: "deployments",
      rules: [DEPLOYMENT_UPDATES],
      holds: [holdRuleFor(DEPLOYMENT)],
      disturbance: appliesType("strategy", "Recreate"),
      conditions: [notTheController(namespace)],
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
  ];
}

function disturbsRelease({ holds, disturbance }: Family): string {
  const guarded = holds.flatMap(({ fields, labels, annotations }) => [
    ...fields.map(at),
    ...[WORKLOAD_TYPE, ...labels].map(label),
    ...[IN_PROGRESSING, ...annotations].map(annotation),
  ]);
  const signs = [...new Set(guarded)].map(changed);
  return all(had(annotation(IN_PROGRESSING)), any(...signs, ...(disturbance ? [disturbance] : [])));
}

function needsHolding(family: Family): string {
  return any(newRevision(family), disturbsRelease(family), changed(label(CLASS)));
}

function workloadWebhooks(family: Family, share: Share): Webhook[] {
  const { name, rules, conditions = [] } = family;
  const workloads = inShare(share, { path: PATHS.workload, rules, objectSelector: labelled(WORKLOAD_TYPE) });
  return [
    {
      name: `${name}.sluice.dev`,
      ...REQUIRED,
      ...workloads,
      matchConditions: [
        NOT_OUR_WRITE,
        ...conditions,
        NOT_DETACHED,
        { name: "needs-holding", expression: needsHolding(family) },
        { name: "not-held-by-policy", expression: not(HELD_BY_POLICY) },
      ],
    },
    {
      // Warns of a detached update, and keeps an idle workload's label. Neither is worth a refusal.
      name: `${name}.optional.sluice.dev`,
      ...OPTIONAL,
      ...workloads,
      matchConditions: [
        NOT_OUR_WRITE,
        ...conditions,
        {
          name: "skips-steps-or-drops-label",
          expression: `${DETACHED} ? ${newRevision(family)} : ${not(has(label(WORKLOAD_TYPE)))}`,
        },
      ],
    },
  ];
}

/** For the kind of a WorkloadProfile. They leave out what the webhook of custom kinds has held already. */
export function profileWebhooks(name: string, profile: KindProfile, share: Share): Webhook[] {
  const held = all(has(field("spec", "template")), needsHolding(CUSTOM_KINDS));
  return workloadWebhooks(
    {
      name,
      rules: [updatesOf(profile)],
      holds: [holdRuleFor(profile, profile)],
      template: profile.template,
      conditions: [{ name: "not-held-yet", expression: not(held) }],
    },
    share,
  );
}

/** `namespace` is the controller's own. */
export function holdingWebhooks(namespace: string, share: Share): Webhook[] {
  const pinnedKey = `oldObject${annotation(PINNED)}.orValue(oldObject.metadata.labels['${PINNED}'])`;
  const pin = [label(PINNED), annotation(PINNED), `.spec.?selector[?${pinnedKey}]`];
  return [
    ...families(namespace).flatMap((family) => workloadWebhooks(family, share)),
    inNamespaces(share, {
      name: "services.sluice.dev",
      ...REQUIRED,
      path: PATHS.service,
      rules: [SERVICE_UPDATES],
      objectSelector: labelled(PINNED),
      matchConditions: [
        NOT_OUR_WRITE,
        NOT_DETACHED,
        { name: "disturbs-pin", expression: all(had(label(PINNED)), any(...pin.map(changed))) },
      ],
    }),
  ];
}
