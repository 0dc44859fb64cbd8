// Routes that lead to the Service `web`, and a bench that steers them in memory.

import { SERVICE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import { MemoryCluster } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { ScriptHost } from "../../../src/runtime/lua/host.ts";
import { requireExpressible } from "../../../src/traffic/abilities.ts";
import { provideCompanions } from "../../../src/traffic/companions.ts";
import { routerFor } from "../../../src/traffic/routers.ts";

export const OWNER = {
  apiVersion: "rollouts.kruise.io/v1beta1",
  kind: "Rollout",
  name: "web",
  uid: "rollout-uid",
};

const manifest =
  (apiVersion, kind) =>
  (spec, metadata = {}) => ({
    apiVersion,
    kind,
    metadata: { namespace: "shop", name: "web", ...metadata },
    spec,
  });

export const ingress = manifest("networking.k8s.io/v1", "Ingress");
export const httpRoute = manifest("gateway.networking.k8s.io/v1", "HTTPRoute");
export const grpcRoute = manifest("gateway.networking.k8s.io/v1", "GRPCRoute");
export const virtualService = manifest("networking.istio.io/v1beta1", "VirtualService");
export const destinationRule = manifest("networking.istio.io/v1beta1", "DestinationRule");
export const ingressRoute = manifest("traefik.io/v1alpha1", "IngressRoute");
export const traefikService = manifest("traefik.io/v1alpha1", "TraefikService");
export const middleware = manifest("traefik.io/v1alpha1", "Middleware");
export const proxy = manifest("routers.example.com/v1", "Proxy");

export const service = (spec = {}, metadata = {}) =>
  manifest("v1", "Service")({ selector: { app: "web" }, ports: [{ port: 80 }], ...spec }, metadata);

/** Lets the routes of namespace `edge` lead to one Service, or with no name to all. */
export const grant = (name?, kind = "HTTPRoute", metadata = {}) =>
  manifest("gateway.networking.k8s.io/v1beta1", "ReferenceGrant")(
    {
      from: [{ group: "gateway.networking.k8s.io", kind, namespace: "edge" }],
      to: [{ group: "", kind: "Service", ...(name && { name }) }],
    },
    metadata,
  );

export const backend = (name, weight = 1, port = 80) => ({ group: "", kind: "Service", name, port, weight });
export const prefix = (value) => ({ path: { type: "PathPrefix", value } });
export const header = (name, value = "yes") => ({ headers: [{ type: "Exact", name, value }] });
export const ingressPath = (path, name, port: object = { number: 80 }) => ({
  path,
  pathType: "Prefix",
  backend: { service: { name, port } },
});

export const PROXY_SCRIPT = {
  "lua.traffic.routing.Proxy.routers.example.com": `
    local spec = obj.data.spec
    if obj.matches then
      table.insert(spec.routes, 1, { when = json.encode(obj.matches), to = { { service = obj.canaryService } } })
      return obj.data
    end
    for _, route in ipairs(spec.routes) do
      if route.to[1].service == obj.stableService and obj.canaryWeight > 0 then
        route.to[1].weight = obj.stableWeight
        table.insert(route.to, { service = obj.canaryService, weight = obj.canaryWeight })
      end
    end
    obj.data.labels = obj.data.labels or {}
    obj.data.labels.steered = "true"
    return obj.data`,
};

function routeRefOf({ apiVersion, kind, metadata: { name } }, classType?) {
  return kind === "Ingress"
    ? { type: "ingress", name, classType }
    : { type: "object", apiVersion, kind, name };
}

export class RouteBench {
  static readonly host = new ScriptHost();

  readonly cluster;
  readonly ref;
  readonly #route;
  readonly #context;

  constructor(object, { scripts = {}, classType, cluster, ...context }: any = {}) {
    const configuration = { namespace: "sluice", name: "kruise-rollout-configuration" };
    this.cluster =
      cluster ??
      new MemoryCluster([
        object,
        { apiVersion: "v1", kind: "ConfigMap", metadata: configuration, data: scripts },
      ]);
    this.ref = refOf(object);
    this.#route = routeRefOf(object, classType);
    this.#context = {
      namespace: "shop",
      stableService: "web",
      canaryService: "web-canary",
      owners: [OWNER],
      ...context,
    };
  }

  get object() {
    return this.cluster.get(this.ref);
  }

  /** What the user would see of the object. */
  get content() {
    const { spec, metadata } = this.object;
    return { spec, labels: metadata.labels, annotations: metadata.annotations };
  }

  get canaryIngress() {
    return this.cluster.get({ ...this.ref, name: "web-canary" });
  }

  edit(change) {
    this.cluster.update(this.ref, change);
  }

  addCanaryService(ownerReferences = [OWNER]) {
    this.cluster.add({ ...SERVICE, metadata: { namespace: "shop", name: "web-canary", ownerReferences } });
  }

  check(...splits) {
    return this.#ask((router) => {
      for (const split of splits) requireExpressible([router.abilities()], split);
      router.check(splits);
    });
  }

  decide(split) {
    return this.#ask((router) => {
      if (split) requireExpressible([router.abilities()], split);
      const steering = router.steer(split);
      return {
        ...steering,
        writes: [...provideCompanions([router], split !== undefined), ...steering.writes],
      };
    });
  }

  /** Steers until nothing is left to write, and returns what was written. */
  async steer(split) {
    const made = [];
    while (made.length < 5) {
      const { writes } = await this.decide(split);
      if (writes.length === 0) return made;
      for (const write of writes) this.cluster.apply(write);
      made.push(...writes);
    }
    throw new Error(`Steering does not converge: ${JSON.stringify(made)}`);
  }

  #ask(question) {
    return RouteBench.host.resolve(async (run) =>
      question(
        routerFor(this.#route, {
          ...this.#context,
          snapshot: this.cluster,
          scripts: { namespace: "sluice", run },
        }),
      ),
    );
  }
}
