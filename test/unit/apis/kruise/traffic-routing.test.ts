import { expect, test } from "vitest";
import { reconcileTrafficRouting } from "../../../../src/apis/kruise/traffic-routing/reconcile.ts";
import { INGRESS, SERVICE, TRAFFIC_ROUTING } from "../../../../src/core/kinds.ts";
import { PROGRESSING_FINALIZER_PREFIX } from "../../../../src/core/kruise-keys.ts";
import { refOf } from "../../../../src/core/objects.ts";
import { MemoryCluster } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { sharedRouter } from "../../../../src/apis/kruise/traffic-routing/member.ts";
import { destinationRule, ingressPath, virtualService } from "../../../support/manifests/routes.ts";

const key = { namespace: "shop", name: "web" };
const ref = { ...TRAFFIC_ROUTING, ...key };
const through = (name: string) => [{ service: "web", ingress: { name } }];

/** A TrafficRouting with one member, whose split is in force on the Ingress `first`. */
function inForce() {
  const cluster = new MemoryCluster();
  const add = (kind, name, spec, finalizers?) =>
    cluster.add({ ...kind, metadata: { ...key, name, finalizers }, spec });
  add(SERVICE, "web", { selector: { app: "web" } });
  for (const name of ["first", "second"])
    add(INGRESS, name, {
      ingressClassName: "nginx",
      rules: [{ host: name, http: { paths: [ingressPath("/", "web")] } }],
    });
  add(TRAFFIC_ROUTING, "web", { objectRef: through("first"), strategy: { weight: 10 } }, [
    `${PROGRESSING_FINALIZER_PREFIX}a`,
  ]);
  const settle = () => {
    const environment: any = { snapshot: cluster, now: 0, settings: { namespace: "sluice" } };
    for (let round = 0; round < 10; round++) {
      const { record = [], writes = [] } = reconcileTrafficRouting(key, environment);
      for (const write of [...record, ...writes]) cluster.apply(write);
    }
    return cluster.list(INGRESS).flatMap(({ metadata: { name } }) => (name.endsWith("-canary") ? name : []));
  };
  expect(settle()).toEqual(["first-canary"]);
  return { cluster, settle };
}

test.each([
  [through("second"), ["second-canary"]],
  [[], []],
])("a route that gives way to %j is restored", (objectRef, canaries) => {
  const { cluster, settle } = inForce();
  cluster.update(ref, ({ spec }: any) => Object.assign(spec, { objectRef }));
  expect(settle()).toEqual(canaries);
});

test("the last member waits until a TrafficRouting that is being deleted has restored the routes", () => {
  const { cluster, settle } = inForce();
  const leave = () => sharedRouter(cluster, key, "a").steer(undefined);
  cluster.delete(ref);
  cluster.update(ref, (draft: any) => (draft.status.phase = "Terminating"));
  for (const write of leave().writes) cluster.apply(write);
  expect(leave().pending).toContain("waiting for TrafficRouting web");
  expect(settle()).toEqual([]);
  expect(leave().pending).toBeUndefined();
});

test("a subset comes a grace period before the route that uses it, and goes one after", () => {
  const route = virtualService({ hosts: ["shop"], http: [{ route: [{ destination: { host: "web" } }] }] });
  const objects = [route, destinationRule({ host: "web" })];
  const customNetworkRefs = objects.map(({ apiVersion, kind }) => ({ apiVersion, kind, name: "web" }));
  const spec = {
    objectRef: [{ service: "web", gracePeriodSeconds: 5, customNetworkRefs }],
    strategy: { weight: 10 },
  };
  const cluster = new MemoryCluster([
    ...objects,
    { ...SERVICE, metadata: key, spec: {} },
    { ...TRAFFIC_ROUTING, metadata: key, spec },
  ]);
  const stateAt = (now: number, split?) => {
    const environment: any = { snapshot: cluster, now, settings: { namespace: "sluice" } };
    const member = () => sharedRouter(cluster, key, "a").steer(split);
    for (let round = 0; round < 10; round++) {
      for (const write of member().writes) cluster.apply(write);
      const { record = [], writes = [] } = reconcileTrafficRouting(key, environment);
      for (const write of [...record, ...writes]) cluster.apply(write);
    }
    const [routed, subset] = objects.map((each) =>
      JSON.stringify(cluster.get(refOf(each)).spec).includes("canary"),
    );
    return {
      subset,
      routed,
      memberWaits: member().pending !== undefined,
      wakeAt: reconcileTrafficRouting(key, environment).wakeAt,
    };
  };
  const between = { subset: true, routed: false, memberWaits: true };
  expect(stateAt(0, {})).toEqual({ ...between, wakeAt: 5000 });
  expect(stateAt(5000, {})).toEqual({ subset: true, routed: true, memberWaits: false });
  expect(stateAt(9000)).toEqual({ ...between, wakeAt: 14_000 });
  expect(stateAt(14_000)).toEqual({ subset: false, routed: false, memberWaits: false });
});
