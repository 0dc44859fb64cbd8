// What real gateways and metric stores answer.
import { describe, expect, test } from "vitest";
import { CheckRun, json, PROMETHEUS, scraped, START } from "../../../../support/memory/check-runs.ts";

/** Answers selectors as Prometheus does. A series is its labels, and its requests a second or its values. */
function store(...all) {
  return scraped((selector) => {
    const [, __name__, inner = ""] = /^(\w+)\{([^{}]*)\}$/.exec(selector) ?? [];
    const matchers = [...inner.matchAll(/(\w+)(=~|!~|=)"([^"]*)"/g)];
    return all
      .filter(([labels]) =>
        matchers.every(
          ([, name, operator, value]) =>
            new RegExp(`^(${value})$`).test(labels[name] ?? "") !== (operator === "!~"),
        ),
      )
      .map(([labels, rate]) => [
        { __name__, ...labels },
        typeof rate === "number" ? (at) => at * rate : rate,
      ]);
  });
}

const judge = (preset, ask, looks = 10) =>
  new CheckRun({ name: "errors", prometheus: PROMETHEUS, compare: { preset } }, ask).wake(looks);

const istio = (pod, response_code, grpc_response_status, rate) => [
  {
    reporter: "destination",
    destination_workload_namespace: "shop",
    pod,
    instance: pod,
    response_code,
    grpc_response_status,
  },
  rate,
];
const STABLE = istio("old-1", "200", "0", 100);

describe("Istio", () => {
  test.each(["2", "4", "12", "13", "14", "15"])("gRPC status %s fails a canary", (status) => {
    expect(judge("istio/errors", store(STABLE, istio("new-1", "200", status, 100))).verdict).toBe("Failed");
  });

  test("the caller's own mistakes do not", () => {
    expect(judge("istio/errors", store(STABLE, istio("new-1", "200", "5", 100))).verdict).toBe("Passed");
  });

  test("a call that fails in both ways counts once", () => {
    const ask = store(
      STABLE,
      istio("new-1", "503", "14", 10),
      istio("new-1", "500", "", 10),
      istio("new-1", "200", "0", 80),
    );
    expect(judge("istio/errors", ask).canary.rate).toBe(0.2);
  });
});

describe.each([
  "shop-NAME-80@kubernetes",
  "shop-NAME-http-80@kubernetesgateway",
  "shop-NAME-80-grpc@kubernetesgateway",
  "httproute-shop-web-gw-infra-main-ep-web-0-af329269dd38031b03e3-svc-shop-NAME-0@kubernetesgateway",
  "grpcroute-shop-web-gw-infra-main-ep-web-0-af329269dd38031b03e3-svc-shop-NAME-1@kubernetesgateway",
])("Traefik's %s", (naming) => {
  test.each([
    ["200", "200", "Passed"],
    ["200", "502", "Failed"],
    ["0", "0", "Passed"],
    ["0", "2", "Failed"],
    // Traefik 3.7.1 records every success that ends in trailers as 2.
    ["2", "13", "Failed"],
    ["2", "2", "Running"],
  ])("with stable at %s and the canary at %s: %s", (stable, canary, verdict) => {
    const series = (name, code) => [{ service: naming.replace("NAME", name), code }, 100];
    const state = judge(
      "traefik/errors",
      store(series("web", stable), series("web-canary", canary), series("web-other", "500")),
    );
    expect(state.verdict).toBe(verdict);
    if (verdict === "Running") expect(state.message).toContain("judge them by the pods' own metrics");
  });
});

describe("stores", () => {
  const good = store(STABLE, istio("new-1", "200", "0", 100));
  const saying = (more) => (request) => json({ ...JSON.parse(good(request).body), ...more });
  const note = 'PromQL info: metric might not be a counter, name does not end in _total: "x"';

  test.each([
    [{ isPartial: true }, "Running"],
    [{ isPartial: false }, "Passed"],
    [{ warnings: [note] }, "Passed"],
    [{ warnings: [note, "store is down"] }, "Running"],
    [{ warnings: ["PromQL warning: bucket label is missing"] }, "Running"],
  ])("%j: %s", (more, verdict) => expect(judge("istio/errors", saying(more)).verdict).toBe(verdict));

  test("a staleness marker ends its series, and the others are judged", () => {
    const gone = istio("old-2", "200", "0", (at) =>
      at < START ? at : at === START ? Number.NaN : undefined,
    );
    const ask = store(STABLE, gone, istio("new-1", "500", "", 100));
    expect(judge("istio/errors", ask, 1)).toMatchObject({ verdict: "Failed", stable: { total: 3000 } });
  });

  test.each([
    ["the operator's", {}, { operator: true }],
    ["a Secret's", { bearer: { name: "login", key: "token" } }, {}],
  ])("what %s login reads is not quoted", (_, login, context) => {
    const check = {
      name: "a",
      prometheus: { ...PROMETHEUS, ...login },
      compare: { preset: "istio/errors" as const },
    };
    for (const ask of [saying({ warnings: ["hunter2"] }), scraped(() => [[{ team: "hunter2" }, (at) => at]])])
      expect(new CheckRun(check, ask, context).wake().message).toMatch(/(incomplete|same series)$/);
  });
});
