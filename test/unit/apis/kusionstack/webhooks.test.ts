import { expect, test } from "vitest";
import { RELEASE, ROLLOUT_GUARD } from "../../../../src/core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../../../../src/core/kusionstack-keys.ts";
import { KusionStackWorld } from "../../../support/memory/kusionstack-world.ts";

const says = (code) => ({
  ok: true,
  status: 200,
  body: JSON.stringify({ status: { code, reason: "Why", message: "words" } }),
});

function hooked(answer, hook = {}, strategy = {}) {
  const world = new KusionStackWorld();
  const clientConfig = { url: "http://hooks.test/", periodSeconds: 10, timeoutSeconds: 5 };
  const webhook = {
    name: "smoke",
    hookTypes: ["PreBatchStepHook"],
    clientConfig,
    failureThreshold: 3,
    ...hook,
  };
  world.answer = answer;
  world.addWorkload("a", 2);
  const batches = [{ replicas: 1, properties: { from: "batch" } }, { replicas: "100%" }];
  world.addRollout({ webhooks: [webhook], batch: { batches }, ...strategy });
  world.deploy("v2", "a");
  return world;
}

const firstHook = (world) => world.latest.status.batchStatus.records[0].webhooks[0];

test("each point is called once, in order, with KusionStack's request", () => {
  const hookTypes = ["PreCanaryStepHook", "PostCanaryStepHook", "PreBatchStepHook", "PostBatchStepHook"];
  const world = hooked(
    () => says("OK"),
    { hookTypes, properties: { from: "hook" } },
    { canary: { replicas: 1 } },
  );
  world.command("continue");
  const bodies = world.requests.map(({ body }) => JSON.parse(body));
  expect(bodies.map(({ spec }) => [spec.hookType, spec.batch?.batchIndex])).toEqual([
    ...hookTypes.map((type) => [type, undefined]),
    ["PreBatchStepHook", 1],
    ["PostBatchStepHook", 1],
  ]);
  expect(bodies[2]).toEqual({
    metadata: { name: "smoke", namespace: "shop", creationTimestamp: null },
    spec: {
      kind: "Rollout",
      rolloutName: "shop",
      rolloutID: world.latest.metadata.name,
      hookType: "PreBatchStepHook",
      targetType: { apiVersion: "apps/v1", kind: "StatefulSet" },
      properties: { from: "hook" },
      batch: { properties: { from: "batch" }, targets: [{ name: "a", replicas: 1 }] },
    },
    status: {},
  });
  expect(world.latest.status.phase).toBe("Succeeded");
});

test.each([
  [says("Error"), "Why"],
  [{ ok: false, status: 500, error: "it answered 500" }, "HTTPResponseError"],
  [{ ok: true, status: 202, body: "{}" }, "HTTPResponseError"],
  [{ ok: false, error: "no reply" }, "DoRequestError"],
  [{ ok: true, status: 200, body: "<html>" }, "InternalError"],
])("the answer %j puts the run on hold after three calls", (reply, reason) => {
  const world = hooked(() => reply);
  expect([world.standing, world.pods, world.requests.length]).toEqual([
    "Progressing 0 PreBatchStepHook",
    { "a v1": 2 },
    3,
  ]);
  expect(firstHook(world)).toMatchObject({ state: "OnHold", failureCount: 3 });
  expect(world.latest.status.error).toMatchObject({ code: "Error", reason });
  expect(world.get(KUSIONSTACK_ROLLOUT).status.conditions.at(-1)).toMatchObject({ type: "Stalled", reason });
});

test("Processing is asked again each period, and holds the next batch", () => {
  const world = hooked(() => says("Processing"), { hookTypes: ["PostBatchStepHook"] });
  expect([world.standing, world.pods, world.requests.length]).toEqual([
    "Progressing 0 PostBatchStepHook",
    { "a v1": 1, "a v2": 1 },
    12,
  ]);
});

test("Ignore goes on after the threshold", () => {
  const world = hooked(() => says("Error"), { failurePolicy: "Ignore" });
  expect([world.latest.status.phase, firstHook(world)]).toMatchObject([
    "Succeeded",
    { state: "Completed", code: "Error" },
  ]);
});

test("retry gives a fresh allowance, and skip leaves the batch out", () => {
  const world = hooked(() => says("Error"));
  world.command("retry");
  expect(world.requests).toHaveLength(6);
  world.command("skip");
  expect([world.standing, world.pods]).toEqual(["Progressing 1 PreBatchStepHook", { "a v1": 2 }]);
  world.answer = () => says("OK") as any;
  world.command("retry");
  expect(world.latest.status.phase).toBe("Succeeded");
});

test("a retry on the Release calls a webhook on hold again", () => {
  const world = hooked(() => says("Error"));
  world.change(RELEASE, "shop-kusionstack-1", ({ spec }) => Object.assign(spec, { commands: { retry: {} } }));
  expect(world.requests).toHaveLength(6);
});

test("the first batch's webhook is called only once the canary is gone", () => {
  const seen = [];
  const world = hooked(() => says("OK"), {}, { canary: { replicas: 1 } });
  world.answer = () => (seen.push(world.pods), says("OK"));
  world.command("continue");
  expect(seen[0]).toEqual({ "a v1": 2 });
});

test("an override gets past a webhook on hold after the canary, and the run then takes continue", () => {
  const world = hooked(
    () => says("Error"),
    { hookTypes: ["PostCanaryStepHook"] },
    { canary: { replicas: 1 } },
  );
  world.change(RELEASE, "shop-kusionstack-1", ({ spec }) =>
    Object.assign(spec, { commands: { override: { step: 1 } } }),
  );
  expect([world.standing, world.latest.status.error]).toEqual(["Paused canary ResourceRecycling", undefined]);
  world.command("continue");
  expect(world.latest.status.phase).toBe("Succeeded");
});

test("skip clears a webhook's error, also while a guard still holds the stage", () => {
  const world = hooked(() => says("Error"), { hookTypes: ["PostBatchStepHook"] });
  const hooks = [{ name: "soak", when: "AfterStep", http: { url: "http://soak.test/" } }];
  world.add(ROLLOUT_GUARD, "shop", { spec: { rollouts: ["shop"], hooks } });
  world.answer = () => ({ ok: true, status: 202, body: "" });
  world.command("skip");
  const { phase } = world.get(RELEASE, "shop-kusionstack-1").status;
  expect([world.standing, world.latest.status.error, phase]).toEqual([
    "Progressing 0 PostBatchStepHook",
    undefined,
    "Progressing",
  ]);
});

test("a batch whose failed webhook was skipped does not count as passed", () => {
  const world = hooked(() => says("Error"), { hookTypes: ["PostBatchStepHook"] });
  world.answer = () => says("OK") as any;
  world.command("skip");
  expect(world.latest.status.conditions[0].message).toContain("step 1 was skipped (the command skip)");
});

test("a guard's receivers hear that a webhook holds the run", () => {
  const world = hooked(() => says("Processing"));
  const notifications = [{ name: "chat", type: "Slack", urlFrom: { name: "chat", key: "url" } }];
  world.add(ROLLOUT_GUARD, "shop", { spec: { rollouts: ["shop"], notifications } });
  const queued = new Set<string>();
  world.listen(({ object }: any) => {
    for (const { event, message } of object.status?.guarding?.outbox ?? [])
      queued.add(`${event}: ${message}`);
  });
  world.answer = () => says("Error");
  world.rest();
  expect([...queued]).toContain("Held: is held at step 1 of 2: hook smoke before step 1 failed: words");
});
