// What format 1 kept of owners' hooks must go on as it was: passes, counts and waits.
import { expect, test } from "vitest";
import { stagesOf } from "../../../src/apis/kusionstack/stages.ts";
import { webhookStates } from "../../../src/apis/kusionstack/webhooks.ts";
import { hookProgress } from "../../../src/apis/sluice/handover/hooks.ts";
import { HANDOVER, RELEASE } from "../../../src/core/kinds.ts";
import { ROLLOUT_RUN } from "../../../src/core/kusionstack-keys.ts";
import { sameKind } from "../../../src/core/objects.ts";
import { migrated } from "../../../src/release/migration/migrate.ts";
import { isHeldByFailure } from "../../../src/release/phase.ts";
import { fixturesOf } from "../../stored/moments.ts";
import { World } from "../../stored/world.ts";

function moment(scene: string, name: string) {
  const { objects, time } = structuredClone(fixturesOf("97b3b91", scene).find((each) => each.name === name));
  return { objects, time, find: (kind): any => objects.findLast((object) => sameKind(object, kind)) };
}

test.each(["held by a hook", "paused", "ended"])("a run's webhooks show as they were stored: %s", (name) => {
  const { find } = moment("kusionstack-stateful-sets", name);
  const [run, stored] = [find(ROLLOUT_RUN), find(RELEASE)];
  const release = migrated(stored);
  const before = Object.values<any>(stored.status.ledger.records).flatMap(({ hooks = [] }) => hooks);
  const shown = stagesOf(run).flatMap((stage, index) =>
    webhookStates(run, stage, index + 1, release).flatMap(({ status }) => status ?? []),
  );
  expect(shown).not.toEqual([]);
  expect(shown).toEqual(before.map(({ calls: _calls, nextAt: _nextAt, ...status }) => status));
  expect(JSON.stringify(release.status.ledger)).not.toContain("hooks");
});

test.each([true, false])("a webhook keeps its failures and its wait, with a guard: %s", (isGuarded) => {
  const { objects, time, find } = moment("kusionstack-stateful-sets", "held by a hook");
  const { status } = find(RELEASE);
  if (!isGuarded) delete status.guarding;
  const [stored] = status.ledger.records[1].hooks;
  const failures = stored.failureCount - 1;
  Object.assign(stored, { state: "Running", failureCount: failures, calls: failures, nextAt: time + 60_000 });
  const world = World.restore(
    objects.filter(({ kind }) => isGuarded || kind !== "RolloutGuard"),
    time,
  );
  const record = () => world.releases.at(-1).status.guarding.hooks.find(({ guard }) => !guard);
  world.outside.broken = ["/gate"];
  world.startSluice();
  world.run(59_000);
  expect(record()).toMatchObject({ verdict: "Running", failures });
  world.run(2000);
  expect(record()).toMatchObject({ verdict: "Failed", failures: failures + 1 });
});

test("a Handover's status goes into its Release: what has passed, the failures and the wait", () => {
  const { objects, time, find } = moment("handover-instances", "held by a hook");
  const stored = Object.assign(find(HANDOVER).status.hooks, { retryAt: time + 60_000 });
  expect([stored.passed, stored.failures > 0]).toEqual([["initialize-rollout"], true]);
  const world = World.restore(objects, time);
  const shown = () => hookProgress(world.cluster.list<any>(HANDOVER)[0], world.releases.at(-1));
  world.startSluice();
  world.run(59_000);
  expect([shown(), [...world.outside.hookCalls.values()]]).toEqual([stored, []]);
  world.run(2000);
  expect([...world.outside.hookCalls.values()]).toEqual(["/post-batch-rollout"]);
  expect(shown().passed).toEqual(["initialize-rollout", "post-batch-rollout of batch 0"]);
});

test("a webhook on hold in a stage that was then skipped does not hold the next", () => {
  const stored = moment("kusionstack-stateful-sets", "paused").find(RELEASE);
  const { progress, ledger } = stored.status;
  const earlier = Object.assign(ledger.records[progress.step - 1], { skipped: true });
  earlier.hooks[0].state = "OnHold";
  expect(isHeldByFailure(migrated(stored))).toBe(false);
});
