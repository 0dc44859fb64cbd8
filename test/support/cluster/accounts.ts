import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import type { OwnCluster } from "./fixtures.ts";

/** Writes a kubeconfig with a new token of the ServiceAccount, and returns its path. */
export async function loginAs({ client, kubeconfigs, sandbox }: OwnCluster, namespace: string, name: string) {
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  const { status } = await client.request<any>("POST", path, { spec: {} });
  const config = JSON.parse(await readFile(kubeconfigs.admin, "utf8"));
  config.users[0].user = { token: status.token };
  const file = sandbox.path(`kubeconfig-${randomUUID()}`);
  await writeFile(file, JSON.stringify(config));
  return file;
}
