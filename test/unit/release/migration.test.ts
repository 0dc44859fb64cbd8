import { describe, expect, test } from "vitest";
import { RELEASE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import { asStored, edit } from "../../../src/core/writes.ts";
import { MemoryCluster } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { migrated } from "../../../src/release/migration/migrate.ts";
import { record, releasesOf } from "../../../src/release/records.ts";
import { type Release, STATE_VERSION } from "../../../src/release/schema.ts";
import { stateOf } from "../../../src/release/seen.ts";
import { shortcutsOf } from "../../../src/release/shortcuts.ts";
import { trim } from "../../../src/runtime/kube/cache/trim.ts";
import { fixturesOf } from "../../stored/moments.ts";

const paused = fixturesOf("97b3b91", "rollout-canary").find(({ name }) => name === "paused");
const old = paused.objects.find(({ kind }) => kind === RELEASE.kind) as Release;

describe("a Release of format 1", () => {
  const open = () => {
    const cluster = new MemoryCluster([old]);
    return { cluster, read: () => cluster.get<Release>(refOf(old)) };
  };

  test("is read in today's format, and reading stores nothing", () => {
    const { read } = open();
    expect(read().status.stateVersion).toBe(STATE_VERSION);
    expect(asStored(read()).status).toEqual(old.status);
  });

  test("is stored in today's format by its next record, even through a cache's copy, and only once", () => {
    const { cluster, read } = open();
    const cached = trim(read()) as Release;
    for (const write of record(cached, cached)) cluster.apply(write);
    expect(asStored(read())).toMatchObject({ spec: cached.spec, status: cached.status });
    expect(record(read(), read())).toEqual([]);
  });

  test("is not overwritten once a command has come", () => {
    const { cluster, read } = open();
    const [write] = edit(read(), () => {});
    cluster.update<Release>(refOf(old), ({ spec }) => Object.assign(spec, { commands: { abort: {} } }));
    expect(() => cluster.apply(write)).toThrow("modified");
    expect(read().spec.commands).toEqual({ abort: {} });
  });
});

test.each([STATE_VERSION, STATE_VERSION + 1])("a Release of format %i is left alone", (stateVersion) => {
  const release = { ...old, status: { ...old.status, stateVersion } };
  expect(migrated(release)).toBe(release);
});

test.each([
  [[], []],
  [[{ command: "override", step: 2, by: "ann" }], ["step 2 was overridden by ann"]],
  [[{ command: "override", step: 2, void: true }], []],
  [[{ command: "promote", step: 2, reason: "late" }], ["steps 2 to 3 were skipped (late)"]],
  [
    [
      { command: "jump", step: 1 },
      { command: "approve", step: 3 },
    ],
    ["steps 1 to 2 were skipped"],
  ],
])("a promoted Release of format 1 with the log %j tells of %j", (log, shortcuts) => {
  const progress = { ...old.status.progress, step: 3, outcome: "Promoted" };
  expect(old.spec.plan.steps).toHaveLength(3);
  expect(shortcutsOf(migrated({ ...old, status: { ...old.status, progress, log } }))).toEqual(shortcuts);
});

test.each([
  [{}, { stepState: { type: "Waiting" } }],
  [{ entered: true }, { stepState: { type: "Moving" } }],
  [{ entered: true, reachedAt: 5 }, { stepState: { type: "InPlace", since: 5 } }],
  [{ reachedAt: 5 }, { stepState: { type: "InPlace", since: 5 } }],
  [{ approved: true }, { approval: {} }],
  [{ purges: true }, { replacesStrays: true }],
  [{ approved: true, next: 3, approvedBy: { by: "ann" } }, { approval: { by: "ann", next: 3 } }],
  [{ overridden: 1, overriddenBy: { by: "ann" } }, { override: { by: "ann", step: 1 } }],
  [{ overridden: "all" }, { override: {} }],
])("a progress of format 1 with %j gets %j", (before, after) => {
  const base = { step: 1, granted: {}, pin: {}, routes: {} };
  const { status } = migrated({ ...old, status: { ...old.status, progress: { ...base, ...before } } });
  expect(status.progress).toEqual({ ...base, stepState: { type: "Waiting" }, ...after });
});

test("a command that carries the state which format 1 gave still applies", () => {
  expect(stateOf(migrated(old))).toBe("1.feb6a617");
});

test("a damaged Release of format 1 holds its owner, and can still be listed", () => {
  const cluster = new MemoryCluster([{ ...old, spec: { ...old.spec, plan: {} } }]);
  expect(cluster.list(RELEASE)).toHaveLength(1);
  const owner = { ...old.spec.owner, namespace: old.metadata.namespace };
  expect(() => releasesOf(cluster, owner)).toThrow(
    "is stored in format 1, which this version of Sluice cannot read",
  );
});
