import { existsSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type Credentials, type Login, readToken, refreshing } from "./credentials.ts";
import { messageOf } from "../errors.ts";
import {
  type KubeconfigCluster,
  type Kubeconfig,
  parseKubeconfig,
  type KubeconfigUser,
} from "./kubeconfig-file.ts";

/** Merges files as kubectl does: missing ones are skipped, and the first to define a name wins. */
export async function kubeconfigLogin(files: string[], contextName: string | undefined): Promise<Login> {
  const source = `kubeconfig ${files.join(", ")}`;
  const configs = files.filter((file) => existsSync(file)).map(readConfig);
  if (configs.length === 0) throw new Error(`${source} does not exist: set KUBECONFIG or pass --kubeconfig`);
  return loginOf(configs, contextName, source);
}

/** For a kubeconfig that is no file. `source` names it in errors. */
export async function textLogin(text: string, source: string): Promise<Login> {
  return loginOf([parseKubeconfig(text, process.cwd())], undefined, source);
}

async function loginOf(
  configs: Kubeconfig[],
  contextName: string | undefined,
  source: string,
): Promise<Login> {
  const name = contextName || configs.map((config) => config["current-context"]).find(Boolean);
  if (!name) throw new Error(`${source} has no current context: set one with "kubectl config use-context"`);
  const find = <T extends { name: string }>(what: string, all: T[], wanted = ""): T => {
    const found = all.find((entry) => entry.name === wanted);
    if (found) return found;
    const known = all.map((entry) => entry.name).join(", ") || "none";
    throw new Error(`${source} has no ${what} "${wanted}" (it has: ${known})`);
  };
  const contexts = configs.flatMap((config) => config.contexts);
  const clusters = configs.flatMap((config) => config.clusters);
  const users = configs.flatMap((config) => config.users);
  const { context } = find("context", contexts, name);
  const { cluster } = find("cluster", clusters, context.cluster);
  const user = (context.user && find("user", users, context.user).user) || {};

  const { server = "" } = cluster;
  if (!server.startsWith("https://") || !URL.canParse(server))
    throw new Error(`${source}: the server "${server}" must be an https:// URL`);
  const login: Login = {
    server: server.replace(/\/$/, ""),
    namespace: context.namespace || "default",
    proxy: proxyOf(cluster, source),
    ...refreshing(await credentialLoader(cluster, user, context.user || "anonymous")),
  };
  await login.credentials();
  return login;
}

function readConfig(file: string): Kubeconfig {
  try {
    return parseKubeconfig(readFileSync(file, "utf8"), dirname(file));
  } catch (cause) {
    // Later lines quote the file, which holds secrets.
    throw new Error(`cannot read kubeconfig ${file}: ${messageOf(cause).split("\n")[0]}`);
  }
}

function proxyOf({ "proxy-url": url }: KubeconfigCluster, source: string): URL | undefined {
  if (!url) return undefined;
  if (/^https?:\/\//.test(url) && URL.canParse(url)) return new URL(url);
  throw new Error(`${source}: proxy-url must be an http:// or https:// URL; SOCKS is not supported`);
}

async function credentialLoader(
  cluster: KubeconfigCluster,
  user: KubeconfigUser,
  name: string,
): Promise<() => Promise<Credentials>> {
  // The library behind plugins takes 19 MiB, so only a user who has one loads it.
  const plugin =
    user.exec || user["auth-provider"] ? (await import("./plugin.ts")).loginPlugin(user) : undefined;
  return async () => {
    try {
      const given = await plugin?.();
      const tls = {
        ca: await pem(cluster["certificate-authority"], cluster["certificate-authority-data"]),
        cert: await pem(user["client-certificate"], user["client-certificate-data"]),
        key: await pem(user["client-key"], user["client-key-data"]),
        servername: cluster["tls-server-name"] || undefined,
        rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
      };
      const headers = { ...given?.headers, ...(await authorizationOf(user)) };
      if (user.as) headers["impersonate-user"] = user.as;
      return { tls: { ...tls, ...given?.tls }, headers };
    } catch (cause) {
      const reason = messageOf(cause).trim() || "its login command failed";
      throw new Error(`cannot log in as the kubeconfig's user "${name}": ${reason}`, { cause });
    }
  };
}

async function pem(file: string | undefined, data: string | undefined): Promise<Buffer | undefined> {
  if (file) return readFile(file);
  return data ? Buffer.from(data, "base64") : undefined;
}

async function authorizationOf(user: KubeconfigUser): Promise<Credentials["headers"]> {
  const { token, username, password = "" } = user;
  const file = user.tokenFile || user["token-file"];
  if (file) return readToken(file);
  if (username)
    return { authorization: `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}` };
  return token ? { authorization: `Bearer ${token.trim()}` } : {};
}
