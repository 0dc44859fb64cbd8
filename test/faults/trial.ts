import { setTimeout as sleep } from "node:timers/promises";
import { type LoadAnswer, type Load, tally } from "../../src/playground/load.ts";
import type { RolloutOptions } from "../../src/playground/manifests.ts";
import { messageOf } from "../../src/runtime/kube/errors.ts";
import { DEFAULT_NAMESPACE } from "../../src/runtime/names.ts";
import { TestApp } from "../support/cluster/app.ts";
import { install } from "../support/cluster/releases.ts";
import type { Interceptor } from "./api-proxy.ts";
import type { Exchange } from "./exchange.ts";
import { NAMESPACE, type Rig } from "./rig.ts";
import { STEPS, WatchedRelease } from "./watched-release.ts";

/** Injects a fault, throws unless it really happened, and says what was injected and how often. */
export type Fault = (trial: Trial) => Promise<string>;

export interface Result {
  name: string;
  injected: string;
  requests: number;
  failures: LoadAnswer[];
  /** What went wrong, apart from failed requests. */
  misses: string[];
  seconds: number;
}

const LOAD = { perSecond: 40, maxSeconds: 900 };

/** One fault's applications and their load, and the checks that every fault ends with. */
export class Trial {
  readonly #apps: TestApp[] = [];
  readonly #loads: Load[] = [];
  readonly #releases: WatchedRelease[] = [];
  readonly #cleanups: (() => unknown)[] = [];
  readonly #firstExchange: number;

  constructor(
    readonly rig: Rig,
    private readonly name: string,
  ) {
    this.#firstExchange = rig.proxy.exchanges.length;
  }

  /** The requests since the trial began, without those in the namespace of a trial beside it. */
  get exchanges(): Exchange[] {
    return this.rig.proxy.exchanges.slice(this.#firstExchange).filter((each) => this.concerns(each));
  }

  concerns({ namespace = DEFAULT_NAMESPACE }: Exchange): boolean {
    return namespace === DEFAULT_NAMESPACE || this.#apps.some((app) => app.namespace === namespace);
  }

  /** Lasts until the trial ends, or the returned function is called. */
  intercept(interceptor: Interceptor): () => void {
    const { interceptors } = this.rig.proxy;
    const own: Interceptor = (exchange) => (this.concerns(exchange) ? interceptor(exchange) : undefined);
    const end = () => void interceptors.delete(own);
    interceptors.add(own);
    this.defer(end);
    return end;
  }

  defer(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  /** An application with no objects yet, in a namespace of its own. */
  async app(): Promise<TestApp> {
    const { client, gatewayPort } = this.rig.cluster;
    const namespace = `${this.name}-${this.#apps.length + 1}`;
    const app = new TestApp({ client, namespace, gatewayPort, defer: (cleanup) => this.defer(cleanup) });
    this.#apps.push(app);
    await client.create({ ...NAMESPACE, metadata: { name: namespace } });
    return app;
  }

  /** Steady requests to v1, from when it serves until the trial ends. */
  async load(app: TestApp): Promise<Load> {
    await app.serving("v1");
    const load = app.load(LOAD);
    this.#loads.push(load);
    return load;
  }

  /** An application under load, whose next deploy is held. It needs a running replica. */
  async release(options: Partial<RolloutOptions> = {}): Promise<WatchedRelease> {
    const { cluster, graceSeconds } = this.rig;
    const app = await this.app();
    await install(app, { traffic: "ingress", steps: STEPS, gracePeriodSeconds: graceSeconds, ...options });
    const release = new WatchedRelease(app, await this.load(app), cluster.client);
    this.#releases.push(release);
    this.defer(() => release.stop());
    return release;
  }

  async run(fault: Fault): Promise<Result> {
    const startedAt = performance.now();
    const misses: string[] = [];
    let injected = "";
    try {
      injected = await fault(this);
      // The last change has to reach the gateway under load too.
      await sleep(1000);
      for (const release of this.#releases) await release.verify();
    } catch (error) {
      misses.push(messageOf(error));
    }
    for (const cleanup of this.#cleanups) await cleanup();
    const { total, failures } = tally(this.#loads.flatMap(({ answers }) => answers));
    const seconds = Math.round((performance.now() - startedAt) / 1000);
    return { name: this.name, injected, requests: total, failures, misses, seconds };
  }
}

/** A promise, and what resolves it. */
export function latch<T = void>(): { opened: Promise<T>; open: (value: T) => void } {
  let open!: (value: T) => void;
  return { opened: new Promise<T>((resolve) => (open = resolve)), open };
}
