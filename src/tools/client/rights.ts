// Asks the API server what the caller and the controller may do.

import type { KubeObject } from "../../core/objects.ts";
import { COMMAND_VERBS } from "../../release/commands.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { DoctorResult } from "../install/diagnosis.ts";

const AUTHORIZATION = "authorization.k8s.io/v1";

/** Verbs by resource. */
type Rights = Record<string, string[]>;

const OWN: Rights = { "releases.sluice.dev": ["list", "watch", "patch", ...COMMAND_VERBS] };

/** The rights that the controller needs for the plainest release. */
const CONTROLLER: Rights = {
  "releases.sluice.dev": ["watch", "create", "patch", "delete"],
  "rollouts.rollouts.kruise.io": ["watch", "patch"],
  "batchreleases.rollouts.kruise.io": ["create", "patch", "delete"],
  "deployments.apps": ["watch", "create", "patch", "delete"],
  "replicasets.apps": ["watch", "create", "patch"],
  "endpointslices.discovery.k8s.io": ["watch"],
  services: ["watch", "create", "patch", "delete"],
  pods: ["watch", "patch"],
};

export async function ownRights(client: KubeClient, namespace: string): Promise<DoctorResult> {
  const denied = await deniedOf(client, OWN, namespace);
  if (!denied) return { result: "ok", message: `you may give every command in namespace ${namespace}` };
  return { result: "warning", message: `in namespace ${namespace}, you may not ${denied}` };
}

export async function mayApprove(client: KubeClient, namespace: string): Promise<boolean> {
  return (await deniedOf(client, { "releases.sluice.dev": ["approve"] }, namespace)) === "";
}

/** The policy on Releases names the user that the controller runs as. */
export async function controllerRights(
  client: KubeClient,
  namespace: string,
  policies: (KubeObject | undefined)[],
): Promise<DoctorResult> {
  const quoted = policies
    .flatMap(
      (policy) => (policy && readField<{ expression: string }[]>(policy, "spec.matchConditions")) ?? [],
    )
    .map(({ expression }) => /^request\.userInfo\.username != (".*")$/.exec(expression)?.[1])
    .find(Boolean);
  if (!quoted) return { result: "unknown", message: "no policy says which user the controller runs as" };
  const user = JSON.parse(quoted) as string;
  const home = /^system:serviceaccount:([^:]+):/.exec(user)?.[1];
  const groups = [
    "system:authenticated",
    ...(home ? ["system:serviceaccounts", `system:serviceaccounts:${home}`] : []),
  ];
  const denied = await deniedOf(client, CONTROLLER, namespace, { user, groups });
  if (!denied) return { result: "ok", message: `${user} may run releases in namespace ${namespace}` };
  if (!home) return { result: "unknown", message: `it runs as ${user}, whose groups are not known` };
  return { result: "failed", message: `in namespace ${namespace}, no role lets ${user} ${denied}` };
}

async function deniedOf(
  client: KubeClient,
  rights: Rights,
  namespace: string,
  who?: object,
): Promise<string> {
  const kind = who ? "SubjectAccessReview" : "SelfSubjectAccessReview";
  const asked = Object.entries(rights).map(async ([name, verbs]) => {
    const [resource, ...group] = name.split(".");
    const allowed = await Promise.all(
      verbs.map(async (verb) => {
        const spec = { ...who, resourceAttributes: { namespace, verb, resource, group: group.join(".") } };
        const path = `/apis/${AUTHORIZATION}/${kind.toLowerCase()}s`;
        const { status } = await client.request<{ status: { allowed: boolean } }>("POST", path, {
          apiVersion: AUTHORIZATION,
          kind,
          spec,
        });
        return status.allowed;
      }),
    );
    const denied = verbs.filter((_, index) => !allowed[index]);
    return denied.length > 0 ? [`${denied.join(", ")} ${name}`] : [];
  });
  return (await Promise.all(asked)).flat().join("; ");
}
