// Requests and steps from one small world, so that they often meet each other and the generated routes.

import fc from "fast-check";
import type { Request } from "./reader.ts";

export const HOST = "shop.test";
export const PATHS = ["/", "/a", "/a/b", "/c"];

/** Beside those that routes name, these tell a prefix of segments from one of characters. */
const REQUEST_PATHS = [...PATHS, "/a/", "/ab", "/a/z", "/a/b/z", "/z"];

const values = (names: string[]) =>
  fc.record(Object.fromEntries(names.map((name) => [name, fc.constantFrom("1", "1", "1", "12", "2")])), {
    requiredKeys: [],
    noNullPrototype: true,
  });

export function requests({ hosts = [HOST], paths = REQUEST_PATHS, methods = ["GET"] } = {}) {
  return fc.record<Request>({
    host: fc.constantFrom(...hosts),
    path: fc.constantFrom(...paths),
    method: fc.constantFrom(...methods),
    headers: values(["x", "y"]),
    query: values(["q"]),
  });
}

/** Patterns are anchored, since proxies differ in whether one has to match the whole value. */
const valueTests = (names: string[]) =>
  fc.uniqueArray(
    fc
      .tuple(
        fc.constantFrom(...names),
        fc.oneof(
          { weight: 5, arbitrary: fc.constant({ type: "Exact", value: "1" }) },
          { weight: 1, arbitrary: fc.constant({ type: "Exact", value: "2" }) },
          { weight: 1, arbitrary: fc.constant({ type: "RegularExpression", value: "^1.*$" }) },
        ),
      )
      .map(([name, test]) => ({ name, ...test })),
    { minLength: 1, maxLength: 2, selector: ({ name }) => name.toLowerCase() },
  );

export const headerTests = valueTests(["x", "X", "y"]);
export const queryTests = valueTests(["q"]);

export const literalPaths = fc.record({
  type: fc.constantFrom("PathPrefix", "PathPrefix", "Exact"),
  value: fc.constantFrom(...PATHS),
});
const paths = fc.oneof(
  { weight: 8, arbitrary: literalPaths },
  { weight: 1, arbitrary: fc.constant({ type: "RegularExpression", value: "^/a/.*$" }) },
);

/** Half of them test one header and nothing else, which every router can. */
export function matches(path: fc.Arbitrary<object> = paths) {
  return fc.oneof(
    headerTests.map(([first]) => ({ headers: [first] })),
    fc.record({ path, headers: headerTests, queryParams: queryTests }, { requiredKeys: [] }),
  );
}

export const weights = fc.oneof(fc.constantFrom(0, 20, 50, 100), fc.integer({ min: 1, max: 99 }));

const MODIFIERS = [
  { set: [{ name: "track", value: "new" }] },
  { add: [{ name: "y", value: "3" }], remove: ["x"] },
];

/** The splits of steps. */
export function splits(match: fc.Arbitrary<object> = matches()) {
  const alternatives = fc.array(match, { minLength: 1, maxLength: 2 });
  const plain = fc.oneof(
    { weight: 3, arbitrary: fc.record({ weight: weights }) },
    { weight: 5, arbitrary: fc.record({ matches: alternatives }) },
    { weight: 1, arbitrary: fc.record({ weight: weights, matches: alternatives }) },
  );
  const modified = fc
    .tuple(plain, fc.constantFrom(...MODIFIERS))
    .map(([split, requestHeaderModifier]) => ({ ...split, requestHeaderModifier }));
  return fc.oneof({ weight: 6, arbitrary: plain }, { weight: 1, arbitrary: modified });
}
