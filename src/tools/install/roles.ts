// Every role of an installation. `npm run chart` copies these rules into the chart.

import type { PolicyRule } from "kubernetes-types/rbac/v1.d.ts";
import { crds, KINDS } from "../../apis/registry.ts";
import { groupOf, refOf } from "../../core/objects.ts";
import type { Shard } from "../../core/shard.ts";
import { enforcementPolicyRefs } from "../../runtime/admission/enforcement/policy.ts";
import { manifests } from "../../runtime/admission/manifests.ts";
import { holdPolicyRefs } from "../../runtime/admission/workloads/hold-policy/policy.ts";
import { profileConfigurationOf } from "../../runtime/admission/workloads/profiles.ts";
import { remadePolicyRefs } from "../../runtime/admission/workloads/remade-policy.ts";
import {
  certificateSecret,
  DEFAULT_NAMESPACE,
  leaseName,
  NAME,
  WEBHOOK_SERVICE,
} from "../../runtime/names.ts";
import type { RouterProvider } from "../../traffic/router.ts";
import { PROVIDERS } from "../../traffic/routers.ts";
import { PROFILES } from "../../workloads/profiles/built-in.ts";

const READ = ["get", "list", "watch"];
const EDIT = [...READ, "patch"];
const MANAGE = [...EDIT, "create", "delete"];

/** Resources are spelled as kubectl does: `pods`, `deployments.apps`, `rollouts.rollouts.kruise.io/status`. */
function allow(verbs: string[], resources: string[], resourceNames?: string[]): PolicyRule[] {
  const groups = new Map<string, Set<string>>();
  for (const spelling of resources) {
    const [, plural, group = "", subresource = ""] = /^([^./]+)\.?([^/]*)(.*)$/.exec(spelling) ?? [];
    groups.set(group, (groups.get(group) ?? new Set<string>()).add(plural + subresource));
  }
  return [...groups].map(([group, names]) => ({
    apiGroups: [group],
    resources: [...names],
    ...(resourceNames && { resourceNames }),
    verbs,
  }));
}

/** Of every API, since a flag can switch any on. */
const CRDS = crds([]);
const OWN_KINDS = CRDS.map(({ metadata }) => metadata.name);
const RELEASES = "releases.sluice.dev";
const RECORDS = KINDS.filter((kind) => kind.madeByController).map(
  (kind) => `${kind.plural}.${groupOf(kind)}`,
);
const WORKLOADS = PROFILES.map((profile) => `${profile.resource}.${groupOf(profile)}`);
const REINSTATED = PROFILES.filter(({ revisions }) => revisions?.current).map(
  (profile) => `${profile.resource}.${groupOf(profile)}`,
);

const routed = (use: keyof RouterProvider["resources"]): string[] =>
  PROVIDERS.flatMap(({ resources }) => resources[use] ?? []);

/** Sluice makes a canary's copy of these, and deletes it. */
const COPIED = [
  "deployments.apps",
  "statefulsets.apps",
  "collasets.apps.kusionstack.io",
  "replicasets.apps",
  "services",
  "horizontalpodautoscalers.autoscaling",
  ...routed("copied"),
];
const EDITED = [...WORKLOADS.filter((resource) => !COPIED.includes(resource)), "pods", ...routed("edited")];
const OBSERVED = [
  ...routed("observed"),
  "customresourcedefinitions.apiextensions.k8s.io",
  "namespaces",
  "controllerrevisions.apps",
  "endpointslices.discovery.k8s.io",
];

/** The CRDs, policies and webhook configurations that a controller installs, each by its name. */
function registration(shard: Shard): PolicyRule[] {
  const endpoint = { type: "service", namespace: DEFAULT_NAMESPACE, name: WEBHOOK_SERVICE } as const;
  const objects = manifests({ namespace: DEFAULT_NAMESPACE, user: NAME, endpoint, groupsOff: [], shard });
  const names = new Map<string, string[]>();
  const apart = [
    profileConfigurationOf(shard),
    ...holdPolicyRefs(shard),
    ...remadePolicyRefs(shard),
    ...enforcementPolicyRefs(shard),
  ];
  for (const ref of [...objects.map(refOf), ...apart]) {
    const resource = `${ref.kind.toLowerCase().replace(/y$/, "ie")}s.${groupOf(ref)}`;
    names.set(resource, [...(names.get(resource) ?? []), ref.name]);
  }
  return [...names].flatMap(([resource, own]) =>
    // The controller may not delete a CRD, since that would delete users' objects.
    allow(resource.startsWith("customresourcedefinitions.") ? ["patch", "create"] : MANAGE, [resource], own),
  );
}

/** The rights on objects by name, which differ between the main controller and each shard. */
export function namedRights(shard: Shard): Record<"controller" | "home", PolicyRule[]> {
  return {
    controller: registration(shard),
    home: [
      ...allow(["update"], ["secrets"], [certificateSecret(shard)]),
      ...allow([...READ, "update"], ["leases.coordination.k8s.io"], [leaseName(shard)]),
    ],
  };
}

/** What the chart is given. It puts a shard's name in place of `SHARD`. */
export function chartRoles(): object {
  return { ...roles(), main: namedRights({}), shard: namedRights({ name: "SHARD" }) };
}

interface Roles {
  controller: PolicyRule[];
  /** For the logins of guards. The chart can leave it out. */
  guardSecrets: PolicyRule[];
  /** In the controller's own namespace. */
  home: PolicyRule[];
  /** ClusterRoles for people and bots, by the end of their names. */
  users: Record<string, PolicyRule[]>;
}

export function roles(): Roles {
  const statuses = CRDS.filter(({ spec }) => spec.versions.some(({ subresources }) => subresources)).map(
    ({ metadata }) => `${metadata.name}/status`,
  );
  // Where OwnerReferencesPermissionEnforcement is on, as in OpenShift, naming an owner takes this right.
  const finalizers = [...OWN_KINDS, "deployments.apps", ...REINSTATED].map(
    (resource) => `${resource}/finalizers`,
  );
  const authored = CRDS.filter(
    ({ spec, metadata }) => spec.scope === "Namespaced" && metadata.name !== RELEASES,
  ).map(({ metadata }) => metadata.name);
  const viewer = allow(READ, [...OWN_KINDS, ...COPIED, ...EDITED, ...OBSERVED, "events"]);
  return {
    controller: [
      ...allow(EDIT, OWN_KINDS),
      ...allow(["create", "delete"], RECORDS),
      // Enforcement covers every class, so each controller's admission policy judges the others' writes too.
      ...allow(["override"], [RELEASES]),
      ...allow(MANAGE, COPIED),
      ...allow(["patch"], statuses),
      ...allow(["update"], finalizers),
      ...allow(EDIT, EDITED),
      ...allow(READ, OBSERVED),
      // To make the stable revision the current one again.
      ...allow(
        ["patch"],
        REINSTATED.map((resource) => `${resource}/status`),
      ),
      ...allow(["create"], ["controllerrevisions.apps"]),
      ...allow([...READ, "create"], ["jobs.batch"]),
      ...allow(["create"], ["events", "pods/eviction", "subjectaccessreviews.authorization.k8s.io"]),
      // To see what the other controllers serve. Also, the author of a policy must be able to get the object that is
      // its parameter.
      ...allow(["get", "list"], ["mutatingwebhookconfigurations.admissionregistration.k8s.io"]),
    ],
    guardSecrets: allow(["get"], ["secrets"]),
    home: [
      ...allow(READ, ["configmaps", "secrets"]),
      ...allow(["create"], ["secrets", "leases.coordination.k8s.io"]),
      // The readiness probe is a dry run of one of these.
      ...allow(["create"], ["rollouts.rollouts.kruise.io", "rolloutguards.sluice.dev"]),
    ],
    users: {
      viewer,
      approver: [...viewer, ...allow(["patch", "approve", "abort"], [RELEASES])],
      overrider: [...viewer, ...allow(["patch", "approve", "abort", "override"], [RELEASES])],
      author: [...viewer, ...allow(["create", "update", "patch", "delete"], authored)],
    },
  };
}
