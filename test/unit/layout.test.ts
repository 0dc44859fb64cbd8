// Shows that each of the linter's rules about the layout can fail.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const ORDER = "layout(order)";
const VIEW = "layout(view)";

const CASES: [what: string, file: string, source: string, rule?: string][] = [
  ["an import from above", "engine/a.ts", 'export { a } from "../core/z.ts";'],
  ["an import from below", "engine/b.ts", 'import { a } from "../release/z.ts"; export default a;', ORDER],
  ["a type from below", "guards/c.ts", 'import type { A } from "../release/z.ts"; export type B = A;', ORDER],
  ["a type named in place", "guards/d.ts", 'export type B = import("../release/z.ts").A;', ORDER],
  ["a re-export from below", "core/e.ts", 'export * from "../engine/z.ts";', ORDER],
  ["a late import from below", "tools/cli/f.ts", 'await import("../../playground/z.ts");', ORDER],
  ["a later subfolder of runtime", "runtime/kube/g.ts", 'export { a } from "../loop/z.ts";', ORDER],
  ["a later subfolder of tools", "tools/lint/h.tsx", 'export { a } from "../client/z.ts";', ORDER],
  ["an import of a test", "tools/cli/i.ts", 'export { a } from "../../../test/z.ts";', ORDER],
  ["a folder that is not listed", "utils/j.ts", "export const a = 1;", ORDER],
  ["the clock in a decision", "apis/k.ts", "export const a = Date.now();", "eslint(no-restricted-globals)"],
  ["chance", "rehearsal/l.ts", "export const a = Math.random();", "eslint(no-restricted-properties)"],
  ["waiting", "release/m.ts", "export const a = async (): unknown => 1;", "oxc(no-async-await)"],
  ["I/O", "traffic/n.ts", 'export { stat } from "node:fs/promises";', "eslint(no-restricted-imports)"],
  ["a Release's progress", "apis/p.ts", "export const a = release.status.progress.step;", VIEW],
  ["progress from a status", "tools/cli/q.ts", "export const { progress } = release.status;", VIEW],
  ["progress from a Release", "apis/r.ts", "export const { status: { progress } } = release;", VIEW],
  ["progress where it is kept", "release/s.ts", "export const a = release.status.progress;"],
  ["the clock at the edge", "runtime/loop/o.ts", "export const a = Date.now();"],
];

const folder = mkdtempSync(join(tmpdir(), "sluice-layout-"));
let findings: { filename: string; code: string }[];

beforeAll(() => {
  for (const file of [".oxlintrc.json", "scripts/layout-rule.js", "package.json"])
    cpSync(join(ROOT, file), join(folder, file));
  for (const [, file, source] of CASES) {
    mkdirSync(dirname(join(folder, "src", file)), { recursive: true });
    writeFileSync(join(folder, "src", file), source);
  }
  const linter = join(ROOT, "node_modules/.bin/oxlint");
  const { stdout } = spawnSync(linter, ["--format=json", "src"], { cwd: folder, encoding: "utf8" });
  findings = JSON.parse(stdout).diagnostics;
});

afterAll(() => rmSync(folder, { recursive: true }));

test.for(CASES)("%s", ([, file, , rule]) => {
  const broken = findings.filter(({ filename }) => filename === `src/${file}`).map(({ code }) => code);
  if (rule) expect(broken).toContain(rule);
  else expect(broken).toEqual([]);
});
