// A hub and one member, each with a real control plane, and the manifests of examples/clusters.
import { readFileSync } from "node:fs";
import { parseAllDocuments } from "yaml";
import { DEPLOYMENT, RELEASE } from "../../src/core/kinds.ts";
import { WORKLOAD_TYPE } from "../../src/core/kruise-keys.ts";
import {
  BOUND_BY,
  KUSIONSTACK_ROLLOUT,
  MANUAL_COMMAND,
  ROLLOUT_RUN,
} from "../../src/core/kusionstack-keys.ts";
import { loginAs } from "../support/cluster/accounts.ts";
import { TestApp } from "../support/cluster/app.ts";
import { consistently, eventually, expect, type OwnCluster, test } from "../support/cluster/fixtures.ts";

const example = (name) =>
  parseAllDocuments(readFileSync(`examples/clusters/${name}.yaml`, "utf8")).map((document) =>
    document.toJS(),
  );

/** Registers `member` as `eu`, with no more rights than the example gives. */
async function join(hub: OwnCluster, member: OwnCluster) {
  for (const object of example("member")) await member.client.apply(object);
  const kubeconfig = readFileSync(await loginAs(member, "kube-system", "sluice-hub"), "utf8");
  await hub.client.create({
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      namespace: "kruise-rollout",
      name: "eu",
      labels: { "sluice.dev/cluster": "eu" },
      annotations: { "sluice.dev/namespaces": hub.namespace },
    },
    stringData: { kubeconfig },
  });
}

/** Returns how to start it again. */
async function killApiServer({ children, sandbox }: OwnCluster) {
  const child = children.find(({ name }) => name === "kube-apiserver");
  const [command, ...args] = child.process.spawnargs;
  await child.kill("SIGKILL");
  return () => sandbox.spawn(child.name, { command, args });
}

test("one release crosses two clusters with one approval, and outlasts the loss of one", async ({
  ownCluster,
  defer,
}) => {
  const options = { gateway: false, drainSeconds: 0 };
  const [hub, member] = await Promise.all([ownCluster(options), ownCluster(options)]);
  const { namespace, app: here } = hub;
  await member.client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  const there = new TestApp({ client: member.client, namespace, gatewayPort: 0, defer });
  const apps = [here, there];
  const versions = () => Promise.all(apps.map((app) => app.versions()));
  const inBoth = (pods) => async () => expect(await versions()).toEqual([pods, pods]);
  const run = async () => (await here.list(ROLLOUT_RUN))[0];

  await Promise.all(apps.map((app) => app.apply(...example("workload"))));
  await hub.startController({ args: ["--apis=kusionstack"] });
  await join(hub, member);
  await here.apply(...example("rollout"));
  for (const app of apps) {
    await app.available();
    await eventually(async () => WORKLOAD_TYPE in (await app.get(DEPLOYMENT)).metadata.labels);
  }
  // An API server takes a moment to load a new webhook configuration.
  await eventually(async () => {
    const change = { spec: { template: { metadata: { annotations: { try: "1" } } } } };
    const tried = await member.client.patch<any>(there.ref(DEPLOYMENT), change, {
      type: "merge",
      dryRun: true,
    });
    return tried.spec.paused === true;
  });

  // A new pod takes 5 s to start, so a batch lasts long enough to be interrupted.
  await there.setVersion("v2-slow");
  await here.setVersion("v2-slow");
  await eventually(async () => expect((await run()).status.phase).toBe("Paused"));
  await eventually(inBoth({ v1: 3, "v2-slow": 1 }));

  await here.patch(KUSIONSTACK_ROLLOUT, { metadata: { annotations: { [MANUAL_COMMAND]: "continue" } } });
  await eventually(async () => (await there.versions())["v2-slow"] === 2, { interval: 100 });
  const restart = await killApiServer(member);
  await eventually(async () =>
    expect(JSON.stringify((await run()).status)).toContain("cluster eu is unreachable"),
  );
  const hubStaysInItsBatch = async () =>
    expect(await here.versions({ ready: true })).toEqual({ v1: 2, "v2-slow": 2 });
  await eventually(hubStaysInItsBatch);
  await consistently(async () => expect(await here.versions()).toEqual({ v1: 2, "v2-slow": 2 }), {
    duration: 1500,
  });

  restart();
  await eventually(async () => expect((await run()).status.phase).toBe("Succeeded"));
  await eventually(inBoth({ "v2-slow": 4 }));
  const [release, ...others] = await here.list(RELEASE);
  expect(others).toEqual([]);
  expect(release.spec.targets.map(({ id }) => id).toSorted()).toEqual(["eu/shop", "shop"]);
  await eventually(async () => {
    const { metadata, spec } = await there.get(DEPLOYMENT);
    expect([spec.paused, spec.strategy.type]).toEqual([undefined, "RollingUpdate"]);
    expect(Object.keys(metadata.annotations)).toEqual(["deployment.kubernetes.io/revision", BOUND_BY]);
  });
});
