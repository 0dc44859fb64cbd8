import { expect, test } from "vitest";
import { render } from "../../../../src/tools/cli/terminal.ts";
import { planLines } from "../../../../src/tools/cli/views/plan.ts";
import { policyPlan } from "../../../../src/tools/client/policy-plan.ts";
import { ownersIn } from "../../../../src/tools/lint/cluster.ts";
import { lint } from "../../../../src/tools/lint/lint.ts";
import {
  beside,
  chartWith,
  inPolicy,
  POLICY_TEXT,
  STATEFUL,
  UNLABELLED,
  UNROUTED,
} from "../../../support/manifests/chart.ts";
import { APP, type Swap, TOOLS } from "../../../support/manifests/shop.ts";

function plansOf(...swaps: Swap[]) {
  const cluster = chartWith(...swaps);
  const linted = { cluster, findings: lint(cluster, TOOLS) };
  return ownersIn(cluster.objects).map((owner) =>
    policyPlan(owner, linted, { rollsBack: (step) => step === 1 }, TOOLS),
  );
}

const size = (replicas: number): Swap => ["replicas: 4", `replicas: ${replicas}`];
const SECOND = APP.replaceAll("shop", "cart").replace(
  "{name: cart}",
  "{name: cart, labels: {sluice.dev/policy: standard}}",
);
const CALLS =
  "guard: {hooks: [{name: smoke, when: AfterStep, http: {url: 'http://h'}}], schedule: {freezes: [{from: '2020-01-01T00:00:00Z', to: '2040-01-01T00:00:00Z'}]}}";

test.each<[string, string, ...Swap[]]>([
  ["a route", "Canary 1+4 25%, 2+4 50%"],
  ["no route", "Partition 1+3 25%, 2+2 50%", UNROUTED],
  ["one pod", "Canary 1+1 25%, 1+1 50%", size(1)],
  ["1,000 pods", "Partition 250+750 25%, 500+500 50%", size(1000), UNROUTED],
  ["a StatefulSet", "Partition 1+3 25%, 2+2 50%", STATEFUL],
  ["a DaemonSet", "Partition 1+3 25%, 2+2 50%", ["kind: Deployment", "kind: DaemonSet"]],
  ["blue-green", "BlueGreen 4+4 25%, 4+4 50%", inPolicy("style: BlueGreen")],
  ["Recreate", "Partition 4+0 100%", ["replicas: 4", "replicas: 4\n  strategy: {type: Recreate}"]],
  ["the built-in policy", "Canary 1+4 10%, 1+4 25%, 2+4 50%", ["policy: standard", "policy: default"]],
  ["a policy that selects it", "Canary 1+4 25%, 2+4 50%", UNLABELLED, inPolicy("namespaceSelector: {}")],
  ["a policy's hook and freeze", "Canary 1+4 25%, 2+4 50%", inPolicy(CALLS)],
])("gives the style and each step, with %s", (_, expected, ...swaps) => {
  const [{ policy, holds, steps, finish, replicas }] = plansOf(...swaps);
  expect(holds).toEqual([]);
  const sides = steps.map(({ newPods, stablePods, traffic }) => `${newPods}+${stablePods} ${traffic}%`);
  expect(`${policy.style} ${sides.join(", ")}`).toBe(expected);
  expect(finish).toMatchObject({ newPods: replicas, stablePods: 0 });
  expect(steps[0].rollback).not.toEqual([]);
});

test("shows how the terms came about, and goes on past a guard that may be in the cluster", () => {
  const [plan] = plansOf(
    ["approval: true", "approval: true, pause: 1m"],
    inPolicy(`${CALLS}\n  requiredGuards: [hours]`),
  );
  expect(planLines(plan, () => false).map((line) => render(line))).toEqual([
    "Deployment shop in namespace default, with 4 pods",
    "  Policy  ClusterRolloutPolicy standard",
    "  Style   Canary, since a route can split the requests while every stable pod stays",
    "  Found   Service shop: HTTPRoute shop",
    "  Guards  ClusterRolloutPolicy standard: failing pods, a deadline of 10m, hook smoke, a schedule",
    expect.stringMatching(/^ {2}Held {4}policy.yaml:9: .* requires guard hours/),
    "",
    "STEP  NEW PODS  STABLE PODS  REQUESTS TO NEW PODS  THEN",
    "1     1         4            25%                   approval and pause 1m",
    "2     2         4            50%                   pause 10m",
    "end   4         0            100%",
  ]);
});

test("says where a policy comes from", () => {
  const policyRow = (...swaps: Swap[]) => render(planLines(plansOf(...swaps)[0], () => false)[1]);
  expect(policyRow(["policy: standard", "policy: default"])).toBe("  Policy  default, which is built in");
  expect(policyRow(UNLABELLED, inPolicy("selector: {}"))).toBe(
    "  Policy  ClusterRolloutPolicy standard, which selects it",
  );
});

test("plans the other workloads where one would be held", () => {
  const plans = plansOf(STATEFUL, inPolicy("style: Canary"), beside(SECOND));
  expect(
    Object.fromEntries(plans.map(({ workload, holds, steps }) => [workload, steps?.length ?? holds])),
  ).toEqual({
    "StatefulSet shop": [expect.stringContaining("cannot be released in style Canary")],
    "Deployment cart": 2,
  });
});

test("has no steps without the policy", () => {
  expect(plansOf([POLICY_TEXT, ""])).toEqual([
    {
      namespace: "default",
      kind: "Deployment",
      workload: "Deployment shop",
      holds: [expect.stringContaining("policy standard is not in these files")],
    },
  ]);
});

test("does not call a workload held that gets no steps", () => {
  expect(plansOf(size(0))).toMatchObject([{ holds: [], exemption: "the Deployment has 0 replicas" }]);
});

test("steers a route of another namespace", () => {
  const grant =
    "apiVersion: gateway.networking.k8s.io/v1beta1\nkind: ReferenceGrant\nmetadata: {name: edge, namespace: default}\nspec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: edge}], to: [{group: '', kind: Service}]}";
  const [{ steps, holds }] = plansOf(
    ["HTTPRoute\nmetadata: {", "HTTPRoute\nmetadata: {namespace: edge, "],
    ["{name: shop, port", "{name: shop, namespace: default, port"],
    beside(grant),
  );
  expect(holds).toEqual([]);
  expect(steps[0].writes).toContainEqual(expect.objectContaining({ verb: "patch", kind: "HTTPRoute" }));
});
