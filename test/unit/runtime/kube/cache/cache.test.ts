// Informers and the cache on a fake clock, over an API whose watches can be held back.
import fc from "fast-check";
import { pino } from "pino";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { POD, ROLLOUT, SERVICE } from "../../../../../src/core/kinds.ts";
import { type KubeObject, refOf } from "../../../../../src/core/objects.ts";
import { Problem } from "../../../../../src/core/problem.ts";
import { listWhere, type Snapshot } from "../../../../../src/core/snapshot.ts";
import { create, remove } from "../../../../../src/core/writes.ts";
import { ObjectCache, type SharedKind } from "../../../../../src/runtime/kube/cache/cache.ts";
import { ApiError, ConnectionError, KindNotServedError } from "../../../../../src/runtime/kube/errors.ts";
import { LaggingApi, objectOf } from "../../../../support/stand-ins/lagging-api.ts";

vi.mock("node:timers/promises", () => import("../../../../support/runner/fake-timers.ts"));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 50) => vi.advanceTimersByTimeAsync(ms);

function setUp(...shared: SharedKind[]) {
  const api = new LaggingApi();
  const cache = new ObjectCache(api, { shared, log: pino({ level: "silent" }) });
  const woken: string[] = [];
  const read = <T>(decide: (snapshot: Snapshot) => T, reader = "r") =>
    cache.read(reader, decide, () => woken.push(reader));
  return { api, cache, woken, read };
}

const get = (name: string) => (snapshot: Snapshot) => snapshot.get(refOf(objectOf(name)));
const names =
  (matchLabels: Record<string, string> = {}) =>
  (snapshot: Snapshot) =>
    snapshot
      .list({ ...POD, namespace: "ns", selector: { matchLabels } })
      .map(({ metadata }) => metadata.name);

describe("watching", () => {
  test("replaces a silent watch, from the last bookmark and without a list", async () => {
    const { api, cache } = setUp({ kind: POD });
    await cache.start();
    await pass();
    api.watches[0].bookmark = true;
    await pass(60_000);
    api.put(objectOf("other", {}, SERVICE));
    await pass(70_000);
    expect(api.watches).toHaveLength(1);
    await pass(10_000);
    expect(api.watches.map((watch) => watch.from)).toEqual(["1", "2"]);
    expect(api.lists).toBe(1);
  });

  test("replaces a watch sooner if it does not report our own write", async () => {
    const { api, cache } = setUp({ kind: POD });
    await cache.start();
    await cache.write(create(objectOf("reported")));
    await pass(6000);
    expect(api.watches).toHaveLength(1);
    api.holdWatches();
    await cache.write(create(objectOf("missed")));
    await pass(6000);
    expect(api.watches).toHaveLength(2);
  });

  test("after a 410, finds what was deleted, replaced and left alone", async () => {
    const { api, cache } = setUp({ kind: POD });
    for (const name of ["deleted", "replaced", "same"]) api.put(objectOf(name));
    await cache.start();
    const seen: string[] = [];
    cache.watch(POD, ({ metadata }, _, deleted) => seen.push(`${deleted ? "-" : "+"}${metadata.name}`));
    expect(seen.splice(0)).toEqual(["+deleted", "+replaced", "+same"]);
    await pass();
    api.holdWatches();
    api.delete("deleted");
    api.delete("replaced");
    api.put(objectOf("replaced"));
    api.endWatches(new ApiError(410, {}));
    await pass(500);
    expect(seen).toEqual(["-deleted", "-replaced", "+replaced"]);
  });

  test("backs off from a server that keeps hanging up, and never gives up", async () => {
    const { api, cache, read } = setUp({ kind: POD });
    await cache.start();
    const hangUp = setInterval(() => api.endWatches("eof"), 100);
    await pass(60_000);
    clearInterval(hangUp);
    expect(api.watches.length).toBeLessThan(20);
    api.put(objectOf("a"));
    await pass(11_000);
    expect(await read(names())).toEqual(["a"]);
  });

  test("a handler that throws keeps nothing from the others", async () => {
    const { api, cache, read, woken } = setUp({ kind: POD });
    cache.watch(POD, () => expect.unreachable());
    await read(names());
    api.put(objectOf("a"));
    await pass();
    expect(woken).toEqual(["r"]);
  });
});

describe("reading", () => {
  test("follows references, discarding the runs that missed", async () => {
    const { api, read } = setUp();
    api.put(objectOf("a", { next: "b" }));
    api.put(objectOf("b", { next: "c" }));
    const decide = vi.fn((snapshot: Snapshot) => {
      const next = get("a")(snapshot)!.metadata.labels!.next;
      return get(next)(snapshot)?.metadata.labels?.next;
    });
    expect(await read(decide)).toBe("c");
    expect(decide).toHaveBeenCalledTimes(3);
  });

  test("shares scoped informers, and stops them a while after their last reader", async () => {
    const { api, cache, read } = setUp();
    await Promise.all([read(names({ a: "1", b: "2" }), "one"), read(names({ b: "2", a: "1" }), "two")]);
    cache.forget("one");
    await pass(5000);
    await read(() => {}, "two");
    await pass(1000);
    await read(names({ a: "1", b: "2" }), "two");
    await pass(5000);
    expect([api.lists, cache.stats().informers]).toEqual([1, 1]);
    const unfinished = read(get("a"), "two");
    cache.forget("two");
    await unfinished;
    await pass(5000);
    expect(cache.stats()).toEqual({ informers: 0, objects: 0, readers: 0, pendingWrites: 0 });
    expect(vi.getTimerCount()).toBe(0);
  });

  test("wakes only the readers that a change concerns, by their last run", async () => {
    const { api, cache, read, woken } = setUp({ kind: POD });
    api.put(objectOf("a", { app: "old" }));
    await read(get("a"), "moved on");
    await read(get("b"), "moved on");
    await read(get("a"), "by name");
    for (const app of ["old", "new", "other"]) await read(names({ app }), app);
    await read(names({ tier: "web" }), "not indexed");
    api.put(objectOf("a", { app: "new" }));
    await pass();
    expect(woken.sort()).toEqual(["by name", "new", "old"]);
    expect([await read(names({ app: "old" })), await read(names({ app: "new" }))]).toEqual([[], ["a"]]);
    expect(cache.stats().informers).toBe(1);
  });

  test("a list by a test of its own is woken only by objects that pass it, before or after", async () => {
    const { api, read, woken } = setUp();
    api.put(objectOf("a", { app: "old" }));
    for (const app of ["old", "new", "other"]) {
      const concerns = ({ metadata }) => metadata.labels.app === app;
      await read((snapshot) => listWhere(snapshot, { ...POD, namespace: "ns" }, concerns), app);
    }
    api.put(objectOf("a", { app: "new" }));
    await pass();
    expect(woken.sort()).toEqual(["new", "old"]);
  });

  test("a decision that throws is still woken", async () => {
    const { api, read, woken } = setUp();
    await expect(read((snapshot) => get("a")(snapshot)!.metadata)).rejects.toThrow(TypeError);
    api.put(objectOf("a"));
    await pass();
    expect(woken).toEqual(["r"]);
  });

  test("a shared informer with a selector answers only what it can", async () => {
    const { api, cache, read, woken } = setUp({ kind: POD, selector: { matchLabels: { ours: "yes" } } });
    api.put(objectOf("a", { ours: "yes" }));
    await read((snapshot) => [get("a")(snapshot), names({ ours: "yes" })(snapshot)]);
    expect(cache.stats().informers).toBe(1);
    api.put(objectOf("a"));
    await pass();
    expect(woken).toEqual(["r"]);
    expect(await read(get("a"))).toEqual(api.objects.get("a"));
    expect(await read(names())).toEqual(["a"]);
    expect(get("a")(cache.snapshot)).toBeUndefined();
    expect(() => cache.snapshot.list(SERVICE)).toThrow("not a shared kind");
  });

  test.each([
    ["a refusal", new ApiError(403, { message: "pods is forbidden" }), true],
    ["an outage", new ConnectionError("no route", { unprocessed: true }), false],
  ])("%s fails the read, and its end wakes the reader", async (_, error, isProblem) => {
    const { api, read, woken } = setUp();
    api.listError = error;
    const failure = await read(names()).catch((thrown) => thrown);
    expect(failure.message).toBe(`cannot list Pod in namespace ns: ${error.message}`);
    expect(failure instanceof Problem).toBe(isProblem);
    await pass(30_000);
    expect(woken).toEqual([]);
    api.listError = undefined;
    await pass(10_000);
    expect(woken).toEqual(["r"]);
    expect(await read(names())).toEqual([]);
  });

  test("a kind that is not served is empty until it appears", async () => {
    const { api, cache, read, woken } = setUp({ kind: POD });
    api.listError = new KindNotServedError(POD);
    api.put(objectOf("a"));
    await cache.start();
    expect(await read(names())).toEqual([]);
    await pass(60_000);
    api.listError = undefined;
    await pass(4000);
    expect(woken).toEqual(["r"]);
  });

  test("start outlasts an outage, but not a refusal or a stop", async () => {
    const refused = setUp({ kind: POD });
    refused.api.listError = new ConnectionError("no route", { unprocessed: true });
    const outcome = refused.cache.start().catch((error) => error.message);
    await pass(5000);
    refused.api.listError = new ApiError(403, { message: "pods is forbidden" });
    await pass(10_000);
    expect(await outcome).toBe("cannot list Pod: pods is forbidden");

    const stopped = setUp({ kind: POD });
    stopped.api.listMs = 1000;
    const starting = stopped.cache.start();
    stopped.cache.stop();
    await expect(starting).rejects.toThrow("the cache was stopped");
  });
});

describe("writing", () => {
  test("a list that began before a write does not undo it", async () => {
    const { api, cache, read } = setUp();
    const doomed = api.put(objectOf("doomed"));
    api.holdWatches();
    api.listMs = 25_000;
    const reading = read(names());
    await pass();
    await cache.write(remove(doomed));
    await cache.write(create(objectOf("new")));
    await pass(25_000);
    expect(await reading).toEqual(["new"]);
  });

  test("a write that lands and loses its answer is seen by the next read, though the watch is silent", async () => {
    const { api, cache, read } = setUp({ kind: POD });
    await cache.start();
    api.holdWatches();
    api.write = async (write: any) => {
      api.put(write.object);
      throw new ApiError(500, { message: "lost" });
    };
    const list = api.list.bind(api);
    api.list = (query) => new Promise((resolve) => setTimeout(resolve, 20)).then(() => list(query)) as any;
    const next = cache.write(create(objectOf("made"))).catch(() => read(names()));
    await pass();
    expect(await next).toEqual(["made"]);
  });

  test("wakes readers once, and remembers the write only until the watch has it", async () => {
    const { api, cache, read, woken } = setUp();
    await read(names());
    api.holdWatches();
    await cache.write(create(objectOf("a")));
    expect(woken).toEqual(["r"]);
    await pass(30_000);
    expect(cache.stats().pendingWrites).toBe(1);
    api.deliverUpTo = Number.POSITIVE_INFINITY;
    await pass(11_000);
    expect([woken, cache.stats().pendingWrites]).toEqual([["r"], 0]);
  });

  test("however watches lag, a read is never older than our last write, and catches up", async () => {
    const step = fc.record({
      action: fc.constantFrom("put", "put", "delete", "deliver", "expire", "wait"),
      ours: fc.boolean(),
      name: fc.constantFrom("a", "b"),
      app: fc.constantFrom("x", "y"),
    });
    const property = fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), async (steps) => {
      const { api, cache, read } = setUp();
      const view = (snapshot: Snapshot) =>
        snapshot.list({ ...POD, namespace: "ns", selector: { matchLabels: { app: "x" } } });
      /** For each name, the states that a read may show: those since our last write. */
      const allowed: Record<string, (KubeObject | undefined)[]> = { a: [undefined], b: [undefined] };
      const check = async () => {
        const seen = await read(view);
        for (const [name, states] of Object.entries(allowed)) {
          expect(states).toContainEqual(seen.find(({ metadata }) => metadata.name === name));
        }
      };
      await check();
      api.holdWatches();
      for (const { action, ours, name, app } of steps) {
        if (action === "deliver") api.deliverUpTo = Math.min(api.deliverUpTo + 1, api.history.length);
        if (action === "expire") api.endWatches(new ApiError(410, {}));
        if (action === "put" || action === "delete") {
          const object = objectOf(name, { app });
          await (ours ? cache : api).write(action === "put" ? create(object) : remove(object));
          const state = action === "put" && app === "x" ? api.objects.get(name) : undefined;
          allowed[name] = ours ? [state] : [...allowed[name], state];
        }
        await pass(action === "wait" ? 10_000 : 50);
        await check();
      }
      api.deliverUpTo = Number.POSITIVE_INFINITY;
      await pass(11_000);
      for (const name of ["a", "b"]) allowed[name] = allowed[name].slice(-1);
      await check();
      cache.stop();
    });
    await fc.assert(property, { numRuns: 100, seed: 1 });
  });
});

test("a metadata-only informer reports every object's marks, and answers no read", async () => {
  const selector = { matchLabels: { app: "x" } };
  const { api, cache, read } = setUp({ kind: POD, metadataOnly: true }, { kind: POD, selector });
  const marks = { "rollouts.kruise.io/a": "1", "batchrelease.rollouts.kruise.io/b": "2" };
  const pod = { ...objectOf("a", { app: "y" }), spec: { nodeName: "n" } };
  Object.assign(pod.metadata, { annotations: { ...marks, note: "long" }, finalizers: ["f"] });
  const whole = api.put(pod);
  await cache.start();
  const heard: KubeObject[] = [];
  cache.watch(POD, (object) => heard.push(object));
  const metadata = { ...objectOf("a", { app: "y" }).metadata, uid: "2", resourceVersion: "2" };
  expect(heard).toEqual([{ ...POD, metadata: { ...metadata, annotations: marks } }]);

  expect(cache.snapshot.list(POD)).toEqual([]);
  expect(await read(get("a"))).toEqual(whole);
  await cache.write(create({ ...objectOf("b"), spec: {} }));
  expect(heard).toHaveLength(1);
  await pass();
  expect(heard.map((object) => [object.metadata.name, object.spec])).toEqual([
    ["a", undefined],
    ["b", undefined],
  ]);
});

test("a kind that is read in two versions is seen in each, and never from before a write", async () => {
  const alpha = { ...ROLLOUT, apiVersion: "rollouts.kruise.io/v1alpha1" };
  const { api, cache, read } = setUp({ kind: ROLLOUT });
  const both = (snapshot: Snapshot) =>
    [alpha, ROLLOUT].map((kind) => {
      const object = snapshot.get(refOf(objectOf("a", {}, kind)));
      return [object?.apiVersion, object?.metadata.labels?.state];
    });
  const inState = (state: string) => [alpha, ROLLOUT].map(({ apiVersion }) => [apiVersion, state]);
  api.put(objectOf("a", { state: "old" }, ROLLOUT));
  expect(await read(both)).toEqual(inState("old"));
  api.holdWatches();
  await cache.write(create(objectOf("a", { state: "new" }, alpha)));
  expect(await read(both)).toEqual(inState("new"));
});

test("a crowd of selectors shares one watch of the namespace, until it thins out", async () => {
  const { api, cache, read, woken } = setUp();
  const apps = Array.from({ length: 40 }, (_, index) => `app-${index}`);
  for (const app of apps) api.put(objectOf(app, { app }));
  for (const app of apps) expect(await read(names({ app }), app)).toEqual([app]);
  expect([cache.stats().informers, api.lists]).toEqual([11, 11]);

  api.put(objectOf("app-30", { app: "app-31" }));
  await pass();
  expect(woken.toSorted()).toEqual(["app-30", "app-31"]);
  expect(await read(names({ app: "app-31" }), "app-31")).toEqual(["app-31", "app-30"]);

  for (const app of apps.slice(0, -1)) cache.forget(app);
  await pass(3000);
  expect(await read(names({ app: "app-39" }), "app-39")).toEqual(["app-39"]);
  await pass(3000);
  expect(cache.stats()).toMatchObject({ informers: 1, objects: 1 });
});

test("a metadata-only kind that is not served is seldom asked for, and is found once it is", async () => {
  const { api, cache } = setUp({ kind: POD, metadataOnly: true });
  api.listError = new KindNotServedError(POD);
  await cache.start();
  await pass(200_000);
  const before = api.lists;
  await pass(640_000);
  expect(api.lists - before).toBe(10);
  const seen: string[] = [];
  cache.watch(POD, ({ metadata }) => seen.push(metadata.name));
  api.listError = undefined;
  api.put(objectOf("late"));
  await pass(64_000);
  expect(seen).toEqual(["late"]);
});
