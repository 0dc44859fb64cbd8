import { readFile } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { messageOf } from "../errors.ts";
import { type Login, readToken, refreshing } from "./credentials.ts";

export type { Login };

const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

interface LoginOptions {
  kubeconfig?: string;
  context?: string;
}

/** The first of: the given kubeconfig, those in `KUBECONFIG`, the pod's service account, `~/.kube/config`. */
export async function loadLogin({ kubeconfig, context }: LoginOptions = {}): Promise<Login> {
  const { KUBECONFIG = "", KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  const files = kubeconfig ? [kubeconfig] : KUBECONFIG.split(delimiter).filter(Boolean);
  if (files.length === 0 && !context && host && port) return serviceAccountLogin(host, port, SERVICE_ACCOUNT);
  // The YAML parser behind this is large, and a pod has no use for it.
  const { kubeconfigLogin } = await import("./kubeconfig.ts");
  return kubeconfigLogin(files.length > 0 ? files : [join(homedir(), ".kube", "config")], context);
}

export async function serviceAccountLogin(host: string, port: string, directory: string): Promise<Login> {
  const credentials = refreshing(async () => ({
    tls: { ca: await readFile(join(directory, "ca.crt")) },
    headers: await readToken(join(directory, "token")),
  }));
  try {
    await credentials.credentials();
    return {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      namespace: (await readFile(join(directory, "namespace"), "utf8")).trim(),
      ...credentials,
    };
  } catch (cause) {
    const fix = "set automountServiceAccountToken on the pod, or give a kubeconfig";
    throw new Error(`cannot read the pod's service account (${messageOf(cause)}): ${fix}`, { cause });
  }
}
