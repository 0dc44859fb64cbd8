import { describe, expect, test, vi } from "vitest";
import { convert, V1ALPHA1, V1BETA1 } from "../../../../../src/apis/kruise/schema/conversion.ts";
import { validateRollout } from "../../../../../src/apis/kruise/schema/validation.ts";
import { ROLLING_STYLE } from "../../../../../src/core/kruise-keys.ts";

const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
const STATEFUL_SET = { apiVersion: "apps.kruise.io/v1beta1", kind: "StatefulSet", name: "web" };
const ROUTING = { service: "web", gracePeriodSeconds: 3, ingress: { name: "web" } };
const C = "spec.strategy.canary";
const STYLE = `metadata.annotations[${ROLLING_STYLE}]`;

const withStrategy = (strategy, workloadRef = DEPLOYMENT) => ({
  apiVersion: V1BETA1,
  kind: "Rollout",
  metadata: { name: "web" },
  spec: { workloadRef, strategy, disabled: false },
});
const block = (fields) => ({ steps: [{ replicas: 1 }], trafficRoutings: [ROUTING], ...fields });
const canary = (fields, workloadRef) => withStrategy({ canary: block(fields) }, workloadRef);
const blueGreen = (fields, workloadRef) => withStrategy({ blueGreen: block(fields) }, workloadRef);
const steps = (...steps) => canary({ steps });
const routed = (fields) => canary({ trafficRoutings: [{ ...ROUTING, ...fields }] });
const at = (currentStepIndex, currentStepState) => ({ currentStepIndex, currentStepState });
const during = (phase, rollout, status: object = { canaryStatus: at(1, "StepPaused") }) => ({
  ...rollout,
  status: { phase, ...status },
});

function alpha(fields, style = "canary", objectRef = { workloadRef: DEPLOYMENT }) {
  const metadata = { name: "web", annotations: { [ROLLING_STYLE]: style } };
  const spec = { objectRef, strategy: { canary: fields && block(fields) } };
  return convert({ apiVersion: V1ALPHA1, kind: "Rollout", metadata, spec }, V1BETA1);
}

function review(rollout, request, options) {
  return validateRollout(
    { rollout, version: "v1beta1", others: [], ...request },
    { filterWorkloadType: true, partitionPercentLimit: 50, ...options },
  );
}
const refused = (...args) => review(...args).errors.map(({ field }) => field);

describe("v1beta1", () => {
  test.each([
    ["a count after a percentage", steps({ replicas: "50%" }, { replicas: 2 }, { replicas: "10%" })],
    ["falling traffic", steps({ replicas: 1, traffic: "50%" }, { replicas: 1, traffic: "5%" })],
    [
      "traffic at the partition limit",
      steps({ replicas: "50%", traffic: "100%" }, { replicas: 90, traffic: "5%" }),
    ],
    [
      "a canary above it",
      canary({ enableExtraWorkloadForCanary: true, steps: [{ replicas: "80%", traffic: "5%" }] }),
    ],
    ["blue-green without traffic", blueGreen({ steps: [{ replicas: "100%", traffic: "0%" }] })],
    [
      "pod labels",
      canary({ enableExtraWorkloadForCanary: true, patchPodTemplateMetadata: { labels: { "a.io/b": "" } } }),
    ],
  ])("accepts %s", (_, rollout) => {
    expect(review(rollout)).toEqual({ errors: [], warnings: [] });
  });

  const patched = (patchPodTemplateMetadata) => canary({ patchPodTemplateMetadata });
  const big = Array.from({ length: 16 }, (_, i) => ({
    type: "Exact",
    name: `h${i}`,
    value: "x".repeat(4096),
  }));
  test.each([
    ["spec.workloadRef", canary({}, { ...DEPLOYMENT, apiVersion: "example.com/v1" })],
    ["spec.workloadRef", canary({}, { ...DEPLOYMENT, name: "" })],
    ["spec.workloadRef", blueGreen({}, STATEFUL_SET)],
    ["spec.strategy", withStrategy({})],
    ["spec.strategy", withStrategy({ canary: block(), blueGreen: block() })],
    [
      "spec.strategy",
      {
        ...blueGreen({ steps: [{ replicas: 1, matches: Array(3).fill({ headers: big }) }] }),
        metadata: { name: "web", annotations: { note: "x".repeat(100_000) } },
      },
    ],
    [C, steps({ replicas: 1, matches: Array(5).fill({ headers: big }) })],
    [`${C}.steps`, steps()],
    ...[undefined, 0, 2 ** 31, "5", "0%", "101%", "1.5%"].map((replicas) => [
      `${C}.steps[0].replicas`,
      steps({ replicas }),
    ]),
    ...["0%", "101%", "20"].map((traffic) => [`${C}.steps[0].traffic`, steps({ replicas: 1, traffic })]),
    [`${C}.steps[1].replicas`, steps({ replicas: 2 }, { replicas: 1 })],
    [`${C}.steps[1].replicas`, steps({ replicas: "20%" }, { replicas: "19%" })],
    [`${C}.steps[0].replicas`, steps({ replicas: "51%", traffic: "5%" })],
    [
      `${C}.steps[0].replicas`,
      canary(
        { enableExtraWorkloadForCanary: true, steps: [{ replicas: "51%", matches: [{}] }] },
        STATEFUL_SET,
      ),
    ],
    [`${C}.steps[0].pause.duration`, steps({ replicas: 1, pause: { duration: -1 } })],
    ...[-1, "2", "x%"].map((failureThreshold) => [`${C}.failureThreshold`, canary({ failureThreshold })]),
    [`${C}.patchPodTemplateMetadata.labels[a]`, patched({ labels: { a: "b c" } })],
    [`${C}.patchPodTemplateMetadata.labels[a/b/c]`, patched({ labels: { "a/b/c": "d" } })],
    [`${C}.patchPodTemplateMetadata.annotations[/a]`, patched({ annotations: { "/a": "b c" } })],
    [`${C}.trafficRoutings[1]`, canary({ trafficRoutings: [ROUTING, ROUTING] })],
    [`${C}.trafficRoutings[0]`, routed({ ingress: undefined })],
    [`${C}.trafficRoutings[0].service`, routed({ service: "" })],
    [`${C}.trafficRoutings[0].gracePeriodSeconds`, routed({ gracePeriodSeconds: -1 })],
    [`${C}.trafficRoutings[0].ingress.name`, routed({ ingress: { name: "" } })],
    [`${C}.trafficRoutings[0].gateway.httpRouteName`, routed({ gateway: {} })],
    [
      `${C}.trafficRoutings[0].customNetworkRefs[0]`,
      routed({ customNetworkRefs: [{ ...DEPLOYMENT, kind: "" }] }),
    ],
    ["spec.strategy.blueGreen.steps[0].traffic", blueGreen({ steps: [{ replicas: 1, traffic: "101%" }] })],
  ])("refuses case %#, at %s", (field, rollout) => {
    expect(refused(rollout)).toEqual([field]);
  });

  test("follows the operator's settings", () => {
    const rollout = canary(
      { steps: [{ replicas: "80%", traffic: "5%" }] },
      { ...DEPLOYMENT, kind: "GameSet" },
    );
    expect(refused(rollout)).toHaveLength(2);
    expect(refused(rollout, {}, { filterWorkloadType: false, partitionPercentLimit: 80 })).toEqual([]);
  });

  test("gives a workload one Rollout, whatever version names it", () => {
    const rollout = canary({}, STATEFUL_SET);
    const other = (apiVersion) => ({
      ...canary({}, { ...STATEFUL_SET, apiVersion }),
      metadata: { name: "first" },
    });
    expect(review(rollout, { others: [other("apps.kruise.io/v1alpha1")] }).errors).toEqual([
      { field: "spec.workloadRef", message: expect.stringContaining("already has the Rollout first") },
    ]);
    expect(refused(rollout, { others: [rollout, other("apps/v1")] })).toEqual([]);
  });

  test.each([
    [
      `${C}.steps[0]: steers no traffic`,
      canary({ steps: [{ replicas: 1, traffic: "5%" }], trafficRoutings: [] }),
    ],
    ["requestHeaderModifier: has no effect", steps({ replicas: 1, requestHeaderModifier: {} })],
    [
      "enableExtraWorkloadForCanary: has no effect",
      canary({ enableExtraWorkloadForCanary: true }, STATEFUL_SET),
    ],
    ["patchPodTemplateMetadata: has no effect", patched({ labels: { a: "b" } })],
    ["a ReplicaSet is never released", canary({}, { ...DEPLOYMENT, kind: "ReplicaSet" })],
  ])("warns that %s", (warning, rollout) => {
    expect(review(rollout)).toEqual({ errors: [], warnings: [expect.stringContaining(warning)] });
  });
});

describe("v1alpha1", () => {
  const version = "v1alpha1";
  const header = { type: "Exact", name: "user", value: "ann" };

  test.each([
    [
      "weights without routing",
      alpha({ steps: [{ weight: 20 }, { weight: 100 }], trafficRoutings: undefined }),
    ],
    ["weight 0 beside replicas", alpha({ steps: [{ weight: 0, replicas: 1 }] }, "Partition")],
    ["a blue-green Rollout that it cannot see", blueGreen()],
  ])("accepts %s", (_, rollout) => {
    expect(review(rollout, { version })).toEqual({ errors: [], warnings: [] });
  });

  test.each([
    ["spec.objectRef.workloadRef", alpha({}, "canary", {})],
    [C, alpha(undefined)],
    [STYLE, alpha({}, "bluegreen")],
    [`${C}.steps`, alpha({ steps: Array(51).fill({ replicas: 1 }) })],
    [`${C}.steps[0].replicas`, alpha({ steps: [{}] })],
    [`${C}.steps[0].weight`, alpha({ steps: [{ weight: 0 }] })],
    [`${C}.steps[0].weight`, alpha({ steps: [{ weight: 101 }] })],
    [`${C}.steps[0].weight`, alpha({ steps: [{ weight: 60 }] }, "partition")],
    [`${C}.steps[1].weight`, alpha({ steps: [{ replicas: "30%" }, { weight: 20 }] })],
    [
      `${C}.steps[1].weight`,
      alpha({
        steps: [
          { weight: 30, replicas: 1 },
          { weight: 20, replicas: 2 },
        ],
      }),
    ],
    [
      `${C}.steps[0].matches[0].headers[1].name`,
      alpha({ steps: [{ replicas: 1, matches: [{ headers: [header, header] }] }] }),
    ],
  ])("refuses case %#, at %s", (field, rollout) => {
    expect(refused(rollout, { version })).toEqual([field]);
  });

  test("may change the number of steps in a release, but not the style", () => {
    const old = during("Progressing", alpha({}));
    expect(refused(alpha({ steps: [{ replicas: 1 }, { replicas: 2 }] }), { version, old })).toEqual([]);
    expect(refused(alpha({}, "partition"), { version, old })).toEqual([STYLE]);
  });
});

describe("an update", () => {
  test.each([
    ["spec.workloadRef", canary({}, { ...DEPLOYMENT, name: "api" })],
    ["spec.strategy", blueGreen()],
    ["spec.strategy", canary({ enableExtraWorkloadForCanary: true })],
    [`${C}.trafficRoutings`, routed({ gracePeriodSeconds: 5 })],
    [`${C}.steps`, steps({ replicas: 1 }, { replicas: 2 })],
  ])("of %s waits for the release to end", (field, rollout) => {
    expect(refused(rollout, { old: during("Progressing", canary()) })).toEqual([field]);
    expect(refused(rollout, { old: during("Terminating", canary()) })).toEqual([field]);
    expect(refused(rollout, { old: during("Healthy", canary()) })).toEqual([]);
  });

  test.each([
    [true, {}],
    [true, { canaryStatus: at(1, "StepUpgrade") }],
    [true, { blueGreenStatus: at(1, "StepTrafficRouting") }],
    [true, { canaryStatus: at(4, "Completed"), conditions: [{ reason: "Initializing" }] }],
    [false, { canaryStatus: at(1, "StepReady") }],
    [false, { blueGreenStatus: at(1, "StepPaused") }],
    [false, { canaryStatus: at(2, "StepUpgrade") }],
  ])("may add steps until step 1 pauses: %s at %j", (allowed, status) => {
    const old = during("Progressing", canary(), status);
    expect(refused(steps({ replicas: 1 }, { replicas: 2 }), { old })).toEqual(allowed ? [] : [`${C}.steps`]);
  });

  test("may edit a step in a release, and drop empty values as typed clients do", () => {
    const old = during(
      "Progressing",
      routed({ customNetworkRefs: [], ingress: { name: "web", classType: "" } }),
    );
    expect(refused(steps({ replicas: 2 }), { old })).toEqual([]);
  });

  test("that disables a running release is told that this finishes it", () => {
    const rollout = { ...canary(), spec: { ...canary().spec, disabled: true } };
    expect(review(rollout, { old: during("Progressing", canary()) }).warnings).toEqual([
      expect.stringContaining("finishes the running release"),
    ]);
    expect(review(rollout, { old: during("Healthy", canary()) }).warnings).toEqual([]);
  });

  test("is only warned of a fault that was already stored", () => {
    const old = canary({ failureThreshold: "few" });
    expect(review(canary({ failureThreshold: "few", steps: [{ replicas: 2 }] }), { old })).toEqual({
      errors: [],
      warnings: [expect.stringContaining("failureThreshold")],
    });
    expect(refused(canary({ failureThreshold: "many" }), { old })).toEqual([`${C}.failureThreshold`]);
  });
});

test("the Rollouts of other workloads are not looked into", () => {
  const other = canary({}, { ...DEPLOYMENT, name: "api" });
  const strategy = vi.spyOn(other.spec, "strategy", "get");
  expect(review(canary({}), { others: [other] }).errors).toEqual([]);
  expect(strategy).not.toHaveBeenCalled();
});

test("a stored Rollout with too many routes can be edited, but not given more", () => {
  const routes = (count) => routed({ customNetworkRefs: Array(count).fill(DEPLOYMENT) });
  expect(review(routes(39), { old: routes(40) }).errors).toEqual([]);
  expect(review(routes(41), { old: routes(40) }).errors).toEqual([
    { field: C, message: "routes in a release: 42 is over the limit of 32" },
  ]);
});
