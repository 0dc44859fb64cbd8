// What cases on Deployment releases have in common.
import { expect } from "vitest";
import { UNAPPROVED } from "../../../src/core/keys.ts";
import {
  BATCH_RELEASE,
  DEPLOYMENT,
  HTTP_ROUTE,
  INGRESS,
  RELEASE,
  ROLLOUT,
  SERVICE,
} from "../../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../../src/core/kruise-keys.ts";
import type { Kind, KubeObject } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { shareOf } from "../../../src/playground/load.ts";
import type { DeploymentOptions, RolloutOptions } from "../../../src/playground/manifests.ts";
import type { TestApp } from "./app.ts";
import { eventually } from "../wait.ts";

export const STYLES = ["canary", "partition"] as const;

/** The marks on a Deployment that is left held. */
export const LEFT_HELD = [IN_PROGRESSING, UNAPPROVED];

/** For cases that send no request, and so need not wait for pods to drain. */
export const NO_DRAIN = { "playground.sluice.dev/drain-seconds": "0" };

/** Installs v1 with its Rollout, and waits until the next update will be held. `change` edits the manifests first. */
export async function install(
  app: TestApp,
  options: Omit<RolloutOptions, "style"> &
    DeploymentOptions & { style?: RolloutOptions["style"] | "blueGreen" },
  change: (manifests: { deployment: any; service: any; route: any; rollout: any }) => void = () => {},
) {
  const { steps, style, traffic, gracePeriodSeconds, ...deployment } = options;
  const isBlueGreen = style === "blueGreen";
  const manifests = {
    deployment: app.deployment({ ...(!traffic && { podAnnotations: NO_DRAIN }), ...deployment }),
    service: app.service(),
    route: traffic === "gateway" ? app.httpRoute() : app.ingress(),
    rollout: app.rollout({
      steps,
      style: isBlueGreen ? "partition" : style,
      traffic,
      gracePeriodSeconds,
    }) as any,
  };
  if (isBlueGreen) {
    const { enableExtraWorkloadForCanary: _extra, ...blueGreen } = manifests.rollout.spec.strategy.canary;
    manifests.rollout.spec.strategy = { blueGreen };
  }
  change(manifests);
  await app.apply(
    manifests.deployment,
    ...(traffic ? [manifests.service, manifests.route] : []),
    manifests.rollout,
  );
  await app.available();
  await app.phase("Healthy");
  return manifests;
}

export function withVersion(deployment: any, version: string) {
  const copy = structuredClone(deployment);
  copy.spec.template.spec.containers[0].image = `shop:${version}`;
  return copy;
}

/** Waits until exactly these pods are live. */
export function runs(app: TestApp, versions: Record<string, number>) {
  return eventually(async () => expect(await app.versions()).toEqual(versions));
}

/** Waits until exactly these pods are live, and all are ready. */
export function runsReady(app: TestApp, versions: Record<string, number>) {
  return eventually(async () => {
    expect(await app.versions()).toEqual(versions);
    expect(await app.versions({ ready: true })).toEqual(versions);
  });
}

/** Waits until the gateway gives `version` this percentage of the requests. */
export function serves(app: TestApp, version: string, percent: number, request = {}) {
  return eventually(async () =>
    expect(Math.abs(shareOf(await app.sample(100, request), version) - percent)).toBeLessThanOrEqual(3),
  );
}

/** Waits until the Rollout's message matches, and returns its status. */
export function says(app: TestApp, message: RegExp) {
  return eventually(async () => {
    const { status } = await app.get(ROLLOUT);
    expect(status?.message).toMatch(message);
    return status;
  });
}

/** Waits until an object's status has these fields, and returns the object. */
export function statusIs(app: TestApp, kind: Kind, status: object, name = app.name) {
  return eventually(async () => {
    const object = await app.get(kind, name);
    expect(object.status, JSON.stringify(object.status)).toMatchObject(status);
    return object;
  });
}

/** Waits for the release with this number to be at a step's pause. */
export async function pausedAt(app: TestApp, step: number, sequence = 1) {
  await eventually(async () => {
    const release = (await app.list(RELEASE)).find(({ spec }) => spec.sequence === sequence);
    const { canaryStatus } = (await app.get(ROLLOUT)).status;
    expect(canaryStatus).toMatchObject({
      canaryRevision: release.spec.targets[0].revision,
      currentStepIndex: step,
      currentStepState: "StepPaused",
    });
  });
}

/** Waits for the release with this number to end, and for status to say so. */
export async function ended(app: TestApp, outcome: string, sequence = 1) {
  await eventually(async () => {
    const release = (await app.list(RELEASE)).find(({ spec }) => spec.sequence === sequence);
    expect(release.status.progress).toMatchObject({ outcome, endedAt: expect.any(Number) });
  });
  return (await app.phase("Healthy")).status!;
}

export async function command(app: TestApp, commands: object) {
  const release = (await app.list(RELEASE)).find(({ status }) => !status.progress.endedAt);
  await app.patch(RELEASE, { spec: { commands } }, { name: release.metadata.name });
}

export function setSteps(app: TestApp, steps: object[]) {
  return app.patch(ROLLOUT, { spec: { strategy: { canary: { steps } } } });
}

/** Waits until nothing that a release made is left, and we own no field of the user's objects. One that is `held` stays paused. */
export function handedBack(
  app: TestApp,
  { held = false, others = [] as string[], kinds = [DEPLOYMENT, SERVICE, INGRESS, HTTP_ROUTE] } = {},
) {
  return eventually(async () => {
    expect(await app.list(BATCH_RELEASE)).toEqual([]);
    for (const kind of kinds) {
      for (const { metadata, spec } of await app.list<KubeObject<any>>(kind)) {
        expect([app.name, ...others]).toContain(metadata.name);
        expect(metadata.managedFields?.map(({ manager }) => manager) ?? []).not.toContain(FIELD_MANAGER);
        const marks = Object.keys({ ...metadata.labels, ...metadata.annotations });
        expect(
          marks.filter((key) =>
            /(kruise.io|sluice.dev)\/(?!workload-type|stable-revision|rollout-id|guarded)/.test(key),
          ),
        ).toEqual(held && kind === DEPLOYMENT ? LEFT_HELD : []);
        if (kind === DEPLOYMENT)
          expect([spec.paused, spec.strategy.type]).toEqual([held || undefined, "RollingUpdate"]);
        if (kind === SERVICE) expect(spec.selector).not.toHaveProperty("pod-template-hash");
      }
    }
  });
}
