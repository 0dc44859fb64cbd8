import { setTimeout as sleep } from "node:timers/promises";
import type { Rollout, RolloutStep } from "../apis/kruise/schema/rollout.ts";
import { DEPLOYMENT, REPLICA_SET, type ReplicaSet } from "../core/kinds.ts";
import { refOf } from "../core/objects.ts";
import type { KubeClient } from "../runtime/kube/client.ts";
import { POD_TEMPLATE_HASH } from "../workloads/template.ts";
import { AppWatch, runsOnly } from "./app-watch.ts";
import type { Cluster } from "./cluster/cluster.ts";
import { send, type LoadTarget } from "./load.ts";
import { type App, deployment, errorCheck, httpRoute, rollout, rolloutGuard, service } from "./manifests.ts";
import type { Sandbox } from "./sandbox.ts";

export const SHOP: App = { namespace: "default", name: "shop", host: "shop.localhost" };
export const SHOP_REPLICAS = 10;

export const SHOP_STEPS: RolloutStep[] = [
  { replicas: 1, traffic: "5%" },
  { replicas: 2, traffic: "20%" },
  { replicas: 6, traffic: "60%" },
  { replicas: 10, traffic: "100%" },
];

const GATEWAY_TIMEOUT_MS = 120_000;

/** The sample application, and what its owner can do to it. */
export class Shop {
  readonly watch: AppWatch;
  readonly target: LoadTarget;
  private readonly client: KubeClient;
  private newest = 1;

  constructor(sandbox: Sandbox, { client, gatewayPort }: Cluster) {
    this.client = client;
    this.watch = new AppWatch(sandbox, client, { ...SHOP, releases: true });
    this.target = { port: gatewayPort, host: SHOP.host };
  }

  get rollout(): Rollout | undefined {
    return this.watch.state.rollouts[0];
  }

  /** Deploys v1 with a Rollout whose steps wait for approval, and waits until the gateway serves it. */
  async open(): Promise<void> {
    const steps = SHOP_STEPS.map((step) => ({ ...step, pause: {} }));
    const objects = [
      deployment(SHOP, { replicas: SHOP_REPLICAS }),
      service(SHOP),
      httpRoute(SHOP),
      rollout(SHOP, { steps, traffic: "gateway" }),
    ];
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

  /** Approves the step at which `paused` stands. Refused if the Rollout has changed since. */
  async approve(paused: Rollout): Promise<void> {
    const metadata = { resourceVersion: paused.metadata.resourceVersion };
    const status = { canaryStatus: { currentStepState: "StepReady" } };
    await this.client.patch(refOf(paused), { metadata, status }, { type: "merge", subresource: "status" });
  }

  /** Puts the stable revision's template back, as `kubectl rollout undo` would. */
  async rollBack({ status }: Rollout): Promise<void> {
    const selector = {
      matchLabels: { app: SHOP.name, [POD_TEMPLATE_HASH]: status?.canaryStatus?.stableRevision ?? "" },
    };
    const { items } = await this.client.list<ReplicaSet>({
      ...REPLICA_SET,
      namespace: SHOP.namespace,
      selector,
    });
    const template = items[0]?.spec.template;
    if (!template) throw new Error("The stable revision's ReplicaSet is gone");
    delete template.metadata?.labels?.[POD_TEMPLATE_HASH];
    const operations = [{ op: "replace", path: "/spec/template", value: template }];
    await this.client.patch({ ...DEPLOYMENT, ...SHOP }, operations, { type: "json" });
  }

  /** Waits until no release runs, and no pod is left but this version's. */
  settledOn(version: string): Promise<void> {
    return this.watch.until(
      `the shop to run ${version}`,
      (state) =>
        state.rollouts[0]?.status?.phase === "Healthy" &&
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
