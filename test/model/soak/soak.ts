// Runs seeds on several threads until enough is covered, and goes on after a failure.

import { once } from "node:events";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";
import type { Job, Results, Trial } from "./worker.ts";
import { Tally } from "./tally.ts";

const SEEDS_PER_JOB = 10;

export interface Soak {
  /** It ends once either is reached. */
  scenarios?: number;
  releases?: number;
  firstSeed: number;
  familyOf: (seed: number) => string;
  threads: number;
  /** Gets the shrunk case of the first failure with each symptom. */
  onFailure: (report: string) => void;
  onProgress: (outcome: Outcome) => void;
}

export interface Outcome {
  tally: Tally;
  /** The seeds that failed, by symptom. */
  failures: Map<string, number[]>;
}

export async function soak(options: Soak): Promise<Outcome> {
  const { scenarios = Number.POSITIVE_INFINITY, releases = Number.POSITIVE_INFINITY, firstSeed } = options;
  const outcome: Outcome = { tally: new Tally(), failures: new Map() };
  const { tally, failures } = outcome;
  let dealt = 0;

  function deal(): Trial[] {
    const length = tally.total.releases < releases ? Math.min(SEEDS_PER_JOB, scenarios - dealt) : 0;
    const seeds = Array.from({ length }, () => firstSeed + dealt++);
    return seeds.map((seed) => ({ seed, family: options.familyOf(seed) }));
  }

  async function work(worker: Worker): Promise<void> {
    for (let run = deal(); run.length > 0; run = deal()) {
      const results = await ask<Results>(worker, { run });
      tally.add(results.counts);
      for (const { symptom, ...trial } of results.failures) {
        const earlier = failures.get(symptom) ?? [];
        failures.set(symptom, [...earlier, trial.seed]);
        if (earlier.length === 0) options.onFailure(await ask(worker, { shrink: trial }));
      }
      options.onProgress(outcome);
    }
  }

  await withWorkers(options.threads, work);
  return outcome;
}

async function ask<T>(worker: Worker, job: Job): Promise<T> {
  worker.postMessage(job);
  const [answer] = await once(worker, "message");
  return answer;
}

/** The threads run a bundle, which is much faster than source that tsx or Vitest has loaded. */
async function withWorkers(count: number, work: (worker: Worker) => Promise<void>): Promise<void> {
  const cache = join(import.meta.dirname, "../../../node_modules/.cache");
  await mkdir(cache, { recursive: true });
  const folder = await mkdtemp(join(cache, "soak-"));
  const outfile = join(folder, "worker.mjs");
  let workers: Worker[] = [];
  try {
    await bundle(outfile);
    const settings = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 96 } };
    workers = Array.from({ length: count }, () => new Worker(outfile, settings));
    await Promise.all(workers.map(work));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
    await rm(folder, { recursive: true });
  }
}

async function bundle(outfile: string): Promise<void> {
  await build({
    entryPoints: [join(import.meta.dirname, "worker.ts")],
    outfile,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    // V8 gives what `{ ...object, field }` makes a shape of its own, which slows all code that reads it.
    supported: { "object-rest-spread": false },
    footer: { js: "__spreadValues = __spreadProps = Object.assign;" },
  });
}
