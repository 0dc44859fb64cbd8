import { setTimeout as sleep } from "node:timers/promises";
import { POLICY } from "../core/keys.ts";
import { DEPLOYMENT } from "../core/kinds.ts";
import type { KubeObject } from "../core/objects.ts";
import { isOpen } from "../release/records.ts";
import type { KubeClient } from "../runtime/kube/client.ts";
import type { UserCommand } from "../tools/client/commands.ts";
import { giveCommand } from "../tools/client/give.ts";
import { AppWatch, runsOnly } from "./app-watch.ts";
import type { Cluster } from "./cluster/cluster.ts";
import { send, type LoadTarget } from "./load.ts";
import {
  type App,
  clusterPolicy,
  deployment,
  errorCheck,
  httpRoute,
  rollout,
  rolloutGuard,
  service,
} from "./manifests.ts";
import type { Sandbox } from "./sandbox.ts";

export const SHOP: App = { namespace: "default", name: "shop", host: "shop.localhost" };
export const SHOP_REPLICAS = 10;

export const SHOP_STEPS = [
  { replicas: 1, traffic: "5%" },
  { replicas: 2, traffic: "20%" },
  { replicas: 6, traffic: "60%" },
  { replicas: 10, traffic: "100%" },
];

const POLICY_NAME = "by-approval";
const GATEWAY_TIMEOUT_MS = 120_000;
const COMMAND_TIMEOUT_MS = 60_000;

/** What makes the shop's updates go in steps, each of which waits for approval. */
export interface ShopSetup {
  object: KubeObject;
  /** Of the Deployment. */
  labels?: Record<string, string>;
  /** The same in a sentence. */
  text: string;
}

export const WITH_POLICY: ShopSetup = {
  object: clusterPolicy(
    POLICY_NAME,
    SHOP_STEPS.map(({ traffic }) => ({ traffic, approval: true })),
  ),
  labels: { [POLICY]: POLICY_NAME },
  text: `Deployment shop has the label ${POLICY}: ${POLICY_NAME}, and takes its steps from ClusterRolloutPolicy ${POLICY_NAME}.`,
};

export const WITH_ROLLOUT: ShopSetup = {
  object: rollout(SHOP, { steps: SHOP_STEPS.map((step) => ({ ...step, pause: {} })), traffic: "gateway" }),
  text: "Deployment shop takes its steps from Rollout shop, which names it, its Service and its route.",
};

/** The sample application, and what its owner can do to it. */
export class Shop {
  readonly watch: AppWatch;
  readonly target: LoadTarget;
  private readonly client: KubeClient;
  private newest = 1;

  constructor(
    sandbox: Sandbox,
    { client, gatewayPort }: Cluster,
    readonly setup: ShopSetup,
  ) {
    this.client = client;
    this.watch = new AppWatch(sandbox, client, SHOP);
    this.target = { port: gatewayPort, host: SHOP.host };
  }

  /** Deploys v1, and waits until the gateway serves it. */
  async open(): Promise<void> {
    const workload = deployment(SHOP, { replicas: SHOP_REPLICAS });
    workload.metadata.labels = this.setup.labels;
    const objects = [workload, service(SHOP), httpRoute(SHOP), this.setup.object];
    for (const object of objects) await this.client.create(object);
    await this.settledOn("v1");
    await untilServed(this.target);
  }

  /** Has each step judged by the errors that this Prometheus counts. */
  async guard(prometheus: string): Promise<void> {
    const check = errorCheck(prometheus);
    // At five requests a second, showing that fewer than the default 0.1% fail would take many minutes.
    const compare = { ...check.compare, negligible: 0.05 };
    await this.client.create(rolloutGuard(SHOP, [{ ...check, compare }]));
  }

  /** Changes the Deployment's image, as any deploy would. Returns the new version. */
  async release({ bad = false } = {}): Promise<string> {
    const version = `v${++this.newest}${bad ? "-errors" : ""}`;
    await setVersion(this.client, SHOP, version);
    return version;
  }

  /** As the `sluice` command would. Returns what came of it. */
  async give(command: UserCommand): Promise<string> {
    const { message } = await giveCommand(this.client, SHOP, command, COMMAND_TIMEOUT_MS);
    return message;
  }

  /** Waits until no release runs, and no pod is left but this version's. */
  settledOn(version: string): Promise<void> {
    return this.watch.until(
      `the shop to run ${version}`,
      (state) =>
        !(state.release && isOpen(state.release)) &&
        state.pods.length === SHOP_REPLICAS &&
        runsOnly(state, version, SHOP_REPLICAS),
    );
  }
}

/** What `kubectl set image` does. */
export async function setVersion(
  client: KubeClient,
  { namespace, name }: App,
  version: string,
): Promise<void> {
  const spec = { template: { spec: { containers: [{ name: "app", image: `${name}:${version}` }] } } };
  await client.patch({ ...DEPLOYMENT, namespace, name }, { spec }, { type: "strategic" });
}

export async function untilServed(target: LoadTarget): Promise<void> {
  for (const deadline = performance.now() + GATEWAY_TIMEOUT_MS; ; await sleep(100)) {
    const { status, text } = await send(target);
    if (status === 200) return;
    // With no answer at all the gateway is gone, for it was ready before.
    if (status === 0 || performance.now() > deadline) {
      throw new Error(`The gateway does not serve ${target.host}: ${status} ${text}`);
    }
  }
}
