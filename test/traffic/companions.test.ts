// Proxies learn of routes and of DestinationRules separately, so a release puts a grace period between them.

import { describe, expect, test } from "vitest";
import { RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { refOf } from "../../src/core/objects.ts";
import { deployment, rollout, service } from "../../src/playground/manifests.ts";
import { World } from "../stored/world.ts";
import { destinationRule, virtualService } from "../support/manifests/routes.ts";

const APP = { namespace: "shop", name: "web", host: "shop" };
const GRACE_MS = 7000;

/** A release that waits at 20%, and the times at which the canary came into each kind of object, and left it. */
function atFirstStep(withSubsets: boolean) {
  const route = virtualService({ hosts: ["shop"], http: [{ route: [{ destination: { host: "web" } }] }] });
  const rule = destinationRule({ host: "web", trafficPolicy: { tls: { mode: "ISTIO_MUTUAL" } } });
  const listed = withSubsets ? [route, rule] : [route];
  const customNetworkRefs = listed.map(({ apiVersion, kind }) => ({ apiVersion, kind, name: "web" }));
  const owner = rollout(APP, { steps: [{ replicas: 1, traffic: "20%" }] });
  Object.assign(owner.spec.strategy.canary, {
    disableGenerateCanaryService: withSubsets,
    trafficRoutings: [{ service: "web", gracePeriodSeconds: GRACE_MS / 1000, customNetworkRefs }],
  });
  const objects = [deployment(APP, { replicas: 2, image: "shop:v1" }), service(APP), route, rule, owner];
  const world = new World(objects);
  const times = { VirtualService: [], DestinationRule: [] };
  world.listen(({ object: { kind, apiVersion } }) => {
    const hasCanary = () =>
      world.cluster.list({ apiVersion, kind }).some(({ spec }) => JSON.stringify(spec).includes("canary"));
    if (times[kind] && hasCanary() !== (times[kind].length % 2 === 1)) times[kind].push(world.now);
  });
  for (const object of objects) world.cluster.add(object);
  world.startSluice();
  world.run(30_000);
  world.deploy("v2");
  world.run(60_000);
  return { world, times };
}

const WAYS_OUT = {
  "a promotion": ({ cluster }) =>
    cluster.update(
      refOf(cluster.list(ROLLOUT)[0]),
      ({ status }) => (status.canaryStatus.currentStepState = "StepReady"),
    ),
  "a rollback": (world) => world.deploy("v1"),
  "a lost Release": ({ cluster }) => {
    const ref = refOf(cluster.list(RELEASE)[0]);
    cluster.update(ref, ({ metadata }) => (metadata.finalizers = []));
    cluster.delete(ref);
  },
};

describe.each([
  ["a subset", true],
  ["a copy of the DestinationRule", false],
])("%s comes a grace period before the route", (_name, withSubsets) => {
  test.each(Object.entries(WAYS_OUT))("and goes one after it, on %s", (_way, leave) => {
    const { world, times } = atFirstStep(withSubsets);
    leave(world);
    world.run(120_000);
    const [[routed, restored], [made, removed]] = [times.VirtualService, times.DestinationRule];
    expect(routed - made).toBeGreaterThanOrEqual(GRACE_MS);
    expect(removed - restored).toBeGreaterThanOrEqual(GRACE_MS);
  });
});
