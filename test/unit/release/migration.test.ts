import { describe, expect, test } from "vitest";
import { RELEASE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import { asStored, edit } from "../../../src/core/writes.ts";
import { MemoryCluster } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { migrated } from "../../../src/release/migration/migrate.ts";
import { record } from "../../../src/release/records.ts";
import { type Release, STATE_VERSION } from "../../../src/release/schema.ts";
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
