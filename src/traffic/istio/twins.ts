// A step's matches become twins. A twin is a copy of one of the user's rules that is narrowed to the matches, and
// leads to the canary.
// It stands right before that rule. The first rule that matches wins, so a twin takes requests from its own rule
// alone.

import { nameOf } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import { sameJson } from "../../core/values.ts";
import { type Entrance, matchesOf, mergedMatch, survives } from "./delegates.ts";
import { narrowing, overlay } from "./matches.ts";
import type { HttpMatch, IstioRule, StringMatch, VirtualService } from "./spec.ts";

/** An `http` rule, and where it stands. */
export interface RuleLocation {
  object: VirtualService;
  entrances: Entrance[];
  rule: IstioRule;
  index: number;
}

/** The requests that go to the canary, among those that come by one entrance and meet one match of a rule. */
export interface IstioDiversion {
  entrance: Entrance;
  /** The match as the proxy has it, and the tests that narrow it. */
  from: HttpMatch;
  added: HttpMatch;
}

/** How a twin differs from its rule, apart from the destinations. */
export interface Twin {
  changes: Pick<IstioRule, "match" | "rewrite">;
  diversions: IstioDiversion[];
}

/** One twin for each match of the rule, since the part of the path that a rewrite replaces depends on the match. */
export function twinsOf(site: RuleLocation, wanted: HttpMatch): Twin[] {
  return matchesOf(site.rule).flatMap((own) => {
    const diversions = site.entrances.flatMap((entrance) => {
      const from = survives(entrance, site.rule) && mergedMatch(entrance, own);
      const added = from ? narrowing(from, wanted) : "disjoint";
      if (added === "unknown") throw cannotNarrow(site, wanted, "one match has no room for both tests");
      return from && added !== "disjoint" ? [{ entrance, from, added }] : [];
    });
    if (diversions.length === 0) return [];
    const match = diversions
      .map((diversion) => matchFor(own, diversion))
      .find((each) => takesJust(each, diversions, site));
    if (!match)
      throw cannotNarrow(site, wanted, "Istio would not merge that with the rule that delegates to it");
    const changes = {
      match: sameJson(match, {}) ? undefined : [match],
      rewrite: rewriteFor(diversions, site, wanted),
    };
    return [{ changes, diversions }];
  });
}

/** A delegate's match has to repeat these two fields of the delegating one. */
function matchFor(
  own: HttpMatch | undefined,
  { entrance: { match: outer }, added }: IstioDiversion,
): HttpMatch {
  return overlay(
    own ?? { ignoreUriCase: outer?.ignoreUriCase, sourceNamespace: outer?.sourceNamespace },
    added,
  );
}

function takesJust(match: HttpMatch, diversions: IstioDiversion[], { entrances }: RuleLocation): boolean {
  return entrances.every((entrance) => {
    const diversion = diversions.find((each) => each.entrance === entrance);
    return sameJson(
      mergedMatch(entrance, sameJson(match, {}) ? undefined : match),
      diversion && takenBy(diversion),
    );
  });
}

export function takenBy({ from, added }: IstioDiversion): HttpMatch {
  return overlay(from, added);
}

/** If a rule rewrites the prefix `/api` to `/v1`, its twin for `/api/cart` has to rewrite that to `/v1/cart`. */
function rewriteFor(
  diversions: IstioDiversion[],
  site: RuleLocation,
  wanted: HttpMatch,
): IstioRule["rewrite"] {
  const inherited = diversions.map(({ entrance }) => site.rule.rewrite ?? entrance.rule?.rewrite);
  const needed = diversions.map(({ from, added }, index) => {
    const rewrite = inherited[index];
    const { prefix }: StringMatch = from.uri ?? { prefix: "/" };
    if (!rewrite?.uri || rewrite.uriRegexRewrite || !added.uri) return rewrite;
    const path = added.uri.exact ?? added.uri.prefix;
    if (prefix !== undefined && path !== undefined)
      return { ...rewrite, uri: rewrite.uri + path.slice(prefix.length) };
    // Under an exact path or a regular expression, the whole path is replaced.
    if (prefix === undefined && added.uri.prefix === undefined) return rewrite;
    throw cannotNarrow(site, wanted, "its rewrite would replace another part of the path");
  });
  if (sameJson(needed, inherited)) return site.rule.rewrite;
  if (needed.every((rewrite) => sameJson(rewrite, needed[0]))) return needed[0];
  throw cannotNarrow(site, wanted, "the rules that delegate to it would each need another rewrite");
}

function cannotNarrow({ object, index }: RuleLocation, wanted: HttpMatch, cause: string): Problem {
  return new Problem(
    `${nameOf(object)}: spec.http[${index}] cannot be narrowed to the match ${JSON.stringify(wanted)}, since ` +
      `${cause}. Match something that the rule does not test, or use a weight`,
  );
}
