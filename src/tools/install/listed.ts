import type { KubeObject } from "../../core/objects.ts";
import type { KubeClient, ListQuery } from "../../runtime/kube/client.ts";
import { isNotFound, KindNotServedError } from "../../runtime/kube/errors.ts";

/** A kind that is not served has no objects. */
export async function listed<T = KubeObject>(client: KubeClient, query: ListQuery): Promise<T[]> {
  try {
    return (await client.list<T>(query)).items;
  } catch (error) {
    if (error instanceof KindNotServedError || isNotFound(error)) return [];
    throw error;
  }
}
