import { join } from "node:path";
import { Command } from "commander";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { complete } from "../../../../src/tools/cli/completion.ts";
import { lookingCommands } from "../../../../src/tools/cli/looking.ts";
import { movingCommands } from "../../../../src/tools/cli/moving.ts";
import { asKubectlReads, timeoutOption } from "../../../../src/tools/cli/options.ts";
import { harmless, render } from "../../../../src/tools/cli/terminal.ts";

test("text can neither steer the terminal nor forge a line, and JSON keeps its meaning", () => {
  const text = "a\u001b[2J\r\u009b\u202e\nNext: x";
  expect(render([{ text, tone: "red" }], true)).toBe(
    "\u001b[31ma\\u001b[2J\\u000d\\u009b\\u202e Next: x\u001b[39m",
  );
  expect(JSON.parse(harmless(JSON.stringify(text)))).toBe(text);
});

test.each([
  ["re", "resume retry restart"],
  ["promote --s", "--step --state --skip-checks"],
  ["get -o ", "json yaml"],
  ["get --output = y", "yaml"],
  ["get --output=j", "--output=json"],
  ["get -n prod ", "owners-in-prod"],
  ["--namespace=prod abort --reason x ", "owners-in-prod"],
  ["get shop ", ""],
  ["ls -n ", "namespaces-in-undefined"],
])("completes %j", async (line, expected) => {
  const program = new Command();
  for (const command of [...lookingCommands(), ...movingCommands()]) program.addCommand(command);
  const found = await complete(program, line.split(" "), async (what, flags) => [
    `${what}-in-${flags.namespace}`,
  ]);
  expect(found.join(" ")).toBe(expected);
});

test("takes kubectl's flags before the command, and its durations", () => {
  expect(asKubectlReads(["-n", "a", "--context=b", "get", "x"])).toEqual([
    "get",
    "-n",
    "a",
    "--context=b",
    "x",
  ]);
  expect(asKubectlReads("-n=a lint -f=- -o=json -- -n=b".split(" ")).join(" ")).toBe(
    "lint -n a -f - -o json -- -n=b",
  );
  const parse = (text: string) => timeoutOption("").parseArg(text, 0);
  expect(parse("1h30m0.5s")).toBe(5_400_500);
  expect(() => parse("30")).toThrow("with its unit");
});

test("help loads no library but the parser", async () => {
  const { metafile } = await build({
    entryPoints: [join(import.meta.dirname, "../../../../src/main.ts")],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    metafile: true,
    write: false,
    plugins: [
      {
        name: "eager",
        setup: (bundler) =>
          bundler.onResolve({ filter: /./ }, ({ kind }) =>
            kind === "dynamic-import" ? { external: true } : undefined,
          ),
      },
    ],
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  const libraries = imports.filter(
    ({ external, kind, path }) => external && kind === "import-statement" && !/^(node:|\.)/.test(path),
  );
  expect(new Set(libraries.map(({ path }) => path))).toEqual(new Set(["commander"]));
});
