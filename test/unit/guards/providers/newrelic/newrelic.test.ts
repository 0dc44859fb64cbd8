import { expect, test } from "vitest";
import { checkErrors } from "../../../../../src/guards/schema/check-errors.ts";
import { CheckRun } from "../../../../support/memory/check-runs.ts";
import { fake, rows } from "./fake.ts";

const threshold = (query: string): any => ({
  name: "a",
  newRelic: fake.settings,
  query,
  condition: "result < 5",
});

test.each([
  ["SELECT max(a) FROM B SINCE 1 day ago", "must have no SINCE"],
  ["SELECT max(a) FROM B FACET c limit 3", "must have no limit"],
  ["SELECT max(a) FROM B TIMESERIES", "must have no TIMESERIES"],
  ["DELETE FROM B", "starts with SELECT"],
  ["SELECT max(a) FROM B WHERE c = ${revision}", "${revision} must stand in quotes"],
  ["SELECT max(a) FROM B WHERE c RLIKE '${pods}'", "podName IN (${pods})"],
])("%s is refused", (query, error) => {
  expect(checkErrors(threshold(query))).toEqual([expect.stringContaining(error)]);
});

test.each([
  ["FROM B SELECT max(memory.limit) WHERE c = 'since'", ""],
  ["SELECT max(a) FROM (SELECT sum(b) AS a FROM B FACET c LIMIT MAX)", ""],
  ["SELECT max(a) FROM B FACET c // each pod", " LIMIT MAX"],
])("%s reads at least a minute, and all rows", (query, limit) => {
  const run = new CheckRun(threshold(query), () => undefined);
  run.wake();
  expect(JSON.parse((run.requests[0] as any).body).variables).toEqual({
    account: 1,
    nrql: `${query}\nSINCE 570000 UNTIL 630000${limit}`,
  });
});

test.each([
  [rows([{ "percentile.duration": { 95: 3 } }]), { value: 3 }],
  [rows([{ facet: ["a", 500], code: 500, count: 3 }], ["pod", "code"]), { value: 3 }],
  [rows([{ errors: 3, requests: 100 }]), { blind: true }],
  [rows([{ "latest.status": "ok" }]), { blind: true }],
  [rows([{}]), { blind: true }],
])("a row must have one number: %j", (reply, state) => {
  expect(new CheckRun(threshold(fake.query), () => reply).wake()).toMatchObject(state);
});
