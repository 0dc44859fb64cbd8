// Admission follows the split between controllers: the API server calls each only about the objects that it serves.

import type * as registration from "kubernetes-types/admissionregistration/v1.d.ts";
import { KINDS, resourcesByGroup } from "../../apis/registry.ts";
import { POLICY } from "../../core/keys.ts";
import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import type { KubeObject, ObjectRef } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import {
  CLASS,
  classOf,
  classRequirement,
  classTitle,
  controllerTitle,
  overlap,
  ownName,
  type Shard,
  shardTitle,
} from "../../core/shard.ts";
import type { LabelSelector } from "../../core/snapshot.ts";
import type { KubeClient } from "../kube/client.ts";
import { changed, label, not } from "./cel.ts";

export const REGISTRATION = "admissionregistration.k8s.io/v1";
const MUTATING_KIND = { apiVersion: REGISTRATION, kind: "MutatingWebhookConfiguration" };
const SHARD_HOOKS = "sluice-hooks";
const NAMESPACE_NAME = "kubernetes.io/metadata.name";

/**
 * Every controller has this webhook, whatever its APIs. Other controllers read its selectors to learn what it serves.
 */
export const SHARD_WEBHOOK = "releases.sluice.dev";

/** A webhook, or the constraints of a policy. */
interface Selectors {
  namespaceSelector?: LabelSelector;
  objectSelector?: LabelSelector;
}

/**
 * The main controller's configurations have the same names as those of Kruise Rollouts, so installing them replaces
 * its webhooks.
 */
export function configurationOf(shard: Shard, type: "Mutating" | "Validating" = "Mutating"): ObjectRef {
  const main = `kruise-rollout-${type.toLowerCase()}-webhook-configuration`;
  const name = shard.name === undefined ? main : ownName(SHARD_HOOKS, shard);
  return { apiVersion: REGISTRATION, kind: `${type}WebhookConfiguration`, name };
}

/**
 * Selects objects with this label. The API server tests both the old and the new object, so removing the label does
 * not bypass a webhook.
 */
export function labelled(key: string): LabelSelector {
  return { matchExpressions: [{ key, operator: "Exists" }] };
}

/** Selects the workloads that have a policy, and are not held. One that is held has the other label too. */
export const IDLE_UNDER_POLICY: LabelSelector = {
  matchExpressions: [
    { key: POLICY, operator: "Exists" },
    { key: WORKLOAD_TYPE, operator: "DoesNotExist" },
  ],
};

/** Selects the workloads that have neither label. */
export const UNMANAGED: LabelSelector = {
  matchExpressions: [WORKLOAD_TYPE, POLICY].map((key) => ({ key, operator: "DoesNotExist" })),
};

/**
 * Limits a webhook to the shard's namespaces only. It is for objects that have no class, such as Services and guards.
 */
export function inNamespaces<T extends object>(
  { namespaces, excluded = [] }: Shard,
  subject: T & Selectors,
): T & Selectors {
  const values = namespaces ?? excluded;
  if (values.length === 0) return subject;
  const requirement = { key: NAMESPACE_NAME, operator: namespaces ? "In" : "NotIn", values };
  return { ...subject, namespaceSelector: { matchExpressions: [requirement] } };
}

export function inShard<T extends object>(shard: Shard, subject: T & Selectors): T & Selectors {
  const matchExpressions = [...(subject.objectSelector?.matchExpressions ?? []), classRequirement(shard)];
  return inNamespaces<T>(shard, { ...subject, objectSelector: { matchExpressions } });
}

export interface RegisteredShard extends Shard {
  clientConfig: registration.WebhookClientConfig;
}

/** The controllers that the API server knows, running or not. */
export async function registeredShards(client: Pick<KubeClient, "list">): Promise<RegisteredShard[]> {
  const { items } = await client.list<KubeObject & registration.MutatingWebhookConfiguration>(MUTATING_KIND);
  return items.flatMap(({ metadata: { name }, webhooks }) => {
    const witness = webhooks?.find((webhook) => webhook.name === SHARD_WEBHOOK);
    if (!witness) return [];
    const [where] = witness.namespaceSelector?.matchExpressions ?? [];
    const which = witness.objectSelector?.matchExpressions?.find(({ key }) => key === CLASS);
    return {
      name: name.startsWith(`${SHARD_HOOKS}.`) ? name.slice(SHARD_HOOKS.length + 1) : undefined,
      class: which?.values?.[0],
      namespaces: where?.operator === "In" ? where.values : undefined,
      excluded: where?.operator === "NotIn" ? where.values : undefined,
      clientConfig: witness.clientConfig,
    };
  });
}

/** Why this shard may not run beside the others: two would fight over an object. */
export function clashOf(shard: Shard, registered: RegisteredShard[]): Problem | undefined {
  const others = registered.filter(({ name }) => name !== shard.name);
  const rival = others.find((other) => overlap(shard, other));
  if (!rival) return undefined;
  return new Problem(
    `${controllerTitle(rival)} serves ${shardTitle(rival)}, so ${controllerTitle(shard)} cannot serve ${shardTitle(shard)}: give one of them another --class, or --exclude-namespaces`,
  );
}

/**
 * Forbids changing an owner's class. To the old controller the owner would look deleted, and that ends a running
 * release.
 */
export const CLASS_POLICY: registration.ValidatingAdmissionPolicySpec = {
  failurePolicy: "Fail",
  matchConstraints: {
    objectSelector: labelled(CLASS),
    resourceRules: resourcesByGroup(KINDS.filter(({ watch }) => watch === "class")).map(
      ([group, resources]) => ({
        apiGroups: [group],
        apiVersions: ["*"],
        resources,
        operations: ["UPDATE"],
      }),
    ),
  },
  validations: [
    {
      expression: not(changed(label(CLASS))),
      message: `The label ${CLASS} cannot be added, changed or removed. Between releases, delete the object, label its workloads, and create it again`,
      reason: "Forbidden",
    },
  ],
};

/**
 * The message that refuses a change of a workload's class. Outside its Rollout's class, it would get its next
 * revision with no steps.
 */
export function keepClass(workload: KubeObject, holder: KubeObject | undefined): string {
  const cause = holder ? `Rollout ${holder.metadata.name} has` : "its running release has";
  const fix = holder ? "To move it, delete the Rollout first" : "Let the release end first";
  return `the label ${CLASS} of ${workload.kind} ${workload.metadata.name} must stay as it is, since ${cause} ${classTitle(classOf(workload))}. ${fix}`;
}
