// A step's matches become twin rules: copies of the stable rules, narrowed to the matches, led to the canary.

import { GRPC_ROUTE, HTTP_ROUTE } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { RequestMatch } from "../../core/split.ts";
import { same } from "../json.ts";
import type { RouteContext } from "../router.ts";
import { type Claim, claimsOf, requireExact, sceneOf } from "./claims.ts";
import { dialectOf } from "./matches.ts";
import { compareRanks, precedencesOf } from "./precedence.ts";
import { type Filter, isStable, replacesPrefix, type Route, type Rule } from "./route.ts";

/** `route` is as its user wrote it. */
export function withTwins(route: Route, wanted: RequestMatch[], context: RouteContext): Rule[] {
  const rules = route.spec?.rules ?? [];
  const scene = sceneOf(route, otherRoutes(route, context), context);
  const claims = wanted.flatMap((match) => claimsOf(match, scene, context));

  // Twins go last, where they lose every tie. Only one that ties with its own rule has to go before it.
  const end = endOfRules(rules, context);
  const precedences = precedencesOf(route);
  const ties = ({ from, match }: Claim): boolean =>
    precedences.some((precedence) => compareRanks(precedence, match, from.match) <= 0);
  const gaps = rules.map((_, index) =>
    claims.some((claim) => claim.from.index === index && ties(claim)) ? index : Math.max(end, index + 1),
  );
  // The twins in the gap before a rule keep the order of their own rules.
  const placeOf = (index: number): number => (gaps[index] ?? end) - 1 / (index + 2);
  requireExact(
    claims.map((claim) => ({ ...claim, place: placeOf(claim.from.index) })),
    scene,
  );

  const names = new Set(rules.map(({ name }) => name));
  const twins = rules.flatMap((rule, index) => {
    const own = claims.filter(({ from }) => from.index === index);
    return twinsOf(rule, own, route, context).map((twin) => ({
      place: placeOf(index),
      rule: { ...twin, name: rule.name && takeName(rule.name, names) },
    }));
  });
  return [...rules.map((rule, place) => ({ rule, place })), ...twins]
    .sort((a, b) => a.place - b.place)
    .map(({ rule }) => rule);
}

function otherRoutes(route: Route, { snapshot, namespace }: RouteContext): Route[] {
  return [HTTP_ROUTE, GRPC_ROUTE]
    .flatMap((kind) => snapshot.list<Route>({ ...kind, namespace }))
    .filter((other) => nameOf(other) !== nameOf(route));
}

/** Releases of several Services may share a route. Their twins stand in the order of their names. */
function endOfRules(rules: Rule[], { canaryService }: RouteContext): number {
  const isLaterTwin = ({ backendRefs = [] }: Rule): boolean =>
    backendRefs.some(({ name }) => name.endsWith("-canary") && name > canaryService);
  return rules.findLastIndex((rule) => !isLaterTwin(rule)) + 1;
}

function twinsOf(rule: Rule, claims: Claim[], route: Route, context: RouteContext): Rule[] {
  const dialect = dialectOf(route);
  const distinct = claims.filter(
    (claim, i) => claims.findIndex(({ match }) => same(match, claim.match)) === i,
  );
  if (distinct.length === 0) return [];
  const backendRefs = (rule.backendRefs ?? []).map((backend) =>
    isStable(backend, context) ? { ...backend, name: context.canaryService } : backend,
  );
  if (!replacesPrefix(rule)) {
    return [{ ...rule, matches: distinct.map(({ match }) => dialect.write(match)), backendRefs }];
  }
  // A rule that replaces its prefix may have only one match.
  return distinct.map((claim) => {
    const adjusted = <T extends { filters?: Filter[] }>(holder: T): T => ({
      ...holder,
      filters: holder.filters?.map((filter) => sameRewrite(filter, claim, nameOf(route))),
    });
    return {
      ...adjusted(rule),
      matches: [dialect.write(claim.match)],
      backendRefs: backendRefs.map(adjusted),
    };
  });
}

/** If a rule rewrites `/api` to `/v1`, its twin for `/api/cart` has to rewrite that to `/v1/cart`. */
function sameRewrite(filter: Filter, { from, match }: Claim, title: string): Filter {
  const replacement = filter.urlRewrite?.path?.replacePrefixMatch;
  if (replacement === undefined || same(match.path, from.match.path)) return filter;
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
