// Writes a step's matches in Traefik's rule syntax.

import type { RequestMatch, ValueMatch } from "../../core/split.ts";
import { testsPath } from "../abilities.ts";
import { areDisjoint } from "./rule-syntax.ts";
import type { TraefikRoute } from "./spec.ts";

/** The rule for the requests that meet one of a step's matches. */
export function ruleOf(match: RequestMatch): string {
  const { path, headers = [], queryParams = [] } = match;
  const named = (matcher: string, { type, name, value }: ValueMatch): string =>
    type === "RegularExpression" ? call(`${matcher}Regexp`, name, whole(value)) : call(matcher, name, value);
  const tests = [
    ...(path && testsPath(match) ? [pathRule(path)] : []),
    ...headers.map((header) => named("Header", header)),
    ...queryParams.map((query) => named("Query", query)),
  ];
  return tests.join(" && ") || call("PathPrefix", "/");
}

/** Traefik parses rules as Go, where a line break after `)` ends the statement. So the rule is trimmed first. */
export function grouped(rule: string): string {
  return `(${rule.trim()})`;
}

/** A route's priority, of which the highest wins. It defaults to the rule's length in bytes. */
export function priorityOf({ priority, match }: TraefikRoute): number {
  return priority || Buffer.byteLength(match);
}

/** False for a step's match that is known to take none of the rule's requests. */
export function mayMeet(rule: string, match: RequestMatch): boolean {
  const { type, value = "/" } = match.path ?? {};
  if (type === "RegularExpression") return true;
  const paths = type === "Exact" ? [call("Path", value)] : prefixRules(value);
  return paths.some((path) => !areDisjoint(rule, path));
}

function pathRule({ type, value = "/" }: NonNullable<RequestMatch["path"]>): string {
  if (type === "RegularExpression") return call("PathRegexp", whole(value));
  return type === "Exact" ? call("Path", decoded(value)) : grouped(prefixRules(decoded(value)).join(" || "));
}

/** A step's prefix matches whole segments, and Traefik's matches letters: its `/app` would take `/apple` too. */
function prefixRules(prefix: string): string[] {
  const path = prefix.replace(/\/$/, "");
  return [call("Path", path), call("PathPrefix", `${path}/`)];
}

/** Traefik compares paths with all escapes decoded, but for those of reserved characters. */
function decoded(path: string): string {
  const escapes = /(?:%(?!2[13-9a-cf]|3[abdf]|40|5[bd])[0-9a-f]{2})+/gi;
  return path.replace(escapes, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

/** Traefik would accept a match anywhere in the value. */
function whole(pattern: string): string {
  return `^(?:${pattern})$`;
}

function call(matcher: string, ...values: string[]): string {
  // Backticks hold any text but a backtick. JSON's escapes are all Go's too.
  const quoted = values.map((value) => (/^[ -_a-~]*$/.test(value) ? `\`${value}\`` : JSON.stringify(value)));
  return `${matcher}(${quoted.join(", ")})`;
}
