// The user's objects in a cluster in memory, steered for the Service `web` as a release would.

import { INGRESS, SERVICE } from "../../src/core/kinds.ts";
import { MemoryCluster } from "../../src/rehearsal/cluster/memory-cluster.ts";
import { networkObstacle, steerNetwork } from "../../src/traffic/network.ts";
import { routerFor } from "../../src/traffic/routers.ts";
import { OWNER } from "../support/manifests/routes.ts";

export interface Naming {
  /** The objects that the release names. By default the first. */
  named?: (objects: any[]) => any[];
  classType?: string;
  /** `"web"` for a release with no canary Service. */
  canaryService?: string;
  podLabels?: Record<string, string>[];
}

const MAX_ROUNDS = 10;

export class Network {
  readonly cluster;
  readonly #routers;

  /** The two Services are added, unless they are among the objects. */
  constructor(objects: any[], { named, classType, podLabels, canaryService = "web-canary" }: Naming = {}) {
    const spec = { ports: [{ name: "http", port: 80 }] };
    const services = [...new Set(["web", canaryService])]
      .filter(
        (name) => !objects.some(({ kind, metadata }) => kind === SERVICE.kind && metadata.name === name),
      )
      .map((name) => ({
        ...SERVICE,
        metadata: { namespace: "shop", name, ...(name !== "web" && { ownerReferences: [OWNER] }) },
        spec,
      }));
    // Generators make objects without a prototype.
    this.cluster = new MemoryCluster(JSON.parse(JSON.stringify([...objects, ...services])));
    const context = {
      snapshot: this.cluster,
      namespace: "shop",
      stableService: "web",
      canaryService,
      owners: [OWNER],
      podLabels,
      scripts: { namespace: "sluice" },
    };
    const routes = (named?.(objects) ?? objects.slice(0, 1)).map(
      ({ apiVersion, kind, metadata: { name } }) =>
        kind === INGRESS.kind
          ? { type: "ingress", name, classType }
          : { type: "object", apiVersion, kind, name },
    );
    this.#routers = routes.map((route) => routerFor(route, { ...context, routes }));
  }

  get objects(): any[] {
    return this.cluster.all();
  }

  /** What would stop a release with these steps before its first pod. */
  refusal(splits) {
    return networkObstacle({ routers: this.#routers }, splits);
  }

  /** Writes until nothing is left. Without a split, it hands everything back. */
  steer(split?) {
    const goal = { pin: {}, canaryService: split && "own", routes: { value: split } };
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const parts = Object.values(steerNetwork({ routers: this.#routers }, goal));
      const writes = parts.flatMap((part) => part.writes);
      if (writes.length === 0) return;
      for (const write of writes) this.cluster.apply(write);
    }
    throw new Error(`Steering to ${JSON.stringify(split)} does not converge`);
  }
}
