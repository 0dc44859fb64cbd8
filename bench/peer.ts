import { join } from "node:path";
import { installCrds } from "../src/playground/cluster/crds.ts";
import { rollout } from "../src/playground/manifests.ts";
import { LOOPBACK, reservePort } from "../src/playground/ports.ts";
import { namespaceNamed, readManifests, webhookConfigurations } from "../test/conformance/manifests.ts";
import type { Contender } from "./contender.ts";
import { BATCHES } from "./method.ts";

const NAMESPACE = "kruise-rollout";

/** Where its Makefile puts the manager, in its source. */
export const PEER_MANAGER = "bin/manager";

/** Kruise Rollouts, as its own manifests set it up. It listens on every interface: call `enterOwnNetwork` first. */
export function peer(source: string): Contender {
  return {
    name: "peer",
    async install(sandbox, { client, kubeconfigs }) {
      const config = join(source, "config");
      await client.create(namespaceNamed(NAMESPACE));
      await installCrds(client, readManifests(join(config, "crd/bases")));
      for (const kind of ["rollouts", "batchreleases"]) {
        const patches = readManifests(join(config, `crd/patches/webhook_in_${kind}.yaml`));
        for (const { apiVersion, kind, metadata, spec } of patches)
          await client.patch({ apiVersion, kind, name: metadata.name }, { spec }, { type: "merge" });
      }
      for (const each of webhookConfigurations(config, NAMESPACE)) await client.create(each);
      const [webhookPort, metricsPort] = [await reservePort(sandbox), await reservePort(sandbox)];

      return async () => {
        const child = sandbox.spawn("peer", {
          // It reads its Lua scripts from its working directory.
          command: "/usr/bin/env",
          args: [
            `--chdir=${source}`,
            join(source, PEER_MANAGER),
            "--feature-gates=AdvancedDeployment=true",
            "--health-probe-bind-address=0",
            `--metrics-bind-address=${LOOPBACK}:${metricsPort}`,
          ],
          env: {
            KUBECONFIG: kubeconfigs.sluice,
            WEBHOOK_HOST: LOOPBACK,
            WEBHOOK_PORT: String(webhookPort),
            WEBHOOK_CERT_DIR: sandbox.path("peer-certificates"),
          },
        });
        // Its probe says yes before its webhooks work. They do once they refuse a plan without steps.
        const trial = rollout({ namespace: NAMESPACE, name: "trial", host: "" }, { ...BATCHES, steps: [] });
        await child.ready(() =>
          client.create(trial, { dryRun: true }).then(
            () => false,
            (error: Error) => error.message.includes("denied the request"),
          ),
        );
        return { child, metricsPort };
      };
    },
  };
}
