// Three controllers side by side: the main one, one for a class, and one for two namespaces.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { CRD, DEPLOYMENT, RELEASE, ROLLOUT, WORKLOAD_PROFILE } from "../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../src/core/kruise-keys.ts";
import { CLASS } from "../../src/core/shard.ts";
import { reservePort } from "../../src/playground/ports.ts";
import { profileConfigurationOf } from "../../src/runtime/admission/workloads/profiles.ts";
import { configurationOf } from "../../src/runtime/admission/shards.ts";
import { diagnoseShards } from "../../src/tools/install/diagnosis.ts";
import { installation } from "../../src/tools/install/objects.ts";
import { uninstall } from "../../src/tools/install/uninstall.ts";
import { readManifests } from "../../src/tools/manifests/read.ts";
import { loginAs } from "../support/cluster/accounts.ts";
import { TestApp } from "../support/cluster/app.ts";
import { eventually, expect, type OwnCluster, test } from "../support/cluster/fixtures.ts";
import { install, runs, says } from "../support/cluster/releases.ts";

const GOLD = { [CLASS]: "gold" };
const FLOCKS = {
  apiGroups: ["example.com"],
  resources: ["flocks"],
  verbs: ["get", "list", "watch", "patch"],
};
const steps = [{ replicas: 1 }];

/** The variables that run a shard in a namespace of its own, with only the rights that `sluice install` gives it. */
async function withOwnRoles(cluster: OwnCluster, shard: string) {
  const { client } = cluster;
  const namespace = `sluice-${shard}`;
  await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  for (const object of installation({ namespace, image: "sluice", args: [], shard }))
    if (/Role|ServiceAccount/.test(object.kind))
      await client.apply(
        object.kind === "ClusterRole" ? { ...object, rules: [...object["rules"], FLOCKS] } : object,
      );
  return { KUBECONFIG: await loginAs(cluster, namespace, "sluice"), POD_NAMESPACE: namespace };
}

test("shards serve their own objects, and no others", async ({ ownCluster, shared, defer }) => {
  const cluster = await ownCluster({ gateway: false, mutatingAdmissionPolicy: true });
  const { client, app: plain } = cluster;
  const appIn = async (namespace: string) => {
    await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
    return new TestApp({ client, namespace, gatewayPort: 0, defer });
  };
  const [gold, east1, east2] = [plain.sibling("gold"), await appIn("east-1"), await appIn("east-2")];
  const start = async (args: string[], env = {}) => {
    const address = `127.0.0.1:${await reservePort(cluster.sandbox)}`;
    const { child } = await cluster.startController({
      args: ["--leader-elect", `--metrics-bind-address=${address}`, ...args],
      env,
    });
    const metric = async (name: string) =>
      Number(
        new RegExp(`^${name} (\\d+)`, "m").exec(await (await fetch(`http://${address}/metrics`)).text())![1],
      );
    return { child, metric };
  };

  const asInstalled = await withOwnRoles(cluster, "gold");
  const main = await start(["--exclude-namespaces=east-1,east-2"]);
  const definition = async () => (await client.get({ ...CRD, name: "rollouts.rollouts.kruise.io" }))!.spec;
  const before = await definition();
  const [golden, east] = await Promise.all([
    start(["--class=gold"], asInstalled),
    start(["--shard=east", "--namespaces=east-1,east-2"]),
  ]);
  const metrics = (name: string) => Promise.all([main, golden, east].map(({ metric }) => metric(name)));
  expect(await definition()).toEqual(before);
  await eventually(async () => expect(await metrics("sluice_leader")).toEqual([1, 1, 1]));
  const secrets = await client.list({ apiVersion: "v1", kind: "Secret" });
  expect(secrets.items.map(({ metadata }) => metadata.name).filter((name) => name.includes("certs"))).toEqual(
    ["kruise-rollout-webhook-certs", "sluice-certs.east", "sluice-certs.gold"],
  );

  const intruder = [
    "controller",
    "--local",
    "--shard=west",
    "--namespaces=west",
    "--kubeconfig",
    cluster.kubeconfigs.sluice,
  ];
  await expect(promisify(execFile)(process.execPath, [shared.bundle, ...intruder])).rejects.toThrow(
    "the main controller serves objects of no class in every namespace but east-1, east-2, so shard west cannot",
  );

  // Each caches only its shard, and the namespaces, by whose labels a policy selects.
  const empty = (app: TestApp, labels = {}) => {
    const deployment = app.deployment({ replicas: 0 });
    return app.apply({ ...deployment, metadata: { ...deployment.metadata, labels } });
  };
  await Promise.all([
    empty(plain.sibling("a")),
    ...[plain.sibling("b"), east1.sibling("b")].map((app) => empty(app, GOLD)),
    ...[east1.sibling("c"), east2.sibling("c"), east2.sibling("d")].map((app) => empty(app)),
  ]);
  const namespaces = (await client.list({ apiVersion: "v1", kind: "Namespace" })).items.length;
  await eventually(async () =>
    expect((await metrics("sluice_cache_objects")).map((count) => count - namespaces)).toEqual([1, 2, 3]),
  );

  // Each has its own webhooks for a kind that is taught, and its own say in when the profile may go.
  for (const { object } of await readManifests([
    "examples/profile/crd.yaml",
    "examples/profile/profile.yaml",
  ]))
    await client.apply(object);
  const profile = { ...WORKLOAD_PROFILE, name: "flocks.example.com" };
  await eventually(async () => {
    for (const shard of [undefined, "gold", "east"])
      expect(await client.get(profileConfigurationOf({ name: shard }))).toHaveProperty("webhooks.0");
    expect((await client.get(profile))!.metadata.finalizers).toHaveLength(3);
  });

  await Promise.all([
    ...[plain, east1, east2].map((app) => install(app, { steps, style: "partition", replicas: 2 })),
    install(gold, { steps, replicas: 2 }, ({ deployment, rollout }) => {
      deployment.metadata.labels = rollout.metadata.labels = GOLD;
    }),
  ]);
  const relabel = (app: TestApp, kind, name: string | null) =>
    app.patch(kind, { metadata: { labels: { [CLASS]: name } } });
  await expect(relabel(gold, DEPLOYMENT, null)).rejects.toThrow("since Rollout gold has class gold");
  await expect(relabel(plain, DEPLOYMENT, "gold")).rejects.toThrow("since Rollout shop has no class");

  await Promise.all([plain, gold, east1, east2].map((app) => app.setVersion("v2").then(() => app.step(1))));
  await runs(gold, { v1: 2, v2: 1 });
  const classes = (await plain.list(RELEASE)).map(({ metadata }) => [metadata.name, metadata.labels[CLASS]]);
  expect(classes).toEqual([
    ["gold-1", "gold"],
    ["shop-1", undefined],
  ]);
  await expect(relabel(gold, ROLLOUT, null)).rejects.toThrow("cannot be added, changed or removed");
  await expect(relabel(plain, ROLLOUT, "gold")).rejects.toThrow("cannot be added, changed or removed");
  await expect(relabel(gold, DEPLOYMENT, "silver")).rejects.toThrow("must stay as it is");

  // With one shard down, the others go on, and none takes up its work or sweeps its held workload.
  await golden.child.kill("SIGTERM");
  await gold.setVersion("v3");
  const mistaken = plain.sibling("b");
  await mistaken.apply(mistaken.rollout({ steps }));
  await says(mistaken, /Deployment b has class gold, and this object has no class/);
  for (const app of [plain, east1, east2]) await app.approve();
  await Promise.all(
    [plain, east1, east2].map((app) => runs(app, { v2: 2 }).then(() => app.phase("Healthy"))),
  );
  expect(await gold.versions()).toEqual({ v1: 2, v2: 1 });
  expect((await gold.get(DEPLOYMENT)).metadata.annotations).toHaveProperty([IN_PROGRESSING]);

  const remove = (shard?: string) =>
    uninstall(client, { namespace: "kruise-rollout", shard, timeoutMs: 1000, report() {} });
  await expect(remove()).rejects.toThrow("needed by shard east and shard gold");
  await expect(remove("gold")).rejects.toThrow(`rollout/gold -n ${gold.namespace}`);
  await east.child.kill("SIGTERM");
  await remove("east");
  expect(await client.get(configurationOf({ name: "east" }))).toBeUndefined();
  expect((await client.get(profile))!.metadata.finalizers!.toSorted()).toEqual([
    "sluice.dev/hand-back",
    "sluice.dev/hand-back.gold",
  ]);
  const finalizers = async (app: TestApp) => (await app.get(ROLLOUT)).metadata.finalizers?.length ?? 0;
  expect(await Promise.all([plain, gold, east1].map(finalizers))).toEqual([1, 1, 0]);
  expect((await diagnoseShards(client, "east-1")).map(({ message }) => message)).toEqual([
    "the main controller serves objects of no class in every namespace but east-1, east-2",
    "shard gold serves objects of class gold in every namespace",
    "no controller serves Rollout shop in namespace east-1, so its updates get no steps",
  ]);

  // A shard needs the main controller only to convert.
  await main.child.kill("SIGTERM");
  await start(["--class=gold"], asInstalled);
  await runs(gold, { v1: 2, v3: 1 });
  await gold.step(1);
  await gold.approve();
  await runs(gold, { v3: 2 });
  await gold.phase("Healthy");
  await gold.delete(ROLLOUT);
  await eventually(async () => !(await gold.find(ROLLOUT)));
  await relabel(gold, DEPLOYMENT, "silver");
});
