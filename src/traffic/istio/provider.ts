import { type Abilities, ANY_CHANGE, ANY_PATH, ANY_VALUE } from "../abilities.ts";
import { inPlaceRouter } from "../in-place.ts";
import type { NamedRoute, RouterProvider, Router } from "../router.ts";
import { editorOf } from "../rules/editor.ts";
import { type Tree, treeRouter } from "../rules/tree.ts";
import { delegatesOf } from "./delegates.ts";
import { canaryCopies, destinationRuleKind, SUBSET_EDITOR } from "./destination-rules.ts";
import { requireEffect } from "./effect.ts";
import { findVirtualServices } from "./find.ts";
import { ISTIO_VERSION, type IstioContext, usesSubsets, type VirtualService } from "./spec.ts";
import { virtualServiceEditor } from "./virtual-service.ts";

const ABILITIES: Abilities = {
  name: "Istio VirtualService",
  weights: true,
  headers: ANY_VALUE,
  queryParams: ANY_VALUE,
  paths: ANY_PATH,
  alternatives: true,
  headerModifier: ANY_CHANGE,
  weightBesideMatches: false,
};

/** The canary's subset is the same for every split that reaches the canary, so any such split will do. */
const ANY_SPLIT = { weight: 100 };

export const ISTIO: RouterProvider = {
  kinds: ["VirtualService", "DestinationRule"].map((kind) => ({ apiVersion: ISTIO_VERSION, kind })),
  abilities: [ABILITIES],
  resources: {
    edited: ["virtualservices.networking.istio.io"],
    copied: ["destinationrules.networking.istio.io"],
  },
  router(route, context) {
    const routerOf = route.kind === "VirtualService" ? virtualServiceRouter : destinationRuleRouter;
    return routerOf(route, { ...context, apiVersion: route.apiVersion });
  },
  find: findVirtualServices,
};

function virtualServiceRouter(route: NamedRoute, context: IstioContext): Router {
  const editor = virtualServiceEditor(context);
  const tree: Tree = {
    rootEditor: editorOf(editor, context),
    branchKind: { apiVersion: route.apiVersion, kind: route.kind },
    branchEditor: (through) => editorOf(editor, context, through),
    branchesOf: (root) =>
      delegatesOf(root as VirtualService, context).filter(
        ({ metadata }) => metadata.namespace === context.namespace,
      ),
    requireEffect: (root, split) => requireEffect(root as VirtualService, split, context),
  };
  return {
    ...treeRouter(route, tree, context),
    abilities: () => ABILITIES,
    companions: [{ kind: destinationRuleKind(context), context, copies: () => canaryCopies(context) }],
  };
}

/**
 * A DestinationRule routes nothing by itself. It gains a subset if there is no canary Service, and is otherwise only
 * copied.
 */
function destinationRuleRouter(route: NamedRoute, context: IstioContext): Router {
  const needed = usesSubsets(context);
  const editor = editorOf(needed ? SUBSET_EDITOR : { ...SUBSET_EDITOR, concerns: () => false }, context);
  const router = inPlaceRouter(route, editor, context);
  return {
    abilities: () => ABILITIES,
    check: (splits) => router.check(splits),
    steer: () => ({ writes: [] }),
    companions: [{ edit: (wanted) => router.steer(wanted && needed ? ANY_SPLIT : undefined).writes }],
  };
}
