import { describe, expect, test } from "vitest";
import { JOB } from "../../../src/core/kinds.ts";
import { Problem } from "../../../src/core/problem.ts";
import { hasBegun } from "../../../src/engine/progress.ts";
import { pass } from "../../../src/release/pass.ts";
import { GuardedRelease, json, START } from "../../support/memory/guarded-release.ts";
import { healthCheck } from "../../support/manifests/guards.ts";

const approve = (step) => ({ type: "approve", step }) as const;
const check = (more = {}) => healthCheck("http://probe/", { interval: "10s", timeout: "1m", ...more });
const silence = () => ({ ok: false, error: "no route to host" }) as const;

describe("the deadline", () => {
  const stalled = (spec = {}) =>
    Object.assign(new GuardedRelease({ progressDeadline: "1m", ...spec }), { ready: 0 }).after(0);

  test("passes on time, and only a new best sets it back", () => {
    const release = stalled();
    expect(release.last.wakeAt).toEqual([START + 60_000]);
    for (const ready of [1, 0, 1]) Object.assign(release, { ready }).after(20);
    expect(release.after(19).progress.outcome).toBeUndefined();
    expect(release.after(1).progress.rejection).toMatch(/no progress for 1m: waiting for new pods, 1 of 2/);
  });

  test("adds up the bad spells of pods that flap, and forgives those far apart", () => {
    const outcomeWith = (calm) => {
      const release = Object.assign(stalled(), { ready: 2 }).after(1);
      for (let flaps = 0; flaps < 5; flaps++) {
        Object.assign(release, { ready: 1 }).after(calm).after(20);
        Object.assign(release, { ready: 2 }).after(0);
      }
      return release.progress.outcome;
    };
    expect([outcomeWith(20), outcomeWith(60)]).toEqual(["Aborted", undefined]);
  });

  test("stands still while the plan is paused, and while the step waits for approval", () => {
    const release = stalled();
    release.release.spec.plan.paused = true;
    release.after(30).after(3600).release.spec.plan.paused = false;
    expect(release.after(0).after(29).progress.outcome).toBeUndefined();
    release.ready = 2;
    expect(release.after(0).after(3600).reason).toBe("waiting for approval");
  });

  test("with Pause, holds until a retry, and does not keep another guard from aborting", () => {
    const release = stalled({ onFailure: "Pause" }).after(60);
    expect(release.reason).toMatch(/^held by a failure/);
    expect(release.after(0, { type: "retry" }).after(59).reason).toMatch(/^waiting for new pods/);
    release.addGuard("strict", { progressDeadline: "2m" });
    expect(release.after(1).progress.outcome).toBeUndefined();
    expect(release.after(60).progress.rejection).toMatch(/^RolloutGuard\/strict: no progress for 2m/);
  });

  test("passes though the workload cannot even be read", () => {
    const { cluster, release } = new GuardedRelease({ progressDeadline: "1m" });
    const get = () => {
      throw new Problem("deployments are forbidden");
    };
    const snapshot = { get, list: (query) => cluster.list(query) };
    const instructions: any = { plan: release.spec.plan, id: "v2", commands: [] };
    const at = (stored, now): any => pass(stored, instructions, { snapshot, now, settings: {} } as any);
    const first = at(release, START);
    expect(first.wait).toMatchObject({ reason: "deployments are forbidden", until: START + 60_000 });
    expect(at(first.release, START + 60_000).release.status.progress.rejection).toMatch(
      /1m: deployments are forbidden/,
    );
  });
});

describe("new pods", () => {
  const exit = (reason, at = START) => ({
    terminated: { reason, exitCode: 137, finishedAt: new Date(at).toISOString() },
  });
  const waiting = (reason) => ({ waiting: { reason } });
  test.for<[string, object, RegExp | undefined]>([
    ["an OOM kill", { lastState: exit("OOMKilled") }, /container app of pod a ran out of memory/],
    ["an OOM kill before an update in place", { lastState: exit("OOMKilled", START - 5000) }, undefined],
    [
      "a crash loop",
      { state: waiting("CrashLoopBackOff"), lastState: exit("Error"), restartCount: 3 },
      /3 restarts/,
    ],
    [
      "two crashes",
      { state: waiting("CrashLoopBackOff"), lastState: exit("Error"), restartCount: 2 },
      undefined,
    ],
    ["an invalid image name", { state: waiting("InvalidImageName") }, /InvalidImageName/],
    ["a failed pull, before the deadline", { state: waiting("ImagePullBackOff") }, undefined],
  ])("%s", ([, container, cause]) => {
    const release = new GuardedRelease({}).after(0);
    release.pods = [
      { metadata: { name: "a" }, status: { containerStatuses: [{ name: "app", ...container }] } },
    ];
    expect(release.after(1).progress.rejection).toEqual(cause && expect.stringMatching(cause));
  });
});

describe("checks", () => {
  test("an approval waits for them, and each step is checked afresh", () => {
    const release = new GuardedRelease({ checks: [check()] }).after(0).after(0, approve(1));
    expect(release.progress.step).toBe(1);
    expect(release.after(10).progress.step).toBe(2);
    expect(release.after(0, approve(2)).reason).toMatch(/check health is running/);
    expect(release.after(10).progress.outcome).toBe("Promoted");
    expect(release.guarding.checks).toMatchObject([{ step: 2, verdict: "Passed" }]);
  });

  test("a failure outranks an approval that comes with it, and a paused plan", () => {
    const release = new GuardedRelease({ checks: [check()] }).after(0).after(10);
    release.release.spec.plan.paused = true;
    release.answer = () => json({ healthy: false });
    expect(release.after(10, approve(1)).progress).toMatchObject({ step: 1, outcome: "Aborted" });
  });

  test.for([
    [undefined, { step: 1 }],
    ["Advance", { step: 2 }],
    ["Abort", { step: 1, outcome: "Aborted" }],
  ] as const)("onInconclusive: %s", ([onInconclusive, expected]) => {
    const release = new GuardedRelease({ checks: [check({ onInconclusive, passAfter: 100 })] }).after(0);
    const { step, outcome } = release.after(0, approve(1)).after(60).progress;
    expect({ step, outcome }).toEqual(expected);
  });

  test("a dry run reports and decides nothing, and neither does a check of another step", () => {
    const release = new GuardedRelease({
      checks: [check({ dryRun: true }), check({ name: "late", steps: [2] })],
    });
    release.answer = () => json({ healthy: false });
    expect(release.after(0).after(10).guarding.checks).toMatchObject([{ verdict: "Failed", dryRun: true }]);
    expect(release.after(0, approve(1)).progress.step).toBe(2);
  });

  test("an override of one step ends with it", () => {
    const release = Object.assign(new GuardedRelease({ checks: [check()] }), { answer: silence }).after(0);
    release.after(0, { type: "override", step: 1 }, approve(1)).after(0, approve(2));
    expect(release.progress).toMatchObject({ step: 2, approval: expect.any(Object) });
    expect(release.after(0, { type: "override" }).progress.outcome).toBe("Promoted");
  });

  test("the record does not grow with time", () => {
    const release = new GuardedRelease({ checks: [check()] }).after(0).after(10);
    const size = () => JSON.stringify(release.release).length;
    const first = size();
    for (let looks = 0; looks < 50; looks++) release.after(10);
    expect(size() - first).toBeLessThan(20);
  });
});

describe("hooks", () => {
  const http = (when, more = {}) => ({
    name: when.toLowerCase(),
    when,
    http: { url: `http://hooks/${when}` },
    ...more,
  });
  const calls = ({ requests }) =>
    requests.map(({ body }) => JSON.parse(body)).map(({ when, step }) => `${when} ${step}`);

  test("run in order, once each, and again after a jump back", () => {
    const hooks = ["AfterRelease", "AfterStep", "BeforeStep", "BeforeRelease"].map((when) => http(when));
    const release = new GuardedRelease({ hooks })
      .after(0)
      .after(0, { type: "jump", step: 1 })
      .after(0, approve(1));
    const step = (n) => [`BeforeStep ${n}`, `AfterStep ${n}`];
    expect(calls(release)).toEqual(["BeforeRelease 1", ...step(1), ...step(1), ...step(2)]);
    expect(release.after(0, approve(2)).progress.outcome).toBe("Promoted");
    expect(calls(release).slice(7)).toEqual(["AfterRelease 2"]);
  });

  test("a dead endpoint blocks with growing pauses, and fails at the timeout", () => {
    const release = Object.assign(new GuardedRelease({ hooks: [http("BeforeStep", { timeout: "10s" })] }), {
      answer: silence,
    });
    release.after(0);
    for (let second = 1; second < 10; second++) release.after(1);
    expect([release.requests.length, release.progress.granted]).toEqual([4, {}]);
    expect(release.after(1).progress.rejection).toMatch(/no result within 10s: no route to host/);
  });

  test("a retry repeats the hook that failed, with a new id, and none that passed", () => {
    const release = new GuardedRelease({
      onFailure: "Pause",
      hooks: [http("BeforeRelease"), http("BeforeStep")],
    });
    release.answer = ({ url }) =>
      url === "http://hooks/BeforeStep" ? { ok: false, status: 403, error: "no" } : json({});
    expect(release.after(0).reason).toMatch(/hook beforestep failed: no/);
    release.after(0, { type: "retry" });
    expect(calls(release)).toEqual(["BeforeRelease 1", "BeforeStep 1", "BeforeStep 1"]);
    expect(new Set(release.requests.map(({ body }) => JSON.parse(body).id)).size).toBe(3);
  });

  test("a retry leaves a hook that is still running alone", () => {
    const job = { serviceAccountName: "tester", pod: { containers: [{ name: "a" }] } };
    const release = new GuardedRelease({
      onFailure: "Pause",
      checks: [check()],
      hooks: [{ name: "smoke", when: "AfterStep", job }],
    });
    release.answer = () => json({ healthy: false });
    expect(release.after(0).after(10).reason).toMatch(/check health failed/);
    expect(release.after(0, { type: "retry" }).cluster.list(JOB)).toHaveLength(1);
  });

  test("a Job is made once, and told of the release", () => {
    const job = { serviceAccountName: "tester", pod: { containers: [{ name: "a" }] } };
    const { cluster } = new GuardedRelease({ hooks: [{ name: "smoke", when: "BeforeRelease", job }] })
      .after(0)
      .after(5);
    const env = expect.arrayContaining([{ name: "SLUICE_STABLE_REVISION", value: "v1" }]);
    const spec = {
      activeDeadlineSeconds: 600,
      template: { spec: { serviceAccountName: "tester", containers: [{ env }] } },
    };
    expect(cluster.list(JOB)).toMatchObject([
      { metadata: { namespace: "web", ownerReferences: [{ uid: "r5" }] }, spec },
    ]);
  });
});

describe("a schedule", () => {
  const schedule = { windows: [{ cron: "0 12 * * *", duration: "1h" }] };

  test("holds an approved step, where checks go on and may abort", () => {
    const release = new GuardedRelease({ schedule, checks: [check()] }).after(0).away(3600, approve(1));
    expect(release.last.decision.wait).toMatchObject({ stage: "guard", until: START + 24 * 3_600_000 });
    release.answer = () => json({ healthy: false });
    expect(release.after(10).progress.outcome).toBe("Aborted");
  });

  test("holds the start and its hooks until the window opens", () => {
    const release = new GuardedRelease({
      schedule,
      hooks: [{ name: "a", when: "BeforeRelease", http: { url: "http://a" } }],
    });
    expect([release.after(3600).progress.granted, release.requests]).toEqual([{}, []]);
    expect(release.after(23 * 3600).progress.granted).toEqual({ shop: 2 });
  });

  test("does not hold a jump back, nor the step that an override leads to", () => {
    const release = new GuardedRelease({ schedule })
      .after(0)
      .after(3600, { type: "override", step: 1 }, approve(1));
    expect([release.progress.step, hasBegun(release.progress)]).toEqual([2, true]);
    const { progress } = release.after(0, { type: "jump", step: 1 });
    expect([progress.step, hasBegun(progress)]).toEqual([1, true]);
  });
});

test("an invalid guard holds the release, and says why", () => {
  const release = new GuardedRelease({ schedule: { timeZone: "Mars" } }).after(0);
  expect(release.reason).toMatch(/^RolloutGuard\/shop is invalid: spec.schedule.timeZone/);
});
