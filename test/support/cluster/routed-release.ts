// A small release through any routes, for the cases of providers and scripts.
import { expect } from "vitest";
import { INGRESS, ROLLOUT } from "../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { TestApp } from "./app.ts";
import { eventually } from "../wait.ts";

export const BY_HEADER = { replicas: 1, matches: [{ headers: [{ name: "user", value: "ann" }] }] };
export const BY_WEIGHT = { replicas: 1, traffic: "20%" };

export const refTo = ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, name: metadata.name });

interface Setting {
  routes: any[];
  /** The entry of `trafficRoutings`, but for the Service. */
  routing: object;
  steps: any[];
  canary?: object;
}

/** Brings up one pod of v1 behind the routes, and then asks for v2. */
export async function release(app: TestApp, { routes, routing, steps, canary }: Setting) {
  const rollout = app.rollout({ steps });
  const trafficRoutings = [{ service: app.name, gracePeriodSeconds: 1, ...routing }];
  Object.assign(rollout.spec.strategy.canary, { trafficRoutings, ...canary });
  await app.apply(app.deployment({ replicas: 1 }), app.service(), ...routes, rollout);
  await Promise.all([app.available(), app.phase("Healthy")]);

  const read = () => Promise.all(routes.map((route) => app.get(route, route.metadata.name)));
  const contents = async () =>
    (await read()).map(({ spec, metadata: { labels, annotations, managedFields = [] } }) => ({
      spec,
      labels,
      annotations,
      ours: managedFields.filter(({ manager }) => manager === FIELD_MANAGER),
    }));
  const originals = await contents();
  await app.setVersion("v2");

  /** The routes are as the user wrote them, with no copy beside them. */
  const expectUntouched = async () => {
    expect(await contents()).toEqual(originals);
    expect(await app.find(INGRESS, `${app.name}-canary`)).toBeUndefined();
  };

  return {
    read,
    expectUntouched,
    /** Waits for the release to end on this version. */
    expectEnd: async (version: string) => {
      await eventually(async () => {
        expect((await app.get(ROLLOUT)).status.phase).toBe("Healthy");
        expect(await app.versions()).toEqual({ [version]: 1 });
      });
      await expectUntouched();
    },
  };
}

/** The annotations of the canary Ingress, but for our own record. */
export async function canaryAnnotations(app: TestApp) {
  const { annotations } = (await app.get(INGRESS, `${app.name}-canary`)).metadata;
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => !key.startsWith("sluice.dev/")));
}
