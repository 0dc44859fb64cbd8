// Keeps scenarios of the family `rollout` as tests.

import { test } from "vitest";
import type { Basics } from "../../family.ts";
import { rollouts } from "./family.ts";
import { PLAIN, type Scenario } from "./scenario.ts";
import { explain } from "../../search.ts";
import { simulate } from "../../simulate.ts";

/** What sets a scenario apart from the plain one. It is run once in each of `styles`. */
type Case = Partial<Omit<Scenario, "events"> & Basics> & { styles: readonly Scenario["style"][] };

export function testCases(cases: Record<string, Case>): void {
  const runs = Object.entries(cases).flatMap(([title, { styles, ...parts }]) =>
    styles.map((style) => ({ title, style, parts })),
  );
  test.for(runs)("$style: $title", ({ style, parts }, { expect }) => {
    const failure = simulate(rollouts, { ...PLAIN, ...parts, style });
    if (failure) expect.fail(explain(failure));
  });
}
