// A release of v2 that waits for approval with 1 new pod, in any style that Kubernetes itself runs.
import { expect } from "vitest";
import { DEPLOYMENT, INGRESS, ROLLOUT, SERVICE } from "../../../src/core/kinds.ts";
import type { TestApp } from "./app.ts";
import { KINDS, manifestOf } from "./kinds.ts";
import { NO_DRAIN, runsReady } from "./releases.ts";
import { consistently, eventually } from "../wait.ts";

export const EVERY_STYLE = ["canary", "partition", "blueGreen", "StatefulSet", "DaemonSet"] as const;

export async function pausedRelease(app: TestApp, style: (typeof EVERY_STYLE)[number]) {
  const kind = KINDS[style] ?? DEPLOYMENT;
  const manifest = (version: string) =>
    kind === DEPLOYMENT
      ? app.deployment({ version, replicas: 3, podAnnotations: NO_DRAIN })
      : manifestOf(app, kind, version);
  const rollout: any = app.rollout({
    style: style === "canary" ? "canary" : "partition",
    steps: [
      { replicas: 1, traffic: "10%" },
      { replicas: 2, traffic: "50%" },
    ],
    traffic: "ingress",
    gracePeriodSeconds: 1,
  });
  const { steps, trafficRoutings } = rollout.spec.strategy.canary;
  rollout.spec.workloadRef = { ...kind, name: app.name };
  if (style === "blueGreen") rollout.spec.strategy = { blueGreen: { steps, trafficRoutings } };

  await app.apply(manifest("v1"), app.service(), app.ingress(), rollout);
  await runsReady(app, { v1: 3 });
  await app.phase("Healthy");
  await app.apply(manifest("v2"));
  const atStep = { v1: style === "canary" || style === "blueGreen" ? 3 : 2, v2: 1 };
  const paused = async () => {
    await app.step(1);
    await runsReady(app, atStep);
  };
  await paused();

  return {
    kind,
    manifest,
    rollout,
    atStep,
    paused,
    deleteRollout: async () => {
      await app.delete(ROLLOUT);
      await eventually(async () => !(await app.find(ROLLOUT)));
    },
    /** Waits until v1 has all pods and traffic, and sees that it keeps them. */
    staysOnStable: async () => {
      await eventually(async () => {
        expect(await app.versions({ ready: true })).toEqual({ v1: 3 });
        expect((await app.list(SERVICE)).map(({ spec }) => spec.selector)).toEqual([{ app: app.name }]);
        expect(await app.list(INGRESS)).toHaveLength(1);
      });
      await consistently(async () => expect(await app.versions()).not.toHaveProperty("v2"), {
        duration: 1500,
      });
    },
  };
}
