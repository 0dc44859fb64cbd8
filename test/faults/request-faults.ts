// Faults in single requests and connections.
import { expect } from "vitest";
import { POD } from "../../src/core/kinds.ts";
import { runs } from "../support/cluster/releases.ts";
import { eventually } from "../support/wait.ts";
import type { Exchange } from "./exchange.ts";
import type { Fault, Trial } from "./trial.ts";

/** Shows that the gateway and the stand-in pods lose no request by themselves. */
export const control: Fault = async (trial) => {
  const app = await trial.app();
  await app.apply(app.deployment(), app.service(), app.ingress());
  await app.available();
  await trial.load(app);
  await app.setVersion("v2");
  await runs(app, { v2: 4 });
  await eventually(async () => (await app.list(POD)).length === 4);
  return "nothing: a plain rolling update";
};

export const silentWatch: Fault = async (trial) => {
  const release = await trial.release();
  await release.deploy();
  await release.paused();
  // The next step cannot end without news of its pod, and no write of the controller's shows that news is due.
  const watches = () => trial.exchanges.filter(({ isWatch, resource }) => isWatch && resource === "pods");
  const silenced = watches().filter(({ open }) => open);
  for (const watch of silenced) watch.silence();
  await release.approve();
  await release.paused();

  const starved = silenced.filter(({ swallowed }) => swallowed > 0);
  expect(starved.length, "watches that were kept from news").toBeGreaterThan(0);
  expect(starved.filter(({ open }) => open).length, "silent watches still open").toBe(0);
  await release.finish();
  return `${silenced.length} of the watches on pods silenced, and replaced`;
};

export const silentConnection: Fault = async (trial) => {
  const { replicas, proxy } = trial.rig;
  await replicas.start();
  const release = await trial.release();
  await release.deploy();
  await release.paused();
  const [before, silenced] = [proxy.connections, proxy.silenceConnections()];
  await release.finish();
  expect(silenced, "silenced connections").toBeGreaterThan(0);
  expect(proxy.connections, "connections in all").toBeGreaterThan(before);
  return `every connection (${silenced}) silenced, and replaced`;
};

export const throttling: Fault = async (trial) => {
  const refusals = new Refusals();
  await everyFourthRequest(trial, (exchange) => refusals.askToWait(exchange, 429));
  return `${refusals.honoured(trial)} answers of 429, each with its Retry-After honoured`;
};

export const serverErrors: Fault = async (trial) => {
  const refusals = new Refusals();
  const counts = { plain: 0, landed: 0 };
  const refuse = (exchange: Exchange) => {
    counts.plain++;
    return exchange.refuse(500);
  };
  const carryOutAndRefuse = async (exchange: Exchange) => {
    await exchange.send();
    counts.landed += Number(exchange.landed);
    await refuse(exchange);
  };
  const ways = [carryOutAndRefuse, refuse, (exchange: Exchange) => refusals.askToWait(exchange, 503)];
  let turn = 0;
  await everyFourthRequest(trial, (exchange) =>
    exchange.isWrite ? ways[turn++ % ways.length]!(exchange) : refuse(exchange),
  );
  expect(counts.landed, "writes that landed and reported failure").toBeGreaterThan(0);
  return `${counts.plain} answers of 500, ${counts.landed} to writes that landed; ${refusals.honoured(trial)} of 503`;
};

/** Runs a release in which `spoil` gets every fourth request: reads, writes, watches and the lease alike. */
async function everyFourthRequest(trial: Trial, spoil: (exchange: Exchange) => Promise<void>): Promise<void> {
  const release = await trial.release();
  let count = 0;
  const end = trial.intercept((exchange) => (++count % 4 === 0 ? spoil(exchange) : undefined));
  // The long-lived watches have to start again under the fault.
  for (const exchange of trial.rig.proxy.exchanges)
    if (exchange.isWatch && trial.concerns(exchange)) exchange.cut();
  await release.run();
  end();
}

const RETRY_AFTER_SECONDS = 1;

class Refusals {
  readonly #refused: Exchange[] = [];

  askToWait(exchange: Exchange, status: number): Promise<void> {
    this.#refused.push(exchange);
    return exchange.refuse(status, { "retry-after": `${RETRY_AFTER_SECONDS}` });
  }

  /** How many there were. Throws if one came again too soon. Two callers may rightly send the same plain read. */
  honoured({ exchanges }: Trial): number {
    const gaps = this.#refused
      .filter(({ method, isWatch }) => method !== "GET" || isWatch)
      .flatMap((refused) => {
        const { method, path, body, at } = refused;
        const later = exchanges.slice(exchanges.indexOf(refused) + 1);
        const again = later.find(
          (next) => next.method === method && next.path === path && next.body === body,
        );
        return again ? [{ request: `${method} ${path}`, ms: again.at - at }] : [];
      });
    expect(this.#refused.length, "answers with Retry-After").toBeGreaterThan(0);
    const early = gaps.filter(({ ms }) => ms < RETRY_AFTER_SECONDS * 1000);
    if (early.length > 0) throw new Error(`sent again before Retry-After: ${JSON.stringify(early)}`);
    return this.#refused.length;
  }
}
