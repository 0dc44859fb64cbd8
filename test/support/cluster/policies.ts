// What cases on policies have in common.
import { expect } from "vitest";
import { POLICY } from "../../../src/core/keys.ts";
import {
  DEPLOYMENT,
  HTTP_ROUTE,
  INGRESS,
  RELEASE,
  ROLLOUT_POLICY,
  SERVICE,
} from "../../../src/core/kinds.ts";
import type { Kind, KubeObject } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { eventually } from "../wait.ts";
import type { TestApp } from "./app.ts";

export function policy(spec: object, name = "standard") {
  return { ...ROLLOUT_POLICY, metadata: { name }, spec: { gracePeriod: "1s", ...spec } };
}

export function labelled<T extends KubeObject>(workload: T, name = "standard"): T {
  const { metadata } = workload;
  return { ...workload, metadata: { ...metadata, labels: { ...metadata.labels, [POLICY]: name } } };
}

/** Waits until the workload's newest Release has this status, and returns it. */
export function releaseIs(app: TestApp, status: object) {
  return eventually(async () => {
    const own = (await app.list(RELEASE)).filter(({ spec }) => spec.owner.name === app.name);
    const release = own.toSorted((a, b) => a.spec.sequence - b.spec.sequence).at(-1);
    expect(release?.status, JSON.stringify(release?.status)).toMatchObject(status);
    return release;
  });
}

export function awaitsApproval(app: TestApp, step: number) {
  return releaseIs(app, { phase: "AwaitingApproval", progress: { step } });
}

/** Waits until the namespace has only objects of these names, with no mark of ours but a policy's label. */
export function untouched(
  app: TestApp,
  names = [app.name],
  kinds: Kind[] = [DEPLOYMENT, SERVICE, INGRESS, HTTP_ROUTE],
) {
  return eventually(async () => {
    for (const { metadata } of (await Promise.all(kinds.map((kind) => app.list(kind)))).flat()) {
      expect(names).toContain(metadata.name);
      expect(metadata.managedFields.map(({ manager }) => manager)).not.toContain(FIELD_MANAGER);
      const marks = Object.keys({ ...metadata.labels, ...metadata.annotations });
      expect(marks.filter((key) => /(kruise.io|sluice.dev)\//.test(key) && key !== POLICY)).toEqual([]);
    }
  });
}
