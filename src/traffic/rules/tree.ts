// A listed route may hand requests on to other objects: a VirtualService to its delegates, an IngressRoute to
// TraefikServices. Those are steered with it, listed or not.

import { type Kind, type KubeObject, sameKind } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { listWhere } from "../../core/snapshot.ts";
import type { Split } from "../../core/split.ts";
import { isDetached } from "../../workloads/holding/claim.ts";
import { type Editor, inPlaceRouter } from "../in-place.ts";
import type { NamedRoute, RouteContext, Router, Steering } from "../router.ts";
import { reachesCanary } from "../splits.ts";
import { steeredThrough } from "./editor.ts";

export interface Tree {
  rootEditor: Editor;
  branchKind: Kind;
  branchEditor(through: string): Editor;
  /** The objects of the namespace that the root hands requests on to, at any depth. */
  branchesOf(root: KubeObject): KubeObject[];
  /** Throws a `Problem` unless the objects, between them, make the split. */
  requireEffect(root: KubeObject, split: Split): void;
}

export function treeRouter(
  route: NamedRoute,
  tree: Tree,
  context: RouteContext,
): Pick<Router, "check" | "steer"> {
  const { snapshot, namespace } = context;
  const { apiVersion, kind, name } = route;
  const title = `${kind}/${name}`;
  const rootRouter = inPlaceRouter(route, tree.rootEditor, context);
  const findRoot = (): KubeObject | undefined => snapshot.get({ apiVersion, kind, namespace, name });
  const routerOf = ({ metadata }: KubeObject): Router =>
    inPlaceRouter({ ...tree.branchKind, name: metadata.name }, tree.branchEditor(title), context);

  /**
   * Each object is steered by one router only: its own if it is listed, or else that of the first root that steered
   * it.
   */
  function ownBranches(root: KubeObject | undefined): KubeObject[] {
    const isFree = (branch: KubeObject): boolean => (steeredThrough(branch, context) ?? title) === title;
    return (root ? tree.branchesOf(root) : []).filter(
      (each) => !isListed(each, context) && !isDetached(each) && isFree(each),
    );
  }

  return {
    check(splits): void {
      const root = findRoot();
      for (const split of splits.length > 0 ? splits : [{ weight: 0 }])
        if (root) tree.requireEffect(root, split);
      for (const router of [rootRouter, ...ownBranches(root).map(routerOf)]) router.check(splits);
    },

    steer(split): Steering {
      const root = findRoot();
      if (root && reachesCanary(split)) tree.requireEffect(root, split);
      const branches = ownBranches(root);
      // Branches that the root no longer leads to, after an edit in mid-release. They are handed back.
      const cutOff = listWhere(
        snapshot,
        { ...tree.branchKind, namespace },
        (each) => steeredThrough(each, context) === title,
      ).filter(({ metadata }) => !branches.some((branch) => branch.metadata.name === metadata.name));
      const steerings = [
        rootRouter.steer(split),
        ...branches.map((branch) => routerOf(branch).steer(split)),
        ...cutOff.map((branch) => routerOf(branch).steer(undefined)),
      ];
      return { writes: steerings.flatMap(({ writes }) => writes) };
    },
  };
}

/** The names of the release's routes of this kind. */
export function listedNames(kind: Kind, { routes = [] }: RouteContext): string[] {
  return routes.flatMap((route) => (route.type === "object" && sameKind(route, kind) ? route.name : []));
}

export function isListed(object: KubeObject, context: RouteContext): boolean {
  const { namespace, name } = object.metadata;
  return namespace === context.namespace && listedNames(object, context).includes(name);
}

/** Lists in every namespace, as proxies do. Without the right to, it lists only the release's namespace. */
export function listVisible<T extends KubeObject>(
  kind: Kind,
  { snapshot, namespace }: RouteContext,
  concerns: (object: T) => boolean = () => true,
): T[] {
  const all = attempt(() => listWhere(snapshot, kind, concerns));
  return all instanceof Problem ? listWhere(snapshot, { ...kind, namespace }, concerns) : all;
}

/** For messages about an object that may be in another namespace. */
export function fullName({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.namespace}/${metadata.name}`;
}
