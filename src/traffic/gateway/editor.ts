import { z } from "zod";
import { canonical, isObject, readJson } from "../../core/json.ts";
import { type KubeObject, nameOf } from "../../core/objects.ts";
import { Problem, Waiting } from "../../core/problem.ts";
import type { Split } from "../../core/split.ts";
import { type Abilities, ownMatches } from "../abilities.ts";
import { restoreScripted, scriptKey, splitByScript } from "../custom/scripted.ts";
import { findScript, type Script } from "../custom/scripts.ts";
import { contentOf, type Editor, type RouteContent } from "../in-place.ts";
import { ownsCanaryService, splitKey } from "../ownership.ts";
import { type NamedRoute, requireCanaryService, type RouteContext } from "../router.ts";
import { reachesCanary } from "../splits.ts";
import { abilitiesOf, FOREIGN_ROUTE_ABILITIES } from "./abilities.ts";
import { grantCopies } from "./grants.ts";
import { withModifier } from "./modifier.ts";
import { tlsPolicyCopies } from "./policies.ts";
import { feedsStable, type GatewayRule, isCanary, isStable, type RouteSpec, weightOf } from "./route.ts";
import { baselineOf, lagReason, refusalReason } from "./status.ts";
import { withTwins } from "./twins.ts";
import { joinWeights, MAX_WEIGHT, splitWeights } from "./weights.ts";

const RouteRecord = z.object({
  /** The user's rules whose weights we changed. None when the split is by matches. */
  weighted: z.array(z.custom<GatewayRule>(isObject)),
  baseline: z.object({ failing: z.array(z.string()) }),
});
type RouteRecord = z.infer<typeof RouteRecord>;

/**
 * Edits an HTTPRoute or a GRPCRoute. Our changes are recognised by their canary backend, and not by comparing with a
 * saved copy. So they can be taken out whatever the user has edited or applied since.
 */
export function gatewayEditor(named: NamedRoute, context: RouteContext): Editor {
  // A user's script for HTTPRoutes applies only to those listed in `customNetworkRefs`.
  const usersScript = (): Script | undefined =>
    named.builtIn ? undefined : findScript(scriptKey(named), context);
  const { namespace, stableService } = context;
  const isForeign = context.routeNamespace !== undefined;
  // Each Service has its own annotation, since releases of several Services may use one route.
  const recordKey = splitKey(isForeign ? `${namespace}.${stableService}` : stableService);
  const recordOf = (route: KubeObject): RouteRecord | undefined =>
    readJson(route.metadata.annotations?.[recordKey], RouteRecord);

  function restore(route: KubeObject): RouteContent<RouteSpec> {
    // What a script did to a foreign route, it did for a Service of that namespace.
    const content = (
      isForeign ? contentOf(route) : restoreScripted(route, context)
    ) as RouteContent<RouteSpec>;
    const { [recordKey]: recorded, ...annotations } = content.annotations;
    const rules = content.spec.rules;
    if (!rules || (recorded === undefined && !ownsCanaryService(context))) return { ...content, annotations };
    return {
      ...content,
      annotations,
      spec: { ...content.spec, rules: joinRules(rules, recordOf(route), context) },
    };
  }

  return {
    otherVersions: ["v1", "v1beta1"].map((version) => `gateway.networking.k8s.io/${version}`),
    restore,

    abilities(): Abilities | undefined {
      if (usersScript()) return undefined;
      requireCanaryService(`${named.kind} ${named.name}`, context);
      return isForeign ? FOREIGN_ROUTE_ABILITIES : abilitiesOf(named);
    },

    split(route, split): RouteContent {
      const user = restore(route);
      const script = usersScript();
      if (script) return splitByScript({ object: route, user, script }, split, context);
      const rules = user.spec.rules ?? [];
      requireSplittable(route, rules, context);
      if (!reachesCanary(split)) return user;
      const record: RouteRecord = {
        weighted: split.matches ? [] : rules.filter((rule) => feedsStable(rule, context)),
        baseline: recordOf(route)?.baseline ?? baselineOf(route),
      };
      const steered = splitRules(route, rules, split, context).map((rule) =>
        withModifier(rule, split.requestHeaderModifier ?? {}, route, context),
      );
      return {
        ...user,
        spec: { ...user.spec, rules: withinLimits(route, steered) },
        annotations: { ...user.annotations, [recordKey]: canonical(record) },
      };
    },

    check(route): void {
      const lag = ownsCanaryService(context) ? undefined : lagReason(route);
      if (lag) throw new Waiting(lag);
    },

    // While the canary Service exists, a gateway that lags may still send requests to it, whoever changed the route
    // last.
    pending(route): string | undefined {
      const record = recordOf(route);
      if (record) return lagReason(route) ?? refusalReason(route, record.baseline, isForeign);
      return ownsCanaryService(context) ? lagReason(route) : undefined;
    },

    companions: [tlsPolicyCopies(context), ...(isForeign ? [grantCopies(context)] : [])],
  };
}

function splitRules(
  route: KubeObject,
  rules: GatewayRule[],
  split: Split,
  context: RouteContext,
): GatewayRule[] {
  const matches = ownMatches(abilitiesOf(route), split);
  if (split.matches)
    return withTwins({ ...route, spec: { ...(route.spec as RouteSpec), rules } }, matches, context);
  return rules.map((rule) =>
    feedsStable(rule, context)
      ? { ...rule, backendRefs: splitWeights(rule.backendRefs ?? [], split.weight ?? 0, context) }
      : rule,
  );
}

function joinRules(
  rules: GatewayRule[],
  record: RouteRecord | undefined,
  context: RouteContext,
): GatewayRule[] {
  const weighted = record?.weighted ?? [];
  const split = rules.filter(({ backendRefs = [] }) => backendRefs.some((each) => isCanary(each, context)));
  return rules.flatMap((rule) => {
    const backends = rule.backendRefs ?? [];
    if (!split.includes(rule)) return [rule];
    const mayBeTwin = weighted.length === 0 && context.routeNamespace === undefined;
    const isTwin = mayBeTwin && !backends.some((backend) => isStable(backend, context));
    return isTwin ? [] : [joinWeights(rule, split.slice(0, split.indexOf(rule)), weighted, context)];
  });
}

function requireSplittable(route: KubeObject, rules: GatewayRule[], context: RouteContext): void {
  const { stableService } = context;
  if (!rules.some(({ backendRefs = [] }) => backendRefs.some((backend) => isStable(backend, context)))) {
    throw new Problem(
      `${nameOf(route)} has no backend that is Service ${stableService}: name the Service that it leads to`,
    );
  }
}

/** The limits of Gateway API's schema, checked here so that a release stops before its first pod. */
function withinLimits(route: KubeObject, rules: GatewayRule[]): GatewayRule[] {
  const matches = rules.flatMap((rule) => rule.matches ?? []);
  const backends = rules.flatMap((rule) => rule.backendRefs ?? []);
  const most = (lists: (unknown[] | undefined)[]): number =>
    Math.max(...lists.map((list) => list?.length ?? 0));
  const fewer = "move some rules to another route, or use fewer matches";
  const limits: [what: string, needed: number, limit: number, fix: string][] = [
    ["rules", rules.length, 16, "move some rules to another route, or use a weight"],
    ["matches", matches.length, 128, fewer],
    ["matches in one rule", most(rules.map((rule) => rule.matches)), 64, fewer],
    ["headers in one match", most(matches.map((match) => match.headers)), 16, "match fewer"],
    ["query parameters in one match", most(matches.map((match) => match.queryParams)), 16, "match fewer"],
    ["backends in one rule", most(rules.map((rule) => rule.backendRefs)), 16, "remove a backend"],
    ["as a weight", Math.max(...backends.map(weightOf)), MAX_WEIGHT, "use smaller weights"],
  ];
  for (const [what, needed, limit, fix] of limits) {
    if (needed <= limit) continue;
    throw new Problem(
      `${nameOf(route)} would need ${needed} ${what}, and Gateway API allows ${limit}: ${fix}`,
    );
  }
  return rules;
}
