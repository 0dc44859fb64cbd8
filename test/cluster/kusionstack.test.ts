// KusionStack's API alone, with Kruise's switched off. The CollaSet controller is a stand-in.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { HTTP_ROUTE, SERVICE } from "../../src/core/kinds.ts";
import {
  BACKEND_ROUTING,
  KUSIONSTACK_ROLLOUT,
  MANUAL_COMMAND,
  ROLLOUT_RUN,
  ROLLOUT_STRATEGY,
  SCALE_RUN,
  TRIGGER,
} from "../../src/core/kusionstack-keys.ts";
import { STATEFUL_SET } from "../../src/rehearsal/cluster/stateful-sets.ts";
import { expect, type OwnCluster, test, type Workspace } from "../support/cluster/fixtures.ts";
import { COLLA_SET, collaSet, runKuperator } from "../support/stand-ins/kuperator.ts";
import { NO_DRAIN, serves, statusIs } from "../support/cluster/releases.ts";

const EXAMPLE = join(import.meta.dirname, "../../examples/kusionstack");

test("KusionStack's scenario passes on StatefulSets and CollaSets, and so does the example", async ({
  ownCluster,
  defer,
}) => {
  const cluster = await ownCluster();
  const [second, third] = [await cluster.workspace(), await cluster.workspace()];
  await runKuperator({ ...second, defer });
  await cluster.startController({ args: ["--apis=kusionstack"] });
  const url = await serveHooks(defer);

  const { selector, template } = cluster.app.deployment({ podAnnotations: NO_DRAIN }).spec;
  const spec = { replicas: 5, selector, template, serviceName: "shop", podManagementPolicy: "Parallel" };
  await Promise.all([
    scenario(cluster, { ...STATEFUL_SET, metadata: { name: "shop" }, spec }, url),
    scenario(second, collaSet(second.app, "v1", { replicas: 5 }), url),
    example(third),
    refusals(cluster),
  ]);
});

async function serveHooks(defer) {
  const server = createServer((request, response) => {
    void json(request).then(({ metadata }: any) =>
      response.end(JSON.stringify({ status: { code: metadata.name === "failing" ? "Error" : "OK" } })),
    );
  }).listen(0, "127.0.0.1");
  defer(() => server.close());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

function user({ app }: Workspace) {
  const annotate = (key, value) =>
    app.patch(KUSIONSTACK_ROLLOUT, { metadata: { annotations: { [key]: value } } });
  const reaches = (kind, status: object, name?: string) => statusIs(app, kind, status, name);
  const reports = (condition: object) =>
    reaches(KUSIONSTACK_ROLLOUT, {
      conditions: expect.arrayContaining([expect.objectContaining(condition)]),
    });
  return { annotate, reaches, reports, bound: () => reports({ type: "Available", status: "True" }) };
}

async function scenario(workspace: Workspace, workload, url: string) {
  const { app } = workspace;
  const { annotate, reaches, reports, bound } = user(workspace);
  const kind = { apiVersion: workload.apiVersion, kind: workload.kind };
  const hook = {
    hookTypes: ["PreBatchStepHook"],
    clientConfig: { url, periodSeconds: 1 },
    failureThreshold: 1,
  };
  const strategy = {
    batch: { batches: [1, 2, "100%"].map((replicas) => ({ replicas, breakpoint: true })) },
    webhooks: [
      { ...hook, name: "failing", failurePolicy: "Ignore" },
      { ...hook, name: "passing" },
    ],
  };
  const spec = {
    workloadRef: { ...kind, match: { names: [{ name: "shop" }] } },
    strategyRef: "shop",
    triggerPolicy: "Manual",
  };
  const metadata = { name: "shop" };
  await app.apply(
    workload,
    { ...ROLLOUT_STRATEGY, metadata, ...strategy },
    { ...KUSIONSTACK_ROLLOUT, metadata, spec },
  );
  await Promise.all([bound(), reaches(kind, { readyReplicas: 5 })]);
  const partition = async () => {
    const { rollingUpdate } = (await app.get(kind)).spec.updateStrategy ?? {};
    return (kind.kind === COLLA_SET.kind ? rollingUpdate?.byPartition : rollingUpdate)?.partition;
  };

  workload.spec.template.spec.containers[0].image = "shop:v2";
  await app.apply(workload);
  await reports({ message: expect.stringContaining("Holding the update") });
  await annotate(TRIGGER, "first");
  for (const index of [0, 1, 2]) {
    await reaches(
      ROLLOUT_RUN,
      { phase: "Paused", batchStatus: { currentBatchIndex: index, currentBatchState: "Pending" } },
      "first",
    );
    expect((await app.versions()).v2 ?? 0).toBe(index);
    if (index > 0) expect(await partition()).toBe(5 - index);
    await annotate(MANUAL_COMMAND, "continue");
  }
  const run = await reaches(ROLLOUT_RUN, { phase: "Succeeded" }, "first");
  await reaches(KUSIONSTACK_ROLLOUT, { phase: "Initialized", rolloutID: "first" });
  expect(await app.versions()).toEqual({ v2: 5 });
  expect((await partition()) ?? 0).toBe(0);
  expect(run.status.batchStatus.records[2].webhooks).toMatchObject([
    { name: "failing", state: "Completed", code: "Error" },
    { name: "passing", state: "Completed", code: "OK" },
  ]);

  const batches = [{ targets: [{ name: "shop", replicas: 4 }] }];
  await app.apply({ ...SCALE_RUN, metadata, spec: { targetType: kind, batch: { batches } } });
  await reaches(SCALE_RUN, { phase: "Succeeded" });
  expect(await app.versions()).toEqual({ v2: 4 });
}

async function example(workspace: Workspace) {
  const { app, kubectl } = workspace;
  const { annotate, reaches, bound } = user(workspace);
  const names = ["shop-east", "shop-west"];
  const request = { host: "shop.test" };
  await kubectl("apply", "-f", join(EXAMPLE, "shop.yaml"), "-f", join(EXAMPLE, "rollout.yaml"));
  await Promise.all([bound(), ...names.map((name) => reaches(STATEFUL_SET, { readyReplicas: 2 }, name))]);
  await app.serving("v1", request);
  const network = () => Promise.all([SERVICE, HTTP_ROUTE].map(async (kind) => (await app.get(kind)).spec));
  const before = await network();
  const load = app.load({ ...request, perSecond: 20 });

  await kubectl("set", "image", "statefulset", ...names, "app=shop:v2");
  const { rolloutID } = (await reaches(KUSIONSTACK_ROLLOUT, { phase: "Progressing" })).status;
  await reaches(ROLLOUT_RUN, { phase: "Paused", canaryStatus: { state: "ResourceRecycling" } }, rolloutID);
  expect(await app.versions()).toEqual({ v1: 4, v2: 2 });
  await serves(app, "v2", 20, request);
  await reaches(BACKEND_ROUTING, { backends: { canary: { name: "shop-canary" } } }, "shop-ics");

  await annotate(MANUAL_COMMAND, "continue");
  await reaches(ROLLOUT_RUN, { phase: "Paused", batchStatus: { currentBatchIndex: 1 } }, rolloutID);
  expect([await app.versions(), await network()]).toEqual([{ v1: 3, v2: 1 }, before]);
  await annotate(MANUAL_COMMAND, "continue");
  await reaches(ROLLOUT_RUN, { phase: "Succeeded" }, rolloutID);
  expect(await app.versions()).toEqual({ v2: 4 });
  expect((await load.stop()).failures).toEqual([]);
}

async function refusals({ app, kubectl }: OwnCluster) {
  const strategy = { ...ROLLOUT_STRATEGY, metadata: { name: "empty" } };
  await expect(app.apply(strategy)).rejects.toThrow("batch.batches: give at least one");
  expect(await kubectl("get", "crds", "-o", "name")).not.toContain("rollouts.kruise.io");
}
