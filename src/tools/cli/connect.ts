import { KubeClient } from "../../runtime/kube/client.ts";
import { loadLogin } from "../../runtime/kube/login/login.ts";
import type { ClusterFlags } from "./options.ts";

/** Runs `work` with the user's own login, in the namespace that the flags or the context name. */
export async function withCluster<T>(
  flags: ClusterFlags,
  work: (client: KubeClient, namespace: string) => Promise<T>,
): Promise<T> {
  const login = await loadLogin(flags);
  const client = new KubeClient(login);
  try {
    return await work(client, flags.namespace || login.namespace);
  } finally {
    client.close();
  }
}
