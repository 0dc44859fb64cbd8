import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEPLOYMENT, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { eventually } from "../../test/support/wait.ts";
import { sluice } from "../contender.ts";
import { Deployments } from "../deployments.ts";
import { asRollout, BATCHES } from "../method.ts";
import { total } from "../metrics.ts";
import { print } from "../report.ts";
import { Rig } from "../rig.ts";
import type { Work } from "./work.ts";

/** Each generation has new names, which shows what is kept by name, and many releases under each. */
const GENERATIONS = 10;
const APPS = 10;
const RELEASES_EACH = 10;
/** Until then V8 still compiles, and compiled code is on the heap too. */
const WARM_UP = 3;

const ONE_STEP = asRollout({ ...BATCHES, steps: BATCHES.steps.slice(-1) });

interface Held {
  heapMiB: number;
  watches: number;
  objects: number;
  series: number;
}

export const leak: Work = async () => {
  const folder = mkdtempSync(join(tmpdir(), "sluice-heap-"));
  const file = join(folder, "heap");
  const held = await Rig.with(sluice({ HEAP_FILE: file }), async (rig) => {
    rig.sandbox.defer(() => rmSync(folder, { recursive: true }));
    const watches = total(await rig.metrics(), "sluice_cache_informers");
    const samples: Held[] = [];
    for (let generation = 1; generation <= GENERATIONS; generation++) {
      await liveAndGo(rig, `generation-${generation}`);
      // A watch outlives its last reader for a moment. One that stays shows in the figures.
      const rested = async (): Promise<boolean> =>
        total(await rig.metrics(), "sluice_cache_informers") <= watches;
      await eventually(rested, { timeout: 20_000 }).catch(() => {});
      samples.push(await whatIsHeld(rig, file));
      print(`after ${generation * APPS * RELEASES_EACH} releases: ${JSON.stringify(samples.at(-1))}`);
    }
    return samples;
  });
  const growth = (key: keyof Held): number => Number(held.at(-1)?.[key]) - Number(held[WARM_UP - 1]?.[key]);
  const span = `from release ${WARM_UP * APPS * RELEASES_EACH} to ${GENERATIONS * APPS * RELEASES_EACH}`;
  return [
    { name: `heap MiB gained ${span}`, value: growth("heapMiB"), atMost: 1 },
    { name: "watches gained", value: growth("watches"), atMost: 0 },
    { name: "cached objects gained", value: growth("objects"), atMost: 0 },
    { name: "metric series gained", value: growth("series"), atMost: 0 },
  ];
};

async function liveAndGo(rig: Rig, namespace: string): Promise<void> {
  const { client } = rig.cluster;
  const deployments = await new Deployments(rig, {
    namespace,
    count: APPS,
    replicas: 1,
    method: ONE_STEP,
  }).deploy();
  for (let release = 1; release <= RELEASES_EACH; release++) await deployments.release(`v${release + 1}`);
  deployments.census.stop();
  for (const kind of [ROLLOUT, DEPLOYMENT])
    await Promise.all(deployments.apps.map(({ name }) => client.delete({ ...kind, namespace, name })));
  for (const kind of [ROLLOUT, RELEASE])
    await rig.guard(eventually(async () => (await client.list({ ...kind, namespace })).items.length === 0));
}

async function whatIsHeld(rig: Rig, file: string): Promise<Held> {
  writeFileSync(file, "");
  rig.signalProbe();
  await eventually(() => readFileSync(file, "utf8").endsWith("\n"));
  const metrics = await rig.metrics();
  return {
    heapMiB: Number((Number(readFileSync(file, "utf8")) / 2 ** 20).toFixed(2)),
    watches: total(metrics, "sluice_cache_informers"),
    objects: total(metrics, "sluice_cache_objects"),
    series: metrics.length,
  };
}
