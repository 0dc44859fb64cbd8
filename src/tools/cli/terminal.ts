// All that commands print goes through here, so that no text from a cluster or a file can steer the terminal.

export type Tone = "bold" | "dim" | "green" | "yellow" | "red" | "cyan";
export type Part = string | { text: string; tone: Tone | undefined };

/** One line. A line break in a part becomes a space, so that no text can pass for a line of ours. */
export type Line = Part[];

// Control characters but the line break, and the marks that reorder or break text.
const UNSAFE = /[^\P{Cc}\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** The escape is also JSON's, so JSON keeps its meaning. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Quotes a word, if it needs that, for a command that the user is to paste into a shell. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function say(text: string): void {
  process.stdout.write(`${harmless(text)}\n`);
}

/** For a person who is watching, and not for a pipe. */
export function note(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

export function warn(text: string): void {
  note(`warning: ${text}`);
}

export async function printData(data: unknown, format: "json" | "yaml"): Promise<void> {
  if (format === "json") return say(JSON.stringify(data, null, 2));
  const { toYaml } = await import("../manifests/write.ts");
  say(toYaml(data).trimEnd());
}

/** As `kubectl apply -f -` takes them: a List in JSON, or else YAML documents. */
export async function printObjects(items: object[], format: "json" | "yaml" = "yaml"): Promise<void> {
  if (format === "json") return printData({ apiVersion: "v1", kind: "List", items }, format);
  for (const [index, item] of items.entries()) {
    if (index > 0) say("---");
    await printData(item, format);
  }
}

export function textOf(part: Part): string {
  return harmless((typeof part === "string" ? part : part.text).replace(/\s*\n\s*/g, " "));
}

export function render(line: Line, colour = false): string {
  // An import would load all of node:util at every start.
  const { styleText } = process.getBuiltinModule("node:util");
  const paint = (part: Part): string =>
    colour && typeof part !== "string" && part.tone
      ? styleText(part.tone, textOf(part), { validateStream: false })
      : textOf(part);
  return line.map(paint).join("").trimEnd();
}

export function show(lines: Line[]): void {
  const colour = isScreen() && !process.env.NO_COLOR;
  process.stdout.write(lines.map((line) => `${render(line, colour)}\n`).join(""));
}

export function isScreen(): boolean {
  return process.stdout.isTTY && process.env.TERM !== "dumb";
}

/** Shows lines in the place of the last ones, as far as they fit the screen. */
export function redraw(lines: Line[]): void {
  const { rows, columns } = process.stdout;
  let room = (rows || Number.POSITIVE_INFINITY) - 2;
  const fitting = lines.filter(
    (line) => (room -= Math.ceil(render(line).length / (columns || 80)) || 1) >= 0,
  );
  const hidden = lines.length - fitting.length;
  process.stdout.write("\u001b[H\u001b[J");
  show(hidden > 0 ? [...fitting, [{ text: `… and ${hidden} more lines`, tone: "dim" }]] : fitting);
}
