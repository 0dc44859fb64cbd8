import { expect } from "vitest";
import { DEPLOYMENT, INGRESS, ROLLOUT, SERVICE } from "../../../src/core/kinds.ts";
import type { Kind } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { TestApp } from "./app.ts";

export const AUTOSCALER = { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler" };

/** A blue-green Rollout. It steers the Ingress if a step has traffic. */
export function blueGreen(app: TestApp, steps: object[], kind: Kind = DEPLOYMENT) {
  const { name } = app;
  const routed = steps.some((step) => "traffic" in step);
  const trafficRoutings = routed ? [{ service: name, ingress: { name }, gracePeriodSeconds: 3 }] : undefined;
  const workloadRef = { apiVersion: kind.apiVersion, kind: kind.kind, name };
  return {
    ...ROLLOUT,
    metadata: { name },
    spec: { workloadRef, strategy: { blueGreen: { steps, trafficRoutings } } },
  };
}

export function autoscaler({ name }: TestApp, { apiVersion, kind }: Kind = DEPLOYMENT) {
  return {
    ...AUTOSCALER,
    metadata: { name },
    spec: { scaleTargetRef: { apiVersion, kind, name }, maxReplicas: 9 },
  };
}

export async function approve(app: TestApp) {
  const body = { status: { blueGreenStatus: { currentStepState: "StepReady" } } };
  await app.patch(ROLLOUT, body, { subresource: "status" });
}

export async function scaledName(app: TestApp): Promise<string> {
  return (await app.get(AUTOSCALER)).spec.scaleTargetRef.name;
}

/** Nothing of the release is left on the workload, its autoscaler or its network, but the marks `staying` on the first of `kinds`. */
export async function expectHandedBack(app: TestApp, kinds: Kind[] = [], staying: string[] = []) {
  expect(await scaledName(app)).toBe(app.name);
  for (const kind of [AUTOSCALER, ...kinds]) {
    for (const { metadata } of await app.list(kind)) {
      const fields = metadata.managedFields.filter(({ manager }) => manager === FIELD_MANAGER);
      expect(fields, `our fields of ${kind.kind} ${metadata.name}`).toEqual([]);
      // Kubernetes copies a Deployment's annotations to its ReplicaSets, and never removes them.
      if (metadata.ownerReferences) continue;
      const marks = Object.keys({ ...metadata.annotations, ...metadata.labels });
      expect(marks.filter((key) => /(?:rollouts.kruise.io|sluice.dev)\/(?!workload-type)/.test(key))).toEqual(
        kind === kinds[0] ? staying : [],
      );
    }
  }
  expect(await app.find(SERVICE, `${app.name}-canary`)).toBeUndefined();
  expect(await app.find(INGRESS, `${app.name}-canary`)).toBeUndefined();
}
