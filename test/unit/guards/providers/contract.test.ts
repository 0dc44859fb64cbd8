// What every metric provider must do.
import { describe, expect, test } from "vitest";
import type { Ask } from "../../../../src/guards/calls/request.ts";
import { fill } from "../../../../src/guards/checks/template.ts";
import { concealed, opened } from "../../../../src/guards/coverage/privacy.ts";
import { isQueryPath, PROVIDERS } from "../../../../src/guards/providers/list.ts";
import { check, checkErrors, secretsOfCheck } from "../../../../src/guards/schema/check.ts";
import { CheckRun, CONTEXT, json } from "../../../support/memory/check-runs.ts";
import type { Fake } from "./fake.ts";

describe.each(Object.entries(PROVIDERS))("%s", async (name, provider) => {
  const fake: Fake = (await import(`./${name}/fake.ts`)).fake;
  const comparison = { name: "a", [name]: fake.settings, compare: fake.compare };
  const threshold = { name: "a", [name]: fake.settings, query: fake.query, condition: "result < 5" };

  test("takes valid checks, and names the field that is wrong in others", () => {
    for (const valid of [comparison, threshold]) {
      expect(check.parse(valid)).toEqual(valid);
      expect(checkErrors(valid)).toEqual([]);
    }
    expect(checkErrors({ ...threshold, [name]: fake.invalid })[0]).toMatch(new RegExp(`^${name}[.:]`));
  });

  test.each([
    [0.02, "Passed"],
    [0.2, "Failed"],
  ])("a canary that fails %d of its requests, against 0.02, is counted exactly: %s", (canary, verdict) => {
    const state = new CheckRun(comparison, fake.counting({ canary, stable: 0.02 })).wake(20);
    expect(state).toMatchObject({ verdict, canary: { rate: canary }, stable: { rate: 0.02 } });
    expect(state.canary.total).toBe(state.observed / 10);
  });

  test.each([
    [[1, 4], "Passed"],
    [[1, 5], "Failed"],
    [[], "Running"],
  ])("the values %j make a threshold %s", (values, verdict) => {
    expect(new CheckRun(threshold, fake.answering(values)).wake(5).verdict).toBe(verdict);
  });

  test.each<[string, Ask]>([
    ["an error", () => ({ ok: false, status: 500, error: "it answered 500" })],
    ["a login page", () => ({ ok: true, status: 200, body: "<html>" })],
    ["other JSON", () => json({})],
  ])("%s is no evidence", (_what, ask) => {
    for (const each of [comparison, threshold])
      expect(new CheckRun(each, ask).wake(5)).toMatchObject({ verdict: "Running", blind: true });
  });

  test("asks the same again while a reply is under way", () => {
    const run = new CheckRun(comparison, () => undefined);
    run.wake();
    const first = run.requests.splice(0);
    run.pass(run.now + 1000);
    expect(first).not.toEqual([]);
    expect(run.requests).toEqual(first);
  });

  test("no value can end the string that it is put in", () => {
    const revision = `a"b'c\\d}`;
    const context: any = { ...CONTEXT, canary: { ...CONTEXT.canary, revision } };
    const query = fill(fake.query, { context, side: "canary", window: { from: 0, to: 1 } }, provider.escape);
    expect(fake.revisionIn(query)).toBe(revision);
  });

  test("declares each Secret that it reads, and takes a tenant's query only to a query path", () => {
    const run = new CheckRun(threshold, fake.answering([1]));
    run.wake();
    const read = [...JSON.stringify(run.requests).matchAll(/"namespace":"vault","name":"(.*?)"/g)];
    expect(read).not.toEqual([]);
    expect(new Set(read.map(([, secret]) => secret))).toEqual(new Set(secretsOfCheck(threshold)));
    for (const { purpose, url } of run.requests)
      expect(purpose === "query").toBe(isQueryPath(new URL(url as string).pathname));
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

  test("each preset is a valid check", () => {
    for (const preset of Object.keys(provider.presets)) {
      expect(preset).toMatch(/\/(errors|latency)$/);
      expect(checkErrors({ ...comparison, compare: { preset } })).toEqual([]);
    }
  });
});
