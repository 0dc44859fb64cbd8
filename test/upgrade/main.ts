import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { program } from "commander";
import { NAMESPACE } from "../../src/core/kinds.ts";
import { CLUSTER_PROGRAMS, startCluster } from "../../src/playground/cluster/cluster.ts";
import { startController } from "../../src/playground/cluster/controller.ts";
import { installPrograms } from "../../src/playground/programs/install.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { messageOf } from "../../src/runtime/kube/errors.ts";
import { TestApp } from "../support/cluster/app.ts";
import { buildBundle } from "../support/cluster/bundle.ts";
import { receiver } from "../support/manifests/guards.ts";
import { runKind } from "../support/stand-ins/kruise.ts";
import { CASES } from "./cases.ts";
import { Trial } from "./trial.ts";

program
  .name("npm run upgrade --")
  .description("begin a release in each style with an earlier build, and finish it with the working tree's")
  .argument("<sluice.js>", "the earlier build")
  .action(async (earlier: string) => {
    if (!existsSync(earlier)) throw new Error(`there is no ${earlier}: build that version with npm ci`);
    const sandbox = new Sandbox();
    const cleanups: (() => unknown)[] = [];
    try {
      await run(sandbox, resolve(earlier), (cleanup) => cleanups.push(cleanup));
    } finally {
      for (const cleanup of cleanups) await cleanup();
      await sandbox.close();
    }
  });

await program.parseAsync().catch((error: unknown) => program.error(`error: ${messageOf(error)}`));

async function run(
  sandbox: Sandbox,
  earlier: string,
  defer: (cleanup: () => unknown) => void,
): Promise<void> {
  const logFolder = mkdtempSync(join(tmpdir(), "sluice-upgrade-"));
  console.log(`Logs are in ${logFolder}`);
  const programs = await installPrograms(CLUSTER_PROGRAMS, { progress: console.log });
  const [{ client, kubeconfigs }, today, server] = await Promise.all([
    startCluster(sandbox, programs, { gateway: false }),
    buildBundle(sandbox.path("dist")),
    receiver(defer),
  ]);
  const start = (bundle: string, log: string, options = {}) =>
    startController(sandbox, {
      bundle,
      kubeconfig: kubeconfigs.sluice,
      args: ["--apis=kruise,kusionstack", "-v=5"],
      logFile: join(logFolder, log),
      ...options,
    });

  const trials: Trial[] = [];
  for (const [name, subject] of Object.entries(CASES)) {
    const place = { client, namespace: name.toLowerCase().replaceAll(" ", "-"), gatewayPort: 0, defer };
    await client.create({ ...NAMESPACE, metadata: { name: place.namespace } });
    await runKind(place, subject.kind);
    trials.push(new Trial(name, subject, new TestApp(place), server));
  }

  // An earlier build may not know the flag that allows more hosts.
  const { child } = await start(earlier, "earlier.log", { extraHosts: [] });
  await Promise.all(
    trials.map((trial) =>
      trial.begin().catch((cause: unknown) => {
        throw new Error(`the earlier build did not begin "${trial.name}": ${messageOf(cause)}`, { cause });
      }),
    ),
  );
  console.log(`The earlier build has ${trials.length} releases at their first pause. Swapping controllers`);
  await child.kill("SIGTERM");
  await start(today, "today.log");

  const results = await Promise.allSettled(trials.map((trial) => trial.goOn()));
  for (const [index, result] of results.entries()) {
    const [word, text] =
      result.status === "fulfilled" ? ["pass", result.value] : ["FAIL", messageOf(result.reason)];
    console.log(`${word}  ${trials[index].name}: ${text}`);
  }
  const failed = results.filter(({ status }) => status === "rejected").length;
  console.log(`${results.length - failed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}
