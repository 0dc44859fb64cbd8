import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { type Abilities, ANY_PATH, ANY_VALUE } from "../abilities.ts";
import { scriptEditor, scriptKey } from "../custom/scripted.ts";
import { findScript } from "../custom/scripts.ts";
import { inPlaceRouter } from "../in-place.ts";
import {
  type CompanionCopy,
  type NamedRoute,
  requireCanaryService,
  type RouteContext,
  type Router,
  type RouterProvider,
} from "../router.ts";
import { editorOf } from "../rules/editor.ts";
import { listedNames, type Tree, treeRouter } from "../rules/tree.ts";
import { alternatives } from "../splits.ts";
import { answerer, canaryCopies, servicesBelow } from "./backends.ts";
import { asWritten, ingressRouteEditor, traefikServiceEditor } from "./editors.ts";
import { findTraefikRoutes } from "./find.ts";
import { INGRESS_ROUTE, TRAEFIK_SERVICE, type TraefikBackend } from "./spec.ts";
import { leadsToStable, liveRoutes, twinsOf } from "./twins.ts";

const ROUTE_ABILITIES: Abilities = {
  name: "Traefik IngressRoute",
  weights: true,
  headers: ANY_VALUE,
  queryParams: ANY_VALUE,
  paths: ANY_PATH,
  alternatives: true,
  headerModifier: [],
  weightBesideMatches: false,
  // It takes up changes at most once in its providersThrottleDuration.
  lagSeconds: 2,
  triedWith: "Traefik",
};

const SERVICE_ABILITIES: Abilities = {
  ...ROUTE_ABILITIES,
  name: "TraefikService",
  headers: [],
  queryParams: [],
  paths: [],
  alternatives: false,
};

export const TRAEFIK: RouterProvider = {
  kinds: [INGRESS_ROUTE, TRAEFIK_SERVICE],
  abilities: [ROUTE_ABILITIES, SERVICE_ABILITIES],
  resources: {
    edited: ["ingressroutes.traefik.io"],
    copied: ["traefikservices.traefik.io"],
    observed: ["ingressroutetcps.traefik.io", "ingressrouteudps.traefik.io"],
  },
  find: findTraefikRoutes,
  router(route, context) {
    const builtIn = builtInRouter(route, context);
    const scripted = inPlaceRouter(route, scriptEditor(context), context);
    const hasScript = (): boolean => findScript(scriptKey(route), context) !== undefined;
    return {
      abilities: () => (hasScript() ? undefined : builtIn.abilities()),
      check: (splits) => (hasScript() ? scripted : builtIn).check(splits),
      // A hand-back always uses the built-in router, which also undoes what a script wrote.
      steer: (split) => (split && hasScript() ? scripted : builtIn).steer(split),
      companions: [
        { kind: TRAEFIK_SERVICE, context, copies: () => (hasScript() ? [] : copiesFor(route, context)) },
      ],
    };
  },
};

function builtInRouter(route: NamedRoute, context: RouteContext): Router {
  const isRoute = route.kind === INGRESS_ROUTE.kind;
  const serviceEditor = traefikServiceEditor(context);
  const tree: Tree = {
    rootEditor: isRoute ? editorOf(ingressRouteEditor(context), context) : editorOf(serviceEditor, context),
    branchKind: TRAEFIK_SERVICE,
    branchEditor: (through) => editorOf(serviceEditor, context, through),
    branchesOf: () =>
      servicesBelow(topsOf(route, context), context).filter(
        ({ metadata }) => isRoute || metadata.name !== route.name,
      ),
    requireEffect: (root, split) =>
      (isRoute ? requireRouteEffect : requireServiceEffect)(root, split, context),
  };
  const makesMatches = listedNames(INGRESS_ROUTE, context).length > 0 || isRoute;
  return {
    ...treeRouter(route, tree, context),
    abilities: () => (makesMatches ? ROUTE_ABILITIES : SERVICE_ABILITIES),
  };
}

function copiesFor(route: NamedRoute, context: RouteContext): CompanionCopy[] {
  const copies = canaryCopies(topsOf(route, context), context);
  // Nothing of ours refers to a listed TraefikService, so it needs no copy.
  return copies.filter(
    ({ source }) => route.kind === INGRESS_ROUTE.kind || source.metadata.name !== route.name,
  );
}

/** The backends at which a listed object's requests start. */
function topsOf({ kind, name }: { kind: string; name: string }, context: RouteContext): TraefikBackend[] {
  if (kind === TRAEFIK_SERVICE.kind) return [{ kind, name }];
  const object = context.snapshot.get({ ...INGRESS_ROUTE, namespace: context.namespace, name });
  return object ? liveRoutes(asWritten(object, context)).flatMap(({ services = [] }) => services) : [];
}

function requireRouteEffect(root: KubeObject, split: Split, context: RouteContext): void {
  const object = asWritten(root, context);
  requireCanaryService(nameOf(root), context);
  if (!liveRoutes(object).some((route) => leadsToStable(route, context))) throw leadsElsewhere(root, context);
  if (!split.matches || twinsOf(object, alternatives(split), context).length > 0) return;
  throw new Problem(
    `${nameOf(root)} sends Service ${context.stableService} no request with the matches ` +
      `${JSON.stringify(split.matches)}: change the matches`,
  );
}

function requireServiceEffect(root: KubeObject, split: Split, context: RouteContext): void {
  const { kind, metadata } = root;
  const isBelow = (tops: TraefikBackend[]): boolean =>
    servicesBelow(tops, context).some((each) => each.metadata.name === metadata.name);
  const self = { kind, name: metadata.name };
  requireCanaryService(nameOf(root), context);
  if (!isBelow([self])) throw leadsElsewhere(root, context);
  const routes = listedNames(INGRESS_ROUTE, context).map((name) => ({ ...INGRESS_ROUTE, name }));
  if (isBelow(routes.flatMap((route) => topsOf(route, context)))) return;
  if (!split.matches && !answerer(self, context)) return;
  const lack = split.matches ? "sees no requests to match" : "has no list of weighted backends";
  throw new Problem(`${nameOf(root)} ${lack}: list the IngressRoute that leads to it in customNetworkRefs`);
}

function leadsElsewhere(root: KubeObject, { stableService }: RouteContext): Problem {
  return new Problem(
    `${nameOf(root)} sends no request to Service ${stableService}: name the Service that it leads to`,
  );
}
