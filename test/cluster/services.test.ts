// There is no kube-proxy here. A route that no Rollout names stands for the callers of a Service inside the cluster.
import { CRD, DEPLOYMENT, ENDPOINT_SLICE, POD, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { approve, autoscaler, AUTOSCALER, scaledName } from "../support/cluster/blue-green.ts";
import { command } from "../support/cluster/commands.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { applyGuard, guard, receiver, secret } from "../support/manifests/guards.ts";
import {
  ended,
  handedBack,
  install,
  pausedAt,
  says,
  serves,
  withVersion,
} from "../support/cluster/releases.ts";

const VERSION = "app.kubernetes.io/version";

/** Another Service for the application's pods, and its callers. */
async function another(app: TestApp, name: string, spec = {}, labels = {}) {
  const callers = app.sibling(name);
  const service = { ...SERVICE, metadata: { name, labels }, spec: { ...app.service().spec, ...spec } };
  await app.apply(service, callers.httpRoute());
  return { callers, service };
}

async function versionsBehind(app: TestApp, labels: Record<string, string>) {
  const has = ({ metadata }) =>
    Object.entries(labels).every(([key, value]) => metadata.labels[key] === value);
  const slices = (await app.list(ENDPOINT_SLICE)).filter(has);
  const names = slices.flatMap(({ endpoints }) => endpoints ?? []).map(({ targetRef }) => targetRef.name);
  const pods = await app.pods();
  const imageOf = (name: string) =>
    pods.find(({ metadata }) => metadata.name === name)?.spec.containers[0].image ?? "";
  return names.map(imageOf).sort((a, b) => a.localeCompare(b));
}

test("callers of every Service stay with the stable pods at a header step", async ({ app, kubectl }) => {
  const monitored = { "app.kubernetes.io/instance": "shop" };
  const steps = [{ replicas: 1, matches: [{ headers: [{ name: "x-canary", value: "yes" }] }] }];
  await install(app, { traffic: "gateway", replicas: 1, steps });
  const inner = await another(app, "inner", { ports: [{ port: 80, targetPort: 8080 }] }, monitored);
  await another(app, "peers", { clusterIP: "None" });
  await inner.callers.serving("v1");
  const load = inner.callers.load({ perSecond: 20 });

  await app.setVersion("v2");
  await pausedAt(app, 1);
  await app.serving("v2", { headers: { "x-canary": "yes" } });
  expect((await inner.callers.sample(40)).versions).toEqual({ v1: 40 });
  await says(app, /callers of Service peers reach new pods whatever the step says, since it is headless/);
  await eventually(async () => expect(await versionsBehind(app, monitored)).toEqual(["shop:v1", "shop:v2"]));

  const late = await another(app, "late");
  await eventually(async () => expect((await late.callers.sample(40)).versions).toEqual({ v1: 40 }));
  expect(await kubectl.run(["replace", "-f", "-"], JSON.stringify(inner.service))).toMatchObject({ code: 0 });

  await app.setVersion("v1");
  await ended(app, "RolledBack");
  await handedBack(app, { others: ["inner", "peers", "late"] });
  const { versions, failures } = await load.stop();
  expect([Object.keys(versions), failures]).toEqual([["v1"], []]);
});

test("the canary Service claims no DNS name and no load balancer", async ({ app }) => {
  const flow = { "traefik.ingress.kubernetes.io/service.sticky.cookie": "true" };
  await install(
    app,
    { traffic: "gateway", replicas: 1, steps: [{ replicas: 1, traffic: "50%" }] },
    ({ service }) => {
      service.spec.type = "LoadBalancer";
      service.metadata.annotations = {
        ...flow,
        "external-dns.alpha.kubernetes.io/hostname": "shop.example.com",
        "service.beta.kubernetes.io/aws-load-balancer-name": "shop",
      };
    },
  );
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await serves(app, "v2", 50);
  const { metadata, spec } = await app.get(SERVICE, "shop-canary");
  expect([spec.type, metadata.annotations]).toEqual([
    "ClusterIP",
    { ...flow, "sluice.dev/made-for": "shop" },
  ]);
});

test("the stable pods keep serving when an upgrade changes the Service's selector", async ({ app }) => {
  const label = ({ deployment, service }, version: string) => {
    deployment.spec.template.metadata.labels[VERSION] = version;
    service.spec.selector[VERSION] = version;
  };
  const steps = [{ replicas: 1, traffic: "20%" }];
  const manifests = await install(app, { traffic: "gateway", replicas: 2, steps }, (all) => label(all, "1"));
  const upgrade = async (version: string) => {
    label(manifests, version);
    await app.apply(manifests.service, withVersion(manifests.deployment, `v${version}`));
  };
  await upgrade("2");
  await pausedAt(app, 1);
  await serves(app, "v1", 80);
  const load = app.load({ perSecond: 20 });

  // As a GitOps tool would, and then as a fix does.
  await upgrade("2");
  await upgrade("3");
  await pausedAt(app, 1, 2);
  await serves(app, "v3", 20);
  await app.approve();
  await ended(app, "Promoted", 2);
  await handedBack(app);
  expect((await app.get(SERVICE)).spec.selector).toEqual({ app: "shop", [VERSION]: "3" });
  expect((await load.stop()).failures).toEqual([]);
});

test("blue-green with no route keeps the Service on the stable pods until the switch", async ({ app }) => {
  const steps = [
    { replicas: "100%", traffic: "0%" },
    { replicas: "100%", traffic: "100%" },
  ];
  await install(app, { style: "blueGreen", replicas: 2, steps, podAnnotations: {} });
  await app.apply(app.service(), app.httpRoute());
  await app.serving("v1");
  const load = app.load({ perSecond: 20 });

  await app.setVersion("v2");
  await app.step(1);
  expect((await app.sample(40)).versions).toEqual({ v1: 40 });
  await approve(app);
  await app.step(2);
  await eventually(async () => expect((await app.sample(40)).versions).toEqual({ v2: 40 }));
  await approve(app);
  await ended(app, "Promoted");
  await handedBack(app);
  expect((await load.stop()).failures).toEqual([]);
});

test("when every stable pod is lost, the split stays and people are told", async ({ app, defer, shared }) => {
  const server = await receiver(defer);
  const sluice = command(shared.bundle, shared.kubeconfig, app.namespace);
  await install(app, { traffic: "gateway", replicas: 1, steps: [{ replicas: 1, traffic: "50%" }] });
  await app.apply(secret("keys", { token: "s3cret" }));
  const signingKey = { name: "keys", key: "token" };
  await applyGuard(
    app,
    guard({ notifications: [{ name: "bot", type: "Webhook", url: server.url("/bot"), signingKey }] }),
  );
  const [{ metadata }] = await app.pods();
  const setUnready = (value: string) =>
    app.patch(POD, { metadata: { annotations: { "playground.sluice.dev/unready": value } } }, metadata);
  await app.setVersion("v2");
  await pausedAt(app, 1);

  await setUnready("true");
  const { conditions } = await says(app, /no stable pod is ready/);
  expect(await sluice("list")).toMatch(/shop .* Degraded +1\/1 +50%/);
  expect(conditions).toContainEqual(expect.objectContaining({ type: "Degraded", status: "True" }));
  await eventually(() => server.bodies("/bot").some(({ event }) => event === "Degraded"));
  await eventually(async () => expect((await app.sample(40)).versions.v2).toBeLessThan(30));

  await setUnready("false");
  await says(app, /waiting for approval$/);
  expect(JSON.stringify((await app.get(ROLLOUT)).status)).not.toContain("Degraded");
  await serves(app, "v1", 50);
});

const POD_METRICS = { apiVersion: "metrics.k8s.io/v1beta1", kind: "PodMetrics" };

/** In place of metrics-server, whose API Kubernetes' autoscaler only lists. */
const POD_METRICS_CRD = {
  ...CRD,
  metadata: { name: "pods.metrics.k8s.io", annotations: { "api-approved.kubernetes.io": "unapproved" } },
  spec: {
    group: "metrics.k8s.io",
    scope: "Namespaced",
    names: { kind: POD_METRICS.kind, plural: "pods", singular: "podmetrics" },
    versions: [
      {
        name: "v1beta1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};

test("a workload grows with its load in a blue-green pause", async ({ ownCluster }) => {
  const cluster = await ownCluster({
    gateway: false,
    controllers: ["horizontalpodautoscaling"],
  });
  const { app, client } = cluster;
  await Promise.all([client.create(POD_METRICS_CRD), cluster.startController()]);
  await install(app, { style: "blueGreen", replicas: 1, steps: [{ replicas: "100%" }] });
  /** The stable pods have all the load. */
  const measure = async (cpu: string) => {
    for (const { metadata, spec } of await app.pods()) {
      const usage = { cpu: spec.containers[0].image === "shop:v1" ? cpu : "0" };
      const sample = {
        timestamp: new Date().toISOString(),
        window: "0s",
        containers: [{ name: "app", usage }],
      };
      await app.apply({
        ...POD_METRICS,
        metadata: { name: metadata.name, labels: metadata.labels },
        ...sample,
      });
    }
  };
  const own = autoscaler(app);
  const cpu = { name: "cpu", target: { type: "AverageValue", averageValue: "100m" } };
  Object.assign(own.spec, { maxReplicas: 2, metrics: [{ type: "Resource", resource: cpu }] });
  await app.apply(own);
  await eventually(async () => {
    await measure("100m");
    expect(JSON.stringify((await app.get(AUTOSCALER)).status)).toContain("ValidMetricFound");
  });
  await app.setVersion("v2");
  await app.step(1);

  await eventually(async () => {
    await measure("300m");
    expect(await app.versions()).toEqual({ v1: 2, v2: 2 });
    expect([await scaledName(app), (await app.list(DEPLOYMENT)).length]).toEqual([
      "shop-DisableByRollout",
      1,
    ]);
  });
  await approve(app);
  await ended(app, "Promoted");
  expect((await app.list(AUTOSCALER)).map(({ spec }) => spec)).toMatchObject([own.spec]);
});
