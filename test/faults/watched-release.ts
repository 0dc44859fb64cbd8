import { pino } from "pino";
import { expect } from "vitest";
import { DEPLOYMENT, HTTP_ROUTE, INGRESS, type Pod, POD, RELEASE, SERVICE } from "../../src/core/kinds.ts";
import { isDeleting } from "../../src/core/objects.ts";
import type { Load } from "../../src/playground/load.ts";
import type { RolloutOptions } from "../../src/playground/manifests.ts";
import { tagOf } from "../../src/playground/nodes/behaviour.ts";
import type { KubeClient } from "../../src/runtime/kube/client.ts";
import { Informer } from "../../src/runtime/kube/cache/informer.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { ended, handedBack, runs, withVersion } from "../support/cluster/releases.ts";
import { eventually } from "../support/wait.ts";
import { trafficBreaches } from "./exposure.ts";

const REPLICAS = 4;

/** Each share is well below what the step's pods would get by their count. */
const PLAN = [
  { pods: 1, percent: 10 },
  { pods: 2, percent: 30 },
];

export const STEPS: RolloutOptions["steps"] = PLAN.map(({ pods, percent }) => ({
  replicas: pods,
  traffic: `${percent}%`,
}));

/** A release from v1 to v2. Only we approve its steps, so what is allowed at each instant is known here. */
export class WatchedRelease {
  /** How long one wait may take. After a long outage, a release waits up to two minutes for the gateways. */
  patienceMs = 180_000;
  readonly #approvedAt: number[] = [];
  readonly #podBreaches = new Set<string>();
  readonly #pods: Informer;
  #originals: any[] = [];

  constructor(
    readonly app: TestApp,
    private readonly load: Load,
    client: KubeClient,
  ) {
    const query = { ...POD, namespace: app.namespace };
    const log = pino({ level: "silent" });
    this.#pods = new Informer(client, { query, onChange: () => this.#countPods(), log });
  }

  async deploy(): Promise<void> {
    this.#originals = await this.#usersObjects();
    this.#pods.start();
    await this.app.setVersion("v2");
  }

  /** Waits for the pause of the step that is next to be approved. */
  async paused(): Promise<void> {
    await this.#patiently(() => this.app.step(this.#approvedAt.length + 1));
  }

  /** Approves that step, once. */
  async approve(): Promise<void> {
    await this.paused();
    this.#approvedAt.push(Date.now());
    await this.app.approve();
  }

  /** Approves the steps that are left, and waits for the end. */
  async finish(): Promise<void> {
    while (this.#approvedAt.length < PLAN.length) await this.approve();
    await this.#patiently(() => ended(this.app, "Promoted"));
    await this.#patiently(() => Promise.all([runs(this.app, { v2: REPLICAS }), handedBack(this.app)]));
  }

  async run(): Promise<void> {
    await this.deploy();
    await this.finish();
  }

  /** Throws unless exposure held, and the user's objects are as they were but for the image. */
  async verify(): Promise<void> {
    const allowances = PLAN.map(({ percent }, index) => ({ percent, until: this.#approvedAt[index] ?? 0 }));
    const breaches = [...this.#podBreaches, ...trafficBreaches(this.load.answers, "v2", allowances)];
    if (breaches.length > 0) throw new Error(`exposure: ${breaches.join("; ")}`);
    const [deployment, ...others] = this.#originals;
    expect(await this.#usersObjects(), "hand-back").toEqual([withVersion(deployment, "v2"), ...others]);
    expect(await this.app.list(RELEASE), "Releases").toHaveLength(1);
  }

  stop(): void {
    this.#pods.stop();
  }

  #patiently(wait: () => Promise<unknown>): Promise<unknown> {
    return eventually(wait, { timeout: this.patienceMs });
  }

  #countPods(): void {
    const step = this.#approvedAt.length;
    const allowed = PLAN[step]?.pods ?? REPLICAS + PLAN.at(-1)!.pods;
    const { length } = (this.#pods.store.list() as Pod[]).filter(
      (pod) => !isDeleting(pod) && tagOf(pod.spec?.containers[0]?.image) === "v2",
    );
    if (length > allowed) this.#podBreaches.add(`${length} pods of v2 after ${step} approvals`);
  }

  async #usersObjects() {
    const lists = await Promise.all(
      [DEPLOYMENT, SERVICE, INGRESS, HTTP_ROUTE].map((kind) => this.app.list(kind)),
    );
    return lists.flat().map(({ kind, metadata: { name }, spec }) => ({ kind, name, spec }));
  }
}
