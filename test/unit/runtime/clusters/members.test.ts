// The directory, the members and the controller's loop on a fake clock, over stand-ins for the API servers.
import { pino } from "pino";
import { Registry } from "prom-client";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { inCluster, membersFor, toCluster } from "../../../../src/core/clusters.ts";
import { POD } from "../../../../src/core/kinds.ts";
import { attempt, Problem } from "../../../../src/core/problem.ts";
import { create } from "../../../../src/core/writes.ts";
import { Directory } from "../../../../src/runtime/clusters/directory.ts";
import { Members } from "../../../../src/runtime/clusters/members.ts";
import { ObjectCache } from "../../../../src/runtime/kube/cache/cache.ts";
import { ApiError, ConnectionError } from "../../../../src/runtime/kube/errors.ts";
import { Controller } from "../../../../src/runtime/loop/controller.ts";
import { ControllerMetrics } from "../../../../src/runtime/loop/metrics.ts";
import { LaggingApi, objectOf } from "../../../support/stand-ins/lagging-api.ts";

vi.mock("node:timers/promises", () => import("../../../support/runner/fake-timers.ts"));
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pass = (ms = 200) => vi.advanceTimersByTimeAsync(ms);
const log = pino({ level: "silent" });
const forbidden = new ApiError(403, { message: "forbidden" });

class MemberApi extends LaggingApi {
  state: "up" | "down" | "silent" = "up";
  hasController = false;
  close() {}
  get = async () => this.hasController || undefined;
  async request() {
    if (this.state === "down") throw new ConnectionError("refused", { unprocessed: true });
    if (this.state === "silent") await new Promise(() => {});
  }
  override async write(write, { signal }: any = {}) {
    if (this.state !== "silent") return super.write(write);
    return new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  }
}

function secret(name, { member = name, namespaces = "ns", kubeconfig = name } = {}) {
  const object = objectOf(name, { "sluice.dev/cluster": member }, { apiVersion: "v1", kind: "Secret" });
  object.metadata.annotations = { "sluice.dev/namespaces": namespaces };
  return { ...object, data: { kubeconfig: btoa(kubeconfig) } };
}

/** A hub with one worker, whose members `eu` and `us` each have a pod of that name. */
function setUp(prepare: (hub: LaggingApi) => unknown = (hub) => hub.put(secret("eu"))) {
  const hub = new LaggingApi();
  prepare(hub);
  const apis = { eu: new MemberApi(), us: new MemberApi() };
  for (const [name, api] of Object.entries(apis)) api.put(objectOf(name));
  const directory = new Directory(hub, "ns", log);
  directory.start();
  const members = new Members({
    directory,
    log,
    connect: ({ kubeconfig }) =>
      kubeconfig instanceof Problem ? Promise.reject(kubeconfig) : Promise.resolve(apis[kubeconfig]),
    holds: async () => [],
  });
  const events: Record<string, unknown[]> = {};
  const runtime: any = {
    client: {
      create: async ({ involvedObject, message }) => events[involvedObject.name].push(JSON.parse(message)),
    },
    cache: new ObjectCache(hub, { shared: [], log }),
    members,
    scripts: { resolve: (decide) => decide() },
    metrics: new ControllerMetrics(new Registry()),
    settings: { workers: 1, groupsOff: [] },
    log,
  };
  const decisions = {};
  const controller = new Controller<{ name: string }>(
    { name: "test", reconcile: ({ name }, given) => decisions[name](given) },
    runtime,
  );
  onTestFinished(() => [directory, members].forEach((each) => each.stop()));
  const start = (key, decide) => {
    decisions[key] = decide;
    controller.add({ name: key });
  };
  /** What `read` gave, in each pass whose actions were carried out. */
  const follow = (read) => {
    const key = `reader-${Object.keys(decisions).length}`;
    events[key] = [];
    start(key, ({ snapshot }) => {
      const result = attempt(() => read(snapshot));
      const message = JSON.stringify(result instanceof Problem ? result.message : result);
      return { notices: [{ about: objectOf(key), reason: "Read", message }] };
    });
    return events[key];
  };
  return { hub, ...apis, start, follow };
}

const pods = (cluster) => (snapshot) =>
  inCluster(snapshot, cluster)
    .list({ ...POD, namespace: "ns" })
    .map(({ metadata }) => metadata.name);
const names = (snapshot) => membersFor(snapshot, "ns");

test("follows Secrets as they are added, changed and removed", async () => {
  const { hub, follow } = setUp(() => {});
  const [listed, read] = [follow(names), follow(pods("eu"))];
  const changes = [
    [
      () => {},
      [],
      "cluster eu is not a member: no Secret in namespace ns has the label sluice.dev/cluster=eu",
    ],
    [() => hub.put(secret("eu", { namespaces: "other, ns" })), ["eu"], ["eu"]],
    [() => hub.put(secret("eu", { namespaces: "*", kubeconfig: "us" })), ["eu"], ["us"]],
    [
      () => hub.put(secret("eu", { namespaces: "" })),
      [],
      expect.stringMatching(/^namespace ns may not use cluster eu/),
    ],
    [
      () => hub.put(secret("eu", { kubeconfig: "" })),
      ["eu"],
      "cluster eu cannot be used: Secret eu has no key kubeconfig",
    ],
    [() => hub.put(secret("twin", { member: "eu" })), ["eu"], expect.stringContaining("Secrets eu and twin")],
    [() => ["eu", "twin"].map((name) => hub.delete(name)), [], expect.stringContaining("is not a member")],
  ] as const;
  for (const [change, members, outcome] of changes) {
    change();
    await pass();
    expect([listed.at(-1), read.at(-1)]).toEqual([members, outcome]);
  }
});

test("puts a decision off for a first answer, and follows what it read", async () => {
  const { eu, follow } = setUp((hub) => [hub.put(secret("eu")), (hub.listMs = 500)]);
  eu.listMs = 500;
  const [listed, read] = [follow(names), follow(pods("eu"))];
  await pass(2000);
  eu.put(objectOf("new"));
  await pass();
  expect(listed).toEqual([["eu"]]);
  expect(read).toEqual([["eu"], ["eu", "new"]]);
});

test("a role without Secrets has no members, until it is given them", async () => {
  const { hub, follow } = setUp((api) => [api.put(secret("eu")), (api.listError = forbidden)]);
  const [listed, read] = [follow(names), follow(pods("eu"))];
  await pass();
  expect(listed).toEqual([[]]);
  expect(read).toEqual([expect.stringContaining("may not list the Secrets of namespace ns")]);
  hub.listError = undefined;
  await pass(2000);
  expect(read.at(-1)).toEqual(["eu"]);
});

test("a lost member is never read from its old cache, or as empty", async () => {
  const { eu, follow } = setUp();
  const read = follow(pods("eu"));
  await pass();
  eu.state = "down";
  await pass(10_000);
  eu.holdWatches();
  eu.delete("eu");
  eu.put(objectOf("later"));
  eu.state = "up";
  await pass(3000);
  expect([...new Set(read.map(String))]).toEqual(["eu", "cluster eu is unreachable: refused", "later"]);
});

test.each([
  ["forbids the read", { listError: forbidden }, "cluster eu: cannot list Pod in namespace ns: forbidden"],
  ["is slow to list", { listMs: 60_000 }, "cluster eu has not answered yet"],
  ["never answers", { state: "silent" }, "cluster eu is unreachable: no answer in 5 s"],
  [
    "has its own controller",
    { hasController: true },
    "cluster eu cannot be used: it runs a rollout controller",
  ],
])("names a member that %s", async (_what, fault, message) => {
  const { eu, follow } = setUp();
  Object.assign(eu, fault);
  const read = follow(pods("eu"));
  await pass(6000);
  expect(read.at(-1)).toContain(message);
});

test("a write that hangs holds no worker, and ends as a refusal that names the member", async () => {
  const { eu, us, start, follow } = setUp((hub) => ["eu", "us"].map((name) => hub.put(secret(name))));
  await pass();
  eu.state = "silent";
  let refused;
  start("writer", ({ refusal }) => {
    refused ??= refusal;
    return {
      writes: refused ? [] : ["eu", "us"].flatMap((name) => toCluster([create(objectOf("made"))], name)),
    };
  });
  const read = follow(pods("us"));
  await pass();
  expect([read.at(-1), refused]).toEqual([["us", "made"], undefined]);
  await pass(8000);
  expect(refused).toBe("cluster eu: it was lost during a request");
  expect([eu, us].map(({ objects }) => objects.has("made"))).toEqual([false, true]);
});

test("writes nothing for a namespace that may not use the member", async () => {
  const { eu, start } = setUp((hub) => hub.put(secret("eu", { namespaces: "other" })));
  await pass();
  let refused;
  start(
    "writer",
    ({ refusal }) => ((refused ??= refusal), { writes: toCluster([create(objectOf("made"))], "eu") }),
  );
  await pass();
  expect(refused).toContain("namespace ns may not use cluster eu");
  expect(eu.objects.has("made")).toBe(false);
});
