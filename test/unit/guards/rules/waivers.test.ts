import { expect, test } from "vitest";
import { HOTFIX, HOTFIX_REASON } from "../../../../src/core/keys.ts";
import { hasBegun } from "../../../../src/engine/progress.ts";
import { GuardedRelease, START } from "../../../support/memory/guarded-release.ts";

const HOUR = 3_600_000;
const schedule = { freezes: [{ cron: "0 0 * * *", duration: "24h" }] };

function withEarlier(release, target, status) {
  const { metadata, spec } = release.release;
  release.cluster.add({
    ...release.release,
    metadata: { ...metadata, name: "shop-4", uid: "r4" },
    spec: { ...spec, sequence: 4, targets: [{ ...spec.targets[0], ...target }] },
    status: { stateVersion: 2, ...status },
  });
  return release;
}

const starts = (release) => hasBegun(release.after(0).progress);

test.for<[string, object, object, boolean]>([
  ["an hour ago", {}, {}, true],
  ["two days ago", {}, { progress: { outcome: "Promoted", endedAt: START - 48 * HOUR } }, false],
  ["an hour ago, with rollbackWindow: 0s", { rollbackWindow: "0s" }, {}, false],
  ["and was fled from", {}, { guarding: { stableUntil: 1, guards: [{ waiver: "a return" }] } }, false],
])("a revision that was stable %s", ([, spec, status, skips]) => {
  const progress = { outcome: "Promoted", endedAt: START - HOUR };
  const release = new GuardedRelease({ schedule, ...spec });
  expect(
    starts(withEarlier(release, { stableRevision: "v2", revision: "v1" }, { progress, ...status })),
  ).toBe(skips);
});

test.for<[string, boolean, string, string, boolean]>([
  ["its image", true, "shop:v2", "outage", true],
  ["its revision", true, "v2", "outage", true],
  ["another image", true, "shop:v1", "outage", false],
  ["no reason", true, "v2", " ", false],
  ["a guard that does not allow it", false, "v2", "outage", false],
])("a hotfix with %s", ([, allowHotfix, mark, reason, skips]) => {
  const release = new GuardedRelease({ schedule, allowHotfix });
  release.workload.metadata.annotations = { [HOTFIX]: mark, [HOTFIX_REASON]: reason };
  expect(starts(release)).toBe(skips);
});

test("a mark that stays in Git does not serve the next revision with that image", () => {
  const hotfix = { mark: "shop:v2", revision: "v1", reason: "outage" };
  const release = new GuardedRelease({ schedule, allowHotfix: true });
  release.workload.metadata.annotations = { [HOTFIX]: "shop:v2", [HOTFIX_REASON]: "outage" };
  expect(starts(withEarlier(release, {}, { progress: {}, guarding: { hotfixes: { shop: hotfix } } }))).toBe(
    false,
  );
  expect(release.guarding.hotfixes.shop).toEqual(hotfix);
});
