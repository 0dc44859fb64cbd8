// Reads users' rules, which are expressions in Go's syntax such as Host(`shop`) && !PathPrefix(`/cart`).

import type { TraefikRoute } from "./spec.ts";

const STRING = /`[^`]*`|"(?:[^"\\]|\\.)*"/g;
const TOKEN = new RegExp(`(\\w+)\\s*\\(((?:${STRING.source}|[\\s,])*)\\)|&&|\\|\\||\\w+|\\S`, "g");

/** A longer rule is not read, so that no nesting can overflow the stack. */
const MOST_TOKENS = 500;

interface MatcherCall {
  matcher: string;
  values: string[];
}

/** What a rule is known to ask of a request. */
type Demand = MatcherCall | { all: Demand[] } | { any: Demand[] };

const UNKNOWN: Demand = { all: [] };

/** Whether it is written for Traefik 2, whose matchers have other names and arguments. */
export function hasOldSyntax({ syntax, match }: TraefikRoute): boolean {
  const isOld = ({ matcher, values }: MatcherCall): boolean =>
    /^(headers|hostheader)/.test(matcher) || (values.length > 1 && !/^(header|query)/.test(matcher));
  return syntax === "v2" || tokensOf(match).some((token) => typeof token !== "string" && isOld(token));
}

/** True when the hosts or the paths that two rules ask for show that no request meets both. */
export function areDisjoint(a: string, b: string): boolean {
  return excludes(demandOf(a), demandOf(b));
}

function excludes(a: Demand, b: Demand): boolean {
  if ("any" in a) return a.any.every((each) => excludes(each, b));
  if ("all" in a) return a.all.some((each) => excludes(each, b));
  return "matcher" in b ? contradict(a, b) : excludes(b, a);
}

function contradict(a: MatcherCall, b: MatcherCall): boolean {
  const values = [...a.values, ...b.values];
  const [ours = "", theirs = ""] = values;
  // Escapes, wildcards and Traefik 2's patterns and lists are not followed.
  if (values.length !== 2 || /[\\*{]/.test(ours + theirs)) return false;
  const host = (name: string): string => name.toLowerCase().replace(/\.$/, "");
  if (a.matcher === "host" && b.matcher === "host") return host(ours) !== host(theirs);
  if (![a, b].every(({ matcher }) => matcher === "path" || matcher === "pathprefix")) return false;
  const contains = ({ matcher }: MatcherCall, outer: string, inner: string): boolean =>
    matcher === "path" ? inner === outer : inner.startsWith(outer);
  return !contains(a, ours, theirs) && !contains(b, theirs, ours);
}

function demandOf(rule: string): Demand {
  const tokens = tokensOf(rule);
  if (tokens.length > MOST_TOKENS) return UNKNOWN;
  const skip = (token: string): boolean => tokens[0] === token && tokens.shift() === token;
  const joinedBy = (operator: string, operand: () => Demand): Demand[] => {
    const operands = [operand()];
    while (skip(operator)) operands.push(operand());
    return operands;
  };
  const expression = (): Demand => ({ any: joinedBy("||", () => ({ all: joinedBy("&&", operand) })) });

  function operand(): Demand {
    const token = tokens.shift();
    if (typeof token === "object") return token;
    if (token === "!") operand();
    if (token !== "(") return UNKNOWN;
    const inner = expression();
    return skip(")") ? inner : UNKNOWN;
  }

  const demand = expression();
  return tokens.length === 0 ? demand : UNKNOWN;
}

function tokensOf(rule: string): (MatcherCall | string)[] {
  return [...rule.matchAll(TOKEN)].map(([token, matcher, values = ""]) =>
    matcher
      ? {
          matcher: matcher.toLowerCase(),
          values: values.match(STRING)?.map((text) => text.slice(1, -1)) ?? [],
        }
      : token,
  );
}
