import { availableParallelism } from "node:os";
import { Command, Option } from "commander";
import { positive } from "../../../bench/arguments.ts";
import { FAMILIES, familyOf } from "../families.ts";
import { type Outcome, soak } from "./soak.ts";

const DEFAULT_RELEASES = 100_000;
const PROGRESS_MS = 10_000;
const SEEDS_SHOWN = 10;

const command = new Command("npm run soak --")
  .argument("[scenarios]", "stop after this many scenarios", positive)
  .argument("[first seed]", "where to begin", positive, 1)
  .option(
    "--releases <count>",
    `stop after this many releases (default: ${DEFAULT_RELEASES}, without scenarios)`,
    positive,
  )
  .option("--threads <count>", "how many to run at once", positive, availableParallelism())
  .addOption(new Option("--family <name>", "give it every seed").choices(FAMILIES.map(({ name }) => name)))
  .showHelpAfterError()
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const [scenarios, firstSeed] = command.processedArgs;
const { releases = scenarios ? undefined : DEFAULT_RELEASES, threads, family } = command.opts();

function verdict({ failures }: Outcome): string {
  return `${[...failures.values()].flat().length} failed, after ${process.uptime().toFixed()} s`;
}

let toldAt = performance.now();
const outcome = await soak({
  scenarios,
  releases,
  firstSeed,
  threads,
  familyOf: (seed) => family ?? familyOf(seed).name,
  onFailure: (report) => console.log(`\n${report}\n`),
  onProgress(soFar) {
    if (performance.now() < toldAt + PROGRESS_MS) return;
    toldAt = performance.now();
    console.log(`${soFar.tally.progress}; ${verdict(soFar)}`);
  },
});

const { user, system } = process.cpuUsage();
console.log(`\n${outcome.tally.print()}`);
for (const [symptom, seeds] of outcome.failures)
  console.log(`${seeds.length} × ${symptom} (seeds ${seeds.slice(0, SEEDS_SHOWN).join(", ")})`);
console.log(`${verdict(outcome)} and ${((user + system) / 1e6).toFixed()} s of CPU`);
process.exitCode = Number(outcome.failures.size > 0);
