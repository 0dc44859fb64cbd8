// `status -l`, with the real reconcilers in memory.

import { expect, test } from "vitest";
import { POLICY } from "../../../../src/core/keys.ts";
import { refOf } from "../../../../src/core/objects.ts";
import { STATEFUL_SET } from "../../../../src/rehearsal/cluster/stateful-sets.ts";
import { labelSelectorText } from "../../../../src/runtime/kube/selectors.ts";
import { overall, selectedResults } from "../../../../src/tools/client/selection.ts";
import { parseSelector } from "../../../../src/tools/client/selector.ts";
import {
  chartWorld,
  namespace,
  policy,
  rolloutFor,
  settledChart,
  workload,
} from "../../../support/memory/chart-world.ts";

const [api, web] = [workload("api"), workload("web")];
const db = workload("db", undefined, STATEFUL_SET);

function look(snapshot, earlier?, text = "chart=shop") {
  return selectedResults(snapshot, { namespace, selector: parseSelector(text) }, earlier).results;
}
const words = (results) => Object.entries<any>(results).map(([title, { result }]) => `${title} ${result}`);
const verdict = (results) => overall(Object.values(results));

test("a first install is waited for, also a workload that Sluice does not release", () => {
  const { cluster, pass } = chartWorld(policy(), api, workload("plain", {}));
  expect(words(look(cluster))).toEqual(["deployment/api Pending", "deployment/plain Pending"]);
  pass();
  expect(verdict(look(cluster))).toBe("Succeeded");
});

test("an upgrade is pending from its first moment until its last release ends, whatever came before", () => {
  const { cluster, deploy, pass, give } = settledChart(policy(), api, web, db);
  for (const version of ["v2", "v3"]) {
    deploy(api, version);
    deploy(db, version);
    let results = look(cluster);
    expect(words(results)).toEqual([
      "deployment/api Pending",
      "statefulset/db Pending",
      "deployment/web Succeeded",
    ]);
    for (const name of ["api", "db"]) {
      pass();
      results = look(cluster, results);
      expect(verdict(results)).toBe("Pending");
      give(name, { action: "approve" });
    }
    pass(300_000);
    expect(verdict(look(cluster, results))).toBe("Succeeded");
  }
});

test("one abort fails all at once, and does not count against the next upgrade", () => {
  const { cluster, deploy, pass, give } = settledChart(policy(), api, web);
  deploy(api, "bad");
  deploy(web, "v2");
  pass();
  give("api", { action: "abort" });
  expect(words(look(cluster))).toEqual(["deployment/api Failed", "deployment/web Pending"]);
  pass();
  deploy(api, "v3");
  expect(verdict(look(cluster))).toBe("Pending");
});

test("a missing policy fails a held update, and only warns of the others", () => {
  const { cluster, deploy, pass } = settledChart(api, web);
  deploy(api, "v2");
  pass();
  expect(look(cluster)).toMatchObject({
    "deployment/api": { result: "Failed", mayPass: true, message: expect.stringMatching(/no RolloutPolicy/) },
    "deployment/web": { result: "Succeeded", message: expect.stringMatching(/next update will be held/) },
  });
  cluster.add(policy({ requiredGuards: ["slo"] }));
  pass();
  expect(look(cluster)["deployment/api"]).toMatchObject({
    result: "Failed",
    message: expect.stringMatching(/requires guard slo/),
  });
});

test("a Rollout matches by its own labels or its workload's, and stands for the workload", () => {
  const other = workload("other", { chart: "none" });
  const { cluster } = settledChart(api, rolloutFor(api), other, rolloutFor(other, "own", { chart: "shop" }));
  expect(Object.keys(look(cluster))).toEqual([
    "rollout.rollouts.kruise.io/api",
    "rollout.rollouts.kruise.io/own",
  ]);
});

test.each([
  ["is deleted", ({ cluster }) => cluster.delete(refOf(api))],
  ["gets another template", ({ deploy }) => deploy(api, "v3")],
  ["leaves its policy", ({ edit }) => edit(api, ({ metadata }) => delete metadata.labels[POLICY])],
])("a workload that %s in mid-release fails", (_what, change) => {
  const world = settledChart(policy(), api, web);
  world.deploy(api, "v2");
  world.pass();
  const first = look(world.cluster);
  change(world);
  world.pass();
  expect(words(look(world.cluster, first))).toEqual(["deployment/api Failed", "deployment/web Succeeded"]);
});

test("a canary copy is no workload of the chart", () => {
  const { cluster, deploy, pass } = settledChart(policy({ style: "Canary" }), api);
  deploy(api, "v2");
  pass();
  expect(cluster.list(api)).toHaveLength(2);
  expect(Object.keys(look(cluster, {}, "!absent"))).toEqual(["deployment/api"]);
});

test("a kind that the user may not list is an error if it is in release, and otherwise reported", () => {
  const { deploy, pass, without } = settledChart(policy(), api, db);
  const query = { namespace, selector: parseSelector("chart=shop") };
  expect(selectedResults(without("StatefulSet"), query).unread).toContain("StatefulSet is forbidden");
  deploy(db, "v2");
  pass();
  expect(() => look(without("StatefulSet"))).toThrow("StatefulSet is forbidden");
});

test.each([
  ["app.kubernetes.io/instance=shop", "app.kubernetes.io/instance in (shop)"],
  ["a==1, b != 2", "a in (1),b notin (2)"],
  ["a in (1, 2),b notin (3),c,!d", "!d,a in (1,2),b notin (3),c"],
])("the selector %s is read as kubectl reads it", (text, meant) => {
  expect(labelSelectorText(parseSelector(text))).toBe(meant);
});

test.each(["", "a=1,", "a in (1", "a=b=c", "a in ()"])("%j is no selector", (text) => {
  expect(() => parseSelector(text)).toThrow("is not a label selector");
});
