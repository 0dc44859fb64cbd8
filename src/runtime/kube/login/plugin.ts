import type { RequestOptions } from "node:https";
import { KubeConfig } from "@kubernetes/client-node";
import type { Credentials } from "./credentials.ts";
import type { KubeconfigUser } from "./kubeconfig-file.ts";

/** Asks a user's `exec` plugin or `auth-provider`, whose answer the library keeps until it expires. */
export function loginPlugin(user: KubeconfigUser): () => Promise<Credentials> {
  const config = new KubeConfig();
  const info = { apiVersion: user.exec?.apiVersion, kind: "ExecCredential", spec: { interactive: false } };
  const exec = user.exec && {
    ...user.exec,
    // Plugins expect this, as kubectl sets it.
    env: [...user.exec.env, { name: "KUBERNETES_EXEC_INFO", value: JSON.stringify(info) }],
  };
  config.loadFromClusterAndUser(
    { name: "cluster", server: "https://unused", skipTLSVerify: false },
    { name: "user", exec, authProvider: user["auth-provider"] },
  );
  return async () => {
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    const { cert, key, headers = {} } = options;
    const given = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value).trim()]);
    return { tls: cert ? { cert, key } : {}, headers: Object.fromEntries(given) };
  };
}
