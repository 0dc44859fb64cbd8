// A gateway that lags. It hands each change of an HTTPRoute to the real Traefik late, through a second route, and
// reports the generation once Traefik has.
import { setTimeout as sleep } from "node:timers/promises";
import { HTTP_ROUTE } from "../../../src/core/kinds.ts";
import { GATEWAY } from "../../../src/playground/manifests.ts";
import type { TestApp } from "../cluster/app.ts";
import { eventually } from "../wait.ts";

/** No real controller serves it. */
export const SLOW_GATEWAY = { name: "slow" };

export const RELAY = "relay";

export class LaggingGateway {
  /** For the changes that it sees from now on. */
  lagMs = 0;
  #stopped = false;
  #queue: Promise<void> = Promise.resolve();
  readonly #watching: Promise<void>;

  constructor(private readonly app: TestApp) {
    this.#watching = this.#watch();
  }

  async stop() {
    this.#stopped = true;
    await this.#watching;
    await this.#queue;
  }

  async #watch() {
    for (let seen = 0; !this.#stopped; await sleep(100)) {
      const route = await this.app.find(HTTP_ROUTE);
      if (!route || route.metadata.generation === seen) continue;
      seen = route.metadata.generation;
      const due = sleep(this.lagMs);
      this.#queue = this.#queue.then(() => due).then(() => this.#takeUp(route));
    }
  }

  async #takeUp({ metadata: { generation }, spec }) {
    const { app } = this;
    await app.apply({ ...HTTP_ROUTE, metadata: { name: RELAY }, spec: { ...spec, parentRefs: [GATEWAY] } });
    await eventually(async () => {
      const { metadata, status } = await app.get(HTTP_ROUTE, RELAY);
      return status?.parents[0].conditions[0].observedGeneration === metadata.generation;
    });
    const condition = { type: "Accepted", status: "True", reason: "Accepted", message: "" };
    const conditions = [
      { ...condition, observedGeneration: generation, lastTransitionTime: new Date().toISOString() },
    ];
    const parents = [{ parentRef: SLOW_GATEWAY, controllerName: "example.com/slow", conditions }];
    await app.patch(HTTP_ROUTE, { status: { parents } }, { subresource: "status" });
  }
}
