// A kubeconfig can run programs and send files to a server of its choice. Whoever may write a Secret must not
// get that power over the controller, so only known fields reach the library, which reads files as it parses.

import { parse } from "yaml";
import { z } from "zod";
import { excess, LIMITS } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import type { Login } from "../kube/login/credentials.ts";
import { textLogin } from "../kube/login/kubeconfig.ts";
import { isLoopbackUrl } from "../kube/loopback.ts";

const INLINE = new Set([
  "server",
  "certificate-authority-data",
  "tls-server-name",
  "insecure-skip-tls-verify",
  "proxy-url",
  "token",
  "client-certificate-data",
  "client-key-data",
  "username",
  "password",
]);
const WITHOUT_EFFECT = new Set(["extensions", "disable-compression"]);

const RUNS = "runs a login plugin";
const READS = "reads a file";
const POWERS = new Map([
  ["exec", RUNS],
  ["auth-provider", RUNS],
  ["certificate-authority", READS],
  ["client-certificate", READS],
  ["client-key", READS],
  ["tokenFile", READS],
  ["token-file", READS],
]);

const name = z.string();
const fields = z.record(z.string(), z.unknown());
const kubeconfig = z.object({
  "current-context": name.nullish(),
  contexts: z.array(z.object({ name, context: z.object({ cluster: name, user: name }) })),
  clusters: z.array(z.object({ name, cluster: fields })),
  users: z.array(z.object({ name, user: fields })),
});

export interface LoginPolicy {
  /** Kubeconfigs may run plugins and read files. */
  trusted: boolean;
  loopbackOnly: boolean;
}

/** Logs in with the current context, or the only one. Errors go into users' status, so none quotes the text. */
export async function memberLogin(text: string, policy: LoginPolicy): Promise<Login> {
  const config = read(text);
  const [first, ...others] = config.contexts;
  const current = config["current-context"] || (others.length === 0 ? first?.name : undefined);
  if (!current) throw new Problem("its kubeconfig has no current-context");
  const { context } = named(config.contexts, current, "context");
  const cluster = vetted(named(config.clusters, context.cluster, "cluster").cluster, policy);
  const user = vetted(named(config.users, context.user, "user").user, policy);

  const addresses = [cluster.server, cluster["proxy-url"]].filter((url) => typeof url === "string");
  if (policy.loopbackOnly && !addresses.every(isLoopbackUrl))
    throw new Problem("with --local, its server and any proxy must be on loopback");
  const minimal = {
    "current-context": current,
    contexts: [{ name: current, context }],
    clusters: [{ name: context.cluster, cluster }],
    users: [{ name: context.user, user }],
  };
  return textLogin(JSON.stringify(minimal), "its kubeconfig");
}

function read(text: string): z.infer<typeof kubeconfig> {
  const refusal = excess(LIMITS.kubeconfig, Buffer.byteLength(text));
  if (refusal) throw new Problem(refusal);
  let document: unknown;
  try {
    // The check for repeated keys takes quadratic time.
    document = parse(text, { logLevel: "error", uniqueKeys: false });
  } catch {
    throw new Problem("its kubeconfig is not YAML");
  }
  const { data, error } = kubeconfig.safeParse(document);
  if (data) return data;
  throw new Problem(`its kubeconfig has no valid ${error.issues[0]?.path.join(".") || "content"}`);
}

function named<T extends { name: string }>(all: T[], wanted: string, what: string): T {
  const found = all.find((entry) => entry.name === wanted);
  if (found) return found;
  throw new Problem(`its kubeconfig has no ${what} "${wanted}"`);
}

function vetted(given: Record<string, unknown>, { trusted }: LoginPolicy): Record<string, unknown> {
  const set = Object.entries(given).filter(
    ([key, value]) => value !== null && value !== "" && !WITHOUT_EFFECT.has(key),
  );
  for (const [key] of set) {
    const power = POWERS.get(key);
    if (!power && !INLINE.has(key)) throw new Problem(`its kubeconfig's field ${key} is not supported`);
    if (power && !trusted) {
      const fix =
        "put the credentials in the kubeconfig itself, or start the controller with --trust-member-kubeconfigs";
      throw new Problem(`its kubeconfig's field ${key} ${power}: ${fix}`);
    }
  }
  return Object.fromEntries(set);
}
