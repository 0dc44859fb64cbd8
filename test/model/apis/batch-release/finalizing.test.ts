import { expect, test } from "vitest";
import { RELEASE } from "../../../../src/api/kinds.ts";
import { simulate } from "../../simulate.ts";
import { batchRelease } from "./family.ts";

test("setting batchPartition again begins no release on a workload that was handed back", () => {
  // The failing pods keep WaitResume waiting.
  const events = [["allow"], ["deploy", "v3"], ["allow", 0]].map((act) => ["rest", ...act]);
  const scenario: any = { ...batchRelease.plain, style: "Canary", first: "broken", events };
  const releases = new Set<string>();
  const failure = simulate(batchRelease, scenario, undefined, {
    onRest(world) {
      for (const { metadata } of world.cluster.list(RELEASE)) releases.add(metadata.name);
    },
  });
  expect(failure?.error).toBeUndefined();
  expect([...releases]).toEqual(["web-batchrelease-1"]);
});
