// The commands that only read.

import type { Command } from "commander";
import {
  clusterCommand,
  type ClusterFlags,
  NAME_HELP,
  type OutputFlags,
  outputOption,
  timeoutOption,
} from "./options.ts";

export interface LookFlags extends ClusterFlags, OutputFlags {
  allNamespaces?: boolean;
  watch?: boolean;
  queries?: boolean;
  wait?: boolean;
  selector?: string;
  timeout?: number;
}

const QUERIES_HELP = "show the checks' queries, ready to run";

const STATUS_HELP = `
Exit codes:
  0  the revision is rolled out; with -l, in every workload
  1  the command itself failed, or nothing matches
  2  a revision was aborted, replaced, past its deadline, or held for a fault in its policy or routes
  3  one is still on its way`;

const run = (): Promise<typeof import("./run/look.ts")> => import("./run/look.ts");

export function lookingCommands(): Command[] {
  const named = (name: string, description: string): Command =>
    clusterCommand(name).description(description).argument("<name>", NAME_HELP).addOption(outputOption());
  return [
    clusterCommand("list")
      .alias("ls")
      .description("list what is released, and what each waits for")
      .option("-A, --all-namespaces", "look in every namespace")
      .option("-w, --watch", "keep it current")
      .addOption(outputOption())
      .action(async (flags: LookFlags) => (await run()).list(flags)),
    named("get", "show a release's steps, pods, traffic and checks")
      .option("--queries", QUERIES_HELP)
      .option("-w, --watch", "keep it current")
      .action(async (name: string, flags: LookFlags) => (await run()).get(name, flags)),
    clusterCommand("status")
      .description("say how the revision now in the workload has fared, for CI")
      .argument("[name]", NAME_HELP)
      .option("-l, --selector <labels>", "in place of a name: all workloads and Rollouts with these labels")
      .addOption(outputOption())
      .option("-w, --wait", "wait until it has succeeded or failed")
      .addOption(timeoutOption("wait, but no longer than this").implies({ wait: true }))
      .addHelpText("after", STATUS_HELP)
      .action(async (name: string | undefined, flags: LookFlags) =>
        (await import("./run/status.ts")).status(name, flags),
      ),
    named("history", "list past releases, their evidence, and who gave which command")
      .option("--queries", QUERIES_HELP)
      .action(async (name: string, flags: LookFlags) => (await run()).history(name, flags)),
  ];
}
