// A step's matches become twins. A twin is a copy of one of the user's rules that is narrowed to the matches, and
// leads to the canary.

import { GRPC_ROUTE, HTTP_ROUTE } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { RequestMatch } from "../../core/split.ts";
import { sameJson } from "../../core/values.ts";
import type { RouteContext } from "../router.ts";
import { type Diversion, diversionsOf, rankedRoute, requireExact } from "./diversions.ts";
import { dialectOf } from "./matches.ts";
import { compareRanks, precedencesOf } from "./precedence.ts";
import { type Filter, type GatewayRoute, type GatewayRule, isStable, replacesPrefix } from "./route.ts";

/** `route` is as its user wrote it. */
export function withTwins(route: GatewayRoute, wanted: RequestMatch[], context: RouteContext): GatewayRule[] {
  const rules = route.spec?.rules ?? [];
  const ranked = rankedRoute(route, otherRoutes(route, context), context);
  const diversions = wanted.flatMap((match) => diversionsOf(match, ranked, context));

  // Twins go last, so that they lose every tie with another rule. A twin that ties with its own rule has to go before
  // that rule.
  const end = endOfRules(rules, context);
  const precedences = precedencesOf(route);
  const ties = ({ from, match }: Diversion): boolean =>
    precedences.some((precedence) => compareRanks(precedence, match, from.match) <= 0);
  const gaps = rules.map((_, index) =>
    diversions.some((diversion) => diversion.from.index === index && ties(diversion))
      ? index
      : Math.max(end, index + 1),
  );
  // A fractional position just before the gap, so that twins in the same gap keep the order of their rules.
  const placeOf = (index: number): number => (gaps[index] ?? end) - 1 / (index + 2);
  requireExact(
    diversions.map((diversion) => ({ ...diversion, place: placeOf(diversion.from.index) })),
    ranked,
  );

  const names = new Set(rules.map(({ name }) => name));
  const twins = rules.flatMap((rule, index) => {
    const own = diversions.filter(({ from }) => from.index === index);
    return twinsOf(rule, own, route, context).map((twin) => ({
      place: placeOf(index),
      rule: { ...twin, name: rule.name && takeName(rule.name, names) },
    }));
  });
  return [...rules.map((rule, place) => ({ rule, place })), ...twins]
    .sort((a, b) => a.place - b.place)
    .map(({ rule }) => rule);
}

function otherRoutes(route: GatewayRoute, { snapshot, namespace }: RouteContext): GatewayRoute[] {
  return [HTTP_ROUTE, GRPC_ROUTE]
    .flatMap((kind) => snapshot.list<GatewayRoute>({ ...kind, namespace }))
    .filter((other) => nameOf(other) !== nameOf(route));
}

/**
 * Releases of several Services may use one route. Their twins are ordered by Service name, or each would keep moving
 * its own last.
 */
function endOfRules(rules: GatewayRule[], { canaryService }: RouteContext): number {
  const isLaterTwin = ({ backendRefs = [] }: GatewayRule): boolean =>
    backendRefs.some(({ name }) => name.endsWith("-canary") && name > canaryService);
  return rules.findLastIndex((rule) => !isLaterTwin(rule)) + 1;
}

function twinsOf(
  rule: GatewayRule,
  diversions: Diversion[],
  route: GatewayRoute,
  context: RouteContext,
): GatewayRule[] {
  const dialect = dialectOf(route);
  const distinct = diversions.filter(
    (diversion, i) => diversions.findIndex(({ match }) => sameJson(match, diversion.match)) === i,
  );
  if (distinct.length === 0) return [];
  const backendRefs = (rule.backendRefs ?? []).map((backend) =>
    isStable(backend, context) ? { ...backend, name: context.canaryService } : backend,
  );
  if (!replacesPrefix(rule)) {
    return [{ ...rule, matches: distinct.map(({ match }) => dialect.write(match)), backendRefs }];
  }
  // A rule that replaces its prefix may have only one match.
  return distinct.map((diversion) => {
    const adjusted = <T extends { filters?: Filter[] }>(holder: T): T => ({
      ...holder,
      filters: holder.filters?.map((filter) => sameRewrite(filter, diversion, nameOf(route))),
    });
    return {
      ...adjusted(rule),
      matches: [dialect.write(diversion.match)],
      backendRefs: backendRefs.map(adjusted),
    };
  });
}

/** If a rule rewrites `/api` to `/v1`, its twin for `/api/cart` has to rewrite that to `/v1/cart`. */
function sameRewrite(filter: Filter, { from, match }: Diversion, title: string): Filter {
  const replacement = filter.urlRewrite?.path?.replacePrefixMatch;
  if (replacement === undefined || sameJson(match.path, from.match.path)) return filter;
  if (match.path.type === "RegularExpression") {
    throw new Problem(
      `${title}: spec.rules[${from.index}] replaces a path prefix, which a regular expression does not have. ` +
        "Match an exact path or a prefix",
    );
  }
  const prefix = from.match.path.value.replace(/\/$/, "");
  const rest = match.path.value.startsWith(`${prefix}/`) ? match.path.value.slice(prefix.length) : "";
  const value = replacement.replace(/\/$/, "") + rest || "/";
  const path =
    match.path.type === "Exact"
      ? { type: "ReplaceFullPath", replaceFullPath: value }
      : { type: "ReplacePrefixMatch", replacePrefixMatch: value };
  return { ...filter, urlRewrite: { ...filter.urlRewrite, path } };
}

function takeName(base: string, taken: Set<string | undefined>): string {
  let name = derivedName(base, "canary");
  for (let count = 2; taken.has(name); count++) name = derivedName(base, `canary-${count}`);
  taken.add(name);
  return name;
}
