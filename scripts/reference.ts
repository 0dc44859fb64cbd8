// The pages of docs/reference, from the CRDs' schemas and the command line's parser.
import type { Argument, Command, Option } from "commander";
import { z } from "zod";
import { crds } from "../src/apis/registry.ts";
import { type JsonSchema, KEEPS_UNKNOWN } from "../src/core/crd.ts";
import { playgroundCommand } from "../src/playground/command.ts";
import { releaseSchema } from "../src/release/schema.ts";
import { controllerCommand } from "../src/tools/cli/controller.ts";
import { sluiceProgram } from "../src/tools/cli/program.ts";

const NOTICE = "<!-- Written by `npm run docs`. Change the schemas or the parser, not this file. -->";
/** A smaller shape is easier to read in place than behind a link. */
const SHARED_FROM_FIELDS = 3;
/** Fields whose shape is documented elsewhere. */
const BORROWED: Record<string, string> = {
  conditions: "condition",
  filters: "Gateway API's HTTPRouteFilter",
  profile:
    "the spec of a [WorkloadProfile](#workloadprofile), with `resource`, `workloadType` and `returnsAsLatest`",
  stableTemplate: "pod template",
};
const STANDARD_FIELDS = ["apiVersion", "kind", "metadata"];

/** Each page's text, by its file's name. */
export function referencePages(): Record<string, string> {
  const kinds = crds([]).flatMap(({ spec }) =>
    spec.versions.map(({ name, schema }) => ({
      apiVersion: `${spec.group}/${name}`,
      names: spec.names,
      scope: spec.scope,
      // The CRD leaves most of a Release open.
      schema: spec.names.kind === "Release" ? wholeRelease() : schema.openAPIV3Schema,
    })),
  );
  const apis = [...new Set(kinds.map(({ apiVersion }) => apiVersion))].toSorted().map((apiVersion) => ({
    apiVersion,
    file: `${apiVersion.replace("/", "-")}.md`,
    kinds: kinds.filter((kind) => kind.apiVersion === apiVersion),
  }));
  const index = apis.map(({ apiVersion, file, kinds }) => [
    `[\`${apiVersion}\`](${file})`,
    kinds.map(({ names: { kind } }) => `[${kind}](${file}#${kind.toLowerCase()})`).join(", "),
  ]);
  return {
    "README.md": page("Reference", [
      table(["Page", "Has"], [["[Command line](cli.md)", "Every command and flag"], ...index]),
      "These pages give what the schemas say. [Admission](../admission.md#validation) has further rules, and the pages on [Rollouts](../rollout.md), [guards](../guards.md) and [checks](../checks.md) have the defaults that Sluice itself applies.",
      "In a field's path, `[]` stands for each item of a list, and `*` for each value of a map. A required field is required only where its parent is given.",
    ]),
    "cli.md": page(
      "Commands and flags",
      commandSections(sluiceProgram(playgroundCommand(), controllerCommand())),
    ),
    ...Object.fromEntries(apis.map((api) => [api.file, page(api.apiVersion, kindSections(api.kinds))])),
  };
}

function wholeRelease(): JsonSchema {
  const schema = z.toJSONSchema(releaseSchema, { target: "openapi-3.0", io: "input" });
  return JSON.parse(JSON.stringify(schema), (_key, node) => {
    if (node?.properties) {
      // Most parts are open only to what a newer version may store.
      node[KEEPS_UNKNOWN] = Boolean(node.additionalProperties);
      delete node.additionalProperties;
    }
    if (node) flatten(node);
    return node;
  });
}

/** Shows a union of objects as one, with the fields of all its cases. */
function flatten(node: JsonSchema): void {
  const cases = (node.anyOf ?? node.oneOf ?? []) as JsonSchema[];
  if (cases.length === 0 || cases.some(({ type }) => type !== "object")) return;
  const properties: Record<string, JsonSchema> = {};
  for (const [name, field] of cases.flatMap(fieldsOf).filter(([, each]) => !each.not)) {
    const known = properties[name];
    const values = known?.enum && field.enum && { enum: [...new Set([...known.enum, ...field.enum])] };
    properties[name] = { ...field, ...known, ...values };
  }
  const required = Object.keys(properties).filter((name) =>
    cases.every((each) => each.required?.includes(name)),
  );
  Object.assign(node, { type: "object", properties, required });
}

function page(title: string, sections: string[]): string {
  return `${[`# ${title}`, NOTICE, ...sections].filter(Boolean).join("\n\n")}\n`;
}

export function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return rows.length > 0 ? [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n") : "";
}

const code = (value: unknown): string => `\`${String(value)}\``;
/** Descriptions are plain text but for their code spans. */
const prose = (text = ""): string =>
  text.replace(/`[^`]*`|[<*]|\s+/g, (part) => (/^[<*]/.test(part) ? `\\${part}` : part.trim() || " "));

function commandSections(program: Command): string[] {
  const help = program.createHelp();
  const commands = help.visibleCommands(program).filter((command) => program.commands.includes(command));
  const optionRow = (option: Option): string[] => [code(option.flags), prose(help.optionDescription(option))];
  const argumentRow = (argument: Argument): string[] => [
    code(argument.name()),
    prose(help.argumentDescription(argument)),
  ];
  const rowsOf = (command: Command): string[][] => [
    ...command.registeredArguments.map(argumentRow),
    ...command.options.filter(({ hidden }) => !hidden).map(optionRow),
  ];
  const uses = tally(commands.flatMap(rowsOf).map(String));
  const isCommon = (row: string[]): boolean => (uses.get(String(row)) ?? 0) > commands.length / 4;
  const common = new Map(
    commands
      .flatMap(rowsOf)
      .filter(isCommon)
      .map((row) => [String(row), row]),
  );
  return [
    "[Command line](../cli.md) explains the commands.",
    "## Common arguments",
    table(["Argument", "Meaning"], [...common.values()]),
    ...commands.flatMap((command) => {
      const taken = rowsOf(command)
        .filter(isCommon)
        .map(([term = ""]) => term.replace(/[, ].*/, "`"));
      const also = taken.length > 0 ? ` Takes the [common](#common-arguments) ${taken.join(", ")}.` : "";
      return [
        `## ${command.name()}`,
        `${code(help.commandUsage(command))}: ${prose(command.description())}.${also}`,
        table(
          ["Argument", "Meaning"],
          rowsOf(command).filter((row) => !isCommon(row)),
        ),
      ];
    }),
  ];
}

function tally(items: string[]): Map<string, number> {
  return items.reduce((counts, item) => counts.set(item, (counts.get(item) ?? 0) + 1), new Map());
}

interface Kind {
  names: { kind: string; plural: string; shortNames?: string[] };
  scope: string;
  schema: JsonSchema;
}

/** A kind's table, and then one for each shape that the page's kinds have in several places. */
function kindSections(kinds: Kind[]): string[] {
  const shared = sharedShapes(kinds);
  const tableOf = (schema: JsonSchema): string =>
    table(["Field", "Type", "Meaning"], [...fieldRows(schema, "", shared)]);
  return [
    ...kinds.flatMap(({ names, scope, schema }) => {
      const own = Object.entries(schema.properties ?? {}).filter(([name]) => !STANDARD_FIELDS.includes(name));
      const aliases = [names.plural, ...(names.shortNames ?? [])].map(code).join(", ");
      return [
        `## ${names.kind}`,
        `${prose(schema.description)} Scope: ${scope}. Names: ${aliases}.`.trim(),
        tableOf({ ...schema, properties: Object.fromEntries(own) }),
      ];
    }),
    shared.size > 0 ? "## Shared shapes" : "",
    ...[...shared.values()].flatMap(({ title, schema }) => [`### ${title}`, tableOf(schema)]),
  ];
}

type Shapes = Map<string, { title: string; schema: JsonSchema }>;

function sharedShapes(kinds: Kind[]): Shapes {
  const firstPaths = new Map<string, string[]>();
  const shared: Shapes = new Map();
  const titles = new Set(kinds.map(({ names }) => names.kind));
  const visit = (parent: JsonSchema, path: string[]): void => {
    for (const [name, field] of fieldsOf(parent)) {
      const { schema } = innermost(field);
      const key = shapeOf(schema);
      const first = firstPaths.get(key);
      if (BORROWED[name]) continue;
      if (!first) {
        firstPaths.set(key, [...path, name]);
        visit(schema, [...path, name]);
      } else if (!shared.has(key) && fieldsOf(schema).length >= SHARED_FROM_FIELDS) {
        const words = first.map((word) => word.replace(/^./, (first) => first.toUpperCase()));
        const longerAndLonger = words.map((_, index) => words.slice(-1 - index).join(""));
        const title = longerAndLonger.find((each) => !titles.has(each)) ?? words.join("");
        titles.add(title);
        shared.set(key, { title, schema });
      }
    }
  };
  for (const { names, schema } of kinds) visit(schema, [names.kind]);
  return shared;
}

const fieldsOf = ({ properties = {} }: JsonSchema) => Object.entries(properties) as [string, JsonSchema][];
const shapeOf = ({ properties, required }: JsonSchema): string => JSON.stringify([properties, required]);

/** What lists and maps hold in the end, with the words and the path that lead to it. */
function innermost(schema: JsonSchema): { schema: JsonSchema; words: string; path: string } {
  const held = schema.items ?? schema.additionalProperties;
  if (typeof held !== "object") return { schema, words: "", path: "" };
  const inner = innermost(held as JsonSchema);
  const [words, path] = schema.items ? ["list of ", "[]"] : ["map of ", ".*"];
  return { schema: inner.schema, words: words + inner.words, path: path + inner.path };
}

function* fieldRows(parent: JsonSchema, prefix: string, shared: Shapes): Generator<string[]> {
  for (const [name, field] of fieldsOf(parent)) {
    const { schema, words, path } = innermost(field);
    const title = shared.get(shapeOf(schema))?.title;
    const named = BORROWED[name] ?? (title && `[${title}](#${title.toLowerCase()})`);
    const type = words + (named ?? typeOf(schema));
    const required = parent.required?.includes(name) ? ", required" : "";
    const ofEach = schema === field ? "" : limitsOf(schema).join(" ");
    const about = prose(field.description ?? schema.description);
    const meaning = [about, ...limitsOf(field), ofEach && `Each: ${ofEach}`];
    const hasRows = !named && fieldsOf(schema).length > 0;
    const row = [code(prefix + name), type + required, meaning.join(" ").trim()];
    // The paths below it already say that it is an object, or a list of them.
    if (!hasRows || required || row[2]) yield row;
    if (hasRows) yield* fieldRows(schema, `${prefix}${name}${path}.`, shared);
  }
}

function typeOf(schema: JsonSchema): string {
  if (schema["x-kubernetes-int-or-string"]) return "integer or string";
  if (schema[KEEPS_UNKNOWN]) return schema.type ? "open object" : "any";
  return schema.format === "date-time" ? "time" : String(schema.type);
}

function limitsOf(schema: JsonSchema): string[] {
  const int32 = 2 ** 31 - 1;
  const bounds = (min: number | undefined, max: number | undefined, unit: string): string[] => [
    ...(min !== undefined && min > -int32 ? [`At least ${min}${unit}${unit && min !== 1 ? "s" : ""}.`] : []),
    ...(max !== undefined && max < int32 ? [`At most ${max}${unit}${unit && max !== 1 ? "s" : ""}.`] : []),
  ];
  return [
    ...(schema.enum && schema.type !== "boolean"
      ? [`One of ${schema.enum.map((value) => code(value || '""')).join(", ")}.`]
      : []),
    ...bounds(schema.minimum, schema.maximum, ""),
    ...bounds(schema.minItems, schema.maxItems, " item"),
    ...bounds(schema.minLength, schema.maxLength, " character"),
    ...(schema.pattern ? [`Matches ${code(schema.pattern)}.`] : []),
    ...(schema.default === undefined ? [] : [`Default ${code(JSON.stringify(schema.default))}.`]),
  ];
}
