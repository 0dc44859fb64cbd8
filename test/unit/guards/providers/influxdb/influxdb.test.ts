import { expect, test } from "vitest";
import { checkErrors } from "../../../../../src/guards/schema/check-errors.ts";
import { CheckRun } from "../../../../support/memory/check-runs.ts";
import { changed } from "../fake.ts";
import { BOUNDS, fake } from "./fake.ts";

const threshold = (query: string): any => ({
  name: "a",
  influxdb: fake.settings,
  query,
  condition: "result < 5",
});

test.each([
  [`DELETE FROM b WHERE ${BOUNDS}`, "must be one SELECT"],
  [`SELECT max(a) FROM b WHERE ${BOUNDS}; DROP DATABASE shop`, "must be one SELECT"],
  [`SELECT max(a) into c FROM b WHERE ${BOUNDS}`, "must be one SELECT"],
  [`SELECT max(a)*1INTO c FROM b WHERE ${BOUNDS}`, "must be one SELECT"],
  ["SELECT last(a) FROM b", "must bound its time"],
  ["SELECT last(a) FROM b WHERE time <= ${to}s", "must bound its time"],
  ["SELECT last(a) FROM b WHERE time > ${from} AND time <= ${to}", "must bound its time"],
  [`SELECT max(a) FROM b WHERE c = \${revision} AND ${BOUNDS}`, "${revision} must stand in quotes"],
  [`SELECT max(a) FROM b WHERE pod = '\${pods}' AND ${BOUNDS}`, "pod =~ /${pods}/"],
])("%s is refused", (query, error) => {
  expect(checkErrors(threshold(query))).toEqual([expect.stringContaining(error)]);
  const perPod: any = { name: "a", influxdb: fake.settings, compare: { perPod: query, worse: "Higher" } };
  expect(checkErrors(perPod)).toEqual([expect.stringContaining(error)]);
});

test.each<[string, (series: any) => unknown]>([
  ["rows", ({ values }) => values.push([1, 1])],
  ["columns", ({ values }) => values[0].push(1)],
])("a series with two %s is refused", (_what, add) => {
  const store = changed(fake.answering([1]), (reply) => void add(reply.results[0].series[0]));
  expect(new CheckRun(threshold(fake.query), store).wake(3).message).toContain("one value for each series");
});
