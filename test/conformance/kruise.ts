import { join } from "node:path";
import type { KubeObject } from "../../src/core/objects.ts";
import type { Cluster } from "../../src/playground/cluster/cluster.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { answers, LOOPBACK, reservePort } from "../../src/playground/ports.ts";
import type { Child, Sandbox } from "../../src/playground/sandbox.ts";
import { namespaceNamed, readManifests, webhookConfigurations } from "./manifests.ts";

export interface KruiseOptions {
  /** The built manager. */
  manager: string;
  /** The source that it was built from, for its CRDs and webhook configurations. */
  source: string;
  logFile?: string;
}

/** Installs and runs Kruise's real manager. Call `enterOwnNetwork` first. */
export async function startKruise(
  sandbox: Sandbox,
  { client, kubeconfigs }: Cluster,
  { manager, source, logFile }: KruiseOptions,
): Promise<Child> {
  const config = (path: string): KubeObject[] => readManifests(join(source, "config", path));
  await client.create(namespaceNamed("kruise-system", { "control-plane": "controller-manager" }));
  await installCrds(client, config("crd/bases"));
  for (const { apiVersion, kind, metadata, spec } of config("crd/patches/webhook_in_statefulsets.yaml")) {
    await client.patch({ apiVersion, kind, name: metadata.name }, { spec }, { type: "merge" });
  }

  for (const each of webhookConfigurations(join(source, "config"), "kruise")) await client.create(each);

  const healthPort = await reservePort(sandbox);
  const child = sandbox.spawn("kruise-manager", {
    command: manager,
    args: [
      "--enable-leader-election=false",
      "--enable-pprof=false",
      "--metrics-addr=0",
      `--health-probe-addr=${LOOPBACK}:${healthPort}`,
      "--rest-config-qps=300",
      "--rest-config-burst=600",
    ],
    env: {
      KUBECONFIG: kubeconfigs.admin,
      WEBHOOK_HOST: LOOPBACK,
      WEBHOOK_PORT: String(await reservePort(sandbox)),
      WEBHOOK_CERT_DIR: sandbox.path("kruise-certificates"),
    },
    logFile,
  });
  await child.ready(() => answers(healthPort, "/readyz"));
  return child;
}
