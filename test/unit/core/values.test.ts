import fc from "fast-check";
import { expect, test } from "vitest";
import { copyJson, sameJson } from "../../../src/core/values.ts";

const wire = (value) => JSON.parse(JSON.stringify(value));

/** So few keys and leaves that two values are often equal, or nearly. */
const { value: small } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(0, "0", null),
    fc.array(tie("value"), { maxLength: 1 }),
    fc.dictionary(
      fc.constantFrom("0", "constructor", "__proto__"),
      fc.option(tie("value"), { nil: undefined }),
      {
        maxKeys: 2,
      },
    ),
  ),
}));

const sorted = (value) =>
  JSON.stringify(value, (_, each) =>
    each && typeof each === "object" && !Array.isArray(each)
      ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1)))
      : each,
  );

test("values are the same exactly when their sorted JSON is", () => {
  const agrees = fc.property(small, small, (a, b) => sameJson(a, b) === (sorted(a) === sorted(b)));
  fc.assert(agrees, { seed: 1, numRuns: 2000 });
});

test("a copy has the same JSON, and shares nothing", () => {
  const original = JSON.parse('{"__proto__": {"a": [{"b": null}]}, "c": [1]}');
  const copy = copyJson({ ...original, absent: undefined });
  expect(Object.keys(copy)).toEqual(["__proto__", "c"]);
  expect(wire(copy)).toEqual(original);
  expect(Object.values(copy)[0].a[0]).not.toBe(Object.values(original)[0].a[0]);
});
