import { expect, test } from "vitest";
import { ingressPath } from "../../test/support/routes.ts";
import { INGRESS, SERVICE, TRAFFIC_ROUTING } from "../api/kinds.ts";
import { PROGRESSING_FINALIZER_PREFIX } from "../api/kruise/keys.ts";
import { MemoryCluster } from "../preview/cluster/memory-cluster.ts";
import { sharedRouter } from "../traffic/shared.ts";
import { reconcileTrafficRouting } from "./traffic-routing.ts";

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
    add(INGRESS, name, { rules: [{ host: name, http: { paths: [ingressPath("/", "web")] } }] });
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
