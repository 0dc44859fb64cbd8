// A guard makes the controller read Secrets, send its own tokens and start Jobs. Its author must be allowed to do the same.

import { ownGuardOf } from "../../apis/sluice/policy/guards.ts";
import { isPolicy } from "../../apis/sluice/policy/schema.ts";
import { policyErrors } from "../../apis/sluice/policy/validation.ts";
import { borrowerOf, type Guard, secretsOf } from "../../guards/schema/guard.ts";
import { guardErrors } from "../../guards/schema/validation.ts";
import type { KubeClient } from "../kube/client.ts";
import { NAME } from "../names.ts";
import { changed, field } from "./cel.ts";
import { PATHS } from "./endpoint.ts";
import { NOT_A_PROBE } from "./probe.ts";
import type { AdmissionRequest, AdmissionResult, UserInfo } from "./review.ts";
import { REQUIRED, type Webhook } from "./webhook.ts";

const GUARD_WRITES = {
  apiGroups: ["sluice.dev"],
  apiVersions: ["v1alpha1"],
  resources: ["rolloutguards", "clusterrolloutguards", "rolloutpolicies", "clusterrolloutpolicies"],
  operations: ["CREATE", "UPDATE"],
};

export const GUARD_WEBHOOK: Webhook = {
  name: "guards.sluice.dev",
  ...REQUIRED,
  path: PATHS.guard,
  rules: [GUARD_WRITES],
  matchConditions: [
    NOT_A_PROBE,
    { name: "changes-spec", expression: `oldObject == null || ${changed(field("spec"))}` },
  ],
};

interface Permission {
  verb: string;
  group: string;
  resource: string;
  subresource?: string;
  name?: string;
  namespace: string;
}

/** Asks with a SubjectAccessReview. An admission policy could check only two Secrets within its CEL cost limit. */
async function isAllowed(
  client: KubeClient,
  { username, ...identity }: UserInfo,
  resourceAttributes: Permission,
): Promise<boolean> {
  const { status } = await client.request<{ status: { allowed: boolean } }>(
    "POST",
    "/apis/authorization.k8s.io/v1/subjectaccessreviews",
    { spec: { user: username, ...identity, resourceAttributes } },
  );
  return status.allowed;
}

/** For policies too, which carry a guard. Every edit is checked in full: changing only the address would send the same credentials somewhere else. */
export async function reviewGuard(
  { object, userInfo }: AdmissionRequest,
  ownNamespace: string,
  client: KubeClient,
): Promise<AdmissionResult> {
  const policy = object && isPolicy(object) ? object : undefined;
  const guard = policy ? ownGuardOf(policy) : (object as Guard);
  const errors = policy ? policyErrors(policy) : guardErrors(guard.spec);
  if (errors.length > 0) return { refusal: errors.join("\n") };
  const namespace = guard.metadata.namespace || ownNamespace;
  const refusals = await Promise.all(
    needsOf(guard).map(async ({ why, ...permission }) => {
      if (await isAllowed(client, userInfo, { ...permission, namespace })) return [];
      const resource = [permission.resource, permission.subresource].filter(Boolean).join("/");
      const what = [permission.verb, resource, permission.name].filter(Boolean).join(" ");
      return `${policy ? why.replace(/^spec/, "spec.guard") : why}, so its author must be allowed to ${what} in namespace ${namespace}, and ${userInfo.username} is not`;
    }),
  );
  return { refusal: refusals.flat().join("\n") || undefined };
}

/** The guard's author chooses where the token goes, and so could get hold of it. */
const OWN_TOKEN = {
  why: "spec.checks: the guard logs in with the controller's token",
  verb: "create",
  group: "",
  resource: "serviceaccounts",
  subresource: "token",
  name: NAME,
};

function needsOf({ spec }: Guard): (Omit<Permission, "namespace"> & { why: string })[] {
  const accounts = [...new Set(spec.hooks?.flatMap(({ job }) => job?.serviceAccountName ?? []))];
  const why = "spec.hooks: the guard starts Jobs";
  return [
    ...secretsOf(spec).map((name) => ({
      why: "spec: the guard reads a Secret",
      verb: "get",
      group: "",
      resource: "secrets",
      name,
    })),
    ...(spec.checks?.some(borrowerOf) ? [OWN_TOKEN] : []),
    ...(accounts.length > 0 ? [{ why, verb: "create", group: "batch", resource: "jobs" }] : []),
    ...accounts.map((name) => ({ why, verb: "impersonate", group: "", resource: "serviceaccounts", name })),
  ];
}
