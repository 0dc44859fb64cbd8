import { expect, test } from "vitest";
import { type Pod, POD } from "../../../../src/core/kinds.ts";
import { ROLLOUT_BATCH_ID, ROLLOUT_ID } from "../../../../src/core/kruise-keys.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { labelBatches } from "../../../../src/workloads/pods/batch-labels.ts";
import { CONTROLLER_REVISION_HASH } from "../../../../src/workloads/template.ts";

function labelled(before: Record<string, string>[], totals: number[]) {
  const pods = before.map((labels, index) => ({
    ...POD,
    metadata: { name: `pod-${index}`, labels: { app: "shop", ...labels } },
  }));
  const cluster = new MemoryCluster(pods);
  const writes = () => labelBatches(cluster.list<Pod>(POD), { releaseId: "r2", revision: "abc", totals });
  for (const write of writes()) cluster.apply(write);
  expect(writes()).toEqual([]);
  return cluster.list<Pod>(POD).map(({ metadata }) => metadata.labels ?? {});
}

// A character for each pod: its batch, "-" for none, or "o" for batch 1 of an older release.
test.each([
  ["totals 1, 3 and 6 make batches of 1, 2 and 3", "------", [1, 3, 6], "333221"],
  ["a batch of two billion costs only its pods", "---", [1, 2e9], "222"],
  ["a valid label is kept", "1-2", [1, 3], "122"],
  ["the highest batch is filled first", "--", [1, 3], "22"],
  ["pods beyond the step get none", "---", [1], "1--"],
  ["an older release's label is replaced", "oo", [1, 2], "21"],
  ["a later batch keeps its label after a jump back", "12-", [1], "12-"],
  ["a step that adds no pod has none", "---", [3, 3], "111"],
  ["nor has a step with fewer", "----", [3, 2, 4], "3111"],
  ["an overfull batch takes nothing from the next", "11-", [1, 2], "112"],
])("%s", (_title, before, totals, after) => {
  const known = { "-": {}, o: { [ROLLOUT_ID]: "r1", [ROLLOUT_BATCH_ID]: "1" } };
  const pods = before
    .split("")
    .map((batch) => known[batch] ?? { [ROLLOUT_ID]: "r2", [ROLLOUT_BATCH_ID]: batch });
  const batches = labelled(pods, totals).map((labels) =>
    labels[ROLLOUT_ID] === "r2" ? labels[ROLLOUT_BATCH_ID] : "-",
  );
  expect(batches.join("")).toBe(after);
});

test("a pod gets the revision label only if it has none", () => {
  const pods = labelled([{}, { [CONTROLLER_REVISION_HASH]: "own" }], [2]);
  expect(pods.map((labels) => labels[CONTROLLER_REVISION_HASH])).toEqual(["abc", "own"]);
});
