import { expect, test } from "vitest";
import { holderIn } from "../../../../../src/apis/holders.ts";
import { OWNER_KINDS } from "../../../../../src/apis/registry.ts";
import { reconcileGuard } from "../../../../../src/apis/sluice/guard-status.ts";
import { reconcileUnderPolicy } from "../../../../../src/apis/sluice/policy/adapter.ts";
import { requiredGuardsOf } from "../../../../../src/apis/sluice/policy/guards.ts";
import { DEFAULT_POLICY, guardInForce, policyOf } from "../../../../../src/apis/sluice/policy/lookup.ts";
import { policyErrors } from "../../../../../src/apis/sluice/policy/validation.ts";
import { COPY_OF, POLICY } from "../../../../../src/core/keys.ts";
import * as kinds from "../../../../../src/core/kinds.ts";
import { CANARY_DEPLOYMENT } from "../../../../../src/core/kruise-keys.ts";
import { refOf } from "../../../../../src/core/objects.ts";
import { guardErrors } from "../../../../../src/guards/schema/validation.ts";
import { deployment, rollout } from "../../../../../src/playground/manifests.ts";
import { MemoryCluster } from "../../../../../src/rehearsal/cluster/memory-cluster.ts";
import { isSelected } from "../../../../../src/release/enforcement.ts";
import { defaultSettings } from "../../../../../src/release/environment.ts";
import { installation } from "../../../../../src/tools/install/objects.ts";

const APP = { namespace: "web", name: "shop", host: "" };
const WEB = { ...kinds.NAMESPACE, metadata: { name: "web", labels: { stage: "prod" } } };
const settings = defaultSettings("sluice");
const ALL = { namespaceSelector: {} };

function workload(metadata = {}) {
  const object = deployment(APP);
  return { ...object, metadata: { ...object.metadata, labels: { tier: "web" }, ...metadata } };
}

const company = (spec: object, name = "company") => ({
  ...kinds.CLUSTER_ROLLOUT_POLICY,
  metadata: { name },
  spec: { steps: [{ traffic: "10%" }], ...spec },
});
const teams = (name: string, spec = {}) => ({
  ...company(spec),
  ...kinds.ROLLOUT_POLICY,
  metadata: { namespace: "web", name },
});

test.for([
  [{}, false],
  [ALL, true],
  [{ selector: {} }, true],
  [{ namespaceSelector: { matchLabels: { stage: "prod" } } }, true],
  [{ namespaceSelector: { matchLabels: { stage: "test" } }, selector: {} }, false],
  [{ ...ALL, selector: { matchLabels: { tier: "batch" } } }, false],
] as const)("a policy with %j selects the workload: %s", ([selectors, selected]) => {
  expect(isSelected(workload(), new MemoryCluster([WEB, company(selectors)]))).toBe(selected);
});

test("no policy selects kube-system, a canary copy, or Sluice itself", () => {
  const own = installation({ namespace: "sluice", image: "sluice", args: [] });
  const spared = [
    workload({ namespace: "kube-system" }),
    ...[COPY_OF, CANARY_DEPLOYMENT].map((key) => workload({ labels: { [key]: "shop" } })),
    own.find(({ kind }) => kind === "Deployment"),
  ];
  expect(spared.filter((each) => isSelected(each, new MemoryCluster([company(ALL)])))).toEqual([]);
});

test("selection comes before a label, a namesake and a Rollout", () => {
  const others = [teams("company"), teams("weak"), rollout(APP, { steps: [{ replicas: "100%" }] })];
  const cluster = new MemoryCluster([company(ALL), ...others]);
  for (const name of ["company", "weak"]) {
    const shop = workload({ labels: { [POLICY]: name } });
    expect(refOf(policyOf(shop, cluster))).toMatchObject(refOf(company(ALL)));
    expect(holderIn(cluster, shop)).toBe(shop);
  }
});

test("two policies that select one workload are a problem that names both", () => {
  const cluster = new MemoryCluster([company(ALL, "b"), company(ALL, "a")]);
  expect(() => policyOf(workload(), cluster)).toThrow("a and b each select Deployment shop");
});

test("a selector that Kubernetes would refuse is an error", () => {
  const selector = { matchExpressions: [{ key: "tier", operator: "In" }] };
  expect(policyErrors(company({ selector }))).toEqual([
    "spec.selector.matchExpressions[0].values: give at least one for In",
  ]);
});

test("an idle selected Deployment gets no mark, and keeps no watch", () => {
  const snapshot = new MemoryCluster([company(ALL), workload()]);
  const key = { ...kinds.DEPLOYMENT, namespace: "web", name: "shop" };
  expect(reconcileUnderPolicy(key, { snapshot, now: 0, settings, runScript: undefined })).toEqual({
    done: true,
  });
});

test("a team's guard does not stand in for one that a cluster policy requires", () => {
  const own = { ...kinds.ROLLOUT_GUARD, metadata: { namespace: "web", name: "slo" }, spec: { selector: {} } };
  const cluster = new MemoryCluster([own]);
  const required = ({ kind }) =>
    requiredGuardsOf({ kind, name: "company", requiredGuards: ["slo"] }, refOf(workload()), cluster);
  expect(required(kinds.ROLLOUT_POLICY)).toMatchObject([own]);
  expect(() => required(kinds.CLUSTER_ROLLOUT_POLICY)).toThrow("there is no ClusterRolloutGuard slo");
  const shared = cluster.add({ ...kinds.CLUSTER_ROLLOUT_GUARD, metadata: { name: "slo" }, spec: ALL });
  expect(required(kinds.CLUSTER_ROLLOUT_POLICY)).toEqual([shared]);
});

test.for([
  [{ selector: {} }, ["cart", "shop"], "Covering"],
  [{ rollouts: ["shop", "job"] }, ["shop"], "NotFound"],
] as const)("a guard with %j counts the workloads under a policy", ([spec, names, reason]) => {
  const guard = { ...kinds.ROLLOUT_GUARD, metadata: { namespace: "web", name: "slo" }, spec };
  const snapshot = new MemoryCluster([
    guard,
    company({ selector: { matchLabels: { tier: "web" } } }),
    workload(),
    workload({ name: "cart", labels: { [POLICY]: "default" } }),
    workload({ name: "job", labels: {} }),
    workload({ namespace: "other" }),
  ]);
  const environment = { snapshot, now: 0, settings, runScript: undefined };
  for (const write of reconcileGuard(refOf(guard), OWNER_KINDS, environment).writes) snapshot.apply(write);
  expect(snapshot.get(refOf(guard)).status).toMatchObject({ rollouts: names, conditions: [{ reason }] });
});

const address = "http://prometheus.monitoring:9090";

test("the default policy has its check once there is a Prometheus", () => {
  expect(guardInForce(DEFAULT_POLICY, settings).spec.checks).toBeUndefined();
  const { spec } = guardInForce(DEFAULT_POLICY, { ...settings, prometheusAddress: address });
  expect(spec.checks).toMatchObject([{ prometheus: { address }, compare: { preset: "auto" } }]);
  expect(guardErrors(spec)).toEqual([]);
});

test("a check that names no provider gets the operator's Prometheus, or holds the release", () => {
  const own = { name: "own", prometheus: { address: "http://own" }, compare: { preset: "auto" } };
  const policy = teams("fast", { guard: { checks: [{ name: "errors", compare: { preset: "auto" } }, own] } });
  expect(policyErrors(policy)).toEqual([]);
  const { checks } = guardInForce(policy, { ...settings, prometheusAddress: address }).spec;
  expect(checks).toMatchObject([{ prometheus: { address } }, own]);
  expect(() => guardInForce(policy, settings)).toThrow(/Check errors .* --prometheus-address/);
});
