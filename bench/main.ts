import { existsSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { join, resolve } from "node:path";
import { Argument, InvalidArgumentError, program } from "commander";
import { CLUSTER_PROGRAMS } from "../src/playground/cluster/cluster.ts";
import { installPrograms } from "../src/playground/programs/install.ts";
import { messageOf } from "../src/runtime/kube/errors.ts";
import { enterOwnNetwork } from "../test/support/cluster/own-network.ts";
import { argo } from "./argo.ts";
import { positive } from "./arguments.ts";
import { peer, PEER_MANAGER } from "./peer.ts";
import { figureLine, isMissed, print } from "./report.ts";
import { fleet, large } from "./works/fleet.ts";
import { idle } from "./works/idle.ts";
import { leak } from "./works/leak.ts";
import { memory } from "./works/memory.ts";
import { one } from "./works/one.ts";
import { traffic } from "./works/traffic.ts";
import type { Settings } from "./works/work.ts";

const WORKS = { one, traffic, fleet, large, idle, memory, leak };
type Name = keyof typeof WORKS;
type Options = Omit<Settings, "peer" | "argo"> & { peer?: string; argo?: string; argoCrds?: string };

program
  .name("npm run bench --")
  .description("measure Sluice beside a plain rolling update and its peers, on a real control plane")
  .addArgument(new Argument("[works...]", "what to measure (default: all)").choices(Object.keys(WORKS)))
  .option("--peer <folder>", `the source of Kruise Rollouts, with its built ${PEER_MANAGER}`, builtPeer)
  .option("--argo <binary>", "the controller of Argo Rollouts, for the works one and fleet", existing)
  .option("--argo-crds <folder>", "its CRDs: manifests/crds in its source", existing)
  .option("--rounds <n>", "rounds of the work one", positive, 7)
  .option(
    "--fleet-size <n>",
    "Deployments in the work fleet; large and idle have ten times as many",
    positive,
    100,
  )
  .option("--profile <file>", "write a CPU profile of Sluice during the work fleet, under a policy", (path) =>
    resolve(path),
  )
  .action(async (names: Name[], options: Options) => {
    if (!options.argo !== !options.argoCrds) throw new Error("--argo and --argo-crds go together");
    await installPrograms(CLUSTER_PROGRAMS, { progress: console.log });
    if (options.peer || options.argo) enterOwnNetwork();
    const settings = {
      ...options,
      peer: options.peer ? peer(options.peer) : undefined,
      argo: options.argo && options.argoCrds ? argo(options.argo, options.argoCrds) : undefined,
    };
    const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
    console.log(`${machine}, Node ${process.version}, load average ${loadavg()[0]?.toFixed(1)}`);
    for (const name of names.length > 0 ? names : (Object.keys(WORKS) as Name[])) {
      console.log(name);
      const figures = await WORKS[name](settings);
      print(...figures.map(figureLine));
      if (figures.some(isMissed)) process.exitCode = 1;
    }
  });

await program.parseAsync().catch((error: unknown) => program.error(`error: ${messageOf(error)}`));

function existing(path: string): string {
  if (existsSync(path)) return resolve(path);
  throw new InvalidArgumentError("It does not exist.");
}

function builtPeer(folder: string): string {
  if (existsSync(join(folder, PEER_MANAGER))) return resolve(folder);
  throw new InvalidArgumentError(`It has no ${PEER_MANAGER}.`);
}
