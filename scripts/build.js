// Bundles Sluice: node scripts/build.js [folder], by default into dist/.
import { chmod, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";
import { fastSpreads } from "./spread/plugin.js";

const root = join(import.meta.dirname, "..");
const outdir = resolve(process.argv[2] ?? join(root, "dist"));

// What the CommonJS libraries in the bundle expect to find.
const commonJsGlobals = [
  'import { createRequire as __createRequire } from "node:module";',
  "const require = __createRequire(import.meta.url);",
  "const __filename = import.meta.filename, __dirname = import.meta.dirname;",
].join("");

const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: { sluice: "src/main.ts", index: "src/index.ts", "lua-worker": "src/runtime/lua/worker.ts" },
  outdir,
  chunkNames: "chunk-[hash]",
  bundle: true,
  splitting: true,
  plugins: [fastSpreads],
  // Names stay, so that a stack trace in a log can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  banner: { js: commonJsGlobals },
  write: false,
}).catch(() => process.exit(1)); // esbuild has printed the errors.

const page = await build({
  absWorkingDir: join(root, "src/tools/dashboard/page"),
  entryPoints: [
    { in: "main.tsx", out: "dashboard" },
    { in: "index.html", out: "dashboard" },
    { in: "icon.svg", out: "dashboard-icon" },
  ],
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
  write: false,
}).catch(() => process.exit(1));

/**
 * Replaces a file in one step, since another `npm start` may be loading it.
 * @param {string} name
 * @param {string | Uint8Array} contents
 */
async function publish(name, contents) {
  const draft = join(outdir, `.${name}.${process.pid}`);
  await writeFile(draft, contents);
  if (name === "sluice.js") await chmod(draft, 0o755);
  await rename(draft, join(outdir, name));
}

/** @type {Map<string, string | Uint8Array>} */
const files = new Map(
  [...outputFiles, ...page.outputFiles].map(({ path, contents }) => [basename(path), contents]),
);
// The Lua interpreter looks for this beside the worker.
const wasm = createRequire(import.meta.url).resolve("wasmoon-lua5.1/dist/liblua5.1.wasm");
files.set(basename(wasm), await readFile(wasm));
// Lets the folder run wherever it is put.
files.set("package.json", '{ "type": "module" }\n');

await mkdir(outdir, { recursive: true });
await Promise.all([...files].map(([name, contents]) => publish(name, contents)));
for (const name of await readdir(outdir)) {
  if (/^chunk-\w+\.js$/.test(name) && !files.has(name)) await rm(join(outdir, name), { force: true });
}
