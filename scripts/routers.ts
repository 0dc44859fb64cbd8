// The table of routers in docs/traffic.md, from what the routers state.
import type { Abilities } from "../src/traffic/abilities.ts";
import { PROVIDERS } from "../src/traffic/routers.ts";
import { table } from "./reference.ts";

const START = "<!-- Written by `npm run docs` from src/traffic. -->";
const END = "<!-- End of what `npm run docs` writes. -->";

const WORDS: Record<string, string> = { Exact: "exact", PathPrefix: "prefix", RegularExpression: "regex" };
const listed = (items: string[]): string => items.map((item) => WORDS[item] ?? item).join(", ") || "no";
const yesOrNo = (able: boolean): string => (able ? "yes" : "no");

const COLUMNS: Record<string, (abilities: Abilities) => string> = {
  Router: ({ name }) => name,
  "Tried with requests": ({ triedWith }) => triedWith ?? "**no**",
  Weight: ({ weights, weightBesideMatches }) =>
    weightBesideMatches ? "yes, also beside matches" : yesOrNo(weights),
  Header: ({ headers }) => listed(headers),
  Query: ({ queryParams }) => listed(queryParams),
  Path: ({ paths }) => listed(paths),
  "Several matches": ({ alternatives }) => yesOrNo(alternatives),
  "Header modifier": ({ headerModifier }) => listed(headerModifier),
  "Waits for": ({ inForce, lagSeconds }) =>
    [inForce, lagSeconds && `Lag of ${lagSeconds} s`].filter(Boolean).join(". "),
  Limits: ({ limits }) => limits?.summary ?? "",
};

/** The page with the table between its two marks made anew. */
export function withRouterTable(page: string): string {
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`The page needs the lines ${START} and ${END}`);
  const rows = PROVIDERS.flatMap(({ abilities }) => abilities).map((abilities) =>
    Object.values(COLUMNS).map((cell) => cell(abilities)),
  );
  return [page.slice(0, start) + START, table(Object.keys(COLUMNS), rows), page.slice(end)].join("\n\n");
}
