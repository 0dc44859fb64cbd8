// What a member needs in order to hold updates: the hub's own webhooks for workloads, sent back to the hub.

import { sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { MAY_END_RELEASES } from "../admission/cel.ts";
import { memberPath } from "../admission/endpoint.ts";
import { batchPolicy, type AdmissionObject, MUTATING, workloadWebhooksOf } from "../admission/manifests.ts";
import { createOrOverwrite } from "../admission/registration.ts";
import { WITH_POLICY } from "../admission/workloads/webhooks.ts";
import type { KubeClient } from "../kube/client.ts";
import { ApiError } from "../kube/errors.ts";

export function configurationName(member: string): string {
  return `sluice-member-${member}`;
}

/**
 * The objects to install in a member. They are copied from the hub's live configurations, so they follow each
 * rotation of the CA bundle.
 */
export function holdsFor(member: string, hubs: AdmissionObject[], hubUrl: string): AdmissionObject[] {
  // A member has no Releases to check a right on. There, the hub is known by its right to patch these webhooks.
  const isHub = `authorizer.group('admissionregistration.k8s.io').resource('mutatingwebhookconfigurations').name('${configurationName(member)}').check('patch').allowed()`;
  const webhooks = hubs
    .filter((configuration) => sameKind(configuration, MUTATING))
    .flatMap(workloadWebhooksOf)
    // Policies release only the hub's workloads.
    .filter(({ name }) => !name.includes(WITH_POLICY))
    .map(({ path, clientConfig: { caBundle }, matchConditions, ...webhook }) => ({
      ...webhook,
      clientConfig: { url: hubUrl + memberPath(path, member), caBundle },
      matchConditions: matchConditions?.map(({ name, expression }) => ({
        name,
        expression: expression.replaceAll(MAY_END_RELEASES, isHub),
      })),
    }));
  const { apiVersion, kind } = MUTATING;
  return [...batchPolicy(), { apiVersion, kind, metadata: { name: configurationName(member) }, webhooks }];
}

export async function installHolds(
  client: Pick<KubeClient, "get" | "createByName" | "patch">,
  holds: AdmissionObject[],
): Promise<void> {
  try {
    // A controller in the member would find no Rollout for a workload that we hold, and would let its update through.
    if (await client.get(MUTATING))
      throw new Problem(`it runs a rollout controller of its own (it has ${MUTATING.name})`);
    for (const manifest of holds) await createOrOverwrite(client, manifest);
  } catch (error) {
    throw error instanceof ApiError ? new Problem(`its updates cannot be held: ${error.message}`) : error;
  }
}
