import { expect, test } from "vitest";
import { checkErrors } from "../../../../../src/guards/schema/check-errors.ts";
import { CheckRun } from "../../../../support/memory/check-runs.ts";
import { changed, sideOf } from "../fake.ts";
import { fake, metric, tallying } from "./fake.ts";

const checkOf = (fields: object): any => ({ name: "a", cloudWatch: fake.settings, ...fields });
const threshold = (query: string) => checkOf({ query, condition: "result < 5" });

test.each([
  [checkOf({ compare: { histogram: "Latency{pod=${revision}}", edges: [1] } }), "must be one metric as JSON"],
  [
    checkOf({ compare: { histogram: metric("Latency", '{"Name": "Pod", "Value": "${pods}"}'), edges: [1] } }),
    "is a list",
  ],
  [threshold('[{"Expression": "1"}]'), "each with an Id"],
  [threshold("SELECT MAX(Memory) FROM Shop WHERE Pod = '${pods}'"), "is a list"],
])("%j is refused", (check, error) => {
  expect(checkErrors(check)).toEqual([expect.stringContaining(error)]);
});

test.each([
  ["eu-west-1", "https://monitoring.eu-west-1.amazonaws.com/"],
  ["cn-north-1", "https://monitoring.cn-north-1.amazonaws.com.cn/"],
])("%s is asked at %s", (region, url) => {
  const run = new CheckRun(
    { ...threshold(fake.query), cloudWatch: { sigv4: { region, keys: { name: "aws" } } } },
    () => undefined,
  );
  run.wake();
  expect(run.requests).toMatchObject([{ url, login: { namespace: "vault", service: "monitoring" } }]);
});

test("a query is made for each pod, over whole periods that end with the last whole minute", () => {
  const run = new CheckRun(threshold(fake.podsQuery.replace("60", "420")), () => undefined, {
    since: 6_040_000,
    canary: { pods: ["a", "b"], revision: "new" },
  });
  run.wake();
  const of = (Id: string, Value: string) => ({
    Id,
    MetricStat: { Metric: { Dimensions: [{ Name: "Pod", Value }] } },
  });
  expect(JSON.parse((run.requests[0] as any).body)).toMatchObject({
    MetricDataQueries: [of("memory_0", "a"), of("memory_1", "b")],
    StartTime: 6060 - 3 * 420,
    EndTime: 6060,
  });
});

test.each([
  [0.9, "Passed"],
  [0.5, "Failed"],
])("a canary with %d of its requests within the edge, against 0.9, is %s", (fast, verdict) => {
  const store = tallying(({ Stat, Metric }) => {
    const share = sideOf(Metric.Dimensions[0].Value) === "canary" ? fast : 0.9;
    return { SampleCount: 100, "TC(:250)": 100 * share }[Stat];
  });
  const check = checkOf({ compare: { histogram: metric("Latency"), edges: [250] } });
  expect(new CheckRun(check, store).wake(20)).toMatchObject({ verdict, stable: { rate: 0.1 } });
});

test("a reply that leaves out a metric is no evidence", () => {
  const store = changed(fake.counting.store({ canary: 1, stable: 0 }), (reply) =>
    reply.MetricDataResults.splice(1, 1),
  );
  const state = new CheckRun(checkOf({ compare: fake.counting.compare }), store).wake(20);
  expect(state).toMatchObject({ verdict: "Running", message: "CloudWatch: the result may be incomplete" });
});

test("a minute counts as one look, and one from before the step as none", () => {
  const run = new CheckRun(threshold(fake.query), fake.answering([9]));
  const looks = [1, 2, 3, 4].map(() => run.wake()).map(({ verdict, streak }) => [verdict, streak]);
  expect(looks).toEqual([
    ["Running", undefined],
    ["Running", -1],
    ["Running", -1],
    ["Failed", -2],
  ]);
});

test("the evidence has the queries that were sent", () => {
  const run = new CheckRun(
    checkOf({ compare: fake.counting.compare }),
    tallying(() => 100),
  );
  const statsOf = (queries) => queries.map(({ MetricStat }) => MetricStat);
  const shown = statsOf(JSON.parse(run.wake(6).canary.query));
  expect(shown[0]).toMatchObject({ Metric: { MetricName: "Errors" }, Stat: "Sum" });
  const sent = statsOf(JSON.parse(run.requests.at(-1).body).MetricDataQueries);
  expect(sent).toEqual(expect.arrayContaining(shown));
});
