import { DEPLOYMENT, POD } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { awaitsApproval, labelled, policy, releaseIs } from "../support/cluster/policies.ts";
import { command, runsReady } from "../support/cluster/releases.ts";

/** Returns each set of images that the namespace's pods have had at one time, terminating ones included. */
async function watchImages({ client, namespace, defer }) {
  const stop = new AbortController();
  const query = { ...POD, namespace };
  const { resourceVersion } = await client.list(query);
  const [pods, seen] = [new Map<string, string>(), new Set<string>()];
  const watching = (async () => {
    for await (const { type, object } of client.watch(query, resourceVersion, stop.signal)) {
      if (type === "BOOKMARK") continue;
      const hasStopped = type === "DELETED" || ["Succeeded", "Failed"].includes(object.status.phase);
      if (hasStopped) pods.delete(object.metadata.uid);
      else pods.set(object.metadata.uid, object.spec.containers[0].image);
      seen.add([...new Set(pods.values())].join(" and "));
    }
  })().catch((error) => stop.signal.aborted || seen.add(String(error)));
  defer(() => {
    stop.abort();
    return watching;
  });
  return () => [...seen].filter(Boolean);
}

test("two versions of a Recreate workload never run together, on the way out or back", async ({
  app,
  client,
  namespace,
  defer,
}) => {
  const images = await watchImages({ client, namespace, defer });
  const podAnnotations = { "playground.sluice.dev/drain-seconds": "2" };
  const deployment = app.deployment({ replicas: 2, strategy: { type: "Recreate" }, podAnnotations });
  const steps = [{ traffic: "25%", approval: true }];
  await app.apply(policy({ steps }), labelled(deployment), app.service(), app.ingress());
  await app.available();

  await app.setVersion("v2");
  await awaitsApproval(app, 1);
  expect(await app.versions()).toEqual({ v1: 2 });
  await command(app, { approve: { step: 1 } });
  await releaseIs(app, { phase: "Promoted" });
  await runsReady(app, { v2: 2 });

  await app.setVersion("v3-crash");
  await awaitsApproval(app, 1);
  await command(app, { approve: { step: 1 } });
  await eventually(async () => expect(await app.versions()).toEqual({ "v3-crash": 2 }));
  await command(app, { abort: {} });
  await eventually(async () =>
    expect((await app.get(DEPLOYMENT)).spec.template.spec.containers[0].image).toBe("shop:v2"),
  );
  // As a GitOps tool would, while the rejected pods are still stopping.
  await app.setVersion("v3-crash");
  await runsReady(app, { v2: 2 });
  await app.setVersion("v3-crash");
  await releaseIs(app, { phase: "Aborted" });
  expect(await app.versions({ ready: true })).toEqual({ v2: 2 });
  expect(images()).toEqual(["shop:v1", "shop:v2", "shop:v3-crash"]);
});
