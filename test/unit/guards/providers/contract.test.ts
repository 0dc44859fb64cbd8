// What every metric provider must do.
import { describe, expect, test } from "vitest";
import { attempt, Problem } from "../../../../src/core/problem.ts";
import { bySide } from "../../../../src/guards/checks/context.ts";
import { fill } from "../../../../src/guards/checks/template.ts";
import { concealed, opened } from "../../../../src/guards/coverage/privacy.ts";
import { PROVIDERS } from "../../../../src/guards/providers/list.ts";
import type { Provider } from "../../../../src/guards/providers/provider.ts";
import { checkErrors } from "../../../../src/guards/schema/check-errors.ts";
import { check, secretsOfCheck } from "../../../../src/guards/schema/check.ts";
import { liveLooks, loopbackCaller, serve } from "../../../support/live-calls.ts";
import { CheckRun, CONTEXT, json } from "../../../support/memory/check-runs.ts";
import type { Fake, Store } from "./fake.ts";

const LOGIN = {
  token: "hunter2/t+ken",
  username: "hunter2-user",
  password: "hunter2-password",
  AWS_ACCESS_KEY_ID: "hunter2-id",
  AWS_SECRET_ACCESS_KEY: "hunter2-key",
  AWS_SESSION_TOKEN: "hunter2/session+",
};

describe.each(Object.entries<Provider<any>>(PROVIDERS))("%s", async (name, provider) => {
  const fake: Fake = (await import(`./${name.toLowerCase()}/fake.ts`)).fake;
  const { counting } = fake;
  const threshold = { name: "a", [name]: fake.settings, query: fake.query, condition: "result < 5" };
  const comparison = { name: "a", [name]: fake.settings, compare: counting?.compare };
  const checks = counting ? [threshold, comparison] : [threshold];

  const storeOf = (ask: any) => provider.connect(fake.settings, { ...CONTEXT, now: 0, ask });
  const filled = (template: string, canary = {}, side: any = "canary") => {
    const context: any = { ...CONTEXT, canary: { ...CONTEXT.canary, ...canary } };
    return fill(template, { context, side, window: { from: 0, to: 1 } }, provider.escape);
  };
  /** Looks through the real caller, at a server that answers as the store does. */
  const served = async (each: object, answer: (request: any) => object, context = {}) => {
    const { address } = await serve(answer);
    const call = loopbackCaller({ login: LOGIN, other: LOGIN });
    return liveLooks({ ...each, [name]: { ...fake.settings, address } }, call, 6, context);
  };

  test("takes valid checks, and names the field that is wrong in others", () => {
    for (const valid of [...checks, { ...threshold, query: fake.podsQuery }]) {
      expect(check.parse(valid)).toEqual(valid);
      expect(checkErrors(valid)).toEqual([]);
    }
    expect(checkErrors({ ...threshold, [name]: fake.invalid })[0]).toMatch(new RegExp(`^${name}[.:]`));
  });

  test.each([
    [[1, 4], "Passed"],
    [[1, 5], "Failed"],
    [[], "Running"],
    [[null], "Running"],
    [[1, null], "Running"],
    [[5, null], "Failed"],
  ])("the values %j make a threshold %s", (values, verdict) => {
    const state = new CheckRun(threshold, fake.answering(values)).wake(6);
    expect(state.verdict).toBe(verdict);
    if (verdict === "Running") expect(state.message).toMatch(/^no data/);
  });

  test("labels each value with its pod", () => {
    const readings = storeOf(fake.answering([3, 4])).evaluate(filled(fake.query), {
      from: 570_000,
      to: 600_000,
    });
    expect(readings.map(({ labels, value }) => [Object.values(labels), value])).toEqual([
      [expect.arrayContaining(["pod-0"]), 3],
      [expect.arrayContaining(["pod-1"]), 4],
    ]);
  });

  test.each([
    [[10, 11, 10, 11], "Passed"],
    [[90, 91, 10, 11], "Failed"],
  ])("two new pods and two stable ones with the values %j are %s", (values, verdict) => {
    const perPod = {
      name: "a",
      [name]: fake.settings,
      compare: { perPod: fake.query, worse: "Higher" as const },
    };
    const sides = {
      canary: { revision: "new", pods: ["pod-0", "pod-1"] },
      stable: { revision: "old", pods: ["pod-2", "pod-3"] },
    };
    expect(new CheckRun(perPod, fake.answering(values), sides).wake(40).verdict).toBe(verdict);
  });

  test.each([undefined, "7m"])("reads nothing that is newer than its delay, %s", (delay) => {
    const run = new CheckRun({ ...threshold, [name]: { ...fake.settings, delay } }, fake.answering([1]));
    const least = delay ? 420_000 : storeOf(undefined).delay;
    expect(least).toBeGreaterThanOrEqual(10_000);
    for (let looks = 0; looks < 4; looks++) {
      run.wake();
      const age = run.now - fake.endOf(run.requests.at(-1) as any);
      expect(age).toBeGreaterThanOrEqual(least);
      expect(age).toBeLessThan(least + 60_000);
    }
  });

  const cutOff: Store = (request) => ({
    ok: true,
    status: 200,
    body: fake.answering([1])(request).body.slice(0, -1),
  });

  test.each<[string, Store, object[]]>([
    ["an error", () => ({ ok: false, status: 500, error: "it answered 500" }), checks],
    ["a login page", () => ({ ok: true, status: 200, body: "<html>" }), checks],
    ["other JSON", () => json({}), checks],
    ["null", () => json(null), checks],
    ["a reply that is cut off", cutOff, [threshold]],
  ])("%s is no evidence", (_what, store, all) => {
    for (const each of all)
      expect(new CheckRun(each as any, store).wake(5)).toMatchObject({ verdict: "Running", blind: true });
  });

  test("a whole result passes through a real call, and a partial one is no evidence", async () => {
    expect(await served(threshold, fake.answering([1]))).toMatchObject({ verdict: "Passed" });
    for (const store of fake.partial)
      expect(await served(threshold, store)).toMatchObject({ verdict: "Running", blind: true });
  });

  test.each(fake.refusals("").map(({ status }, index) => [status, index]))(
    "a refusal with status %d gives its reason, and no credential",
    async (_status, index) => {
      const repeating = ({ headers }) => fake.refusals(`no good: ${Object.values(headers).join(" ")}`)[index];
      for (const each of checks) {
        const state = await served({ ...each, [name]: fake.settings }, (request) => {
          // The guard's own text is no secret from those who may read a RolloutGuard.
          delete request.headers["x-scope-orgid"];
          return repeating(request);
        });
        expect(state).toMatchObject({
          verdict: "Running",
          blind: true,
          message: expect.stringMatching(/no good: .*\*\*\*/),
        });
        expect(JSON.stringify(state)).not.toContain("hunter2");

        const confidential = await served(each, repeating, { operator: true });
        expect(confidential).toMatchObject({ verdict: "Running", blind: true });
        expect(JSON.stringify(confidential)).not.toMatch(/hunter2|no good|127\.0\.0\.1/);
      }
    },
  );

  test("asks the same again while a reply is under way", () => {
    for (const each of checks) {
      const run = new CheckRun(each, () => undefined);
      run.wake();
      const first = run.requests.splice(0);
      run.pass(run.now + 1000);
      expect(first).not.toEqual([]);
      expect(run.requests).toEqual(first);
    }
  });

  test("a value is read back as it is, or else refused", () => {
    for (const revision of ["5d8f7c", "v1.2_3-rc"])
      expect(fake.revisionIn(filled(fake.query, { revision }))).toBe(revision);
    for (const revision of [`a"b'c\\d}`, "a\\", "a\nb", "a,b", "*", "a) OR (b", "a/ or /b", "$&"]) {
      const query = attempt(() => filled(fake.query, { revision }));
      if (!(query instanceof Problem)) expect(fake.revisionIn(query)).toBe(revision);
    }
  });

  test("${pods} selects its pods, and none with a like name", () => {
    const query = filled(fake.podsQuery, { pods: ["web-1", "web.2"] });
    const selected = ["web-1", "web.2", "web-10", "my-web-1", "web-2"].filter((pod) =>
      fake.selects(query, pod),
    );
    expect(selected).toEqual(["web-1", "web.2"]);
  });

  test("declares each Secret that it reads, and takes a tenant's query only to a query path", async () => {
    const read = new Set<string>();
    const readSecret = async (namespace: string, secret: string) => {
      read.add(`${namespace}/${secret}`);
      return Object.fromEntries(Object.entries(LOGIN).map(([key, value]) => [key, btoa(value)]));
    };
    const { address } = await serve(fake.answering([1]) as any);
    await liveLooks(
      { ...threshold, [name]: { ...fake.settings, address } },
      loopbackCaller({}, { readSecret }),
      1,
    );
    expect(read.size).toBeGreaterThan(0);
    expect(read).toEqual(new Set(secretsOfCheck(threshold).map((secret) => `vault/${secret}`)));

    const run = new CheckRun(threshold, fake.answering([1]));
    run.wake();
    for (const { purpose, url } of run.requests as any[])
      expect(purpose === "query").toBe(provider.queryPath?.test(new URL(url).pathname) ?? false);
  });

  test("keeps a ClusterRolloutGuard's settings from tenants", () => {
    const run = new CheckRun(threshold, fake.answering([1]), { operator: true });
    expect(JSON.stringify(run.wake())).not.toContain("hunter2");
    for (const request of run.requests) expect(request).toMatchObject({ operator: true, confidential: true });

    const guard = { id: "ClusterRolloutGuard/all", namespace: "sluice", spec: { checks: [threshold] } };
    const status: any = { guarding: { guards: [guard], checks: [] } };
    const [sealed] = concealed(status, "key").guarding.guards;
    expect(JSON.stringify(sealed)).not.toContain("hunter2");
    expect(opened(sealed, "key")).toEqual(guard);
  });

  if (!counting) {
    test("refuses to compare", () => {
      expect(checkErrors({ ...comparison, compare: { events: "a.${pods}", total: "b.${pods}" } })).toEqual([
        expect.stringMatching(new RegExp(`^compare: ${name} gives no exact counts: .*prometheus`)),
      ]);
    });
    return;
  }

  const queries = bySide((side) => ({
    events: filled(counting.compare.events, {}, side),
    total: filled(counting.compare.total, {}, side),
  }));

  test.each([
    [0.02, "Passed"],
    [0.2, "Failed"],
  ])("a canary that fails %d of its requests, against 0.02, is %s", (canary, verdict) => {
    const state = new CheckRun(comparison, counting.store({ canary, stable: 0.02 })).wake(20);
    expect(state).toMatchObject({ verdict, canary: { rate: canary }, stable: { rate: 0.02 } });
  });

  test.each([7_000, 30_000, 47_300, 300_000])(
    "windows of %d ms count each request once, and invent none",
    (length) => {
      const store = storeOf(counting.store({ canary: 0.2, stable: 0.02 }));
      const start = 6_003_000;
      const slices = Array.from({ length: 20 }, (_, index) => {
        const from = start + index * length;
        return store.count(queries, { from, to: from + length }).canary.filter(({ at }) => at > from);
      }).flat();
      const whole = (at: number) => Math.floor(at / counting.resolution) * counting.resolution;
      const requests = (whole(start + 20 * length) - whole(start)) / 10;
      expect(slices.reduce((sum, { total }) => sum + total, 0)).toBe(requests);
      expect(slices.reduce((sum, { events }) => sum + events.failed, 0)).toBe(requests / 5);
    },
  );

  test("counts one side alone", () => {
    const store = storeOf(counting.store({ canary: 0.2, stable: 0.02 }));
    const window = { from: 6_000_000, to: 6_120_000 };
    const { stable } = store.count(queries, window);
    expect(store.count({ stable: queries.stable }, window)).toMatchObject({ canary: [], stable });
  });

  test("holds if both sides read the same series", () => {
    const run = new CheckRun(comparison, counting.store({ canary: 0, stable: 0 }), {
      stable: CONTEXT.canary,
    });
    expect(run.wake(5)).toMatchObject({
      verdict: "Running",
      message: expect.stringContaining("the same series"),
    });
  });

  test("each preset is a valid check", () => {
    for (const preset of Object.keys(provider.presets)) {
      expect(preset).toMatch(/\/(errors|latency)$/);
      expect(checkErrors({ ...comparison, compare: { preset } })).toEqual([]);
    }
  });
});
