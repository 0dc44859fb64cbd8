// Faults that users of other controllers have met, on Deployments.
import {
  CONFIG_MAP,
  DEPLOYMENT,
  HTTP_ROUTE,
  INGRESS,
  RELEASE,
  ROLLOUT,
  SERVICE,
} from "../../src/core/kinds.ts";
import { disown, edit, FIELD_MANAGER } from "../../src/core/writes.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import {
  command,
  ended,
  handedBack,
  install,
  NO_DRAIN,
  pausedAt,
  runs,
  says,
  serves,
  STYLES,
  withVersion,
} from "../support/cluster/releases.ts";

/** One traffic step, with no waiting to speak of. */
const ROUTED = {
  traffic: "ingress",
  gracePeriodSeconds: 1,
  replicas: 2,
  podAnnotations: NO_DRAIN,
  steps: [{ replicas: 1, traffic: "50%" }],
} satisfies Parameters<typeof install>[1];

test.for(STYLES)(
  "in %s style, a revision applied during clean-up is held and starts at step 1",
  async (style, { app }) => {
    await install(app, { ...ROUTED, style, replicas: 4, gracePeriodSeconds: 3 });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await app.approve();
    await eventually(async () => (await app.get(RELEASE, "shop-1")).status.progress.handBack !== undefined, {
      interval: 25,
    });
    await app.setVersion("v3");
    await pausedAt(app, 1, 2);
    expect((await app.versions()).v3).toBe(1);
    await serves(app, "v3", 50);
  },
);

test.for(STYLES)("in %s style, names of 60 characters work", async (style, { app: short }) => {
  const app = short.sibling("s".repeat(60));
  await install(app, { ...ROUTED, style });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await serves(app, "v2", 50);
  await app.approve();
  await ended(app, "Promoted");
  await handedBack(app);
});

test.for(STYLES)(
  "in %s style, deleting the workload unpins the Service and removes the canary objects",
  async (style, { app }) => {
    await install(app, { ...ROUTED, style });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await app.delete(DEPLOYMENT);
    await app.phase("Initial");
    await handedBack(app);
    await runs(app, {});
  },
);

test.for(STYLES)("in %s style, a Rollout removed by force leaves only the hold", async (style, { app }) => {
  await install(app, { ...ROUTED, style });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await app.delete(ROLLOUT);
  await app.patch(ROLLOUT, { metadata: { finalizers: null } });
  await handedBack(app, { held: true });
  await app.setVersion("v3");
  await runs(app, { v3: 2 });
  await eventually(async () => expect(await app.list(RELEASE)).toEqual([]));
});

test("marks without a Rollout or a Release are swept", async ({ app, client }) => {
  await app.apply(app.deployment({ replicas: 1, podAnnotations: NO_DRAIN }));
  const held = {
    metadata: { annotations: { "rollouts.kruise.io/in-progressing": "{}" } },
    spec: { paused: true },
  };
  await client.patch(app.ref(DEPLOYMENT), held, { type: "merge" });
  await handedBack(app);
});

test.for(
  STYLES.flatMap(
    (style) =>
      [
        [style, "--server-side=false"],
        [style, "--server-side"],
      ] as const,
  ),
)(
  "in %s style, a tool that keeps applying the manifests with %s neither stalls nor exposes the release",
  async ([style, mode], { app, kubectl }) => {
    const { deployment, ...rest } = await install(app, { ...ROUTED, style, traffic: "gateway", replicas: 4 });
    const list = {
      apiVersion: "v1",
      kind: "List",
      items: [withVersion(deployment, "v2"), ...Object.values(rest)],
    };
    const force = mode === "--server-side" ? ["--force-conflicts"] : [];
    const applyUntil = (holds: (status: any) => boolean) =>
      eventually(
        async () => {
          await kubectl.run(["apply", mode, ...force, "-f", "-"], list);
          return holds((await app.get(ROLLOUT)).status);
        },
        { interval: 500 },
      );
    await applyUntil(({ currentStepState }) => currentStepState === "StepPaused");
    expect((await app.versions()).v2).toBe(1);
    expect((await app.get(SERVICE)).spec.selector).toHaveProperty("pod-template-hash");
    await app.approve();
    await applyUntil(({ phase }) => phase === "Healthy");
    await runs(app, { v2: 4 });
    await handedBack(app);
  },
);

test("an image that cannot be pulled, and pods that flap, show in the pod's words", async ({ app }) => {
  await install(app, { style: "partition", steps: [{ replicas: 1 }] });
  await app.setVersion("v2-missing");
  await says(app, /waiting for new pods, 0 of 1 ready: pod shop-.*(ImagePullBackOff|ErrImagePull)/);
  await app.setVersion("v3-flap");
  await says(app, /0 of 1 ready: pod shop-.*ContainersNotReady/);
});

test("a route write that keeps failing shows in the API server's words", async ({ app }) => {
  await install(app, ROUTED);
  const quota = { apiVersion: "v1", kind: "ResourceQuota" };
  const hard = { "count/ingresses.networking.k8s.io": "1" };
  await app.apply({ ...quota, metadata: { name: app.name }, spec: { hard } });
  await app.patch(quota, { status: { hard, used: hard } }, { subresource: "status" });
  await app.setVersion("v2");
  await says(app, /creating Ingress shop-canary; .*exceeded quota/);
  await app.delete(quota);
  await pausedAt(app, 1);
  await says(app, /waiting for approval$/);
});

test.for([
  ["Ingress", "ingress", ({ route }) => (route.metadata.name = "other"), /Ingress shop does not exist/],
  ["HTTPRoute", "gateway", ({ route }) => (route.metadata.name = "other"), /HTTPRoute shop .*does not exist/],
  ["Service", "ingress", ({ service }) => (service.metadata.name = "other"), /Service shop does not exist/],
  [
    "class",
    "ingress",
    ({ rollout }) => (rollout.spec.strategy.canary.trafficRoutings[0].ingress.classType = "kong"),
    /kong/,
  ],
] as const)(
  "a missing %s is named, starts no pod, and does not block deletion",
  async ([, traffic, change, message], { app }) => {
    await install(app, { ...ROUTED, traffic }, change);
    await app.setVersion("v2");
    await says(app, message);
    expect(await app.versions()).toEqual({ v1: 2 });
    await app.delete(ROLLOUT);
    await eventually(async () => expect(await app.find(ROLLOUT)).toBeUndefined());
    await handedBack(app, { held: true, others: ["other"] });
    expect(await app.versions()).toEqual({ v1: 2 });
  },
);

test("a header step whose twins would pass the limit of 16 rules works, or is reported before any pod starts", async ({
  app,
}) => {
  const steps = [
    { replicas: 1, traffic: "10%" },
    { replicas: 1, matches: [{ headers: [{ name: "x-canary", value: "yes" }] }] },
  ];
  await install(app, { ...ROUTED, traffic: "gateway", steps }, ({ route }) => {
    const [rule] = route.spec.rules;
    route.spec.rules = Array.from({ length: 9 }, (_, index) => ({
      ...rule,
      matches: [{ path: { type: "PathPrefix", value: `/${index}` } }],
      timeouts: { request: `${index + 1}s` },
    }));
  });
  await app.setVersion("v2");
  await says(app, /HTTPRoute shop.*16/);
  expect(await app.versions()).toEqual({ v1: 2 });
});

test.for(STYLES)("in %s style, a template may have its own pod-template-hash", async (style, { app }) => {
  await install(
    app,
    { ...ROUTED, style },
    ({ deployment }) => (deployment.spec.template.metadata.labels["pod-template-hash"] = "mine"),
  );
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await serves(app, "v2", 50);
  await app.approve();
  await ended(app, "Promoted");
  await runs(app, { v2: 2 });
});

test("the canary Service follows a patch of a label that the Service selects", async ({ app }) => {
  await install(app, ROUTED, ({ deployment, service, rollout }) => {
    deployment.spec.template.metadata.labels.version = service.spec.selector.version = "base";
    rollout.spec.strategy.canary.patchPodTemplateMetadata = { labels: { version: "canary" } };
  });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  expect((await app.get(SERVICE, "shop-canary")).spec.selector.version).toBe("canary");
  await serves(app, "v2", 50);
});

test.for([{ type: "LoadBalancer" }, { type: "NodePort" }, { clusterIP: "None" }])(
  "a Service with %o keeps every port, and gets no second load balancer",
  async (spec, { app }) => {
    await install(app, ROUTED, ({ service, route }) => {
      Object.assign(service.spec, spec).ports.push({ name: "grpc", port: 9090, targetPort: 8080 });
      route.spec.rules[0].http.paths.push({
        path: "/rpc",
        pathType: "Prefix",
        backend: { service: { name: app.name, port: { name: "grpc" } } },
      });
    });
    await app.setVersion("v2");
    await pausedAt(app, 1);
    const canary = (await app.get(SERVICE, "shop-canary")).spec;
    expect([canary.type, canary.clusterIP === "None", canary.ports.length]).toEqual([
      spec.type === "NodePort" ? "NodePort" : "ClusterIP",
      "clusterIP" in spec,
      2,
    ]);
    expect((await app.get(INGRESS, "shop-canary")).spec.rules[0].http.paths).toHaveLength(2);
    for (const path of ["/", "/rpc"]) await app.serving("v2", { path });
  },
);

test("an Ingress may name its class by annotation", async ({ app }) => {
  await install(app, ROUTED, ({ route }) => {
    route.metadata.annotations = { "kubernetes.io/ingress.class": route.spec.ingressClassName };
    delete route.spec.ingressClassName;
  });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await serves(app, "v2", 50);
});

test.for(STYLES)(
  "in %s style, a release that is promoted at 0 replicas leaves no pin",
  async (style, { app, kubectl }) => {
    await install(app, { ...ROUTED, style, traffic: "gateway" });
    const original = (await app.get(HTTP_ROUTE)).spec;
    await app.setVersion("v2");
    await pausedAt(app, 1);
    await kubectl("scale", "deployment/shop", "--replicas=0");
    await says(app, /scaled to 0/);
    await command(app, { promote: {} });
    await ended(app, "Promoted");
    await handedBack(app);
    await runs(app, {});
    expect((await app.get(HTTP_ROUTE)).spec).toEqual(original);

    expect((await kubectl.run(["set", "image", "deployment/shop", "app=shop:v3"])).stderr).toMatch(
      /skips its steps.*0 replicas/,
    );
    await consistently(async () => expect(await app.versions()).toEqual({}), { duration: 1000 });
  },
);

test("an object of which Sluice owned every field can be applied again", async ({ app, kubectl }) => {
  const applying = (value: string) =>
    kubectl.run(["apply", "--server-side", "-f", "-"], {
      ...CONFIG_MAP,
      metadata: { name: app.name },
      data: { value },
    });
  const asSluice = async ([{ ref, operations }]: any[]) => {
    const patch = ["--field-manager", FIELD_MANAGER, "--type=json", "--patch", JSON.stringify(operations)];
    await kubectl("patch", ref.kind, ref.name, ...patch);
    return app.get(CONFIG_MAP);
  };
  await applying("first");
  const edited = await asSluice(edit(await app.get(CONFIG_MAP), (draft) => (draft.data.value = "ours")));
  expect(edited.metadata.managedFields).toMatchObject([{ manager: FIELD_MANAGER }]);

  expect(disown(await asSluice(disown(edited)))).toEqual([]);
  expect(await applying("second")).toMatchObject({ code: 0, stderr: "" });
});
