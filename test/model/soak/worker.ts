// One thread of the soak. It does one job at a time.

import { parentPort } from "node:worker_threads";
import { FAMILIES } from "../families.ts";
import { scenarioOf, symptomOf, trySeed } from "../search.ts";
import { simulate } from "../simulate.ts";
import { type Counts, Tally } from "./tally.ts";

export interface Trial {
  family: string;
  seed: number;
}

export type Job = { run: Trial[] } | { shrink: Trial };

export interface Results {
  counts: Counts;
  failures: (Trial & { symptom: string })[];
}

const named = (name: string) => FAMILIES.find((family) => family.name === name);

function run(trials: Trial[]): Results {
  const tally = new Tally();
  const failures = trials.flatMap((trial) => {
    const family = named(trial.family);
    const failure = simulate(family, scenarioOf(family, trial.seed), undefined, { tally });
    return failure ? { ...trial, symptom: `${family.name}: ${symptomOf(failure)}` } : [];
  });
  return { counts: tally.counts, failures };
}

parentPort.on("message", (job: Job) =>
  parentPort.postMessage("run" in job ? run(job.run) : trySeed(named(job.shrink.family), job.shrink.seed)),
);
