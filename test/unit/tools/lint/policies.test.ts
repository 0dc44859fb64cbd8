import { expect, test } from "vitest";
import { lint } from "../../../../src/tools/lint/lint.ts";
import {
  beside,
  chartWith,
  inPolicy,
  LABEL,
  POLICY_TEXT,
  STATEFUL,
  UNLABELLED,
  UNROUTED,
} from "../../../support/manifests/chart.ts";
import { APP, ROLLOUT_TEXT, type Swap, TOOLS } from "../../../support/manifests/shop.ts";

const findings = (...swaps: Swap[]) =>
  lint(chartWith(...swaps), TOOLS).map(
    ({ file, line, severity, rule, message }) => `${file}:${line} ${severity} ${rule}: ${message}`,
  );

const guard = (spec: string, kind = "RolloutGuard") =>
  beside(`apiVersion: sluice.dev/v1alpha1\nkind: ${kind}\nmetadata: {name: g}\nspec:\n  ${spec}`);
const ingress = (className: string) =>
  `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: edge}\nspec: {ingressClassName: ${className}, rules: [{http: {paths: [{path: /, backend: {service: {name: shop}}}]}}]}`;
const HAPROXY =
  "apiVersion: networking.k8s.io/v1\nkind: IngressClass\nmetadata: {name: edge}\nspec: {controller: haproxy.org/ingress}";
const ON_TEMPLATE: Swap = ["{labels: {app: shop}}", "{labels: {app: shop, sluice.dev/policy: standard}}"];
const ON_SERVICE: Swap = ["Service\nmetadata: {name: shop", `Service\nmetadata: {name: shop, ${LABEL}`];
const SELECTS = inPolicy("namespaceSelector: {}");
const HOOK = "hooks: [{name: h, when: AfterStep, steps: [3], http: {url: 'http://h'}}]";
const CHECK = "checks: [{name: c, prometheus: {address: 'http://p'}, compare: {preset: auto}}]";

test.each<[string, ...Swap[]]>([
  ["a label and its policy"],
  ["the built-in policy", ["policy: standard", "policy: default"], [POLICY_TEXT, ""]],
  [
    "a RolloutPolicy that alone names the namespace",
    ["ClusterRolloutPolicy\nmetadata: {", "RolloutPolicy\nmetadata: {namespace: prod, "],
  ],
  ["a chart's common labels", ON_TEMPLATE, ON_SERVICE],
  ["a worker", UNROUTED],
  ["a single pod", ["replicas: 4", "replicas: 1"]],
  ["a StatefulSet", STATEFUL],
  ["Recreate", ["replicas: 4", "replicas: 4\n  strategy: {type: Recreate}"]],
  ["a guard that names the workload", guard("rollouts: [shop]")],
  [
    "a required guard",
    inPolicy("requiredGuards: [g]"),
    guard("namespaceSelector: {}", "ClusterRolloutGuard"),
  ],
  ["a policy's own check", inPolicy(`guard: {${CHECK}}`)],
  ["a selected workload", SELECTS, UNLABELLED],
  [
    "a namespace selected by name",
    inPolicy("namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}"),
  ],
])("finds nothing in %s", (_, ...swaps) => expect(findings(...swaps)).toEqual([]));

test.each<[string, ...Swap[]]>([
  ["policy.yaml:6 error schema: is not a known field; did you mean approval?", ["approval", "aproval"]],
  [
    "policy.yaml:2 error schema: there is no ClusterRolloutPolicies",
    ["ClusterRolloutPolicy", "ClusterRolloutPolicies"],
    UNLABELLED,
  ],
  ["policy.yaml:7 error schema: 600 is not a duration; give one such as 90s", ["10m", "600"]],
  [
    "policy.yaml:1 error schema: there is no ClusterRolloutPolicy in sluice.io/v1alpha1; use the group sluice.dev",
    ["sluice.dev/v1", "sluice.io/v1"],
    UNLABELLED,
  ],
  ['policy.yaml:7 error admission: "150%" is not a share', ["50%", "150%"]],
  ["policy.yaml:8 error admission: must be at least 1s", inPolicy("guard: {progressDeadline: 0s}")],
  ["policy.yaml:8 warning no-such-step: the policy has no step 3", inPolicy(`guard: {${HOOK}}`)],
  ["policy.yaml:6 warning no-such-step: Deployment shop has no step 3", guard(`rollouts: [shop]\n  ${HOOK}`)],
  ["policy.yaml:5 warning not-found: Deployment shop has no policy", guard("rollouts: [shop]"), UNLABELLED],
  [
    "policy.yaml:8 warning required-guard: going by these files, each release of Deployment shop is held",
    inPolicy("requiredGuards: [g]"),
  ],
  [
    "policy.yaml:8 warning not-found: Namespace default is not in these files",
    inPolicy("namespaceSelector: {matchLabels: {tier: prod}}"),
  ],
  [
    "policy.yaml:6 warning overloaded-pods: for Deployment shop, sends 80% of the requests to 1 new pod",
    ["traffic: 25%", "traffic: 80%, pods: 1"],
  ],
  ["app.yaml:3 warning not-found: policy standard is not in these files", [POLICY_TEXT, ""]],
  ["is held; did you mean standard?", ["policy: standard", "policy: standart"]],
  [
    "app.yaml:3 error policy: The label sluice.dev/policy of Deployment shop is empty",
    ["policy: standard", "policy: ''"],
  ],
  [
    "error policy: The ClusterRolloutPolicies other and standard each select",
    SELECTS,
    beside(`${POLICY_TEXT.replace("standard", "other")}  selector: {}`),
  ],
  ["app.yaml:8 error label: is on the pod template", UNLABELLED, ON_TEMPLATE],
  ["app.yaml:3 error label: is an annotation", [LABEL, LABEL.replace("labels", "annotations")]],
  ["app.yaml:3 error label: is not a policy's label", ["sluice.dev/policy", "sluice.io/policy"]],
  ["app.yaml:14 warning label: does nothing on a Service", UNLABELLED, ON_SERVICE],
  ["app.yaml:3 warning no-profile", ["apps/v1\nkind: Deployment", "example.com/v1\nkind: Flock"]],
  ["app.yaml:3 warning two-owners: does nothing, since Rollout shop releases", beside(ROLLOUT_TEXT)],
  [
    "app.yaml:3 warning two-owners: does nothing, since ClusterRolloutPolicy standard selects",
    SELECTS,
    ["policy: standard", "policy: default"],
  ],
  [
    "policy.yaml:5 error two-owners: ClusterRolloutPolicy standard selects Deployment shop",
    SELECTS,
    UNLABELLED,
    beside(ROLLOUT_TEXT),
  ],
  [
    "app.yaml:3 error style: StatefulSet shop cannot be released in style Canary",
    STATEFUL,
    inPolicy("style: Canary"),
  ],
  [
    "app.yaml:3 warning skips-steps",
    STATEFUL,
    ["replicas: 4", "replicas: 4\n  updateStrategy: {type: OnDelete}"],
  ],
  ["app.yaml:5 warning first-step-takes-all", STATEFUL, ["replicas: 4", "replicas: 1"]],
  ["app.yaml:10 warning no-readiness-probe", [/, readinessProbe.*}}(?=}])/g, ""]],
  ["app.yaml:5 warning paused-workload", ["replicas: 4", "paused: true"]],
  ["app.yaml:16 error shared-service", beside(APP.split("---")[0].replace("name: shop", "name: twin"))],
  ["policy.yaml:4 error route: Ingress edge", beside(`${ingress("edge")}\n---\n${HAPROXY}`)],
  ["policy.yaml:4 warning ingress-class", beside(ingress("edge"))],
])("finds only %s", (expected, ...swaps) => {
  expect(findings(...swaps)).toEqual([expect.stringContaining(expected)]);
});

test("finds a policy's own check that no step lets judge", () => {
  const late = inPolicy(`guard: {${CHECK.replace("name: c", "name: c, steps: [2]")}}`);
  expect(findings(["traffic: 25%", "pods: 100%"], late, ["traffic: 50%, ", ""])).toContainEqual(
    expect.stringContaining(
      "policy.yaml:8 warning never-judges: with 4 replicas, each release of Deployment shop",
    ),
  );
});
