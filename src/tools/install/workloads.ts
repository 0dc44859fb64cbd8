import { DEPLOYMENT, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import type { KubeObject } from "../../core/objects.ts";
import type { KubeClient, ListQuery } from "../../runtime/kube/client.ts";
import { ApiError } from "../../runtime/kube/errors.ts";
import { builtInProfile, PROFILES } from "../../workloads/profiles/built-in.ts";
import type { WorkloadProfile } from "../../workloads/profiles/schema.ts";
import { listed } from "./listed.ts";

/** Of the built-in kinds, and of those with a WorkloadProfile that the caller has been given the rights for. */
export async function listWorkloads(
  client: KubeClient,
  query: Pick<ListQuery, "namespace" | "selector">,
): Promise<KubeObject[]> {
  const taught = (await listed<WorkloadProfile>(client, WORKLOAD_PROFILE)).map(({ spec }) => spec);
  const lists = [DEPLOYMENT, ...PROFILES].map(({ apiVersion, kind }) =>
    listed(client, { ...query, apiVersion, kind }),
  );
  const more = taught
    .filter((kind) => !builtInProfile(kind))
    .map(({ apiVersion, kind }) => listed(client, { ...query, apiVersion, kind }).catch(noneIfForbidden));
  return (await Promise.all([...lists, ...more])).flat();
}

function noneIfForbidden(error: unknown): [] {
  if (error instanceof ApiError && error.status === 403) return [];
  throw error;
}
