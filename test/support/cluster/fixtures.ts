// The `test` of cases on the real cluster. Cases run concurrently, each in a namespace of its own:
//
//   test("serves v1", async ({ app }) => {
//     await app.apply(app.deployment(), app.service(), app.ingress());
//     await app.serving("v1");
//   });
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { inject, test as base } from "vitest";
import { NAMESPACE } from "../../../src/core/kinds.ts";
import {
  type Cluster,
  type ClusterOptions,
  connect,
  startCluster,
} from "../../../src/playground/cluster/cluster.ts";
import {
  type ControllerProcess,
  type ControllerProcessOptions,
  startController,
} from "../../../src/playground/cluster/controller.ts";
import { Sandbox } from "../../../src/playground/sandbox.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import { isNotFound } from "../../../src/runtime/kube/errors.ts";
import { TestApp } from "./app.ts";
import { testClusterOptions } from "./cluster-options.ts";
import { command, type Command } from "./commands.ts";
import type { Shared } from "./global-setup.ts";

export { expect } from "vitest";
export { shareOf } from "../../../src/playground/load.ts";
export { consistently, eventually } from "../wait.ts";

const TEST_MANAGER = "test";

/** What would keep the controllers or the gateway busy after a case, by API path. */
const ACTIVE_RESOURCES = {
  "apis/rollouts.kruise.io/v1beta1": ["rollouts"],
  "apis/apps/v1": ["deployments", "statefulsets", "daemonsets"],
  "apis/networking.k8s.io/v1": ["ingresses"],
  "apis/gateway.networking.k8s.io/v1": ["httproutes"],
  "apis/traefik.io/v1alpha1": ["ingressroutes", "traefikservices"],
  "api/v1": ["services"],
};

/** A fresh namespace, and a user's tools for it. */
export interface Workspace {
  client: KubeClient;
  namespace: string;
  app: TestApp;
  kubectl: Command;
  helm: Command;
}

export interface OwnCluster extends Workspace, Cluster {
  sandbox: Sandbox;
  /** Resolves once it is ready. End it with `child.kill(signal)`, and call this again to restart it. */
  startController(
    options?: Pick<ControllerProcessOptions, "args" | "env" | "extraHosts">,
  ): Promise<ControllerProcess>;
  /** Another namespace on this cluster. */
  workspace(): Promise<Workspace>;
}

interface Fixtures extends Workspace {
  shared: Shared;
  workspace: Workspace;
  /** Runs a clean-up when the case ends, the last one added first. */
  defer: (cleanup: () => unknown) => void;
  /**
   * Starts a cluster for this case alone, with no controller until `startController`. That costs several
   * CPU seconds: use it to stop the controller or to change the cluster, with `gateway: false` if you can.
   */
  ownCluster: (options?: ClusterOptions) => Promise<OwnCluster>;
}

let sharedClient: Promise<KubeClient> | undefined;

const withFixtures = base.extend<Fixtures>({
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  shared: ({}, use) => use(inject("shared")),

  // oxlint-disable-next-line no-empty-pattern
  defer: async ({}, use) => {
    const cleanups: (() => unknown)[] = [];
    await use((cleanup) => cleanups.unshift(cleanup));
    for (const cleanup of cleanups) await cleanup();
  },

  client: async ({ shared }, use) => use(await (sharedClient ??= connect(shared.kubeconfig, TEST_MANAGER))),

  workspace: async ({ shared, client, defer, task, onTestFailed }, use) => {
    const workspace = await openWorkspace({ ...shared, client, defer }, task.name);
    onTestFailed(() =>
      console.error(`Namespace ${workspace.namespace}; controller log ${shared.controllerLog}`),
    );
    // Deferred first, so it runs after the case's loads have stopped.
    defer(() => empty(client, workspace.namespace));
    await use(workspace);
  },

  namespace: ({ workspace }, use) => use(workspace.namespace),
  app: ({ workspace }, use) => use(workspace.app),
  kubectl: ({ workspace }, use) => use(workspace.kubectl),
  helm: ({ workspace }, use) => use(workspace.helm),

  ownCluster: ({ shared, defer, task, onTestFailed }, use) =>
    use(async (options) => {
      const { programs, bundle, logFolder } = shared;
      const sandbox = new Sandbox();
      defer(() => sandbox.close());
      const cluster = await startCluster(sandbox, programs, { ...testClusterOptions(), ...options });
      const { kubeconfigs, gatewayPort, client } = cluster;
      const workspace = () =>
        openWorkspace({ programs, kubeconfig: kubeconfigs.admin, gatewayPort, client, defer }, task.name);

      const first = await workspace();
      const logFile = join(logFolder, `${first.namespace}.log`);
      onTestFailed(() => {
        if (existsSync(logFile)) console.error(`Controller log ${logFile}`);
      });
      return {
        ...cluster,
        ...first,
        sandbox,
        workspace,
        startController: (more) =>
          startController(sandbox, { bundle, kubeconfig: kubeconfigs.sluice, logFile, ...more }),
      };
    }),
});

export const test = withFixtures.concurrent;

/** Deleting the namespace itself would cost its controller over 100 requests. */
async function empty(client: KubeClient, namespace: string) {
  for (const [api, resources] of Object.entries(ACTIVE_RESOURCES)) {
    for (const resource of resources) {
      await client.request("DELETE", `/${api}/namespaces/${namespace}/${resource}`).catch((error) => {
        if (!isNotFound(error)) throw error;
      });
    }
  }
}

type Access = Pick<Shared, "programs" | "kubeconfig" | "gatewayPort"> & Pick<Fixtures, "client" | "defer">;

async function openWorkspace(access: Access, title: string): Promise<Workspace> {
  const { programs, kubeconfig, client } = access;
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? ["case"];
  const namespace = `${words.join("-").slice(0, 24).replace(/-$/, "")}-${randomBytes(3).toString("hex")}`;
  await client.create({ ...NAMESPACE, metadata: { name: namespace } });
  return {
    client,
    namespace,
    app: new TestApp({ ...access, namespace }),
    kubectl: command(programs.kubectl, kubeconfig, namespace),
    helm: command(programs.helm, kubeconfig, namespace),
  };
}
