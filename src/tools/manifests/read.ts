import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { LIMITS, overLimit } from "../../core/limits.ts";
import { ParseBudget } from "./budget.ts";
import { type Manifest, ManifestError } from "./manifest.ts";
import { parseManifests } from "./parse.ts";

const EXTENSION = /\.(ya?ml|json)$/i;

interface ReadOptions {
  /** Read folders within folders too. */
  recursive?: boolean;
  /** What the source `-` stands for. */
  stdin?: AsyncIterable<Uint8Array>;
}

/** The objects in files, folders and `-`, in order. Throws a `ManifestError`, also if there are none. */
export async function readManifests(sources: string[], options: ReadOptions = {}): Promise<Manifest[]> {
  const { recursive = false } = options;
  const texts = new Map<string, { text: string; skipOthers: boolean }>();
  let room = LIMITS.input.most;
  // Everything is read before anything is parsed, so that too large an input is refused at once.
  for (const source of new Set(sources)) {
    for await (const path of source === "-" ? [source] : filesAt(source, recursive)) {
      if (texts.size >= LIMITS.files.most) throw new ManifestError(source, overLimit(LIMITS.files));
      const file = nameOfSource(path);
      if (texts.has(file)) continue;
      const stream = path === "-" ? (options.stdin ?? process.stdin) : createReadStream(path);
      const bytes = await naming(file, bytesOf(stream, file, room));
      room -= bytes.length;
      texts.set(file, { text: decode(bytes, file), skipOthers: path !== source });
    }
  }
  const budget = new ParseBudget();
  const manifests = [...texts].flatMap(([file, { text, skipOthers }]) =>
    parseManifests(text, file, { skipOthers, budget }),
  );
  if (manifests.length > 0) return manifests;
  const hint =
    recursive || texts.size > 0 ? "" : ": no file ends in .yaml, .yml or .json; -R looks in subfolders";
  throw new ManifestError(sources.map(nameOfSource).join(", "), `no Kubernetes objects found${hint}`);
}

function nameOfSource(path: string): string {
  return path === "-" ? "<stdin>" : path;
}

/** Hidden entries are left out, and links to folders are not followed. */
async function* filesAt(path: string, recursive: boolean): AsyncGenerator<string> {
  if (!(await naming(path, stat(path))).isDirectory()) return yield path;
  const entries = await naming(path, readdir(path, { withFileTypes: true }));
  for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    const child = join(path, entry.name);
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory()) yield* recursive ? filesAt(child, true) : [];
    else if (EXTENSION.test(entry.name) && (await naming(child, stat(child))).isFile()) yield child;
  }
}

async function bytesOf(stream: AsyncIterable<Uint8Array>, file: string, room: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > room) throw new ManifestError(file, overLimit(LIMITS.input));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** As YAML has it: UTF-8, unless a byte order mark says UTF-16, as PowerShell writes. */
function decode(bytes: Buffer, file: string): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // It is refused below.
  }
  throw new ManifestError(file, "not UTF-8 text: save it as UTF-8");
}

/** Puts a system error in plain words, with the file's name. */
async function naming<T>(file: string, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    const [, words] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
    throw words ? new ManifestError(file, words) : error;
  }
}
