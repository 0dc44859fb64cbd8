import fc from "fast-check";
import { test } from "vitest";
import { TARGETS } from "./targets.ts";

test.each(TARGETS)("%s: a result or a clear error", async (_name, { property, cases }) => {
  await fc.assert(property, { seed: 1, numRuns: Math.ceil(cases / 4) });
});
