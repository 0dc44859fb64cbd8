// What every API logs and says, with the real reconcilers in memory.

import { expect, test } from "vitest";
import type { Rollout } from "../../../../src/apis/kruise/schema/rollout.ts";
import { findOwner, ownerAt } from "../../../../src/apis/owners.ts";
import { summarize } from "../../../../src/apis/summary.ts";
import { ROLLOUT } from "../../../../src/core/kinds.ts";
import { mark, refOf } from "../../../../src/core/objects.ts";
import { executeOn } from "../../../../src/rehearsal/controller.ts";
import { Rehearsal } from "../../../../src/rehearsal/rehearsal.ts";
import { setupOf } from "../../../../src/rehearsal/setup.ts";
import type { Way } from "../../../../src/release/detaching.ts";
import { type Change, pausing } from "../../../../src/tools/client/changes.ts";
import { undoing } from "../../../../src/tools/client/undo.ts";
import { detachRound, toDetach } from "../../../../src/tools/client/detach-round.ts";
import { describe } from "../../../../src/tools/client/detail.ts";
import { resultOf } from "../../../../src/tools/client/result.ts";
import { API_TEXTS, rehearsalOf } from "../../../support/manifests/other-apis.ts";
import { stageWith, type Swap, TOOLS } from "../../../support/manifests/shop.ts";

const ROLLOUTS: Record<string, Swap[]> = {
  "a Rollout in batches": [],
  "a Rollout with a canary": [["canary:", "canary:\n      enableExtraWorkloadForCanary: true"]],
  "a blue-green Rollout": [["canary:", "blueGreen:"]],
  "a Rollout of a StatefulSet": [["Deployment", "StatefulSet"]],
  "a Rollout of a DaemonSet": [["Deployment", "DaemonSet"]],
};
const APIS = ["a Rollout in batches", ...Object.keys(API_TEXTS)];
const TEMPLATED = APIS.filter((api) => !["a ScaleRun", "a Handover"].includes(api));
const SHOP = { namespace: "default", name: "shop" };
const ALICE = { by: "alice", reason: "why not" };

function rehearse(api: string): Rehearsal {
  if (!(api in ROLLOUTS)) return rehearsalOf(api).rehearsal;
  const { objects } = stageWith(...ROLLOUTS[api]);
  return new Rehearsal(setupOf(objects, objects.list(ROLLOUT)[0], undefined), TOOLS);
}

function started(api: string) {
  const rehearsal = rehearse(api);
  const { cluster } = rehearsal;
  rehearsal.start();
  const owner = () => findOwner(cluster, SHOP);
  const change = ({ writes }: Pick<Change, "writes">) => {
    for (const write of writes) cluster.apply(write);
    rehearsal.rest();
  };
  return {
    rehearsal,
    cluster,
    owner,
    change,
    log: () => owner().releases[0].status.log,
    succeeded: () =>
      (owner().object as Rollout).status.conditions.find(({ type }) => type === "Succeeded")?.status,
    detach: (way: Way | undefined) => {
      const { owner: first, workloads } = toDetach(cluster, SHOP);
      for (let rounds = 0; rounds < 30; rounds++) {
        const environment = { ...TOOLS, snapshot: cluster, now: cluster.now() };
        const round = detachRound(ownerAt(cluster, first.ref), workloads, { ...ALICE, way }, environment);
        if (!round.waiting) return cluster.get<any>(workloads[0]);
        expect(executeOn(cluster, round)).not.toBe("failed");
        rehearsal.rest();
      }
      throw new Error("detach never ends");
    },
  };
}

test.each(APIS.filter((api) => api !== "a BatchRelease"))("%s logs who paused and resumed it", (api) => {
  const { owner, change, log } = started(api);
  change(pausing(owner(), true, ALICE));
  change(pausing(owner(), false, { by: "bob" }));
  expect(log()).toMatchObject([
    { command: "pause", ...ALICE },
    { command: "resume", by: "bob" },
  ]);
});

test("an unsigned act is not put down to whoever signed the last", () => {
  const { owner, cluster, change, rehearsal, log } = started("a Rollout in batches");
  change(pausing(owner(), true, ALICE));
  for (const paused of [false, true]) {
    cluster.update<Rollout>(owner().ref, ({ spec }) => void (spec.strategy.paused = paused));
    rehearsal.rest();
  }
  expect(log().map(({ by }) => by)).toEqual(["alice", undefined, undefined]);
});

test.each(TEMPLATED)("%s logs who undid it", (api) => {
  const { owner, cluster, change, log } = started(api);
  change(undoing(owner(), cluster, ALICE));
  expect(log()).toMatchObject([{ command: "undo", ...ALICE }]);
});

test.each(TEMPLATED)("%s that is detached says by whom, and has not succeeded", (api) => {
  const { owner, cluster, detach, log } = started(api);
  detach("finish");
  expect(log()).toMatchObject([{ command: "detach", ...ALICE }]);
  expect(resultOf(cluster, owner())).toMatchObject({
    result: "Failed",
    message: expect.stringMatching(/was detached .* by alice: why not/),
  });
  expect(JSON.stringify(owner().object.status)).not.toMatch(/"phase":"Succeeded"|passed every step/);
});

test.each(APIS)("%s names the steps that it did not pass", (api) => {
  const { owner, cluster, rehearsal } = started(api);
  rehearsal.command({ override: ALICE, promote: ALICE });
  expect(resultOf(cluster, owner()).message).toMatch(/was promoted, but .*overridden by alice \(why not\)/);
  expect(describe(cluster, owner()).steps.at(-1).state).toBe("skipped");
});

test.each(APIS)("%s obeys no command that was given to an earlier state", (api) => {
  const { owner, rehearsal } = started(api);
  const { state, step } = summarize(owner()).release;
  rehearsal.command({ abort: { state } });
  const aborted = summarize(owner()).release.state;
  rehearsal.command({ retry: { state: aborted } });
  rehearsal.command({ approve: { step, state } });
  rehearsal.command({ abort: { state } });
  rehearsal.command({ abort: {} });
  rehearsal.command({ retry: { state: aborted } });
  expect(owner().releases.map(({ status }) => status.log.map((entry) => entry.void ?? false))).toEqual([
    [false, false],
    [true, true, false, true],
  ]);
});

test("an approval that meets an edit of the next step is void", () => {
  const { owner, cluster, rehearsal, log } = started("a Rollout in batches");
  cluster.update<Rollout>(owner().ref, ({ spec }) => void (spec.strategy.canary.steps[1].replicas = "99%"));
  rehearsal.command({ approve: { step: 1 } });
  expect(log()).toMatchObject([{ command: "approve", void: true }]);
});

test("of a jump and another's promote, only the jump counts", () => {
  const { rehearsal, log } = started("a Rollout in batches");
  rehearsal.command({ jump: { step: 1, to: 2, by: "alice" }, promote: { by: "bob" } });
  expect(log().map((entry) => entry.void)).toEqual([undefined, true]);
});

test("an earlier success speaks neither for a release that left no record nor for an update with no steps", () => {
  const { rehearsal, cluster, owner, change, succeeded, detach } = started("a Rollout in batches");
  rehearsal.reach(Number.POSITIVE_INFINITY);
  expect(succeeded()).toBe("True");
  detach(undefined);
  expect(succeeded()).toBe("True");
  change(undoing(owner(), cluster, ALICE));
  expect(succeeded()).toBeUndefined();
  expect(resultOf(cluster, owner()).result).toBe("Failed");
});

test("a detach with no controller is no success once the controller is back", () => {
  const { rehearsal, cluster, owner, succeeded } = started("a Rollout in batches");
  rehearsal.reach(Number.POSITIVE_INFINITY);
  rehearsal.deploy("stable");
  const { ref } = owner();
  const { workloads } = toDetach(cluster, SHOP);
  const wake = (value: string) => {
    cluster.update(ref, (draft) => mark(draft, "labels", { wake: value }));
    rehearsal.rest();
  };
  rehearsal.reconcile = (environment) =>
    detachRound(ownerAt(cluster, ref), workloads, { ...ALICE, way: "revert" }, environment);
  wake("client");
  rehearsal.reconcile = undefined;
  wake("controller");
  expect(succeeded()).toBe("False");
  expect(summarize(owner()).message).toContain("detached by alice: why not");
});

test.each(Object.keys(ROLLOUTS))("detach --revert of %s never adds a new pod", (api) => {
  for (const isPaused of [false, true]) {
    const { rehearsal, owner, change, detach } = started(api);
    change(pausing(owner(), isPaused, ALICE));
    const { newPods } = rehearsal.standing;
    rehearsal.onWrite = () => expect(rehearsal.standing.newPods).toBeLessThanOrEqual(newPods);
    detach("revert");
    expect(rehearsal.standing).toEqual({ newPods: 0, stablePods: 4 });
  }
});

test.each(
  Object.keys(ROLLOUTS).flatMap((api): [string, Way][] => [
    [api, "revert"],
    [api, "finish"],
  ]),
)("what %s left held when it was deleted is detached with --%s", (api, way) => {
  const { rehearsal, cluster, owner } = started(api);
  const subject = { ...SHOP, kind: summarize(owner()).workloads[0].kind };
  cluster.delete(refOf(owner().object));
  rehearsal.rest();
  const { owner: orphan, workloads } = toDetach(cluster, subject);
  const round = (asked) => detachRound(orphan, workloads, asked, { ...TOOLS, snapshot: cluster, now: 0 });
  // Any other kind was given its stable template back.
  const isHeld = subject.kind === "Deployment";
  if (isHeld) {
    expect(() => round({})).toThrow("--revert");
    expect(() => round({ way: "finish" })).toThrow("--reason");
  }
  for (let rounds = 0; round({ ...ALICE, way }).waiting && rounds < 10; rounds++) {
    expect(executeOn(cluster, round({ ...ALICE, way }))).not.toBe("failed");
    rehearsal.rest();
    if (way === "revert") expect(rehearsal.standing.newPods).toBe(0);
  }
  expect(round({ ...ALICE, way }).waiting).toBeUndefined();
  expect(rehearsal.standing.newPods).toBe(way === "finish" && isHeld ? 4 : 0);
  expect(cluster.get<any>(workloads[0]).spec.paused).toBeUndefined();
});
