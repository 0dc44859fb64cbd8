// What guards are given, and what servers answer them. No case makes a call.

import assert from "node:assert/strict";
import fc from "fast-check";
import { missesOf } from "../../src/guards/checks/condition.ts";
import { inPromql, QUOTED } from "../../src/guards/providers/prometheus/promql.ts";
import { fill, inString, inUrl } from "../../src/guards/checks/template.ts";
import { whyClosed, cronFault, isTimeZone } from "../../src/guards/rules/schedule.ts";
import { checkErrors } from "../../src/guards/schema/check-errors.ts";
import { checkAllowedHost, refusalOf } from "../../src/runtime/outbound/destinations.ts";
import { retryAfterOf } from "../../src/runtime/outbound/pacer.ts";
import { CheckRun, CONTEXT, json, PROMETHEUS, START } from "../support/memory/check-runs.ts";
import { fake as cloudWatch } from "../unit/guards/providers/cloudwatch/fake.ts";
import { fake as datadog } from "../unit/guards/providers/datadog/fake.ts";
import { fake as graphite } from "../unit/guards/providers/graphite/fake.ts";
import { fake as influxdb } from "../unit/guards/providers/influxdb/fake.ts";
import { fake as newRelic } from "../unit/guards/providers/newrelic/fake.ts";
import { nearJsonText, nearText, outcomeOf, resultOf, target, text } from "./inputs.ts";

const HTTP = { name: "a", http: { url: "http://judge.test" } };
const answer = (resultType: string, result: unknown) => ({ status: "success", data: { resultType, result } });
const counter = (labels: object, rate: number) => ({
  metric: { instance: "a", ...labels },
  values: [-15, 0, 15, 30].map((offset) => [START + offset, String(rate * (START + offset))]),
});
const buckets = (pod: string) =>
  answer(
    "matrix",
    Object.entries({ "0.1": 5, "1": 9, "+Inf": 10 }).map(([le, rate]) => counter({ pod, le }, rate)),
  );

/** Takes two looks, with one reply for the canary's queries and one for stable's. */
function look(fields: object, canary: string, stable = canary) {
  const ask = ({ body }: any) => ({
    ok: true as const,
    status: 200,
    body: body.includes("new") ? canary : stable,
  });
  expectSound({ name: "a", prometheus: PROMETHEUS, ...fields }, ask);
}

function expectSound(check: any, ask: any) {
  const state = resultOf(() => new CheckRun(check, ask).wake(2));
  assert.ok(state.message);
  // The state has been through JSON, which turns a number that is not finite into null.
  JSON.stringify(state, (key, value) => (assert.notEqual(value, null, key), value));
}

/** For each other provider, its queries and its replies. */
const STORE_TARGETS = Object.entries({ cloudWatch, datadog, graphite, influxdb, newRelic }).flatMap(
  ([name, fake]) => {
    const { settings, query, podsQuery, answering, counting } = fake;
    const threshold = { name: "a", [name]: settings, query, condition: "result < 3" };
    const replies = (check: any, store: any) => {
      const run = new CheckRun(check, store);
      run.wake(2);
      const damaged = nearJsonText(JSON.parse(store(run.requests.at(-1)).body));
      return target(
        40,
        fc.property(damaged, fc.boolean(), (body, ok) =>
          expectSound(check, () => ({ ok, status: 200, error: "no", body })),
        ),
      );
    };
    const queries = fc.property(nearText(query, podsQuery), (text) =>
      expectSound({ ...threshold, query: text }, () => json({})),
    );
    const comparison = { name: "a", [name]: settings, compare: counting?.compare };
    return [
      [`${name} queries`, target(40, queries)],
      [`${name} values`, replies(threshold, answering([1, null]))],
      ...(counting
        ? [[`${name} counts`, replies(comparison, counting.store({ canary: 0.1, stable: 0.1 }))]]
        : []),
    ];
  },
);

const scopeWith = (revision: string): any => ({
  context: { ...CONTEXT, canary: { ...CONTEXT.canary, revision } },
  side: "canary",
  window: { from: 0, to: 1000 },
});

export const GUARD_TARGETS = {
  templates: target(
    200,
    fc.property(nearText('up{pod=~"${pods}",rev="${revision}"} @ ${to}'), text, (query, value) => {
      const scope = scopeWith(value);
      const check = { name: "a", prometheus: PROMETHEUS, query, condition: "result > 0" };
      // Outside of quotes, a value that would be read as PromQL is refused.
      if (resultOf(() => checkErrors(check)).length === 0) outcomeOf(() => fill(query, scope, inPromql));
      assert.equal(JSON.parse(fill('"${revision}"', scope, inString)), value);
      assert.equal(decodeURIComponent(fill("${revision}", scope, inUrl)), value);
      for (const quote of "\"'`")
        assert.equal(
          fill(`up{a=${quote}\${revision}${quote}}`, scope, inPromql).replace(QUOTED, ""),
          "up{a=}",
        );
    }),
  ),

  conditions: target(
    100,
    fc.property(
      nearText(
        "result.jobs.all(j, j.n + 1 < 3)",
        'has(result.a) ? result.a.matches("^(a+)+$") : [result] != []',
      ),
      nearJsonText({ a: "aaaa", jobs: [{ n: 1 }] }),
      (condition, body) => {
        if (resultOf(() => checkErrors({ ...HTTP, condition })).length > 0) return;
        assert.ok((outcomeOf(() => missesOf(condition, [1])) ?? []).length <= 1);
        const run = new CheckRun({ ...HTTP, condition }, () => ({ ok: true, status: 200, body }));
        assert.ok(resultOf(() => run.wake()).message);
      },
    ),
  ),

  "Prometheus values": target(
    150,
    fc.property(
      nearJsonText(answer("scalar", [1, "2"]), answer("vector", [{ metric: {}, value: [1, "2"] }])),
      (body) => look({ query: "up", condition: "result < 3" }, body),
    ),
  ),

  "Prometheus counters": target(
    80,
    fc.property(
      ...["new", "old"].map((pod) => nearJsonText(answer("matrix", [counter({ pod }, 10)]))),
      (canary, stable) => look({ compare: { preset: "istio/errors" } }, canary, stable),
    ),
  ),

  "Prometheus histograms": target(
    80,
    fc.property(nearJsonText(buckets("new")), nearJsonText(buckets("old")), (canary, stable) =>
      look({ compare: { preset: "istio/latency" } }, canary, stable),
    ),
  ),

  ...Object.fromEntries(STORE_TARGETS),

  schedules: target(
    60,
    fc.property(
      nearText("0 9 * * MON-FRI", "*/15 2 L 2 *", "30 2 * 3 0#5", "0 0 15W * ?", "@daily"),
      fc.oneof(fc.constantFrom("UTC", "Europe/Berlin", "Australia/Lord_Howe"), nearText("UTC")),
      fc.integer({ min: 1.7e12, max: 2.5e12 }),
      (cron, timeZone, now) => {
        if (resultOf(() => cronFault(cron) !== undefined || !isTimeZone(timeZone))) return;
        for (const field of ["windows", "freezes"]) {
          const hold = resultOf(() => whyClosed({ timeZone, [field]: [{ cron, duration: "1h" }] }, now));
          // A wake-up that is already due would be a hot loop.
          assert.ok((hold?.until ?? Number.POSITIVE_INFINITY) > now);
        }
      },
    ),
  ),

  "allowed hosts": target(
    300,
    fc.property(nearText("*.shop.test", "192.0.2.0/24", "2001:db8::/32", "2001:db8::1%1"), (entry) => {
      if (!outcomeOf(() => (checkAllowedHost(entry), true), Error)) return;
      const rules = { allowedHosts: [entry], extraHosts: [], inside: [], loopback: false };
      const to = { url: new URL("https://judge.test/") };
      assert.match(refusalOf(rules, to, ["127.0.0.1"])?.reason ?? "", /loopback/);
      assert.match(refusalOf(rules, to, ["192.0.2.1"])?.reason ?? "allows", /allows/);
    }),
  ),

  "Retry-After": target(
    200,
    fc.property(nearText("120", "Fri, 31 Dec 2027 23:59:59 GMT"), (header) => {
      const wait = retryAfterOf(header, 1.8e12) ?? 0;
      assert.ok(wait >= 0 && wait <= 300_000);
    }),
  ),
};
