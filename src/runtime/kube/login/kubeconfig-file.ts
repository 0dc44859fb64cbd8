import { resolve } from "node:path";
import { parse } from "yaml";
import { z } from "zod";

/** Go writes null for an empty list, and people leave values blank. */
const optional = <T extends z.ZodType>(schema: T) =>
  schema.nullish().transform((value) => value ?? undefined);
const list = <T extends z.ZodType>(entry: T) =>
  optional(z.array(entry)).transform((entries) => entries ?? []);
const text = optional(z.coerce.string());
const name = z.coerce.string();

function schemaIn(directory: string) {
  const path = text.transform((file) => file && resolve(directory, file));
  const cluster = z.object({
    server: text,
    "certificate-authority": path,
    "certificate-authority-data": text,
    "insecure-skip-tls-verify": optional(z.boolean()),
    "tls-server-name": text,
    "proxy-url": text,
  });
  const exec = z.looseObject({
    apiVersion: text,
    command: text.transform((command) => (command?.includes("/") ? resolve(directory, command) : command)),
    env: list(z.object({ name, value: text })),
  });
  const user = z.object({
    token: text,
    tokenFile: path,
    "token-file": path,
    "client-certificate": path,
    "client-certificate-data": text,
    "client-key": path,
    "client-key-data": text,
    username: text,
    password: text,
    as: text,
    exec: optional(exec),
    "auth-provider": optional(z.looseObject({})),
  });
  return z.object({
    "current-context": text,
    contexts: list(z.object({ name, context: z.object({ cluster: text, user: text, namespace: text }) })),
    clusters: list(z.object({ name, cluster })),
    users: list(z.object({ name, user: optional(user) })),
  });
}

export type Kubeconfig = z.infer<ReturnType<typeof schemaIn>>;
export type KubeconfigCluster = Kubeconfig["clusters"][number]["cluster"];
export type KubeconfigUser = Partial<NonNullable<Kubeconfig["users"][number]["user"]>>;

/** Relative paths start at `directory`. */
export function parseKubeconfig(content: string, directory: string): Kubeconfig {
  const { data, error } = schemaIn(directory).safeParse(parse(content) ?? {});
  if (data) return data;
  throw new Error(`it has no valid ${error.issues[0]?.path.join(".") || "content"}`);
}
