// Faults of the API server and of etcd.
import { expect } from "vitest";
import { PINNED } from "../../src/core/keys.ts";
import { DEPLOYMENT, RELEASE, SERVICE } from "../../src/core/kinds.ts";
import { runs } from "../support/cluster/releases.ts";
import { eventually } from "../support/wait.ts";
import type { Exchange } from "./exchange.ts";
import { UNCACHED } from "./rig.ts";
import { type Fault, latch, type Trial } from "./trial.ts";

/** An API server takes its port at once, so with no pause its clients would only wait, and never back off. */
const RESTART_PAUSE_MS = 4000;

export const compaction: Fault = async (trial) => {
  const { cluster, proxy } = trial.rig;
  const release = await trial.release();
  await release.deploy();
  await release.paused();

  // Only a watch that is away while etcd moves on can miss history.
  const isAffected = (exchange: Exchange) =>
    exchange.isWatch && UNCACHED.includes(exchange.resource ?? "") && trial.concerns(exchange);
  const compacted = latch();
  trial.defer(compacted.open);
  trial.intercept((watch) => (isAffected(watch) ? compacted.opened.then(() => watch.pass()) : undefined));
  for (const watch of proxy.exchanges.filter(isAffected)) watch.cut();
  await release.approve();
  await runs(release.app, { v1: 4, v2: 2 });

  const { resourceVersion: revision } = await cluster.client.list(DEPLOYMENT);
  const body = JSON.stringify({ revision, physical: true });
  const response = await fetch(`${cluster.etcdUrl}/v3/kv/compaction`, { method: "POST", body });
  expect(response.status, await response.text()).toBe(200);
  compacted.open();
  await release.finish();

  const expired = trial.exchanges.filter((exchange) => exchange.expired).length;
  expect(expired, "watches that got 410").toBeGreaterThan(0);
  return `1 compaction, and ${expired} watches got 410`;
};

/** It strikes at the worst time: within the last grace period before the old pods go. */
export const apiServerRestart: Fault = async (trial) => {
  const { cluster, replicas } = trial.rig;
  const replica = await replicas.start({ direct: true });
  const release = await trial.release();
  await release.deploy();
  await release.approve();
  await release.approve();
  await eventually(async () => !(await release.app.get(SERVICE)).metadata.labels?.[PINNED], { interval: 50 });

  const killedAt = Date.now();
  await cluster.restartApiServer(RESTART_PAUSE_MS);
  const backAt = Date.now();
  const [servedAt] = await Promise.all([serveNewApp(trial), release.finish()]);
  await replica.logged(/cannot reach the API server/);

  // Whether a request fails without this wait depends on which client's back-off ends last.
  const [{ status }] = await release.app.list(RELEASE);
  expect(status.progress.routes.since, "the start of the last grace period").toBeGreaterThan(servedAt);
  const [away, blind] = [backAt - killedAt, servedAt - backAt].map((ms) => Math.round(ms / 1000));
  return `1 kill -9 of the API server: away for ${away} s, and its other clients for ${blind} s more`;
};

/** This needs Kubernetes' controllers and the gateway to be watching again. Returns when they were. */
async function serveNewApp(trial: Trial): Promise<number> {
  const app = await trial.app();
  await app.apply(app.deployment({ replicas: 1 }), app.service(), app.ingress());
  return (await app.serving("v1")).at;
}
