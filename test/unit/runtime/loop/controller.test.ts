import pino from "pino";
import { Registry } from "prom-client";
import { expect, onTestFinished, test, vi } from "vitest";
import { refOf } from "../../../../src/core/objects.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { Controller } from "../../../../src/runtime/loop/controller.ts";
import { exportEvidence } from "../../../../src/runtime/loop/evidence-metrics.ts";
import { ControllerMetrics } from "../../../../src/runtime/loop/metrics.ts";
import { GuardedRelease } from "../../../support/memory/guarded-release.ts";

const request = { method: "GET", url: "http://a" } as const;

/** One worker, and no cluster. */
function controller(reconcile, { send, write, list, read }: any = {}) {
  const runtime: any = {
    client: { list: (query) => list(undefined, query) },
    cache: { read: read ?? (async (_reader, decide) => decide({})), write, forget() {} },
    members: {
      read: (_reader, hub, decide) => ({ outcome: decide(hub) }),
      list,
      write: (_cluster, each) => write(each),
      forget() {},
    },
    scripts: { resolve: (decide) => decide() },
    log: pino({ enabled: false }),
    metrics: new ControllerMetrics(new Registry()),
    settings: { workers: 1, groupsOff: [] },
    send,
  };
  const started = new Controller<any>({ name: "test", reconcile }, runtime);
  onTestFinished(() => started.stop());
  return started;
}

test("an urgent key goes first", async () => {
  const order: string[] = [];
  const queue = controller((key) => (order.push(key), {}));
  queue.setUrgent("abort", true);
  for (const key of ["a", "b", "abort"]) queue.add(key);
  await vi.waitFor(() => expect(order).toEqual(["abort", "a", "b"]), 60_000);
});

test("a call is made once, holds no worker, and its reply brings a pass", async () => {
  const passes: string[] = [];
  let answer;
  const send = vi.fn(() => new Promise((resolve) => (answer = resolve)));
  const queue = controller(
    (key, { ask }) => (passes.push(key === "asks" ? (ask(request)?.body ?? "waiting") : key), {}),
    { send },
  );
  for (const [index, key] of ["asks", "asks", "other"].entries()) {
    queue.add(key);
    await vi.waitFor(() => expect(passes).toHaveLength(index + 1), 60_000);
  }
  answer({ ok: true, body: "answered" });
  await vi.waitFor(() => expect(passes).toEqual(["waiting", "waiting", "other", "answered"]), 60_000);
  expect(send).toHaveBeenCalledOnce();
});

test("no call is made before its record is stored", async () => {
  const log: string[] = [];
  const write = async () => {
    if (log.push("write") < 3) throw new Error("refused");
  };
  const send = () => (log.push("send"), new Promise(() => {}));
  const reconcile = (_key, { ask }) => (ask(request), { record: log.length < 3 ? [{ ref: {} }] : [] });
  controller(reconcile, { send, write }).add("a");
  await vi.waitFor(() => expect(log).toEqual(["write", "write", "write", "send"]), 60_000);
});

test("a pass that is due again at once backs off when its record fails", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const write = vi.fn(() => Promise.reject(new Error("refused")));
  controller((_key, { now }) => ({ record: [{ ref: {} }], wakeAt: now }), { write }).add("a");
  for (let turn = 0; turn < 20; turn++) {
    await new Promise(setImmediate);
    vi.advanceTimersByTime(0);
  }
  expect(write).toHaveBeenCalledOnce();
});

test("evidence is exported until its release ends", async () => {
  const { release } = new GuardedRelease();
  const canary = { total: 200, events: 40, rate: 0.2 };
  const failed = { guard: "RolloutGuard/shop", name: "errors", verdict: "Failed", attempt: 2 };
  const checks = [{ name: "errors" }, { name: "trial", dryRun: true }, { name: "first" }];
  release.status.guarding = {
    guards: [{ id: failed.guard, spec: { checks } }],
    attempt: { number: 2, step: 2 },
    checks: [
      { ...failed, canary },
      { ...failed, name: "trial" },
      { ...failed, name: "first", verdict: "Inconclusive", attempt: 1 },
    ],
  };
  const cluster = new MemoryCluster([release]);
  const registry = new Registry();
  exportEvidence(registry, cluster);
  const series = async () => (await registry.metrics()).match(/^sluice_.*/gm) ?? [];
  const labels = 'namespace="web",release="shop-5",rollout="shop",guard="RolloutGuard/shop",check="errors"';
  expect(await series()).toEqual([
    `sluice_check_verdict{${labels},verdict="Failed"} 1`,
    `sluice_check_verdict{${labels.replace("errors", "trial")},verdict="Failed"} 1`,
    `sluice_check_verdict{${labels.replace("errors", "first")},verdict="Inconclusive"} 1`,
    `sluice_check_holding{${labels},verdict="Failed"} 1`,
    `sluice_check_requests{${labels},arm="canary"} 200`,
    `sluice_check_events{${labels},arm="canary"} 40`,
    `sluice_check_event_ratio{${labels},arm="canary"} 0.2`,
  ]);
  cluster.update(refOf(release), ({ status }) => (status.progress.endedAt = 1));
  expect(await series()).toEqual([]);
});

test("an urgent key's writes go ahead of the rate limit", async () => {
  const urgent = {};
  const write = async ({ ref }, options) => void (urgent[ref.name] = options.urgent);
  const queue = controller((name) => ({ writes: [{ ref: { name } }], done: true }), { write });
  queue.setUrgent("abort", true);
  for (const key of ["release", "abort"]) queue.add(key);
  await vi.waitFor(() => expect(urgent).toEqual({ abort: true, release: false }), 60_000);
});

test("a report is written once it has lasted, and never if its state is over by then", async () => {
  const written: string[] = [];
  let over = false;
  const reconcile = (name) => ({
    lazy: written.includes(name) || (name === "brief" && over) ? [] : [{ ref: { name } }],
    ...(name === "brief" && !over && { writes: [{ ref: { name: "move" } }] }),
  });
  const write = async ({ ref }) => void ((over = true), written.push(ref.name));
  const queue = controller(reconcile, { write });
  for (const key of ["brief", "lasting"]) queue.add(key);
  await vi.waitFor(() => expect(written).toEqual(["move", "lasting"]), 60_000);
});

test("a pass writes only if each cluster bears out what its writes assume", async () => {
  const set = (uid: string, generation: number) => ({ metadata: { uid, generation } });
  const listed = { hub: [set("a", 1)], far: [set("b", 2)] };
  const query = { apiVersion: "apps/v1", kind: "ReplicaSet" };
  const move = (name, cluster, seen) => ({ ref: { name, cluster }, assumes: { query, objects: [seen] } });
  const passes = {
    stale: [move("stale", undefined, set("a", 1)), move("stale", "far", set("b", 1))],
    fresh: [
      move("one", undefined, set("a", 1)),
      move("two", "far", set("b", 2)),
      move("three", "far", set("b", 2)),
    ],
  };
  const [asked, written] = [[], []];
  const list = async (cluster = "hub") => (asked.push(cluster), { items: listed[cluster] });
  const write = async ({ ref }) => void written.push(ref.name);
  const queue = controller((key) => ({ writes: passes[key], done: true }), { list, write });
  for (const key of ["stale", "fresh"]) queue.add(key);
  await vi.waitFor(() => expect(written).toEqual(["one", "two", "three"]), 60_000);
  expect(asked.toSorted((a, b) => a.localeCompare(b))).toEqual(["far", "far", "hub", "hub"]);
});

test("minor news gets a pass two seconds later, unless other news brings one sooner", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let hear;
  const read = async (_reader, decide, onChange) => ((hear = onChange), decide({}));
  const reconcile = vi.fn(() => ({}));
  const ownerReferences = [{ kind: "ReplicaSet", controller: true }];
  const made = { object: { apiVersion: "v1", kind: "Pod", metadata: { ownerReferences } } };
  const passesAfter = async (ms) => (await vi.advanceTimersByTimeAsync(ms), reconcile.mock.calls.length);
  controller(reconcile, { read }).add("a");
  expect(await passesAfter(10)).toBe(1);
  hear(made);
  expect([await passesAfter(1990), await passesAfter(20)]).toEqual([1, 2]);
  hear(made);
  hear({ ...made, deleted: true });
  expect([await passesAfter(10), await passesAfter(5000)]).toEqual([3, 3]);
});

test("a write that hangs keeps its worker for a second", async () => {
  vi.useFakeTimers();
  let answer;
  const write = () => new Promise((resolve) => (answer = resolve));
  const reconcile = vi.fn((key) => (key === "hangs" ? { writes: [{ ref: {} }], done: true } : {}));
  const queue = controller(reconcile, { write });
  onTestFinished(() => (answer(), void vi.useRealTimers()));
  for (const key of ["hangs", "other"]) queue.add(key);
  await vi.advanceTimersByTimeAsync(990);
  expect(reconcile).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(20);
  expect(reconcile).toHaveBeenCalledTimes(2);
});

test("a crowd's passes come in bunches, and an abort's at once", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const passes: unknown[] = [];
  const queue = controller((key) => (passes.push(key), {}));
  const passesIn = async (ms) => (await vi.advanceTimersByTimeAsync(ms), passes.splice(0));
  for (let key = 1; key <= 21; key++) queue.add(key);
  expect(await passesIn(30)).toHaveLength(19);
  queue.setUrgent("abort", true);
  for (const key of [20, 1, "abort"]) queue.add(key);
  expect(await passesIn(30)).toEqual(["abort"]);
  expect(await passesIn(30)).toEqual([20, 21, 1]);
  await passesIn(2000);
  queue.add("alone");
  expect(await passesIn(10)).toEqual(["alone"]);
});
