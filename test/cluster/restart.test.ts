import { spawn } from "node:child_process";
import { once } from "node:events";
import { DEPLOYMENT, POD, REPLICA_SET } from "../../src/core/kinds.ts";
import { STAND_IN } from "../../src/workloads/restart/stand-ins.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { install as installKind, KINDS } from "../support/cluster/kinds.ts";
import { command, install, pausedAt, runsReady } from "../support/cluster/releases.ts";
import { sluiceReading } from "../support/cluster/sluice.ts";

const BUDGET = { apiVersion: "policy/v1", kind: "PodDisruptionBudget" };

const sluiceAt = sluiceReading(({ stdout, stderr }) => stdout + stderr);

const podIds = async (app) => (await app.pods()).map(({ metadata }) => metadata.uid);
const survivors = async (app, ids) => (await podIds(app)).filter((id) => ids.includes(id));

test("a single replica and its canary are replaced under load, in mid-release", async ({ app, shared }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  const steps = [{ replicas: 1, traffic: "50%" }];
  await install(app, { steps, replicas: 1, traffic: "gateway", gracePeriodSeconds: 1 });
  await app.serving("v1");
  await app.setVersion("v2");
  await pausedAt(app, 1);
  const [ids, load] = [await podIds(app), app.load()];

  expect(await sluice("restart shop")).toContain("replaced 2 pods");
  await runsReady(app, { v1: 1, v2: 1 });
  await pausedAt(app, 1);
  expect([await survivors(app, ids), (await app.list(REPLICA_SET)).length]).toEqual([[], 2]);
  expect((await load.stop()).failures).toEqual([]);
});

test("a budget that lets no pod go is kept, and Ctrl-C says what is left", async ({ app, shared }) => {
  const strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } };
  await install(app, { steps: [{ replicas: 1 }], replicas: 2, strategy });
  const spec = { maxUnavailable: 0, selector: { matchLabels: { app: app.name } } };
  await app.apply({ ...BUDGET, metadata: { name: app.name }, spec });
  const [ids, { metadata }] = [await podIds(app), await app.get(DEPLOYMENT)];
  const standIns = async () => (await app.pods()).filter((pod) => pod.metadata.labels[STAND_IN]);

  const args = ["restart", "shop", "-n", app.namespace, "--kubeconfig", shared.kubeconfig];
  const child = spawn(shared.bundle, args, { timeout: 120_000 });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await eventually(async () => expect(await standIns()).toHaveLength(1));
  child.kill("SIGINT");
  expect([(await once(child, "close"))[0], await standIns()], output).toEqual([3, []]);

  const again = /To go on: sluice (.*)/.exec(output)![1];
  await sluiceAt(shared.bundle, shared.kubeconfig, app.namespace)(again);
  await runsReady(app, { v1: 2 });
  expect(await survivors(app, ids)).toEqual([]);
  expect((await app.get(DEPLOYMENT)).metadata.generation).toBe(metadata.generation);
  expect((await app.list(POD)).flatMap((pod) => pod.metadata.ownerReferences)).not.toContainEqual(
    expect.objectContaining(POD),
  );
});

test.for([
  ["StatefulSet", 0, /replaced 3 pods/],
  ["DaemonSet", 1, /1 of 3 pods replaced, 2 left[^]*would bring back another revision/],
] as const)(
  "a %s's pods keep their revisions, in mid-release and after an abort",
  async ([name, code, report], { workspace, defer, shared }) => {
    const {
      app,
      deploy,
      pausedAt: reaches,
    } = await installKind({ workspace, defer }, KINDS[name], [{ replicas: 1 }]);
    const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
    await deploy("v2");
    await reaches(1, { v1: 2, v2: 1 });
    expect(await sluice("restart shop", code)).toMatch(report);
    await runsReady(app, { v1: 2, v2: 1 });

    await command(app, { abort: {} });
    await runsReady(app, { v1: 3 });
    const ids = await podIds(app);
    expect(await sluice("restart shop")).toContain("replaced 3 pods");
    expect([await app.versions({ ready: true }), await survivors(app, ids)]).toEqual([{ v1: 3 }, []]);
  },
);
