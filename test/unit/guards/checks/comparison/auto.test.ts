import { expect, test } from "vitest";
import { RELEASE, ROLLOUT_GUARD } from "../../../../../src/core/kinds.ts";
import { skippedCheck } from "../../../../../src/guards/checks/advance.ts";
import { CheckRun, CONTEXT, PROMETHEUS } from "../../../../support/memory/check-runs.ts";
import { KusionStackWorld } from "../../../../support/memory/kusionstack-world.ts";
import { expectValidRelease } from "../../../../support/memory/release-schema.ts";
import { SeriesStore } from "../../../../support/stand-ins/series-store.ts";

const AUTO = { name: "golden", prometheus: PROMETHEUS, compare: { preset: "auto" } };
const PODS = [...CONTEXT.canary.pods, ...CONTEXT.stable.pods];
const of = (pod: string, more = {}) => ({ namespace: "shop", pod, ...more });
const behindTraefik = (service: string, label = "service") => ({ [label]: `shop-${service}-80@kubernetes` });

/** Each pod serves 200 requests a second, and the new one fails and is slow as given. */
function serving({ failing = 0.02, slow = 0.1 } = {}) {
  const store = new SeriesStore();
  for (const pod of PODS) {
    store.serve("http_requests_total", of(pod), 200, pod === "new-1" ? failing : 0.02);
    store.time("http_request_duration_seconds_bucket", of(pod), 200, pod === "new-1" ? slow : 0.1);
  }
  return store;
}

function withTraefik(store: SeriesStore, perSecond: number, failing = 0.02, label?: string) {
  store.serve("traefik_service_requests_total", behindTraefik("web", label), perSecond);
  store.serve("traefik_service_requests_total", behindTraefik("web-canary", label), perSecond / 2, failing);
  return store;
}

const started = (store: SeriesStore, context = {}) => new CheckRun(AUTO, store.answer, context);
const names = ({ state }: CheckRun) => state.presets.map(({ preset }) => preset);

test("it finds the presets at once, with one query, and passes a good canary on them", () => {
  const run = started(withTraefik(serving(), 400));
  expect(run.requests).toHaveLength(1);
  expect(names(run)).toEqual(["http/errors", "traefik/errors", "http/latency"]);
  expect(run.wake(4)).toMatchObject({
    verdict: "Passed",
    message: expect.stringMatching(/; uses http\/errors, traefik\/errors, http\/latency$/),
  });
});

test.for([
  ["errors", serving({ failing: 0.2 }), /requests failed/],
  ["latency", serving({ slow: 0.5 }), /requests took over 1/],
  ["what only the gateway sees", withTraefik(serving(), 400, 0.2), /requests failed/],
] as const)("it fails a canary on %s", ([, store, message]) => {
  expect(started(store).wake(4)).toMatchObject({
    verdict: "Failed",
    message: expect.stringMatching(message),
  });
});

test("it tries the names that labels often have", () => {
  const store = withTraefik(new SeriesStore(), 400, 0.02, "exported_service");
  store.statusLabel = "status";
  for (const pod of PODS) store.serve("http_requests_total", of(pod), 200, pod === "new-1" ? 0.2 : 0.02);
  const run = started(store);
  expect(run.state.presets).toEqual([
    { preset: "http/errors", labels: { code: "status" } },
    { preset: "traefik/errors", labels: { service: "exported_service" } },
  ]);
  expect(run.state.message).toContain("judges no latency");
  expect(run.wake(2).verdict).toBe("Failed");
});

test("it leaves out a source that sees few of the requests", () => {
  expect(names(started(withTraefik(serving(), 1)))).toEqual(["http/errors", "http/latency"]);
});

test.for([
  ["no series", () => {}],
  ["only a histogram", (store, pod) => store.time("http_request_duration_seconds_bucket", of(pod), 200)],
  [
    "a status under an unknown name",
    (store, pod) =>
      Object.assign(store, { statusLabel: "result" }).serve("http_requests_total", of(pod), 200),
  ],
  [
    "only health probes",
    (store, pod) => store.serve("http_requests_total", of(pod, { path: "/healthz" }), 200),
  ],
] as const)("with %s it finds nothing, and says at once what it has looked for", ([, add]) => {
  const store = new SeriesStore();
  for (const pod of PODS) add(store, pod);
  const run = started(store);
  expect(run.state).toMatchObject({ verdict: "Running", blind: true, presets: [] });
  expect(run.state.message).toMatch(
    /^no preset has series.* istio_requests_total, .*grpc_server_handled_total$/,
  );
  expect(run.wake(70)).toMatchObject({ verdict: "Inconclusive", blind: true });

  store.series = serving().series;
  expect(run.wake(5).verdict).toBe("Passed");
});

test("a preset whose series vanish holds every later step, though others are fine", () => {
  const store = withTraefik(serving(), 400);
  const run = started(store);
  expect(run.wake(4).verdict).toBe("Passed");
  store.series = serving().series;
  expect(run.wake()).toMatchObject({ verdict: "Running", blind: true });

  run.state = skippedCheck("a step at 0%", run.state);
  run.context = { step: 3, since: run.now };
  run.pass();
  expect(run.wake(10)).toMatchObject({ verdict: "Running", blind: true });
  expect(names(run)).toContain("traefik/errors");
});

test("a step that splits no traffic goes by the pods' series, and holds if there are none", () => {
  const unsplit = { step: 2, canary: { ...CONTEXT.canary, service: undefined } };
  const [both, gatewayOnly] = [serving(), new SeriesStore()].map((store) => {
    const run = started(withTraefik(store, 400));
    run.context = unsplit;
    run.pass();
    return run.wake(4);
  });
  expect(both.verdict).toBe("Passed");
  expect(gatewayOnly).toMatchObject({ blind: true, message: expect.stringContaining("no Service leads") });
  expect(started(withTraefik(new SeriesStore(), 400), unsplit).state.message).toContain(
    "a step that splits traffic",
  );
});

test("finding none holds the release for a person at once, even with onInconclusive: Advance", () => {
  const [world, store] = [new KusionStackWorld(), new SeriesStore()];
  world.answer = store.answer;
  world.addWorkload("a", 2);
  const checks = [{ ...AUTO, onInconclusive: "Advance", timeout: "5m" }];
  world.add(ROLLOUT_GUARD, "shop", { spec: { rollouts: ["shop"], checks } });
  world.addRollout({ batch: { batches: [{ replicas: 1 }, { replicas: "100%" }] } });
  world.deploy("v2", "a");
  const release = () => world.cluster.list<any>(RELEASE)[0];
  expect(release().status).toMatchObject({
    phase: "Held",
    guarding: { impasse: expect.stringMatching(/^check golden: no preset has series/) },
  });
  world.rest(600_000);
  expect(world.pods).toEqual({ "a v1": 1, "a v2": 1 });

  for (const pod of ["a-0", "a-1"]) store.serve("http_requests_total", of(pod), 200);
  world.rest(600_000);
  expect(release().status.phase).toBe("Promoted");
  expectValidRelease(release());
});

/** A release of one StatefulSet, whose pods have series. */
function releasing(replicas: number, batches: object[]) {
  const [world, store] = [new KusionStackWorld(), new SeriesStore()];
  world.answer = store.answer;
  world.addWorkload("a", replicas);
  for (let index = 0; index < replicas; index++) store.serve("http_requests_total", of(`a-${index}`), 1);
  world.add(ROLLOUT_GUARD, "shop", { spec: { rollouts: ["shop"], checks: [AUTO] } });
  world.addRollout({ batch: { batches } });
  world.rest(600_000);
  return { world, store, release: () => world.cluster.list<any>(RELEASE)[0] };
}

test("what it has found outlasts an override", () => {
  const { world, store, release } = releasing(4, [{ replicas: 2 }, { replicas: 3 }, { replicas: "100%" }]);
  world.deploy("v2", "a");
  store.series = [];
  for (let index = 0; index < 4; index++)
    store.serve("http_server_requests_seconds_count", of(`a-${index}`), 1);
  world.change(RELEASE, release().metadata.name, ({ spec }) => (spec.commands = { override: { step: 1 } }));
  expect(release().status.guarding.checks).toMatchObject([
    { step: 2, blind: true, presets: [{ preset: "http/errors" }] },
  ]);
});

test("with one replica it looks for series before the pod is replaced", () => {
  const { world, store, release } = releasing(1, [{ replicas: "100%" }]);
  store.series = [];
  world.deploy("v2", "a");
  expect(world.pods).toEqual({ "a v1": 1 });
  expect(release().status).toMatchObject({
    phase: "Held",
    guarding: { impasse: expect.stringContaining("no preset has series") },
  });
  store.serve("http_requests_total", of("a-0"), 200);
  world.rest(600_000);
  expect(release().status.phase).toBe("Promoted");
});

/** The same, with a check that may be waived. */
function waivable(replicas: number, batches: object[]) {
  const started = releasing(replicas, batches);
  started.world.change(
    ROLLOUT_GUARD,
    "shop",
    ({ spec }) => (spec.checks = [{ ...AUTO, onNoSeries: "Waive", timeout: "2m" }]),
  );
  return started;
}

const HALVES = [{ replicas: "50%" }, { replicas: "100%" }];

test.for([
  ["no series", 4, () => []],
  ["no series and one pod", 1, () => []],
  ["series that count nothing", 4, (series) => series.map((each) => ({ ...each, perSecond: 0 }))],
] as const)(
  "onNoSeries: Waive lets a workload with %s through, and calls no step passed",
  ([, replicas, edit]) => {
    const { world, store, release } = waivable(replicas, HALVES);
    store.series = edit(store.series);
    world.deploy("v2", "a");
    world.rest(60_000);
    const reason = "check golden cannot judge a: no preset finds requests to the stable revision";
    const { phase, progress, guarding } = release().status;
    expect(phase).toBe("Promoted");
    expect(progress.left).toMatchObject([{ from: 1, to: 2, how: "waived", reason }]);
    expect(guarding.guards[0].unjudged).toBe(reason);
    expectValidRelease(release());
  },
);

test("it waives nothing for a store that is down", () => {
  const { world, release } = waivable(4, HALVES);
  world.answer = () => ({ ok: false, status: 503, error: "it answered 503" });
  world.deploy("v2", "a");
  world.rest(180_000);
  expect([release().status.phase, world.pods]).toEqual(["Held", { "a v1": 2, "a v2": 2 }]);
});

test("it waives nothing for series that vanish after they were found", () => {
  const { world, store, release } = waivable(4, HALVES);
  world.deploy("v2", "a");
  store.series = [];
  world.rest(180_000);
  expect([release().status.phase, world.pods]).toEqual(["Held", { "a v1": 2, "a v2": 2 }]);
});
