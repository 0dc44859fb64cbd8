import { expect, test } from "vitest";
import { lint } from "../../../../src/tools/lint/lint.ts";
import { API_TEXTS, FLOCK } from "../../../support/manifests/other-apis.ts";
import { stageWith, type Swap, TOOLS } from "../../../support/manifests/shop.ts";

const findings = (...swaps: Swap[]) =>
  lint(stageWith(...swaps), TOOLS).map(
    ({ file, line, severity, rule, message }) => `${file}:${line} ${severity} ${rule}: ${message}`,
  );

const after = (text: string): Swap => ["{httpRouteName: shop}\n", `{httpRouteName: shop}\n---\n${text}`];
const guard = (spec: string) =>
  after(`apiVersion: sluice.dev/v1alpha1\nkind: RolloutGuard\nmetadata: {name: g}\nspec:\n  ${spec}`);

const NO_ROUTE: Swap = ["{name: shop, port", "{name: other, port"];
const ingressTo = (service: string) =>
  `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: ${service}}\nspec: {ingressClassName: edge, rules: [{http: {paths: [{path: /, backend: {service: {name: ${service}}}}]}}]}`;

const instead = (api: string): Swap => [/^apiVersion: rollouts[^]*/g, API_TEXTS[api]];

test("finds nothing in sound manifests, wherever Helm names the namespace", () => {
  expect(findings(guard("rollouts: [shop]"))).toEqual([]);
  expect(findings(["Service\nmetadata: {", "Service\nmetadata: {namespace: prod, "])).toEqual([]);
  expect(findings(...FLOCK)).toEqual([]);
  expect(
    findings(guard("rollouts: [shop]"), [/^apiVersion: rollouts[^]*?(?=---)/g, API_TEXTS["a Handover"]]),
  ).toEqual([]);
});

test("takes an exported ReplicaSet for a part of its Deployment", () => {
  const owners = "[{apiVersion: apps/v1, kind: Deployment, name: shop, uid: u, controller: true}]";
  const head = `apiVersion: apps/v1\nkind: ReplicaSet\nmetadata: {name: shop-1, ownerReferences: ${owners}}`;
  expect(findings(after(`${head}\nspec: {template: {metadata: {labels: {app: shop}}}}`))).toEqual([]);
});

test.each<[string, ...Swap[]]>([
  [
    "rollout.yaml:12 error schema: is not a known field; did you mean trafficRoutings?",
    ["trafficRoutings", "trafficRouting"],
  ],
  ["rollout.yaml:10 error schema: expected number, received string (Seconds to wait", ["60", "1m"]],
  ["rollout.yaml:1 error schema: there is no Rollout in rollouts.kruise.io/v1; use", ["v1beta1", "v1"]],
  [
    "app.yaml:16 error schema: is read as true, not as text; put it in quotes",
    ["selector: {app: shop}", "selector: {app: yes}"],
  ],
  [
    "app.yaml:23 error schema: expected array",
    ["rules: [{backendRefs: [{name: shop, port: 80}]}]", "rules: {}"],
  ],
  [
    "app.yaml:3 error schema: is not a valid name",
    [/(?<=Deployment\nmetadata: {name: |Deployment, name: )shop/g, "Shop"],
  ],
  ['rollout.yaml:9 error admission: "120%" is not a share of traffic', ["20%", "120%"]],
  [
    "rollout.yaml:14 error route: HTTPRoute shop has no backend that is Service shop",
    ["{name: shop, port", "{name: web, port"],
  ],
  [
    "rollout.yaml:14 warning not-found: HTTPRoute web is not in these files",
    ["httpRouteName: shop", "httpRouteName: web"],
    NO_ROUTE,
  ],
  [
    "app.yaml:16 error service-misses-pods: does not select",
    ["selector: {app: shop}", "selector: {app: web}"],
  ],
  ["rollout.yaml:13 error service: Service shop has no selector", ["  selector: {app: shop}\n", ""]],
  ["rollout.yaml:9 warning overloaded-pods: sends 80% of the requests to 1 new pod", ["20%", "80%"]],
  [
    "rollout.yaml:10 warning overloaded-pods: sends 99% of the requests to 1 stable pod",
    ["replicas: 50%, traffic: 50%", "replicas: 3, traffic: 1%"],
  ],
  ["rollout.yaml:9 warning first-step-takes-all", ["replicas: 4", "replicas: 1"]],
  ["app.yaml:10 warning no-readiness-probe", [/, readinessProbe.*}}(?=}])/g, ""]],
  ["app.yaml:5 warning paused-workload", ["replicas: 4", "paused: true"]],
  [
    "rollout.yaml:19 error admission",
    after(
      "apiVersion: rollout.kusionstack.io/v1alpha1\nkind: RolloutStrategy\nmetadata: {name: s}\nbatch: {batches: []}",
    ),
  ],
  ["rollout.yaml:20 warning not-found: Rollout shoe", guard("rollouts: [shoe]")],
  ["rollout.yaml:21 error admission: must be at least 1s", guard("rollouts: [shop]\n  progressDeadline: 0s")],
  [
    "rollout.yaml:21 warning no-such-step",
    guard("rollouts: [shop]\n  hooks: [{name: h, when: AfterStep, steps: [4], http: {url: 'http://h'}}]"),
  ],
  [
    "rollout.yaml:16 warning duplicate: is also defined at app.yaml:12",
    after("apiVersion: v1\nkind: Service\nmetadata: {name: shop}\nspec: {selector: {app: shop}}"),
  ],
  [
    "app.yaml:16 error shared-service: also selects the pods of StatefulSet db",
    after(
      "apiVersion: apps/v1\nkind: StatefulSet\nmetadata: {name: db}\nspec: {selector: {}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{}]}}}",
    ),
  ],
  [
    "rollout.yaml:14 warning ingress-class: Ingress shop has the class haproxy",
    after(
      "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: shop}\nspec: {ingressClassName: haproxy, rules: [{http: {paths: [{backend: {service: {name: shop}}}]}}]}",
    ),
    ["gateway: {httpRouteName", "ingress: {name"],
    NO_ROUTE,
  ],
  [
    "rollout.yaml:14 error route: Ingress shop is served by traefik.io/ingress-controller",
    after(
      `${ingressTo("shop")}\n---\napiVersion: networking.k8s.io/v1\nkind: IngressClass\nmetadata: {name: edge}\nspec: {controller: traefik.io/ingress-controller}`,
    ),
    ["gateway: {httpRouteName", "ingress: {name"],
    NO_ROUTE,
  ],
  [
    "rollout.yaml:19 warning unlisted-route: leads to Service shop",
    after(`${ingressTo("shop")}\n---\n${ingressTo("blog")}`),
  ],
  [
    "rollout.yaml:19 warning unlisted-route: leads to Service shop",
    after(
      "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: b}\nspec: {rules: [{backendRefs: [{name: shop, port: 80}]}]}",
    ),
  ],
  [
    "rollout.yaml:9 error admission: 120% is not a share of traffic; give",
    ["v1beta1", "v1alpha1"],
    [/workloadRef: (.*)/g, "objectRef: {workloadRef: $1}"],
    ["traffic: 20%", "weight: 120"],
    ["traffic: 50%", "weight: 150"],
    [/ +- {replicas: 50%.*\n/g, ""],
  ],
  [
    "error schema: there is no SERVICE in v1; use Service",
    after("apiVersion: v1\nkind: SERVICE\nmetadata: {name: b}"),
  ],
  ["error schema: is required", ...FLOCK, ["members: {match", "selector: {match"]],
  ["warning overloaded-pods", ...FLOCK, ["20%", "80%"]],
  ["error profile: 5 does not hold a partition that counts newPods", ...FLOCK, ["hold: 0", "hold: 5"]],
  [
    "error profile: WorkloadProfile flocks.example.com has no partition",
    ...FLOCK,
    [/ +partition: .*\n/g, ""],
  ],
  ["warning batches: has no batchPartition", instead("a BatchRelease"), [/ +batchPartition.*\n/g, ""]],
  [
    "error batches: those before the last add up to 4",
    instead("a Handover in place"),
    ["{replicas: 1}", "{replicas: 4}"],
  ],
])("%s", (expected, ...swaps) => {
  expect(findings(...swaps)).toEqual([expect.stringContaining(expected)]);
});
