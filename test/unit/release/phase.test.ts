import { expect, test } from "vitest";
import { RELEASE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import { MemoryCluster } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { migrated } from "../../../src/release/migration/migrate.ts";
import { record, withProgress } from "../../../src/release/records.ts";
import type { Release } from "../../../src/release/schema.ts";
import { fixturesOf } from "../../stored/moments.ts";

const { objects } = fixturesOf("97b3b91", "rollout-canary").find(({ name }) => name === "paused");
const paused = migrated(objects.find(({ kind }) => kind === RELEASE.kind) as Release);

test.each([
  [{ degraded: true }, "Degraded"],
  [{ degraded: true, outcome: "Aborted", rejection: "bad" }, "Aborted"],
  [{ outcome: "RolledBack" }, "RollingBack"],
  [{ outcome: "Promoted" }, "Finishing"],
  [{ outcome: "Promoted", endedAt: 1 }, "Promoted"],
])("the write that records %j stores the phase %s", (change, phase) => {
  const cluster = new MemoryCluster([paused]);
  const read = () => cluster.get<Release>(refOf(paused));
  expect(read().status.phase).toBe("AwaitingApproval");
  const [write] = record(read(), withProgress(read(), { ...read().status.progress, ...change }));
  cluster.apply(write);
  expect(read().status.phase).toBe(phase);
});

test("a CRD that prunes the phase causes no write", () => {
  const cluster = new MemoryCluster([{ ...paused, status: { ...paused.status, phase: undefined } }]);
  const stored = cluster.get<Release>(refOf(paused));
  expect(record(stored, stored)).toEqual([]);
});
