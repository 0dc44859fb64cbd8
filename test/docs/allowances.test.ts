// The model excuses nothing that the docs do not state, and the docs state nothing that the model no longer needs.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { read, ROOT } from "./pages.ts";

const FOLDER = "test/model/promises/allowances";

const sources = readdirSync(join(ROOT, FOLDER)).map((file) => read(`${FOLDER}/${file}`));
const quotes = sources.flatMap((source) => [...source.matchAll(/Row: "(.+)"/g)].map(([, quote]) => quote));
const rows = [...read("docs/allowances.md").matchAll(/^\| (?!Allowed \|)(.+?) \|/gm)].map(([, row]) => row);

test("each excuse of the model's checks quotes the start of one row", () => {
  expect(quotes).toHaveLength(sources.join("\n").match(/^export function /gm).length);
  expect(quotes.filter((quote) => rows.filter((row) => row.startsWith(quote)).length !== 1)).toEqual([]);
});

test("each row has an excuse", () => {
  expect(rows.filter((row) => !quotes.some((quote) => row.startsWith(quote)))).toEqual([]);
});
