import { expect, test } from "vitest";
import { RELEASE } from "../../../src/core/kinds.ts";
import { MemoryCluster } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { networkFound } from "../../../src/release/lifecycle/network-found.ts";
import type { Release } from "../../../src/release/schema.ts";
import { fixturesOf } from "../../stored/moments.ts";
import { TOOLS } from "../../support/manifests/shop.ts";

test("a route to the canary keeps its Service, even if the cache does not show that yet", () => {
  const { objects, time } = fixturesOf("97b3b91", "rollout-canary").find(({ name }) => name === "paused");
  const seen = objects.filter(
    ({ kind, metadata }) => kind !== "Service" || !metadata.name.endsWith("-canary"),
  );
  expect(seen).toHaveLength(objects.length - 1);
  const snapshot = new MemoryCluster(seen);
  const [release] = snapshot.list<Release>(RELEASE);
  expect(networkFound(release, { ...TOOLS, snapshot, now: time }).canaryService).toBe("own");
});
