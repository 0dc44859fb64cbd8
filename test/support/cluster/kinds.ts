// An application as a workload of any kind that owns its pods.
import { expect } from "vitest";
import { ROLLOUT } from "../../../src/core/kinds.ts";
import type { Kind } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { TestApp } from "./app.ts";
import { runKind } from "../stand-ins/kruise.ts";
import { NO_DRAIN, runsReady } from "./releases.ts";
import { consistently, eventually } from "../wait.ts";

export const KINDS = {
  StatefulSet: { apiVersion: "apps/v1", kind: "StatefulSet" },
  DaemonSet: { apiVersion: "apps/v1", kind: "DaemonSet" },
  CloneSet: { apiVersion: "apps.kruise.io/v1alpha1", kind: "CloneSet" },
  "Advanced StatefulSet": { apiVersion: "apps.kruise.io/v1beta1", kind: "StatefulSet" },
  "Advanced StatefulSet v1alpha1": { apiVersion: "apps.kruise.io/v1alpha1", kind: "StatefulSet" },
  "Advanced DaemonSet": { apiVersion: "apps.kruise.io/v1alpha1", kind: "DaemonSet" },
};

export interface WorkloadOptions {
  /** Goes into the workload's spec. */
  spec?: object;
  /** Behind the Ingress. Without that, pods need no time to drain. */
  traffic?: boolean;
  rolloutAnnotations?: Record<string, string>;
  failureThreshold?: number | string;
}

/** Three pods, which for a DaemonSet is one on each node. */
export function manifestOf(app: TestApp, kind: Kind, version: string, options: WorkloadOptions = {}) {
  const podAnnotations = options.traffic ? undefined : NO_DRAIN;
  const { metadata, spec } = app.deployment({ version, podAnnotations });
  const particular = {
    CloneSet: { replicas: 3, updateStrategy: { maxSurge: 1, maxUnavailable: 0 } },
    DaemonSet: {},
  }[kind.kind] ?? { replicas: 3, serviceName: app.name };
  const { selector, template } = spec;
  return { ...kind, metadata, spec: { selector, template, ...particular, ...options.spec } };
}

export function rolloutOf(app: TestApp, kind: Kind, steps, options: WorkloadOptions = {}) {
  const rollout = app.rollout({
    steps,
    style: "partition",
    traffic: options.traffic ? "ingress" : undefined,
  });
  const canary = { ...rollout.spec.strategy.canary, failureThreshold: options.failureThreshold };
  return {
    ...rollout,
    metadata: { ...rollout.metadata, annotations: options.rolloutAnnotations },
    spec: { workloadRef: { ...kind, name: app.name }, strategy: { canary } },
  };
}

/** Runs v1 under a Rollout with these steps. */
export async function install(
  { workspace, defer },
  kind: Kind,
  steps: object[],
  options: WorkloadOptions = {},
) {
  const app: TestApp = workspace.app;
  await runKind({ ...workspace, defer }, kind);
  const manifest = (version: string, spec = {}) =>
    manifestOf(app, kind, version, { ...options, spec: { ...options.spec, ...spec } });
  const first = manifest("v1");
  await app.apply(first, ...(options.traffic ? [app.service(), app.ingress()] : []));
  await app.apply(rolloutOf(app, kind, steps, options));
  const replicas = Reflect.get(first.spec, "replicas") ?? 3;
  await runsReady(app, { v1: replicas });
  await app.phase("Healthy");
  const { spec } = await eventually(async () => {
    const workload = await app.get(kind);
    expect(workload.metadata.labels).toHaveProperty(["rollouts.kruise.io/workload-type"]);
    expect(workload.status.readyReplicas ?? workload.status.numberReady).toBe(replicas);
    return workload;
  });

  return {
    app,
    manifest,
    deploy: (version: string, more = {}) => app.apply(manifest(version, more)),

    /** Waits for a pause with exactly these pods. */
    pausedAt: async (step: number, versions: Record<string, number>) => {
      await runsReady(app, versions);
      const rollout = await app.step(step);
      expect(await app.versions()).toEqual(versions);
      return rollout;
    },

    /** Waits for the end, and checks that the strategy is the user's again and nothing of ours is left but `staying`. */
    ended: async (versions: Record<string, number>, succeeded?: boolean, staying: string[] = []) => {
      await runsReady(app, versions);
      if (succeeded !== undefined) {
        await app.phase("Healthy");
        const { conditions } = (await app.get(ROLLOUT)).status;
        expect(conditions.find(({ type }) => type === "Succeeded").status).toBe(succeeded ? "True" : "False");
      }
      const workload = await app.get(kind);
      const { annotations = {}, managedFields } = workload.metadata;
      expect(Object.keys(annotations).filter((key) => /rollouts.kruise.io|sluice/.test(key))).toEqual(
        staying,
      );
      expect(managedFields.map(({ manager }) => manager)).not.toContain(FIELD_MANAGER);
      const advancedDaemonSet = kind.kind === "DaemonSet" && kind.apiVersion !== "apps/v1";
      const strategy = spec.updateStrategy;
      expect(workload.spec.updateStrategy).toEqual(
        advancedDaemonSet
          ? { ...strategy, rollingUpdate: { ...strategy?.rollingUpdate, paused: false } }
          : strategy,
      );
    },
  };
}

/** Waits until the workload's controller has made the template its current revision, which lost pods come back as. */
export function settled(app: TestApp, kind: Kind) {
  return eventually(async () => {
    const { currentRevision, updateRevision, updatedRevision } = (await app.get(kind)).status;
    expect(currentRevision).toBe(updateRevision ?? updatedRevision);
  });
}

/** How many live pods each batch of a release has. */
export async function batchSizes(app: TestApp, releaseId: string) {
  const sizes: Record<string, number> = {};
  for (const { metadata } of await app.pods()) {
    const { "rollouts.kruise.io/rollout-id": id, "rollouts.kruise.io/rollout-batch-id": batch = "" } =
      metadata.labels ?? {};
    if (id === releaseId) sizes[batch] = (sizes[batch] ?? 0) + 1;
  }
  return sizes;
}

export function stays(app: TestApp, versions: Record<string, number>) {
  return consistently(async () => expect(await app.versions()).toEqual(versions), { duration: 1000 });
}
