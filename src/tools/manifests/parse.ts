import { Composer, CST, type Document, Lexer, LineCounter, Parser, type ScalarTag } from "yaml";
import { isObject } from "../../core/json.ts";
import { LIMITS } from "../../core/limits.ts";
import type { KubeObject } from "../../core/objects.ts";
import { ParseBudget } from "./budget.ts";
import { type Manifest, ManifestError, type Path, type FilePosition } from "./manifest.ts";
import { type Fail, TOO_DEEP, UNRENDERED, Values } from "./values.ts";

/** What Kubernetes keeps of YAML 1.1. Dates and times stay text there. */
const OLD_SCALARS: ScalarTag[] = [
  scalar("bool", /^(y|Y|yes|Yes|YES|on|On|ON)$/, () => true),
  scalar("bool", /^(n|N|no|No|NO|off|Off|OFF)$/, () => false),
  scalar("int", /^[-+]?0[0-7]+$/, (text) => Number.parseInt(text, 8)),
];

/** Patterns in a line that cannot be parsed, with a more helpful message than the parser's. */
const CAUSES: [RegExp, string][] = [
  [/\{\{/, UNRENDERED],
  [/\u00a0/, "this line has a no-break space: type a plain one"],
  [/^\s*```/, "remove the Markdown fences"],
  [/^\s*\/[/*]/, "a comment starts with #"],
];

interface ParseOptions {
  /** The file was only found in a folder, so it may be about something else, as a chart's values are. */
  skipOthers?: boolean;
  budget?: ParseBudget;
}

/** The objects in YAML or JSON text, with Lists unpacked. Throws a `ManifestError`. */
export function parseManifests(given: string, file: string, options: ParseOptions = {}): Manifest[] {
  const { skipOthers, budget = new ParseBudget() } = options;
  // Files that were joined may each have brought a byte order mark.
  const text = given.replace(/\r\n?/g, "\n").replace(/^\uFEFF/gm, "");
  const lines = new LineCounter();
  lines.addNewLine(0);
  let template: string | undefined;
  const placeAt = (offset: number, from = template): FilePosition => ({
    file,
    line: lines.linePos(offset).line,
    ...(from && { template: from }),
  });
  const fail = (offset: number, reason: string): never => {
    throw new ManifestError(placeAt(offset), reason);
  };

  const failAsInvalid: Fail = (offset, message) => {
    const line = text.slice(text.lastIndexOf("\n", offset) + 1).split("\n", 1)[0];
    const [, cause = message] = CAUSES.find(([sign]) => sign.test(line ?? "")) ?? [];
    return fail(offset, `not valid YAML or JSON: ${cause}`);
  };

  // The lexer keeps nothing in memory, so too large an input is refused before it is parsed.
  for (const _ of new Lexer().lex(text)) {
    const refusal = budget.use("tokens");
    if (refusal) throw new ManifestError(file, refusal);
  }
  const values = new Values(fail, budget);
  const manifests: Manifest[] = [];
  for (const { contents, errors, range } of documentsOf(tokensOf(text, lines, fail), text.length)) {
    const start = contents?.range[0] ?? range[0];
    template = /^# Source: (\S+)$/m.exec(text.slice(range[0], start))?.[1];
    const [error] = errors;
    if (error) failAsInvalid(error.pos[0], error.message);
    const root = values.ofDocument(contents);
    if (root === null || (skipOthers && isOther(root))) continue;
    const from = template;
    const locate = (path: Path): FilePosition => placeAt(values.offsetOf(root, path) ?? start, from);
    for (const manifest of unpack(root, [], locate)) {
      const refusal = budget.use("objects");
      if (refusal) throw new ManifestError(manifest.locate(), refusal);
      manifests.push(manifest);
    }
  }
  return manifests;
}

/** Stops at the first token that cannot be parsed, since only the first error is reported. */
function* documentsOf(tokens: Iterable<CST.Token>, end: number): Generator<Document.Parsed> {
  const composer = new Composer({
    schema: "core",
    customTags: (tags) => [...OLD_SCALARS, ...tags],
    resolveKnownTags: false,
    // The library's check takes quadratic time.
    uniqueKeys: false,
  });
  for (const token of tokens) {
    yield* withoutStackTraces(() => [...composer.next(token)]);
    if (token.type === "error") break;
  }
  yield* composer.end(true, end);
}

/** The library makes an Error for each bad token, and a file may have millions. Their stacks would take gigabytes. */
function withoutStackTraces<T>(compute: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return compute();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Feeds the parser by hand, to refuse deep nesting before anything recurses. */
function* tokensOf(text: string, lines: LineCounter, fail: Fail): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  const json = text.trimStart().startsWith("{");
  let last = "";
  for (const lexeme of new Lexer().lex(text)) {
    // One JSON object after another, as jq prints them.
    if (json && last === "}" && lexeme === "{" && parser.stack.length <= 2) {
      yield* parser.end();
      yield* parser.next(CST.DOCUMENT);
    }
    yield* parser.next(lexeme);
    if (parser.stack.length > LIMITS.nesting.most + 2) fail(parser.offset, TOO_DEEP);
    last = lexeme.trim() || last;
  }
  yield* parser.end();
}

function* unpack(value: unknown, at: Path, locate: (path: Path) => FilePosition): Generator<Manifest> {
  const refuse = (reason: string, ...path: Path): ManifestError =>
    new ManifestError(locate([...at, ...path]), reason);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* unpack(item, [...at, index], locate);
    return;
  }
  if (!isObject(value)) throw refuse("expected a Kubernetes object, with apiVersion, kind and metadata");
  for (const field of ["apiVersion", "kind"]) {
    if (!value[field] || typeof value[field] !== "string") throw refuse(`the object has no ${field}`, field);
  }
  const { apiVersion, kind } = value as unknown as KubeObject;
  if (apiVersion.startsWith("kustomize.config.k8s.io/")) return;
  if (kind === "List" || (kind.endsWith("List") && Array.isArray(value.items))) {
    // The API server leaves the type out of the items of a typed list.
    const type = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
    for (const item of [value.items].flat().filter(isObject)) Object.assign(item, { ...type, ...item });
    yield* unpack(value.items ?? [], [...at, "items"], locate);
    return;
  }
  const fault = nameFault(value.metadata);
  if (fault) throw refuse(fault.reason, "metadata", fault.field);
  yield { object: value as unknown as KubeObject, locate: (path = []) => locate([...at, ...path]) };
}

function nameFault(metadata: unknown): { field: string; reason: string } | undefined {
  const { generateName, name = generateName, namespace = "" } = isObject(metadata) ? metadata : {};
  if (name === undefined || name === "") return { field: "name", reason: "the object has no metadata.name" };
  const [field] = Object.entries({ name, namespace }).find(([, text]) => typeof text !== "string") ?? [];
  return field ? { field, reason: `metadata.${field} must be text: put it in quotes` } : undefined;
}

function isOther(root: unknown): boolean {
  return ![root].flat().some((each) => isObject(each) && ("kind" in each || "metadata" in each));
}

function scalar(type: string, test: RegExp, resolve: (text: string) => unknown): ScalarTag {
  return { tag: `tag:yaml.org,2002:${type}`, default: true, test, resolve };
}
