// Faults of the controller's own process.
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { Lease } from "../../src/runtime/kube/election/lease.ts";
import { handedBack } from "../support/cluster/releases.ts";
import { eventually } from "../support/wait.ts";
import type { Exchange } from "./exchange.ts";
import { LOCK } from "./rig.ts";
import { type Fault, latch } from "./trial.ts";

/** How long the other release has to make its write too, so that the two can share a restart. */
const COMPANY_MS = 100;
/** Longer than any retry or lazy report of a woken leader would take to come. */
const AFTER_WAKING_MS = 3000;

/** Each process gets one write of each release through, and dies before it hears the answer. */
export const kill: Fault = async (trial) => {
  const { replicas } = trial.rig;
  // With a lease, each successor would wait for it to expire.
  const options = { leaderElect: false };
  let replica = await replicas.start(options);
  const releases = await Promise.all([
    trial.release(),
    trial.release({ style: "partition", traffic: "gateway" }),
  ]);

  // A step takes dozens of restarts.
  for (const release of releases) release.patienceMs = 600_000;

  const newLife = () => ({ sent: new Map<string, Promise<void>>(), wrote: latch(), over: false });
  let life = newLife();
  const writes: Exchange[] = [];
  trial.intercept((exchange) => {
    const { namespace = "", isWrite } = exchange;
    if (!isWrite || !releases.some(({ app }) => app.namespace === namespace)) return undefined;
    if (exchange.replica === replica.name && !life.over && !life.sent.has(namespace)) {
      writes.push(exchange);
      life.sent.set(namespace, exchange.send());
      life.wrote.open();
    }
    return Promise.resolve();
  });

  await Promise.all(releases.map((release) => release.deploy()));
  const finished = Promise.all(releases.map((release) => release.finish())).then(() => "finished");
  let kills = 0;
  while ((await Promise.race([finished, life.wrote.opened])) !== "finished") {
    await sleep(COMPANY_MS);
    life.over = true;
    await Promise.all(life.sent.values());
    expect(await replica.stop("SIGKILL")).toBe("ended with SIGKILL");
    kills++;
    replica = await replicas.launch(options);
    life = newLife();
  }

  const landed = writes.filter((write) => write.landed);
  expect(landed.map(({ resource }) => resource)).toEqual(
    expect.arrayContaining(["releases", "deployments", "replicasets", "services", "ingresses", "httproutes"]),
  );
  const created = landed.filter(({ method }) => method === "POST").map(({ path }) => path);
  expect(created, "objects made twice").toEqual([...new Set(created)]);
  return `${kills} times kill -9, after each of the ${landed.length} writes of 2 releases`;
};

/** Its writes in flight would create a canary Ingress, which no version check can stop, and which would lead nowhere. */
export const frozenLeader: Fault = async (trial) => {
  const { replicas, cluster } = trial.rig;
  const leader = await replicas.start();
  await leader.logged(/became the leader/);
  const [successor, ...releases] = await Promise.all([replicas.start(), trial.release(), trial.release()]);

  // One write is held up as a whole. Of the other, the API server has the headers and waits for the body.
  const delivery = latch();
  const ways = [
    (write: Exchange) => delivery.opened.then(() => write.pass()),
    (write: Exchange) => write.send(delivery.opened).then(() => delivery.opened.then(() => write.relay())),
  ];
  const inFlight: Promise<void>[] = [];
  trial.intercept((write) => {
    if (write.replica !== leader.name || write.method !== "POST" || write.resource !== "ingresses") return;
    const held = ways[inFlight.length % ways.length]!(write);
    inFlight.push(held);
    return held;
  });
  await Promise.all(releases.map((release) => release.deploy()));
  await eventually(() => inFlight.length >= ways.length);
  // Time for the bodies to leave the process.
  await sleep(200);
  leader.freeze();

  await successor.logged(/became the leader/);
  const landed = () => trial.exchanges.filter((write) => write.landed && write.replica === leader.name);
  const before = landed();
  await Promise.all(releases.map((release) => release.finish()));
  const holder = async () => (await cluster.client.get<Lease>(LOCK))?.spec?.holderIdentity;
  const rightful = await holder();
  delivery.open();
  await sleep(200);
  leader.wake();
  await leader.logged(/lost the lease/);
  await Promise.all([...inFlight, sleep(AFTER_WAKING_MS)]);

  const late = landed().filter((write) => !before.includes(write));
  if (late.length > 0)
    throw new Error(
      `the old leader wrote: ${late.map(({ method, path }) => `${method} ${path}`).join(", ")}`,
    );
  expect(await holder(), "the lease's holder").toBe(rightful);
  await Promise.all(releases.map(({ app }) => handedBack(app)));
  return `1 SIGSTOP with ${inFlight.length} writes in flight; none landed`;
};
