// Inputs that are nearly right, since those get furthest into a parser, and the rule that all must keep.

import { createContext, Script } from "node:vm";
import fc from "fast-check";
import { Problem } from "../../src/core/problem.ts";

const PIECES = [
  ...String.raw`{ } [ ] ( ) , : - . / \ * ? # & ! | > % = ~ + $ @ ' " <<: &a *a !!set --- ${"${"} 0 -1 1e999 99999999999999999999 NaN null true __proto__ constructor`.split(
    " ",
  ),
  "",
  ...Array.from(" \n\t\r\0`é😀\u2028\uFEFF"),
];
export const piece = fc.constantFrom(...PIECES);
export const text = fc.oneof(fc.string({ unit: piece, maxLength: 8 }), fc.string({ unit: "binary" }));

/** One of the samples, with a few stretches replaced. */
export function nearText(...samples: string[]) {
  const repeated = fc.tuple(piece, fc.nat(300)).map(([part, times]) => part.repeat(times));
  const insert = fc.oneof({ arbitrary: piece, weight: 6 }, repeated);
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(3), insert), { maxLength: 3 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, edits]) =>
    edits.reduce((result, [place, cut, inserted]) => {
      const at = place % (result.length + 1);
      return (result.slice(0, at) + inserted + result.slice(at + cut)).toWellFormed();
    }, sample),
  );
}

/** One of the samples, with a few of its values replaced or taken out. */
export function nearJson(...samples: object[]) {
  const odd = fc.constantFrom(undefined, null, [], {}, 0, -1, 0.5, 2 ** 31 - 1, 1e308, "", "0%", "+Inf");
  const value = fc.oneof(odd, text, fc.jsonValue({ maxDepth: 2 }));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), value), { maxLength: 2 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, edits]) => {
    const copy = asJson(sample);
    for (const [place, replacement] of edits) {
      const slots = slotsOf(copy);
      const [parent, key] = slots[place % slots.length] ?? [copy, "key"];
      parent[key] = structuredClone(replacement);
    }
    return asJson(copy);
  });
}

/** Damaged in its syntax or in its shape, or nested deeper than a stack goes. */
export function nearJsonText(...samples: object[]) {
  const texts = samples.map((sample) => JSON.stringify(sample));
  const deep = "[".repeat(20_000) + "]".repeat(20_000);
  return fc.oneof(
    { arbitrary: nearText(...texts), weight: 20 },
    { arbitrary: nearJson(...samples).map((value) => JSON.stringify(value)), weight: 20 },
    fc.constantFrom(...texts.map((each) => each.replace(/:("[^"]*"|\d+)/, `:${deep}`))),
  );
}

export const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

function slotsOf(value: unknown): [any, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [[value, key] as [any, string], ...slotsOf(item)]);
}

/** Far longer than any case takes on a busy machine. It makes a hang a failure that shows its input. */
const HANG_MS = 20_000;
const scope = createContext({});
const call = new Script("parse()");

/** The result, or undefined after an error of the class that the parser refuses with. Any other is a crash. */
export function outcomeOf<T>(
  parse: () => T,
  refusal: new (...args: any[]) => Error = Problem,
): T | undefined {
  try {
    return resultOf(parse);
  } catch (error) {
    if (error instanceof refusal && error.message !== "" && !isCrash(error)) return undefined;
    throw error;
  }
}

/** For a parser that never throws. */
export function resultOf<T>(parse: () => T): T {
  scope.parse = parse;
  return call.runInContext(scope, { timeout: HANG_MS });
}

export function isCrash(error: unknown) {
  const isHang = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
  return isHang || [TypeError, RangeError, ReferenceError, URIError].some((type) => error instanceof type);
}

export interface Target {
  property: fc.IRawProperty<any>;
  /** Cases in a round. Slower targets have fewer. */
  cases: number;
}

export const target = (cases: number, property: Target["property"]): Target => ({ cases, property });
