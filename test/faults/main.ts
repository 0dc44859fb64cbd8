import { copyFileSync, mkdtempSync, readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, program } from "commander";
import { positive } from "../../bench/arguments.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { messageOf } from "../../src/runtime/kube/errors.ts";
import { startRig } from "./rig.ts";
import { FAULT_NAMES, runFaults } from "./schedule.ts";
import type { Result } from "./trial.ts";

program
  .name("npm run faults --")
  .description("inject real faults into releases under load, on a real control plane on this machine")
  .addArgument(
    new Argument("[names...]", "the faults to inject").choices(FAULT_NAMES).default(FAULT_NAMES, "all"),
  )
  .option("--grace <seconds>", "the releases' grace period, which must cover the gateway's lag", positive, 3)
  .action(async (names: string[], { grace }: { grace: number }) => {
    const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
    console.log(`${machine}, Node ${process.version}, load average ${loadavg()[0]?.toFixed(1)}`);
    const sandbox = new Sandbox();
    try {
      const rig = await startRig(sandbox, grace);
      console.log(row(["fault", "requests", "failed", "time", "result", "injected"]));
      await runFaults(rig, names, report);
    } catch (error) {
      console.error(`error: ${messageOf(error)}`);
      process.exitCode = 1;
    } finally {
      if (process.exitCode) keepLogs(sandbox);
      await sandbox.close();
    }
  });

await program.parseAsync();
// A fault that has missed may leave waits behind.
process.exit();

function report({ name, injected, requests, failures, misses, seconds }: Result): void {
  const passed = misses.length === 0 && failures.length === 0 && requests > 0;
  console.log(row([name, requests, failures.length, `${seconds} s`, passed ? "pass" : "MISS", injected]));
  for (const miss of misses) console.log(`  ${miss}`);
  for (const [which, failure] of Object.entries({ first: failures[0], last: failures.at(-1) })) {
    if (!failure) continue;
    const { at, status, text } = failure;
    console.log(`  the ${which} failed request: ${new Date(at).toISOString()} ${status} ${text.trim()}`);
  }
  if (!passed) process.exitCode = 1;
}

function row([name, requests, failed, time, result, injected]: (string | number)[]): string {
  const figures = [requests, failed, time].map((figure) => `${figure}`.padStart(8));
  return [`${name}`.padEnd(18), ...figures, `${result}`.padEnd(6), injected].join("  ");
}

function keepLogs(sandbox: Sandbox): void {
  const folder = mkdtempSync(join(tmpdir(), "sluice-faults-"));
  for (const file of readdirSync(sandbox.folder).filter((name) => name.endsWith(".log")))
    copyFileSync(sandbox.path(file), join(folder, file));
  console.error(`The logs are in ${folder}`);
}
