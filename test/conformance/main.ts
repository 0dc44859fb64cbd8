import { existsSync, mkdirSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InvalidArgumentError, program } from "commander";
import { positive } from "../../bench/arguments.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { messageOf } from "../../src/runtime/kube/errors.ts";
import { enterOwnNetwork } from "../support/cluster/own-network.ts";
import { runSpecs, setStage } from "./stage.ts";
import { type Result, Suite } from "./suite.ts";

interface Options {
  suite: string;
  suiteSource: string;
  kruiseManager: string;
  kruiseSource: string;
  focus?: RegExp;
  shards: number;
  timeout: number;
  logs: string;
  hold?: number;
}

program
  .name("npm run conformance --")
  .description(
    "run the end-to-end suite of Kruise Rollouts against Sluice, in a network namespace of its own",
  )
  .requiredOption("--suite <file>", "the built suite", existing)
  .requiredOption("--suite-source <folder>", "the source of Kruise Rollouts, for the fixtures", existing)
  .requiredOption("--kruise-manager <file>", "Kruise's built manager", existing)
  .requiredOption("--kruise-source <folder>", "Kruise's source, for its CRDs and webhooks", existing)
  .option("--focus <regexp>", 'run only specs whose "NUMBER NAME" matches', (text) => new RegExp(text))
  .option("--shards <n>", "specs that run at once", positive, 10)
  .option("--timeout <minutes>", "the time that one spec may take", positive, 10)
  .option("--logs <folder>", "where each run makes a folder for its logs", tmpdir())
  .option("--hold <minutes>", "run no spec, and keep the cluster up for trials by hand", positive)
  .action(async (options: Options) => {
    // Kruise's manager listens on every interface.
    enterOwnNetwork();
    const sandbox = new Sandbox();
    try {
      await run(sandbox, options);
    } finally {
      await sandbox.close();
    }
  });

await program.parseAsync().catch((error: unknown) => program.error(`error: ${messageOf(error)}`));

async function run(sandbox: Sandbox, options: Options): Promise<void> {
  const { focus, shards, timeout, hold } = options;
  mkdirSync(options.logs, { recursive: true });
  const logFolder = mkdtempSync(resolve(options.logs, "sluice-conformance-"));
  console.log(`Logs are in ${logFolder}`);

  const folder = join(options.suiteSource, "test/e2e");
  const suite = new Suite(sandbox, { binary: options.suite, folder, logFolder, timeoutMinutes: timeout });
  const specs = (await suite.specs()).filter(({ number, name }) => focus?.test(`${number} ${name}`) ?? true);
  if (specs.length === 0) throw new Error(`no spec matches ${focus}`);

  const fixtures = join(folder, "test_data");
  const kruise = { manager: options.kruiseManager, source: options.kruiseSource };
  const cluster = await setStage(sandbox, { kruise, fixtures, logFolder });
  const crash = Promise.race(cluster.children.map((child) => child.crashed()));
  if (hold) {
    console.log(`nsenter -U -n -t ${process.pid} env KUBECONFIG=${cluster.kubeconfigs.admin} COMMAND`);
    await Promise.race([crash, new Promise((done) => setTimeout(done, hold * 60_000))]);
    return;
  }

  const results: Result[] = [];
  const onResult = (result: Result): void => {
    results.push(result);
    console.error(`[${results.length}/${specs.length}] ${row(result)}`);
  };
  await Promise.race([crash, runSpecs(specs, { suite, cluster, fixtures, shards, onResult })]);

  for (const result of results.toSorted((a, b) => a.number - b.number)) console.log(row(result));
  const failed = results.filter(({ failure }) => failure).length;
  console.log(`${results.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}

function row({ number, name, seconds, failure }: Result): string {
  const title = name.replace(/\[[\w.]+\] /g, "");
  const columns = [String(number).padStart(2), failure ? "FAIL" : "pass", `${seconds} s`.padStart(5), title];
  return [...columns, ...(failure ? [`(${failure})`] : [])].join("  ");
}

function existing(path: string): string {
  if (!existsSync(path)) throw new InvalidArgumentError("It does not exist.");
  return resolve(path);
}
