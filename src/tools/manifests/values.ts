// YAML nodes as plain JSON, with the offset of every field.

import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type YAMLMap } from "yaml";
import { isObject } from "../../core/json.ts";
import { LIMITS, overLimit } from "../../core/limits.ts";
import type { ParseBudget } from "./budget.ts";
import type { Path } from "./manifest.ts";

export type Fail = (offset: number, reason: string) => never;
type Node = ParsedNode | null;

export const TOO_DEEP = overLimit(LIMITS.nesting);
export const UNRENDERED = "this looks like a template: render it first, as with helm template";

export class Values {
  readonly #fail: Fail;
  readonly #budget: ParseBudget;
  readonly #offsets = new WeakMap<object, Map<string | number, number>>();
  /** An anchor counts once its node is complete, so none can contain itself. */
  readonly #anchors = new Map<string, ParsedNode>();
  readonly #complete = new Set<ParsedNode>();
  readonly #targets = new Map<Alias, ParsedNode>();

  constructor(fail: Fail, budget: ParseBudget) {
    this.#budget = budget;
    this.#fail = fail;
  }

  ofDocument(node: Node): unknown {
    // These maps keep the nodes alive, which are many times larger than their values.
    for (const known of [this.#anchors, this.#complete, this.#targets]) known.clear();
    return this.#of(node, 0);
  }

  /** The offset of the last part of the path that exists. */
  offsetOf(root: unknown, path: Path): number | undefined {
    let [value, offset] = [root, undefined as number | undefined];
    for (const key of path) {
      const found = value instanceof Object ? this.#offsets.get(value)?.get(key) : undefined;
      if (found === undefined) break;
      [value, offset] = [(value as Record<string | number, unknown>)[key], found];
    }
    return offset;
  }

  #of(node: Node, depth: number): unknown {
    if (!node) return null;
    if (depth > LIMITS.nesting.most) this.#fail(node.range[0], TOO_DEEP);
    if (isAlias(node)) return this.#of(this.#resolve(node), depth);
    let value: unknown;
    if (isScalar(node)) value = node.value;
    else if (isMap(node)) value = this.#ofMap(node, depth);
    else {
      const items = node.items.map((item) => this.#of(item, depth + 1));
      this.#note(
        items,
        node.items.map((item, index) => [index, (item ?? node).range[0]]),
      );
      value = items;
    }
    if (typeof value === "number" && !Number.isFinite(value))
      this.#fail(node.range[0], "JSON has no such number: put it in quotes");
    if (node.anchor && !this.#complete.has(node)) {
      this.#complete.add(node);
      this.#anchors.set(node.anchor, node);
    }
    return value;
  }

  #resolve(alias: Alias.Parsed): ParsedNode {
    const [offset] = alias.range;
    const target = this.#targets.get(alias) ?? this.#anchors.get(alias.source);
    if (!target) this.#fail(offset, `no anchor &${alias.source} comes before this alias in its document`);
    this.#targets.set(alias, target);
    const refusal = this.#budget.use("aliased", target.range[1] - target.range[0] + 1);
    if (refusal) this.#fail(offset, refusal);
    return target;
  }

  #ofMap(map: YAMLMap.Parsed, depth: number): object {
    const own = new Map<string, { value: unknown; offset: number }>();
    const merged: typeof own = new Map();
    for (const pair of map.items) {
      const [offset] = (pair.key ?? map).range;
      const key = this.#of(pair.key, depth + 1);
      if (key instanceof Object) this.#fail(offset, UNRENDERED);
      const name = String(key as string | number | boolean | null);
      const value = this.#of(pair.value, depth + 1);
      if (own.has(name)) this.#fail(offset, `the key ${JSON.stringify(name)} is given twice: remove one`);
      if (name !== "<<") own.set(name, { value, offset });
      else for (const [field, entry] of this.#merge(value, offset)) merged.set(field, entry);
    }
    const entries = [...new Map([...merged, ...own])].filter(([, { value }]) => value !== null);
    const object = Object.fromEntries(entries.map(([name, { value }]) => [name, value]));
    this.#note(
      object,
      entries.map(([name, { offset }]) => [name, offset]),
    );
    return object;
  }

  #note(value: object, offsets: [key: string | number, offset: number][]): void {
    if (offsets.length > 0) this.#offsets.set(value, new Map(offsets));
  }

  /** Of several maps, the first to have a key wins. */
  *#merge(given: unknown, at: number): Generator<[string, { value: unknown; offset: number }]> {
    for (const source of [given].flat().toReversed()) {
      if (!isObject(source)) this.#fail(at, "<< needs a map, or a list of maps");
      for (const [name, value] of Object.entries(source))
        yield [name, { value, offset: this.offsetOf(source, [name]) ?? at }];
    }
  }
}
