// Where requests go. A proxy may act on any state of the network from the last `LAG_MS`, and some on
// older routes too.

import { SERVICE } from "../../../src/core/kinds.ts";
import { matchesSelector } from "../../../src/core/snapshot.ts";
import { isServing } from "../../../src/rehearsal/cluster/pods.ts";
import { GRACE_SECONDS, versionOf, type World } from "../world.ts";
import { generationInForce } from "./gateway.ts";
import { AWS_CLASS, LOAD_BALANCER_LAG_MS } from "./load-balancer.ts";
import { ROUTE_KINDS, routerOf, type Routing } from "./routers.ts";

const LAG_MS = GRACE_SECONDS * 1000 - 100;

/** For ingress-nginx, the most that it takes at its defaults. */
const CLASS_LAG_MS = { nginx: 4300, [AWS_CLASS]: LOAD_BALANCER_LAG_MS + LAG_MS };

export const NETWORK_KINDS = [SERVICE, ...ROUTE_KINDS].map(({ kind }) => kind);

/** One route, and the Services behind it. */
export interface Network extends Routing {
  selectors: Record<string, Record<string, string>>;
  route: any;
}

export class Proxy {
  /** One for each of the user's routes, always in the same order. */
  current: Network[] = [];
  selectors: Network["selectors"] = {};
  readonly #world: World;
  #past: { networks: Network[]; until: number }[] = [];
  /** Replaced states of routes whose proxy may lag by more than `LAG_MS`. */
  #slow: { network: Network; until: number }[] = [];

  constructor(world: World) {
    this.#world = world;
    this.#read();
    world.listen(({ object }) => NETWORK_KINDS.includes(object.kind) && this.#read());
  }

  get recent(): Network[] {
    this.#past = this.#past.filter(({ until }) => until + LAG_MS > this.#world.now);
    return [...this.#past.flatMap(({ networks }) => networks), ...this.current];
  }

  /** Routes that an Ingress controller, or a gateway that has yet to report a later one, may still be acting on. */
  get lingering(): Network[] {
    this.#slow = this.#slow.filter(({ until }) => until > this.#world.now);
    return this.#slow.map(({ network }) => network);
  }

  #linger(replaced: Network[]): void {
    const { now } = this.#world;
    for (const network of replaced) {
      const lag = CLASS_LAG_MS[network.route.spec.ingressClassName];
      if (lag) this.#slow.push({ network, until: now + lag });
      else if (generationInForce(network.route))
        this.#slow.push({ network, until: Number.POSITIVE_INFINITY });
    }
    for (const slow of this.#slow.filter(({ until }) => until === Number.POSITIVE_INFINITY)) {
      const { uid, generation } = slow.network.route.metadata;
      const { route } = this.current.find((network) => network.route.metadata.uid === uid) ?? {};
      if (!route || route.metadata.generation === generation) slow.until = now;
      else if (!(generationInForce(route) <= generation)) slow.until = now + LAG_MS;
    }
  }

  #read(): void {
    const { cluster, now } = this.#world;
    const selectors = Object.fromEntries(
      cluster.list<any>(SERVICE).map(({ metadata, spec }) => [metadata.name, spec.selector]),
    );
    this.selectors = selectors;
    const replaced = this.current;
    this.#past.push({ networks: this.current, until: now });
    this.current = ROUTE_KINDS.map((kind) => cluster.list<any>(kind))
      .filter((objects) => objects.length > 0)
      .map((objects) => ({ ...routerOf(objects[0]).follow(objects), selectors, route: objects[0] }));
    this.#linger(replaced);
  }
}

export function endpointsOf(service: string, { selectors }: Network, pods: any[]): any[] {
  const matchLabels = selectors[service];
  return pods.filter((pod) => matchLabels && matchesSelector(pod.metadata.labels, { matchLabels }));
}

/** Each version's percentage of the requests that have no special header. */
export function trafficOf(network: Network, pods: any[], nameOf = versionOf): Record<string, number> {
  const traffic = {};
  const serving = pods.filter(isServing);
  for (const [service, share] of Object.entries(network.shares)) {
    const versions = endpointsOf(service, network, serving).map((pod) => nameOf(pod));
    for (const version of versions) traffic[version] = (traffic[version] ?? 0) + share / versions.length;
  }
  return traffic;
}

export function emptyBackends({ current }: Proxy, pods: any[]): string[] {
  return current.flatMap((network) =>
    network.backends.filter((name) => endpointsOf(name, network, pods).length === 0),
  );
}

/** Endpoints may reach a proxy before routes do, so old routes meet the present Services too. */
export function deadBackends({ recent, lingering, selectors }: Proxy, pods: any[]): Set<string> {
  const networks = recent.flatMap((past) =>
    past.selectors === selectors ? past : [past, { ...past, selectors }],
  );
  networks.push(...lingering.map((past) => ({ ...past, selectors })));
  return new Set(
    networks.flatMap((network) =>
      network.backends.filter((name) => endpointsOf(name, network, pods).length === 0),
    ),
  );
}
