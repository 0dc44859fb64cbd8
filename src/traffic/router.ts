import type { Kind, KubeObject, OwnerReference } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import type { RouteRef, Split } from "../core/split.ts";
import type { Write } from "../core/writes.ts";
import type { Abilities } from "./abilities.ts";

/** Runs a user's Lua script on a JSON value. Throws a `Problem` that names the key and the line. */
export type RunScript = (script: { key: string; source: string }, input: unknown) => unknown;

export interface RouteContext {
  snapshot: Snapshot;
  namespace: string;
  stableService: string;
  /** Equal to `stableService` when no canary Service is made. */
  canaryService: string;
  /** Owners of the objects that a router creates. */
  owners: OwnerReference[];
  /** The namespace of the route, if that is not the release's. */
  routeNamespace?: string;
  /** All the Service's routes that the release names, since one route may lead to another. */
  routes?: RouteRef[];
  /** Discovery found the routes. Nobody chose them, so they may be shared with other Services, and may go. */
  isDiscovered?: boolean;
  /** The Services of the same workload, where discovery has found them. */
  siblings?: string[];
  /** The labels of each workload's stable pods, where they are known. */
  podLabels?: Record<string, string>[];
  /** Users' scripts are in a ConfigMap in `namespace`. */
  scripts: { namespace: string; run: RunScript };
}

/** What the routes of all the release's Services have in common. */
export type RouteScope = Omit<RouteContext, "stableService" | "canaryService" | "routes">;

/** For a router that splits between two Services. `title` names the route. */
export function requireCanaryService(title: string, { stableService, canaryService }: RouteContext): void {
  if (canaryService !== stableService) return;
  throw new Problem(
    `${title} can only split requests between two Services, and this release makes no canary Service: ` +
      "list it in a Rollout's trafficRoutings, without disableGenerateCanaryService",
  );
}

export interface Steering {
  /** What is left to write. None when the routes are as asked. */
  writes: Write[];
  /** Set while a gateway has yet to accept what was written, in the gateway's words. */
  pending?: string;
}

/** A copy of one of the user's objects, for the canary. */
export interface CompanionCopy {
  source: KubeObject;
  name: string;
  spec: unknown;
}

/** What a route needs before it can lead to the canary. See `companions.ts`. */
export type Companions =
  /** Copies that we create. Several routers may want the same one. A copy that none wants is removed. */
  | { kind: Kind; context: RouteContext; copies(): CompanionCopy[] }
  /** An addition to one of the user's objects. */
  | { edit(wanted: boolean): Write[] };

/** Steers one route object. Its functions are pure, and throw a `Problem` when the route cannot be steered. */
export interface Router {
  /**
   * What the route can express. It must work without the route object, which admission does not have.
   * Undefined if that cannot be told, or if a script decides. `check` and `steer` get only splits that these
   * abilities allow.
   */
  abilities(): Abilities | undefined;
  /** Throws unless the route exists, leads to the stable Service, and can take each of these splits. */
  check(splits: Split[]): void;
  /** Without a split, hands the route back as its user wrote it. That never throws for a missing route. */
  steer(split: Split | undefined): Steering;
  /**
   * Only for a load balancer that registers pods before it can send to them: whether it has registered the canary's.
   */
  canaryTargets?(): "cold" | "registered" | undefined;
  companions?: Companions[];
}

/** A route as a release names it, with its kind. */
export type NamedRoute = RouteRef & Kind & { classType?: string; builtIn?: true };

/** A user's object that sends requests to a Service. */
export interface FoundRoute {
  object: KubeObject;
  /** Why it cannot be steered and what to do, where its router would not say so. */
  fault?: string;
}

/** One family of built-in routers, as `routers.ts` lists it. */
export interface RouterProvider {
  /** The kinds that a release may name. */
  kinds: Kind[];
  /** What its routers can express in the release's own namespace, for the docs. */
  abilities: Abilities[];
  /** What the controller needs rights for, spelled as for kubectl. It makes and deletes those that are `copied`. */
  resources: { edited?: string[]; copied?: string[]; observed?: string[] };
  router(route: NamedRoute, context: RouteContext): Router;
  /**
   * Every route that leads to the stable Service as its user wrote it, also while it is split. Throws a `Problem` if
   * a kind cannot be read.
   */
  find(context: RouteContext): FoundRoute[];
}
