import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { referencePages } from "../../scripts/reference.ts";
import { withRouterTable } from "../../scripts/routers.ts";
import { lint } from "../../src/tools/lint/lint.ts";
import { clusterOf } from "../../src/tools/lint/cluster.ts";
import type { Manifest } from "../../src/tools/manifests/manifest.ts";
import { parseManifests } from "../../src/tools/manifests/parse.ts";
import { readManifests } from "../../src/tools/manifests/read.ts";
import { TOOLS } from "../support/manifests/shop.ts";
import { anchorsOf, blocksOf, exists, linksOf, PAGES, read, ROOT } from "./pages.ts";

test("docs/reference is what `npm run docs` writes", () => {
  const kept = readdirSync(join(ROOT, "docs/reference")).map((name) => [
    name,
    read(`docs/reference/${name}`),
  ]);
  expect(Object.fromEntries(kept)).toEqual(referencePages());
});

test("the table of routers is what `npm run docs` writes", () => {
  const page = read("docs/traffic.md");
  expect(page).toBe(withRouterTable(page));
});

test("every relative link leads to a file, and to a heading in it", () => {
  const links = PAGES.flatMap((page) => linksOf(read(page)).map((target) => ({ page, target })));
  const broken = links.filter(({ page, target }) => {
    if (/^\w+:/.test(target)) return false;
    const [path, anchor] = target.split("#");
    const file = path ? join(dirname(page), path) : page;
    return !exists(file) || (anchor !== undefined && !anchorsOf(read(file)).includes(anchor));
  });
  expect(links).not.toEqual([]);
  expect(broken).toEqual([]);
});

describe("lint finds no fault in", () => {
  // An example need not show every object that it names.
  const faultsIn = (manifests: Manifest[]) =>
    lint(clusterOf(manifests, undefined), TOOLS)
      .filter(({ rule }) => rule !== "not-found")
      .map(({ file, line, field, message }) => `${file}:${line}: ${field}: ${message}`);

  const guardWith = (spec: object) => ({
    apiVersion: "sluice.dev/v1alpha1",
    kind: "RolloutGuard",
    metadata: { name: "shop" },
    spec: { rollouts: ["shop"], ...spec },
  });
  const rolloutWith = (canary: object) => ({
    apiVersion: "rollouts.kruise.io/v1beta1",
    kind: "Rollout",
    metadata: { name: "shop" },
    spec: {
      workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "shop" },
      strategy: { canary: { steps: [{ replicas: 1, traffic: "5%" }], ...canary } },
    },
  });
  /** A block that shows part of an object is completed, by its first key. Any other must only be YAML. */
  const WHOLES = {
    checks: guardWith,
    hooks: guardWith,
    schedule: guardWith,
    notifications: guardWith,
    steps: rolloutWith,
    trafficRoutings: rolloutWith,
  };

  function manifestsIn(text: string, page: string) {
    if (/^(apiVersion|kind):/m.test(text)) return parseManifests(text, page);
    const part = parse(text);
    const whole = WHOLES[Object.keys(part)[0]];
    return whole ? parseManifests(JSON.stringify(whole(part)), page) : [];
  }

  test.each(
    PAGES.flatMap((page) => blocksOf(read(page), "yaml").map(({ line, text }) => [page, line, text])),
  )("%s:%d", (page, _, text) => expect(faultsIn(manifestsIn(text, page))).toEqual([]));

  test.each(readdirSync(join(ROOT, "examples")))("examples/%s", async (name) => {
    const manifests = await readManifests([join(ROOT, "examples", name)], { recursive: true });
    expect(manifests).not.toEqual([]);
    expect(faultsIn(manifests)).toEqual([]);
  });
});

test("the source has every message that troubleshooting.md quotes", () => {
  const source = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts") && !name.endsWith(".test.ts"))
    .map((name) => read(join("src", name)))
    .join("\n");
  const phrases = [...read("docs/troubleshooting.md").matchAll(/^\| (`.*?) \|/gm)]
    .flatMap(([, cell]) => cell.match(/`[^`]+`/g))
    .flatMap((quote) => quote.slice(1, -1).split("…"))
    .map((phrase) => phrase.trim());
  expect(phrases).not.toEqual([]);
  expect(phrases.filter((phrase) => !source.includes(phrase))).toEqual([]);
});
