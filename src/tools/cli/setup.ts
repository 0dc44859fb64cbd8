// The commands for before a release, and for when nothing works.

import { Command, Option } from "commander";
import {
  clusterCommand,
  type ClusterFlags,
  controllerNamespaceOption,
  type FileFlags,
  namespaceOption,
  type OutputFlags,
  outputOption,
  readingFiles,
  repeated,
  wholeNumber,
} from "./options.ts";

export interface OfflineFlags extends FileFlags, OutputFlags {
  namespace?: string;
  controllerNamespace: string;
  strict?: boolean;
  replicas?: number;
  step?: number;
  summary?: boolean;
}

export interface InitFlags extends ClusterFlags, OutputFlags {
  style?: "partition" | "canary" | "blue-green";
  policy?: string;
  service?: string;
  prometheus?: string;
}

export interface PrepareFlags extends FileFlags, OutputFlags {
  revision: number;
  inPlace?: boolean;
  profile?: string[];
}

export function setupCommands(): Command[] {
  const offline = (name: string, description: string): Command =>
    readingFiles(new Command(name).description(description))
      .addOption(namespaceOption("the namespace of objects that name none"))
      .addOption(controllerNamespaceOption())
      .addOption(outputOption());
  return [
    clusterCommand("init")
      .description("print a policy, or a Rollout and a guard, to fit a workload")
      .argument("<workload>", "as KIND/NAME, such as deployment/web")
      .addOption(
        new Option("--policy <name>", "print a policy of this name, and the label for it").conflicts(
          "service",
        ),
      )
      .addOption(
        new Option("--style <style>", "default: partition, or under a policy a safe one").choices([
          "partition",
          "canary",
          "blue-green",
        ]),
      )
      .option("--service <name>", "the Service to steer, if several select the pods")
      .option("--prometheus <url>", "compare error rates and latency there")
      .addOption(outputOption())
      .action(async (workload: string, flags: InitFlags) =>
        (await import("./run/init.ts")).init(workload, flags),
      ),
    offline("lint", "find errors and hazards in manifests, offline")
      .option("--strict", "fail on warnings too")
      .action(async (flags: OfflineFlags) => (await import("./run/offline.ts")).lintFiles(flags)),
    offline("plan", "show what each step and its rollback would do, offline")
      .argument("[name]", "the workload, Rollout or other owner, if the files have several")
      .option("--replicas <number>", "in place of each workload's own count", wholeNumber)
      .option("--step <number>", "show the writes of this step only", wholeNumber)
      .option("--summary", "leave out the writes")
      .action(async (name: string | undefined, flags: OfflineFlags) =>
        (await import("./run/offline.ts")).planFiles(name, flags),
      ),
    clusterCommand("doctor")
      .description("check the installation, and look for workloads left held")
      .addOption(outputOption())
      .action(async (flags: ClusterFlags & OutputFlags) => (await import("./run/doctor.ts")).doctor(flags)),
    readingFiles(new Command("prepare"))
      .description("name a workload for its revision and pause it, offline, for a Handover")
      .requiredOption("--revision <number>", "web becomes web-v3 at revision 3", wholeNumber)
      .option("--in-place", "keep the name, whatever the kind")
      .option("--profile <file>", "WorkloadProfiles for more kinds; may be repeated", repeated)
      .addOption(outputOption().default("yaml"))
      .action(async (flags: PrepareFlags) => (await import("./run/prepare.ts")).prepareFiles(flags)),
  ];
}
