import { describe, expect, test } from "vitest";
import { stepAfterEdit } from "../../../src/apis/kruise/rollout/edited-steps.ts";
import { decide } from "../../../src/engine/decide.ts";
import { USUAL_ENDINGS } from "../../../src/engine/plan.ts";
import { firstProgress, isInPlace, MOVING } from "../../../src/engine/progress.ts";
import { replan } from "../../../src/engine/steps.ts";
import { UNGUARDED } from "../../../src/guards/clearance.ts";

const NOW = 100_000;
const LONG_AGO = 1;
const ready = (pods) => ({ pods, ready: pods });

/** A workload of 10 pods, of which `updated` are new. */
const target = (id, updated = 0, more = {}) => ({
  id,
  template: "released",
  held: true,
  replicas: 10,
  stable: ready(10 - updated),
  updated: ready(updated),
  strays: ready(0),
  replacesPods: true,
  sparesOne: false,
  stableNeeded: 10,
  ...more,
});

const planOf = (steps, more = {}) => ({ steps, paused: false, endings: USUAL_ENDINGS, ...more });
const situation = (plan, targets, progress = {}): any => ({
  plan,
  targets,
  progress: { ...firstProgress(), ...progress },
  canaryServes: true,
  abandoned: false,
  now: NOW,
});

/** Every write has landed, so only pods and time are waited for. */
const decideOn = (plan, targets, progress?): any =>
  decide(situation(plan, targets, progress), UNGUARDED, () => ({ targets: {} }));

describe("several targets", () => {
  const plan = planOf([
    { pods: { api: 2 } },
    { pods: { web: "50%" } },
    { pods: { api: "100%", web: "100%" } },
  ]);
  const second = { step: 2, stepState: MOVING, granted: { api: 2, web: "50%" } };
  const at = (api, web) => [target("api", api), target("web", web)];

  test.each([
    [
      "a step grants only the targets that it names",
      at(0, 0),
      {},
      [2, 0],
      "api: waiting for new pods, 0 of 2 ready",
    ],
    [
      "a target left out keeps what it has",
      at(2, 0),
      { granted: { api: 2 }, approval: {} },
      [2, 5],
      "web: waiting for new pods, 0 of 5 ready",
    ],
    [
      "a step waits for the pods of earlier steps too",
      at(1, 5),
      second,
      [2, 5],
      "api: waiting for new pods, 1 of 2 ready",
    ],
    ["it pauses once all are ready", at(2, 5), second, [2, 5], "waiting for approval"],
  ])("%s", (_title, ...[targets, progress, pods, reason]) => {
    const { goals, wait } = decideOn(plan, targets, progress);
    expect([goals.targets.api.pods, goals.targets.web.pods]).toEqual(pods);
    expect(wait.reason).toBe(reason);
  });

  test.each([
    ["stable", "stable", "running", "RolledBack"],
    ["stable", "released", "running", "Aborted"],
    ["newer", "released", "superseded", undefined],
    ["unknown", "released", "running", undefined],
    ["gone", "released", "ended", "Abandoned"],
  ])("with templates %s and %s, the release is %s (%s)", (...[api, web, state, outcome]) => {
    const targets = [target("api", 2, { template: api }), target("web", 5, { template: web })];
    const decision = decideOn(plan, targets, second);
    expect([decision.state, decision.progress.outcome]).toEqual([state, outcome]);
  });
});

describe("the order of moves", () => {
  const plan = planOf([{ pods: { web: 8 }, split: { weight: 80 } }], {
    traffic: { graceSeconds: 3, services: true },
  });
  const pinned = { pin: { value: true, since: LONG_AGO } };
  const routed = {
    ...pinned,
    granted: { web: 8 },
    canaryService: "own",
    routes: { value: { weight: 80 }, since: LONG_AGO },
  };
  const rolledBack = (stable) =>
    target("web", 8, { template: "stable", stable: { pods: 10, ready: stable } });

  test.each([
    ["the pin comes before any pod", target("web"), {}, { stage: "pin", pods: 0, until: NOW + 3000 }],
    ["pods come before routes", target("web"), pinned, { stage: "pods", pods: 8 }],
    [
      "routes get their grace period",
      target("web", 8),
      pinned,
      { stage: "route", pods: 8, weight: 80, until: NOW + 3000 },
    ],
    ["then the step pauses", target("web", 8), routed, { stage: "pause", pods: 8, weight: 80 }],
    [
      "a canary with nothing ready leaves the routes",
      target("web", 8, { updated: { pods: 8, ready: 0 } }),
      routed,
      { stage: "pods", pods: 8 },
    ],
    [
      "traffic goes back as stable pods become ready",
      rolledBack(4),
      routed,
      { stage: "takeBack", weight: 60 },
    ],
    ["and all of it once they all are", rolledBack(10), routed, { stage: "takeBack", until: NOW + 3000 }],
  ])("%s", (_title, ...[state, progress, expected]) => {
    const { goals, wait } = decideOn(plan, [state], progress);
    const weight = goals.network.routes.value?.weight;
    expect({ stage: wait.stage, pods: goals.targets.web.pods, weight, until: wait.until }).toEqual(expected);
  });

  test.each([
    ["that was over before an outage stays over", NOW - 13_000, "pause", undefined],
    ["that an outage cut into starts again when proxies are back", NOW - 12_000, "route", NOW + 23_000],
    ["that would begin before they are back waits for them", undefined, "route", NOW + 23_000],
  ])("a grace period %s", (_title, ...[since, stage, until]) => {
    const given = situation(plan, [target("web", 8)], { ...routed, routes: { ...routed.routes, since } });
    const blind = { from: NOW - 10_000, until: NOW + 20_000 };
    const { wait, progress }: any = decide({ ...given, blind }, UNGUARDED, () => ({ targets: {} }));
    expect([wait.stage, wait.until]).toEqual([stage, until]);
    // A process that takes over knows of no outage.
    expect(decideOn(plan, [target("web", 8)], progress).wait).toEqual(wait);
  });
});

describe("an edit of steps 1, 5, 8, 10 while step 2 pauses", () => {
  const stepsOf = (counts) => planOf(counts.map((web) => ({ pods: { web } })));

  test.each([
    ["of another step changes nothing", [2, 5, 9, 10], 2, true],
    ["that raises the step does it again", [1, 6, 8, 10], 2, false],
    ["that lowers the step is no approval", [1, 2, 8, 10], 2, false],
    ["moves to a step with as many pods as are out", [1, 2, 5, 10], 3, false],
    ["moves to a rewritten step that has more", [1, 2, 6, 10], 3, false],
    ["never moves to a last step that adds pods", [1, 2, 3, 9], 2, false],
    ["that removes the step moves to the last", [1], 1, false],
  ])("%s", (_title, ...[counts, step, stillPaused]) => {
    const paused = { step: 2, granted: { web: 5 }, stepState: { type: "InPlace", since: LONG_AGO } };
    const progress = replan(
      situation(stepsOf(counts), [target("web", 5)], paused),
      stepsOf([1, 5, 8, 10]),
      false,
      stepAfterEdit,
    );
    expect([progress.step, isInPlace(progress)]).toEqual([step, stillPaused]);
  });
});

test("a cut-over leaves alone a canary Service that routes still use for the revision before", () => {
  const plan = planOf([{ pods: { web: 2 } }], {
    endings: { ...USUAL_ENDINGS, promotion: { split: { weight: 100 } } },
    traffic: { graceSeconds: 3, services: true },
  });
  const failing = target("web", 0, { stable: { pods: 10, ready: 0, problem: "crashing" }, strays: ready(2) });
  const routes = { value: { weight: 20 }, since: LONG_AGO };
  const { progress } = decideOn(plan, [failing], { outcome: "Promoted", canaryService: "inherited", routes });
  expect(progress).toMatchObject({ canaryService: "inherited", routes: { since: NOW } });
});

describe("a step with a pause and an approval", () => {
  const plan = planOf([{ pods: { web: 2 }, minSeconds: 60 }, { pods: { web: 5 } }]);
  const after = (seconds, approval?) => {
    const stepState = { type: "InPlace", since: NOW - seconds * 1000 };
    return decideOn(plan, [target("web", 2)], { stepState, granted: { web: 2 }, approval });
  };

  test("needs both", () => {
    expect(after(90).wait.reason).toBe("waiting for approval");
    expect(after(20, {}).wait).toMatchObject({ reason: "pausing for 60 s", until: NOW + 40_000 });
    expect(after(60, {}).progress).toMatchObject({ step: 2, left: [{ how: "passed" }] });
  });

  test("is not cut short by an approval that comes before its pods", () => {
    const progress = { stepState: MOVING, granted: { web: 2 }, approval: {} };
    expect(decideOn(plan, [target("web", 1)], progress).progress.step).toBe(1);
  });
});
