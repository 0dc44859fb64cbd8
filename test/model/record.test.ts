import { expect, test } from "vitest";
import { RELEASE } from "../../src/core/kinds.ts";
import { type KubeObject, sameKind } from "../../src/core/objects.ts";
import { phaseOf } from "../../src/release/phase.ts";
import type { Release } from "../../src/release/schema.ts";
import { expectValidRelease } from "../support/memory/release-schema.ts";
import { FAMILIES } from "./families.ts";
import { scenarioOf } from "./search.ts";
import { simulate } from "./simulate.ts";

const SEEDS = 8;

test.for(FAMILIES)("every Release that $name writes fits the schema, and shows its phase", (family) => {
  const written: KubeObject[] = [];
  const watched = new Set<object>();
  const onRest = (world): void => {
    if (watched.has(world)) return;
    watched.add(world);
    world.listen(({ object }) => sameKind(object, RELEASE) && written.push(object));
  };
  for (let seed = 1; seed <= SEEDS; seed++) simulate(family, scenarioOf(family, seed), undefined, { onRest });

  expect(written.length).toBeGreaterThan(SEEDS);
  for (const release of written as Release[]) {
    expectValidRelease(release);
    expect(release.status.phase).toBe(phaseOf(release));
  }
});
