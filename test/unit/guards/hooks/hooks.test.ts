import { describe, expect, test } from "vitest";
import { JOB, ROLLOUT_GUARD } from "../../../../src/core/kinds.ts";
import { edit, editStatus } from "../../../../src/core/writes.ts";
import { hasBegun } from "../../../../src/engine/progress.ts";
import type { DeclaredHook } from "../../../../src/guards/hooks/declared.ts";
import { guardErrors } from "../../../../src/guards/schema/validation.ts";
import { GuardedRelease } from "../../../support/memory/guarded-release.ts";

const migration = (image, more = {}): any => ({
  name: "migrate",
  when: "BeforeRelease",
  job: { serviceAccountName: "db", pod: { containers: [{ name: "main", image }] }, ...more },
});

const change = ({ cluster }, object, how) => edit(object, how).forEach((write) => cluster.apply(write));
const setHook = (it, hook) =>
  change(it, it.cluster.list(ROLLOUT_GUARD)[0], ({ spec }) => (spec.hooks = [hook]));
const jobs = (it) => it.cluster.list(JOB);
const images = (it) =>
  jobs(it)
    .map(({ spec }) => spec.template.spec.containers[0].image)
    .sort();

function endJobs(it, type = "Complete") {
  for (const job of jobs(it).filter(({ status }) => !status?.conditions))
    for (const write of editStatus(job, { conditions: [{ type, status: "True" }] })) it.cluster.apply(write);
  return it.after(0);
}

test("a hook that is edited during step 1 runs again, and holds the step", () => {
  const it = endJobs(new GuardedRelease({ hooks: [migration("db:1")] }).after(0));
  setHook(it, migration("db:2"));
  expect(it.after(0, { type: "approve", step: 1 }).progress.step).toBe(1);
  expect(images(it)).toEqual(["db:1", "db:2"]);
  expect(endJobs(it).progress.step).toBe(2);

  setHook(it, migration("db:3"));
  expect(images(it.after(0))).toHaveLength(2);
});

test.each(["Complete", "Failed"])("a Job from before the edit ends first, and %s decides nothing", (type) => {
  const it = new GuardedRelease({ hooks: [migration("db:1")] }).after(0);
  setHook(it, migration("db:2"));
  expect(it.after(0).reason).toContain("from before the hook was edited");
  expect(images(it)).toEqual(["db:1"]);
  expect(images(endJobs(it, type))).toEqual(["db:1", "db:2"]);
  expect([hasBegun(it.progress), it.progress.outcome]).toEqual([false, undefined]);
  expect(hasBegun(endJobs(it).progress)).toBe(true);
});

test.each(["BeforeRelease", "BeforeStep", "AfterStep"])(
  "an edited HTTP hook is asked again, with a new id: %s",
  (when) => {
    const hook = (url): any => ({ name: "ask", when, http: { url } });
    const it = new GuardedRelease({ hooks: [hook("http://old")] }).after(0);
    setHook(it, hook("http://new"));
    expect(it.after(0).requests.map(({ url }) => url)).toEqual(["http://old", "http://new"]);
    expect(new Set(it.requests.map(({ body }) => JSON.parse(body).id)).size).toBe(2);
  },
);

test("neither a longer timeout nor a record without a definition repeats a Job", () => {
  const it = endJobs(new GuardedRelease({ hooks: [migration("db:1")] }).after(0));
  it.reopenFirstFormat().after(0);
  setHook(it, { ...migration("db:1"), timeout: "1h" });
  expect(jobs(it.after(0))).toHaveLength(1);
});

test("a Job's pod takes labels and annotations", () => {
  const podMetadata = {
    labels: { "sidecar.istio.io/inject": "false" },
    annotations: { "linkerd.io/inject": "disabled" },
  };
  const [job] = jobs(new GuardedRelease({ hooks: [migration("db:1", { podMetadata })] }).after(0));
  expect(job.spec.template.metadata).toEqual(podMetadata);
});

test.each([
  ["${image}", ["app"], "app:v2"],
  ["${image:app}", ["proxy", "app"], "app:v2"],
  ["${image}", ["proxy", "app"], "could be any of 2 images"],
  ["${image:typo}", ["app"], "no such container"],
])("%s of the containers %j: %s", (image, names, outcome) => {
  const it = new GuardedRelease({ hooks: [migration(image)] });
  it.workload.spec.template.spec.containers = names.map((name) => ({ name, image: `${name}:v2` }));
  expect(images(it.after(0))[0] ?? it.reason).toContain(outcome);
});

test("a tenant's image never runs in the controller's namespace", () => {
  const init = migration("db:1", { pod: { containers: [{}], initContainers: [{ image: "${image}" }] } });
  for (const hook of [migration("${image}"), init])
    expect(guardErrors({ namespaceSelector: {}, hooks: [hook] })[0]).toContain("take no tenant's image");
  expect(guardErrors({ selector: {}, hooks: [migration("db:${revision}")] })[0]).toContain("must be just");
});

describe("an owner's hook", () => {
  /** Each URL answers with the result that `results` has for it. */
  function owning(results: Record<string, string>, action = {}, guard?: object) {
    const call = (url) => ({
      request: () => ({ method: "POST" as const, url }),
      read: () => ({ result: results[url] as "pass", message: results[url] }),
    });
    const backoff = { firstMs: 5000, longestMs: 5000 };
    const calls = Object.keys(results).map(call);
    const hook: DeclaredHook = {
      name: "own",
      when: "BeforeStep",
      action: { type: "http", calls, backoff, failureThreshold: 2, ...action },
    };
    return Object.assign(new GuardedRelease(guard), { ownerHooks: [hook] });
  }
  const urls = (it) => it.requests.map(({ url }) => url);

  test("runs before a guard's, which does not start until it has passed", () => {
    const results = { own: "wait" };
    const it = owning(results, {}, { hooks: [{ name: "a", when: "BeforeStep", http: { url: "http://a" } }] });
    expect(urls(it.after(5))).toEqual(["own"]);
    results.own = "pass";
    expect(urls(it.after(5))).toEqual(["own", "own", "http://a"]);
    expect(it.progress.granted).toEqual({ shop: 2 });
  });

  test("holds the step when it fails, aborts nothing, and gets all its tries again after a retry", () => {
    const it = owning({ own: "fail" }, {}, { onFailure: "Abort" }).after(0).after(3600);
    expect([urls(it).length, it.progress.granted, it.progress.outcome]).toEqual([2, {}, undefined]);
    expect(it.reason).toBe("waiting for hook own: fail");
    expect(urls(it.after(0, { type: "retry" }).after(3600))).toHaveLength(4);
  });

  test("whose failure is ignored does not go on record as passed", () => {
    const it = owning({ own: "fail" }, { ignoresFailure: true }).after(0).after(5);
    expect([it.progress.granted, it.guarding.hooks[0].verdict]).toEqual([{ shop: 2 }, "Ignored"]);
  });

  test("of several calls starts again from the first", () => {
    const it = owning({ a: "pass", b: "wait", c: "pass" }).after(0).after(5);
    expect(urls(it)).toEqual(["a", "b", "a", "b"]);
  });

  test("is not called while the release is paused, or in a freeze", () => {
    const paused = owning({ own: "wait" }).after(0);
    paused.release.spec.plan.paused = true;
    expect(urls(paused.after(60))).toHaveLength(1);
    const schedule = { freezes: [{ cron: "0 0 * * *", duration: "24h" }] };
    expect(urls(owning({ own: "pass" }, {}, { schedule }).after(0).after(60))).toEqual([]);
  });
});
