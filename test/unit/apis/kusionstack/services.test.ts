import { expect, test } from "vitest";
import { DEPLOYMENT, HTTP_ROUTE, POD, SERVICE } from "../../../../src/core/kinds.ts";
import { TRAFFIC_TOPOLOGY } from "../../../../src/core/kusionstack-keys.ts";
import { KusionStackWorld, imageOf } from "../../../support/memory/kusionstack-world.ts";

test("a canary of several workloads pins every Service that they share", () => {
  const world = new KusionStackWorld(DEPLOYMENT);
  const spec = { selector: { app: "shop" }, ports: [{ port: 80 }] };
  for (const name of ["a", "b"]) world.addWorkload(name, 1);
  for (const name of ["shop", "inner"]) world.add(SERVICE, name, { spec });
  world.add(HTTP_ROUTE, "shop", { spec: { rules: [{ backendRefs: [{ name: "shop", port: 80 }] }] } });
  world.add(TRAFFIC_TOPOLOGY, "shop", {
    spec: {
      workloadRef: { ...DEPLOYMENT, match: { selector: {} } },
      trafficType: "InCluster",
      backend: { ...SERVICE, name: "shop" },
      routes: [{ ...HTTP_ROUTE, name: "shop" }],
    },
  });
  const batch = { batches: [{ replicas: "100%" }] };
  world.addRollout(
    { canary: { replicas: 1, traffic: { http: { weight: 20 } } }, batch },
    { trafficTopologyRefs: ["shop"] },
  );
  const behind = (name: string) =>
    world.cluster
      .list<any>({ ...POD, selector: { matchLabels: world.get(SERVICE, name).spec.selector } })
      .map(imageOf);

  world.deploy("v2", "a", "b");
  expect(["inner", "inner-canary"].map((name) => behind(name).join())).toEqual(["v1,v1", "v2,v2"]);
  world.command("continue");
  expect(world.cluster.list<any>(SERVICE).map((service) => service.spec)).toEqual([spec, spec]);
});
