// Code that Vitest loads reads every import through a getter, and runs several times slower for it.
// So Vitest loads only the test files, and Node loads what they import.

import { register } from "node:module";

process.setSourceMapsEnabled(true);
const assignsSpreads = new URL(import.meta.url).searchParams.has("assignsSpreads");
register("./typescript-hooks.js", import.meta.url, { data: { assignsSpreads } });
