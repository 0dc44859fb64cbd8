import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Cluster } from "../src/playground/cluster/cluster.ts";
import { startController } from "../src/playground/cluster/controller.ts";
import { LOOPBACK, reservePort } from "../src/playground/ports.ts";
import type { Child, Sandbox } from "../src/playground/sandbox.ts";
import { buildBundle } from "../test/support/cluster/bundle.ts";

export interface Running {
  child: Child;
  metricsPort: number;
}

/** A controller to measure. It installs what it needs in a cluster, and can then be started any number of times. */
export interface Contender {
  name: string;
  install(sandbox: Sandbox, cluster: Cluster): Promise<() => Promise<Running>>;
}

/** `probe` loads `probe.js` into the controller, with these variables. */
export function sluice(probe?: { HEAP_FILE?: string; PROFILE_FILE?: string }): Contender {
  const preload = `--import=${pathToFileURL(join(import.meta.dirname, "probe.js")).href}`;
  const env = probe && { ...probe, NODE_OPTIONS: preload };
  return {
    name: "Sluice",
    async install(sandbox, { kubeconfigs }) {
      const bundle = await buildBundle(sandbox.path("dist"));
      return async () => {
        const metricsPort = await reservePort(sandbox);
        const args = [`--metrics-bind-address=${LOOPBACK}:${metricsPort}`];
        const { child } = await startController(sandbox, {
          bundle,
          kubeconfig: kubeconfigs.sluice,
          args,
          env,
        });
        return { child, metricsPort };
      };
    },
  };
}
