// Where a backend leads, through any number of TraefikServices.

import { derivedName } from "../../core/names.ts";
import { isCompanion, isOurCopy } from "../companions.ts";
import type { CompanionCopy, RouteContext } from "../router.ts";
import type { Backends } from "../rules/backends.ts";
import { type SpecEditor, usersContent } from "../rules/editor.ts";
import { joinRules } from "../rules/join.ts";
import type { CanaryOf } from "../weights.ts";
import {
  BALANCERS,
  TRAEFIK_SERVICE,
  type TraefikBackend,
  type TraefikService,
  type TraefikServiceSpec,
} from "./spec.ts";

const COPY_SUFFIX = "sluice-canary";

/** `ofRoute` is for the list of an IngressRoute's route, in which a lone backend's weight does not count. */
export function backendsOf(context: RouteContext, { ofRoute = false } = {}): Backends<TraefikBackend> {
  const isCopy = (backend: TraefikBackend): boolean => {
    if (backend.kind !== TRAEFIK_SERVICE.kind || !backend.name.endsWith(`-${COPY_SUFFIX}`)) return false;
    const copy = find(backend, context);
    return !copy || !isCompanion(copy) || isOurCopy(copy, context);
  };
  const isCanary = (backend: TraefikBackend): boolean =>
    isService(backend, context.canaryService, context) || isCopy(backend);
  return {
    weightsOf: (list) => (ofRoute && list.length === 1 ? [1] : list.map(({ weight = 1 }) => weight)),
    isStable: (backend) => !isCanary(backend) && answerer(backend, context) !== undefined,
    isCanary,
  };
}

export function joinBalancers(context: RouteContext): SpecEditor<TraefikServiceSpec>["join"] {
  return (spec, { original }) => {
    const joined = { ...spec };
    for (const field of BALANCERS) {
      const [balancer, before] = [spec[field], original?.[field]];
      const past = { original: before ? [before] : [], twins: [] };
      if (balancer)
        joined[field] = joinRules([balancer], past, "services", backendsOf(context))[0] ?? balancer;
    }
    return joined;
  };
}

export function isService(backend: TraefikBackend, name: string, { namespace }: RouteContext): boolean {
  return (
    (backend.kind || "Service") === "Service" &&
    backend.name === name &&
    (backend.namespace || namespace) === namespace
  );
}

/**
 * The stable Service's entry, if that Service answers all of the backend's requests: directly, or as the main backend
 * of a mirroring or a failover. Those two have no list of backends, so the weight goes into the list that refers to
 * them.
 */
export function answerer(backend: TraefikBackend, context: RouteContext): TraefikBackend | undefined {
  const seen = new Set<string>();
  for (let next: TraefikBackend | undefined = backend; next && !seen.has(`${next.kind} ${next.name}`); ) {
    if (isService(next, context.stableService, context)) return next;
    seen.add(`${next.kind} ${next.name}`);
    const spec: TraefikServiceSpec | undefined = find(next, context)?.spec;
    next = spec?.mirroring ?? spec?.failover?.service;
  }
  return undefined;
}

/** The backends that answer a TraefikService's requests. Mirrors and fallbacks are left out, and never split. */
export function childrenOf(spec: TraefikServiceSpec = {}): TraefikBackend[] {
  const main = spec.mirroring ?? spec.failover?.service;
  const list = (spec.weighted ?? spec.highestRandomWeight)?.services ?? (main ? [main] : []);
  return main ? list : list.filter(({ weight }) => weight !== 0);
}

/** The TraefikServices below these backends through which requests come to the stable Service, as their user wrote them. */
export function servicesBelow(backends: TraefikBackend[], context: RouteContext): TraefikService[] {
  const all = new Map<string, TraefikService>();
  const queue = [...backends];
  for (const backend of queue) {
    const object = find(backend, context);
    if (!object || all.has(backend.name)) continue;
    const { spec } = usersContent(object, joinBalancers(context), context);
    all.set(backend.name, { ...object, spec });
    queue.push(...childrenOf(spec));
  }
  const leading: TraefikService[] = [];
  const leads = (backend: TraefikBackend): boolean =>
    isService(backend, context.stableService, context) || leading.some((each) => refersTo(backend, each));
  const next = (): TraefikService | undefined =>
    [...all.values()].find((each) => !leading.includes(each) && childrenOf(each.spec).some(leads));
  for (let found = next(); found; found = next()) leading.push(found);
  return leading;
}

/** For a twin: the backend that leads to the canary wherever this one leads to the stable Service, at any depth. */
export function canaryAtAnyDepth(context: RouteContext): CanaryOf<TraefikBackend> {
  return (backend) => {
    if (isService(backend, context.stableService, context)) {
      // The canary's sticky cookie gets its own name. Otherwise each version would overwrite the other's, for a
      // client that reaches both.
      const { cookie } = backend.sticky ?? {};
      const sticky = cookie?.name ? { cookie: { ...cookie, name: `${cookie.name}-canary` } } : backend.sticky;
      return { ...backend, name: context.canaryService, sticky };
    }
    const leads = servicesBelow([backend], context).some((each) => refersTo(backend, each));
    return leads ? { ...backend, name: copyName(backend.name, context) } : undefined;
  };
}

/** For a weight. It must apply only once on each way to the Service, so it goes into the last list on that way. */
export function canaryInLastList(context: RouteContext): CanaryOf<TraefikBackend> {
  return (backend) => (answerer(backend, context) ? canaryAtAnyDepth(context)(backend) : undefined);
}

/** The copies of TraefikServices that `canaryAtAnyDepth` refers to. */
export function canaryCopies(backends: TraefikBackend[], context: RouteContext): CompanionCopy[] {
  const turned = <B extends TraefikBackend>(backend: B): B => ({
    ...backend,
    ...canaryAtAnyDepth(context)(backend),
  });
  return servicesBelow(backends, context).map((source) => {
    const spec = { ...source.spec };
    for (const field of BALANCERS) {
      const turnedUnlessIdle = (backend: TraefikBackend): TraefikBackend =>
        backend.weight === 0 ? backend : turned(backend);
      spec[field] &&= { ...spec[field], services: spec[field].services?.map(turnedUnlessIdle) };
    }
    spec.mirroring &&= turned(spec.mirroring);
    spec.failover &&= { ...spec.failover, service: turned(spec.failover.service) };
    return { source, name: copyName(source.metadata.name, context), spec };
  });
}

function copyName(original: string, { isDiscovered, stableService }: RouteContext): string {
  return derivedName(isDiscovered ? `${original}-${stableService}` : original, COPY_SUFFIX);
}

function refersTo({ kind, name, namespace }: TraefikBackend, { metadata }: TraefikService): boolean {
  return (
    kind === TRAEFIK_SERVICE.kind &&
    name === metadata.name &&
    (namespace || metadata.namespace) === metadata.namespace
  );
}

function find(backend: TraefikBackend, { snapshot, namespace }: RouteContext): TraefikService | undefined {
  if (backend.kind !== TRAEFIK_SERVICE.kind) return undefined;
  return snapshot
    .list<TraefikService>({ ...TRAEFIK_SERVICE, namespace })
    .find((each) => refersTo(backend, each));
}
