// How much traffic an aborted canary keeps, where the release took no stable pod away.
import { expect, test } from "vitest";
import { decide } from "../../../src/engine/decide.ts";
import { NO_PODS } from "../../../src/engine/observation.ts";
import { USUAL_ENDINGS } from "../../../src/engine/plan.ts";
import { firstProgress } from "../../../src/engine/progress.ts";
import { UNGUARDED } from "../../../src/guards/clearance.ts";
import { sideBySide } from "../../../src/workloads/driver.ts";
import { unreadyTimes } from "../../../src/workloads/pods/unready.ts";

const now = Date.parse("2030-01-01T00:00:00Z");
const split = { weight: 100 };

function unreadyFor(seconds, reason?) {
  const lastTransitionTime = new Date(now - 1000 * seconds).toISOString();
  const conditions = [{ type: "Ready", status: "False", lastTransitionTime }];
  return { metadata: {}, status: { conditions, containerStatuses: [{ state: { waiting: { reason } } }] } };
}

function abort(unready, progress = {}, written?): any {
  const stable = { pods: 10, ready: 10 - unready.length, problem: "not ready", ...unreadyTimes(unready) };
  const pods = { ...sideBySide(10, stable), updated: { pods: 10, ready: 10 }, strays: NO_PODS };
  const situation: any = {
    plan: {
      steps: [{ pods: { web: 10 }, split }],
      endings: USUAL_ENDINGS,
      traffic: { graceSeconds: 3, services: true },
    },
    targets: [{ id: "web", template: "released", held: true, replicas: 10, ...pods }],
    progress: {
      ...firstProgress(),
      outcome: "Aborted",
      rejection: "too slow",
      pin: { value: true, since: 0 },
      routes: { value: split, since: 0 },
      canaryService: "own",
      ...progress,
    },
    canaryServes: true,
    now,
  };
  return decide(situation, UNGUARDED, ({ network }) => ({
    routes: written === undefined || network.routes.value?.weight === written ? undefined : "updating",
    targets: {},
  }));
}

test.each([
  ["one stable pod is starting", [unreadyFor(5)], undefined],
  ["4 are starting", Array(4).fill(unreadyFor(5)), 40],
  ["4 have been unready for two minutes", Array(4).fill(unreadyFor(120)), undefined],
  ["4 crash-loop", Array(4).fill(unreadyFor(5, "CrashLoopBackOff")), undefined],
  ["one is starting, and 3 have failed", [unreadyFor(5), ...Array(3).fill(unreadyFor(600))], undefined],
  ["all have failed", Array(10).fill(unreadyFor(600)), 100],
])("the canary's weight when %s", (_, unready, weight) => {
  expect(abort(unready).progress.routes.value?.weight).toBe(weight);
});

test.each([
  ["is decided again if no route has it yet", 100, 80],
  ["stands once the routes have it", 20, 20],
])("a return of traffic that stable pods can no longer carry %s", (_, written, weight) => {
  const decided = abort(Array(2).fill(unreadyFor(5)), {}, 100).progress;
  expect(decided.routes).toEqual({ value: { weight: 20 } });
  const { progress } = abort(Array(8).fill(unreadyFor(5)), decided, written);
  expect(progress.routes.value.weight).toBe(weight);
});

test("the release wakes when a pod's two minutes are over", () => {
  expect(abort([unreadyFor(5), unreadyFor(100)]).wait).toMatchObject({
    reason: "waiting for stable pods to take the traffic back, 8 of 9 ready: not ready",
    until: now + 20_000,
  });
});
