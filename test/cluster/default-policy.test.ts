import { startPrometheus } from "../../src/playground/cluster/prometheus.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { labelled, releaseIs } from "../support/cluster/policies.ts";
import { NO_DRAIN } from "../support/cluster/releases.ts";

test("with --prometheus-address, the default policy stops a bad service, and does not hold a worker", async ({
  ownCluster,
  shared,
}) => {
  const cluster = await ownCluster();
  const { app, sandbox, metricsPorts } = cluster;
  const { address } = await startPrometheus(sandbox, shared.programs.prometheus, metricsPorts);
  await cluster.startController({ args: [`--prometheus-address=${address}`], extraHosts: [] });
  const worker = app.sibling("worker");
  const version = (of: typeof app, version: string, errorShare = 0) => {
    const podAnnotations = { ...NO_DRAIN, "playground.sluice.dev/error-share": String(errorShare) };
    return labelled(of.deployment({ version, replicas: 2, podAnnotations }), "default");
  };
  await app.apply(version(app, "v1"), version(worker, "v1"), app.service(), app.httpRoute());
  await Promise.all([app.serving("v1"), worker.available()]);
  app.load({ perSecond: 60 });
  // A check reads up to 10 seconds ago.
  const query = encodeURIComponent("sum(increase(http_requests_total[1m] offset 10s)) > 0");
  await eventually(async () => {
    const reply: any = await (await fetch(`${address}/api/v1/query?query=${query}`)).json();
    expect(reply.data.result).not.toEqual([]);
  });

  await app.apply(version(app, "v2", 0.5), version(worker, "v2"));
  const unjudged = "check requests cannot judge worker: no preset finds requests to the stable revision";
  await releaseIs(worker, { phase: "Progressing", guarding: { guards: [{ unjudged }] } });
  const { status } = await releaseIs(app, {
    progress: { step: 1, rejection: expect.stringMatching(/check requests failed: the canary is worse/) },
  });
  expect(JSON.stringify(status)).not.toContain(address);
});
