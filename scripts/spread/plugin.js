// V8 gives nearly every object that `{ ...object, field }` makes a hidden class of its own. Decisions copy objects all
// the time, so that costs them a quarter of their speed, and tens of megabytes. Copies by `Object.assign` share theirs.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { transform } from "esbuild";

const COPY = JSON.stringify(join(import.meta.dirname, "copy.js"));

/** @param {string} source TypeScript. */
export async function withoutSpreads(source) {
  const { code } = await transform(source, { loader: "ts", supported: { "object-rest-spread": false } });
  // esbuild's own helpers define each property one by one, which is slower still. Unused, they are left out.
  const calls = code
    .replaceAll(/\b__spread(Values|Props)\(/g, "__spread(")
    .replaceAll("__objRest(", "__rest(");
  return `${calls}\nimport { spread as __spread, rest as __rest } from ${COPY};`;
}

/**
 * It leaves libraries alone, since they may spread beside a getter.
 * @type {import("esbuild").Plugin}
 */
export const fastSpreads = {
  name: "fast-spreads",
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: await withoutSpreads(await readFile(path, "utf8")),
    }));
  },
};
