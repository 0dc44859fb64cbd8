import fc from "fast-check";
import { expect, test } from "vitest";
import { rest, spread } from "../../../scripts/spread/copy.js";

const SYMBOL = Symbol("kept");
const key = fc.constantFrom("a", "b", "0", "__proto__", "constructor", SYMBOL);
const object = fc.array(fc.tuple(key, fc.constantFrom(1, undefined, { c: 1 }))).map(Object.fromEntries);

function expectSame(copy, native) {
  expect(Object.getPrototypeOf(copy)).toBe(Object.prototype);
  expect(new Map(Reflect.ownKeys(copy).map((name) => [name, copy[name]]))).toEqual(
    new Map(Reflect.ownKeys(native).map((name) => [name, native[name]])),
  );
}

test("the bundle spreads as the language does", () => {
  const source = fc.oneof(object, fc.constantFrom(undefined, null, false, "", 0));
  fc.assert(fc.property(source, source, (a, b) => expectSame(spread(spread({}, a), b), { ...a, ...b })));
});

test("the bundle takes the rest as the language does", () => {
  fc.assert(
    fc.property(object, key, (source, taken) => {
      const { [taken]: _taken, ...native } = source;
      expectSame(rest(source, [taken]), native);
    }),
  );
});
