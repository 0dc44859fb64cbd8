import { expect, test } from "vitest";
import { checkErrors } from "../../../../src/guards/schema/check-errors.ts";
import { check, secretsOfCheck } from "../../../../src/guards/schema/check.ts";

const prometheus = { address: "http://prometheus.monitoring:9090" };
const compare = {
  events: 'http_requests_total{namespace="${namespace}",pod=~"${pods}",code=~"5.."}',
  total: 'http_requests_total{namespace="${namespace}",pod=~"${pods}"}',
};
const COMPARISON = { name: "errors", interval: "30s", prometheus, compare };
const HTTP = { name: "smoke", http: { url: "https://judge.test/${revision}" }, condition: "result.ok" };
const token = { name: "login", key: "token" };

test.each([
  COMPARISON,
  HTTP,
  { ...COMPARISON, name: "patient", decideWithin: "2h" },
  { name: "latency", prometheus, compare: { preset: "istio/latency", edges: [250] }, timeout: "1h30m" },
  { name: "braces", prometheus, compare: { histogram: '{__name__="b",path="/{id}",pod=~"${pods}"}' } },
  { name: "queue", prometheus, query: "max(depth)", condition: "result < 100", dryRun: true },
])("$name is valid", (valid) => {
  expect(checkErrors(check.parse(valid))).toEqual([]);
});

test.each([
  [{ query: "up" }, "set exactly one of compare, probe, query and http"],
  [{ prometheus: undefined }, "prometheus: is required"],
  [{ prometheus: { address: "prometheus:9090" } }, "prometheus.address: must be a URL"],
  [{ prometheus: { address: "http://me:pw@prometheus" } }, "must not hold a user or password"],
  [{ prometheus: { ...prometheus, bearer: token, basic: token } }, "bearer or basic, not both"],
  [{ prometheus: { ...prometheus, headers: [{ name: "X-Org" }] } }, "X-Org needs either value or secret"],
  [{ interval: "0s" }, "interval: must be at least 1s"],
  [{ interval: "1h" }, "timeout: must be longer than the interval"],
  [{ decideWithin: "10s" }, "decideWithin: must be at least the interval"],
  [{ decideWithin: "5m", timeout: "5m" }, "decideWithin: must end two intervals before the timeout"],
  [{ decideWithin: "5m", onInconclusive: "Advance" }, "a canary that the evidence speaks against"],
  [{ condition: "result" }, "condition: has no meaning with compare"],
  [{ compare: { events: compare.events } }, "events with total"],
  [{ compare: { ...compare, events: compare.total } }, "only a part of total"],
  [{ compare: { ...compare, total: 'requests{app="shop"}' } }, "compare.total: reads the same series"],
  [{ compare: { ...compare, total: `rate(${compare.total}[1m])` } }, "must select raw counters"],
  [{ compare: { ...compare, total: 'r{a="${pods}",b="${pod}"}' } }, "${pod} is none of"],
  [{ compare: { ...compare, tolerate: 3 } }, "must be above tolerate"],
  [{ compare: { ...compare, edges: [1] } }, "needs a histogram"],
  [{ compare: { preset: "istio/errors", labels: { pod: 'a="b"' } } }, "is no label"],
])("a comparison with %j is refused", (change, words) => {
  expect(checkErrors({ ...COMPARISON, ...change })).toEqual([expect.stringContaining(words)]);
});

test.each([
  [{ condition: undefined }, "condition: is required"],
  [{ condition: "result <" }, "condition: is not CEL"],
  [{ condition: "true" }, "must be about `result`"],
  [{ http: { url: "http://${service}/health", bearer: token } }, "the host must be fixed"],
])("an HTTP check with %j is refused", (change, words) => {
  expect(checkErrors({ ...HTTP, ...change })).toEqual([expect.stringContaining(words)]);
});

test("every Secret of a check is listed", () => {
  const named = (name) => ({ name, key: "k" });
  const http = { bearer: named("a"), basic: named("b"), ca: named("c"), headers: [{ secret: named("d") }] };
  expect(secretsOfCheck({ ...HTTP, http })).toEqual(["a", "b", "c", "d"]);
});
