import { expect, test } from "vitest";
import { checkErrors } from "../../../../../src/guards/schema/check-errors.ts";
import { CheckRun } from "../../../../support/memory/check-runs.ts";
import { changed, sideOf } from "../fake.ts";
import { fake, tallying } from "./fake.ts";

const checkOf = (compare: object): any => ({ name: "a", datadog: fake.settings, compare });
const ERRORS = checkOf(fake.counting.compare);
const LATENCY = checkOf({ histogram: "duration{version:${revision}}", edges: [0.5] });

test.each([
  [{ events: "sum:errors{version:${revision}}", total: "hits{version:${revision}}" }, "with no aggregator"],
  [{ events: "errors{version:${revision}}.as_rate()", total: "hits{version:${revision}}" }, "or function"],
  [{ events: "errors{pod_name:${pods}}", total: "hits{version:${revision}}" }, "pod_name IN (${pods})"],
  [{ histogram: "duration{version:${revision}}" }, "compare.edges: is required"],
  [{ preset: "istio/errors" }, "compare.preset"],
])("%j is refused", (compare, error) => {
  expect(checkErrors(checkOf(compare))).toEqual([expect.stringContaining(error)]);
});

test("a look is one request, and a metric of errors that has no series counts none", () => {
  const run = new CheckRun(
    ERRORS,
    tallying((query) => (query.includes("errors") ? undefined : 100)),
  );
  expect(run.wake(10)).toMatchObject({ verdict: "Passed", canary: { events: 0 } });
  expect(run.requests).toHaveLength(10);
});

test.each([
  [90, "Passed"],
  [50, "Failed"],
])("a canary with %d of 100 requests within the edge, against 90, is %s", (fast, verdict) => {
  const store = tallying((query) => {
    if (query.startsWith("count:duration{")) return 100;
    expect(query).toMatch(/^count\(v: v<=0\.5\):duration\{.*\}\.as_count\(\)\.rollup\(10\)$/);
    return sideOf(query) === "canary" ? fast : 90;
  });
  expect(new CheckRun(LATENCY, store).wake(20)).toMatchObject({ verdict, stable: { rate: 0.1 } });
});

test("a distribution that cannot be counted by value passes nothing", () => {
  const store = tallying((query) => (query.startsWith("count:") ? 100 : undefined));
  expect(new CheckRun(LATENCY, store).wake(20)).toMatchObject({
    blind: true,
    message: expect.stringContaining("percentiles"),
  });
});

test.each<[string, (attributes: any) => unknown]>([
  ["may be incomplete", ({ values }) => values[0].pop()],
  ["may be incomplete", ({ values }) => values.pop()],
  ["is no count", ({ values }) => values[0].fill(-1)],
  ["multiples of 10s", (attributes) => (attributes.times = attributes.times.map((at) => at - 5000))],
])("a reply is refused: %s", (words, damage) => {
  const store = changed(
    tallying(() => 100),
    (reply) => void damage(reply.data.attributes),
  );
  expect(new CheckRun(ERRORS, store).wake(3)).toMatchObject({
    blind: true,
    message: expect.stringContaining(words),
  });
});

test("a canary whose buckets are empty does not pass", () => {
  const store = changed(fake.counting.store({ canary: 0, stable: 0 }), ({ data }) =>
    data.attributes.values.slice(0, 2).forEach((row) => row.fill(null)),
  );
  expect(new CheckRun(ERRORS, store).wake(20)).toMatchObject({ verdict: "Running", blind: true });
});

test.each([
  [[0, 1], "the canary revision has had no requests, though the other has"],
  [[0, 1, 2, 3], "the canary revision has stopped reporting"],
])("when the series %j end, %s", (rows, words) => {
  const store = changed(fake.counting.store({ canary: 0, stable: 0 }), ({ data: { attributes } }) => {
    for (const row of rows)
      attributes.values[row] = attributes.values[row].map((value, at) =>
        attributes.times[at] < 630_000 ? value : null,
      );
  });
  expect(new CheckRun(ERRORS, store).wake(5)).toMatchObject({ blind: true, message: `no data: ${words}` });
});

test.for([ERRORS, LATENCY])("the evidence has the queries that were sent", (check) => {
  const run = new CheckRun(
    check,
    tallying(() => 100),
  );
  const { canary } = run.wake(2);
  const sent = JSON.parse(run.requests.at(-1).body).data.attributes.queries.map(({ query }) => query);
  expect(sent).toEqual(expect.arrayContaining(canary.query.split(/, (?=count)/)));
});
