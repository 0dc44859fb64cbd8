// Edits of a BatchRelease that its release cannot follow.

import { expect, test } from "vitest";
import { RELEASE } from "../../../../src/core/kinds.ts";
import { livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { simulate } from "../../simulate.ts";
import { batchRelease } from "./family.ts";

/** Every state of a Release and of the BatchRelease in which the cluster came to rest. */
function atRest(parts: object, ...acts: unknown[][]) {
  const scenario: any = { ...batchRelease.plain, ...parts, events: acts.map((act) => ["rest", ...act]) };
  const [releases, statuses] = [[], []];
  const failure = simulate(batchRelease, scenario, undefined, {
    onRest(world, { user }: any) {
      releases.push(...world.cluster.list(RELEASE));
      statuses.push(user.live("batchRelease")?.status);
    },
  });
  expect(failure?.error).toBeUndefined();
  return { releases, statuses };
}

test("setting batchPartition again begins no release on a workload that was handed back", () => {
  // The failing pods keep WaitResume waiting.
  const { releases } = atRest(
    { style: "Canary", first: "broken" },
    ["allow"],
    ["deploy", "v3"],
    ["allow", 0],
  );
  expect(new Set(releases.map(({ spec }) => spec.sequence))).toEqual(new Set([1]));
});

test("with every batch removed, a release says so, and goes on once it has some again", () => {
  const { statuses } = atRest({ batches: [1, 2] }, ["plan", []], ["allow", 1], ["plan", [1, 3]]);
  expect(statuses.slice(2, 5)).toMatchObject([
    { message: expect.stringContaining("batches is empty") },
    { canaryStatus: { currentBatch: 0, updatedReplicas: 1 } },
    { canaryStatus: { currentBatch: 1, updatedReplicas: 3 } },
  ]);
});

test("a release that starts again keeps the style that it began with", () => {
  const restyle = ({ spec }) => Object.assign(spec.releasePlan, { rollingStyle: "Canary" });
  const { releases } = atRest({}, ["edit", "batchRelease", restyle], ["abort"], ["retry"]);
  expect(releases.at(-1).spec).toMatchObject({ sequence: 2, targets: [{ mechanism: "batches" }] });
});

test("a Deployment that a deleted BatchRelease has left between two revisions follows its replicas", () => {
  const sizes = [];
  const events = [
    ["rest", "remove", "batchRelease"],
    ["rest", "scale", 8],
  ];
  const onRest = (world) => sizes.push(livePods(world).length);
  expect(
    simulate(batchRelease, { ...batchRelease.plain, events } as any, undefined, { onRest }),
  ).toBeUndefined();
  expect(sizes.slice(2, 4)).toEqual([4, 8]);
});

test("an edit of a batch that is out waits while batchPartition is below it", () => {
  const { statuses } = atRest(
    { batches: [1, 2] },
    ["allow", 1],
    ["allow", 0],
    ["plan", [1, 3]],
    ["allow", 1],
  );
  expect(statuses.slice(4, 6)).toMatchObject([
    { message: expect.stringContaining("beyond batchPartition"), canaryStatus: { updatedReplicas: 2 } },
    { canaryStatus: { updatedReplicas: 3 } },
  ]);
});
