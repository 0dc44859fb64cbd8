// Module hooks that let Node itself load TypeScript. `register.js` says why.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { transform } from "esbuild";

/** Whether `{ ...a, b }` becomes `Object.assign`. V8 gives each result of a spread a shape of its own, which slows all code that reads it. */
let assignsSpreads = false;

export function initialize(options) {
  ({ assignsSpreads } = options);
}

export async function load(url, context, next) {
  if (!url.endsWith(".ts")) return next(url, context);
  const path = fileURLToPath(url);
  const { code } = await transform(await readFile(path, "utf8"), {
    loader: "ts",
    format: "esm",
    target: "node20.19",
    sourcefile: path,
    sourcemap: "inline",
    sourcesContent: false,
    supported: { "object-rest-spread": !assignsSpreads },
  });
  return { format: "module", source: assignsSpreads ? withAssign(code) : code, shortCircuit: true };
}

/** The helpers that esbuild adds are slow. They are replaced within a line, so that the source map stays right. */
function withAssign(code) {
  return code.replace(/^var (__spreadValues|__spreadProps) = /gm, "var $1 = Object.assign, $1Unused = ");
}
