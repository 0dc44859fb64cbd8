import { expect, test } from "vitest";
import { FAMILIES, familyOf } from "./families.ts";
import { soak } from "./soak-run.ts";

const SCENARIOS = 100;

test("a share of the soak keeps the promises, in every family", async () => {
  const reports = [];
  const { tally } = await soak({
    scenarios: SCENARIOS,
    firstSeed: 1,
    familyOf: (seed) => familyOf(seed).name,
    threads: 1,
    onFailure: (report) => reports.push(report),
  });
  if (reports.length > 0) expect.fail(reports.join("\n\n"));
  expect(tally.total.scenarios).toBe(SCENARIOS);
  expect(Object.keys(tally.counts["Releases by family"]).sort()).toEqual(
    FAMILIES.map(({ name }) => name).sort(),
  );
}, 300_000);
