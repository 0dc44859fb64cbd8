import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { parseManifests } from "../../../../src/tools/manifests/parse.ts";
import { readManifests } from "../../../../src/tools/manifests/read.ts";
import { toYaml } from "../../../../src/tools/manifests/write.ts";

const a = { apiVersion: "v1", kind: "Service", metadata: { name: "a" }, spec: { selector: { app: "web" } } };
const b = { ...a, metadata: { name: "b" } };
const CLEAN = `${toYaml(a)}---\n${toYaml(b)}`;
const HEAD = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n";

const piped = (bytes: string | Uint8Array) =>
  readManifests(["-"], { stdin: Readable.from([Buffer.from(bytes)]) });
const specOf = (text: string) => parseManifests(HEAD + text, "f")[0].object.spec;

test.each<[string, string | Uint8Array]>([
  ["CRLF and a BOM", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["joined files with BOMs", `\uFEFF${toYaml(a)}---\n\uFEFF${toYaml(b)}`],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["empty documents and comments", `# top\n---\n---\n# none\n---\n${CLEAN}...\n---\n`],
  ["a List", toYaml({ apiVersion: "v1", kind: "List", items: [a, b] })],
  [
    "a typed list",
    toYaml({
      apiVersion: "v1",
      kind: "ServiceList",
      items: [a, b].map(({ metadata, spec }) => ({ metadata, spec })),
    }),
  ],
  ["a JSON array with tabs", JSON.stringify([a, b], null, "\t")],
  ["a stream of JSON", `${JSON.stringify(a, null, 2)}\n${JSON.stringify(b)}`],
  ["null fields", CLEAN.replaceAll("metadata:\n", "status:\nmetadata:\n  annotations: ~\n")],
  ["anchors and merges", `- &a ${JSON.stringify(a)}\n- metadata: {name: b}\n  <<: [*a, {kind: Other}]`],
])("reads %s as it reads a clean file", async (_, bytes) => {
  expect((await piped(bytes)).map(({ object }) => object)).toEqual([a, b]);
});

test("reads scalars as Kubernetes does, and writes them so that they read the same", () => {
  const spec = specOf("spec: [yes, Off, 0644, 2030-01-01, 1:30, ., 1e3, '7']");
  expect(spec).toEqual([true, false, 420, "2030-01-01", "1:30", ".", 1000, "7"]);
  const texts = ["yes", "n", "0644", "1e3", "a\tb", "\u001b[2J\nx"];
  expect(specOf(toYaml({ spec: texts }))).toEqual(texts);
  expect(Object.keys(specOf("spec: {__proto__: {a: 1}}"))).toEqual(["__proto__"]);
});

test("locates a field, through aliases, or else its nearest parent", () => {
  const text = `---\n# Source: chart/a.yaml\n${HEAD}x: &port\n  port: 80\nspec:\n  ports:\n    - {}\n    - <<: *port\n---\n${HEAD}`;
  const [first, second] = parseManifests(text, "f");
  expect(first.locate(["spec", "ports", 1, "port"])).toEqual({
    file: "f",
    line: 7,
    template: "chart/a.yaml",
  });
  expect(first.locate(["spec", "ports", 0, "name"]).line).toBe(10);
  expect(second.locate()).toEqual({ file: "f", line: 13 });
});

describe("refuses", () => {
  test.each<[string, string | Uint8Array, RegExp]>([
    ["bad YAML", `${HEAD}spec:\n\tx: 1`, /^<stdin>:5: not valid YAML/],
    ["a repeated key", `${HEAD}kind: Pod`, /:4: the key "kind" is given twice/],
    ["a template", `${HEAD}spec: {{ .Values.spec }}`, /:4: this looks like a template/],
    ["a no-break space", `${HEAD}spec:\u00a0x\nstatus: {}`, /:4: .*no-break space/],
    ["no kind", "apiVersion: v1\nmetadata: {name: a}", /:1: the object has no kind/],
    ["no name", "apiVersion: v1\nkind: Pod", /has no metadata.name/],
    ["a name that is no text", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: 7", /:4: .* in quotes/],
    ["prose", "hello", /expected a Kubernetes object/],
    ["nothing", "# empty\n", /^<stdin>: no Kubernetes objects/],
    ["binary data", Buffer.from([0xc3, 0x28]), /not UTF-8/],
    ["an alias in its own anchor", `${HEAD}spec: &s {a: *s}`, /no anchor &s/],
  ])("%s", async (_, bytes, message) => {
    await expect(piped(bytes)).rejects.toThrow(message);
  });
});

test("reads a folder's manifests in order, and skips its other files", async () => {
  const root = mkdtempSync(join(tmpdir(), "manifests-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const files = {
    "a.YML": toYaml(a),
    "sub/b.json": JSON.stringify(b),
    "values.yaml": "replicas: 3",
    "kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization",
    "README.md": "[",
    ".git/x.yaml": "[",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  symlinkSync(root, join(root, "sub/loop"));
  const names = async (recursive: boolean) =>
    (await readManifests([root], { recursive })).map(({ object }) => object.metadata.name);
  expect(await names(false)).toEqual(["a"]);
  expect(await names(true)).toEqual(["a", "b"]);
  await expect(readManifests([join(root, "values.yaml")])).rejects.toThrow("has no apiVersion");
  await expect(readManifests([join(root, "x")])).rejects.toThrow("x: no such file or directory");
});
