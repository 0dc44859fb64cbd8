import { Command, InvalidArgumentError, type Option } from "commander";
import type { Flags, Options } from "../../runtime/manager/options.ts";
import { namespaceName, shardName } from "../../runtime/manager/shard-flags.ts";
import { DEFAULT_NAMESPACE } from "../../runtime/names.ts";
import {
  clusterCommand,
  type ClusterFlags,
  namespaceOption,
  type OutputFlags,
  outputOption,
  timeoutOption,
} from "./options.ts";
import { printObjects, say } from "./terminal.ts";

interface InstallFlags extends OutputFlags {
  namespace: string;
  image: string;
}

type UninstallFlags = ClusterFlags & { namespace: string; shard?: string; timeout: number };

export function installCommands(): Command[] {
  return [
    new Command("install")
      .description("print the manifests that install Sluice")
      .argument("[flags...]", "for the controller, after --")
      .requiredOption("--image <reference>", "the image that you built from the Dockerfile", image)
      .addOption(homeOption())
      .addOption(outputOption())
      .action(install),
    clusterCommand("uninstall", homeOption())
      .description("stop the controller, and remove its webhooks, policies and finalizers")
      .option("--shard <name>", "remove this shard, and leave the other controllers", shardName)
      .addOption(timeoutOption("how long the controller may take to stop", "2m"))
      .action(uninstall),
  ];
}

async function install(args: string[], { namespace, image, output }: InstallFlags): Promise<void> {
  const shard = (await readControllerFlags(args)).controllers.shard.name;
  const { installation } = await import("../install/objects.ts");
  // So that the output can be added to a file of other manifests.
  if (output !== "json") say("---");
  await printObjects(installation({ namespace, image, args, shard }), output);
}

async function uninstall(flags: UninstallFlags): Promise<void> {
  const [{ withCluster }, removal] = await Promise.all([
    import("./connect.ts"),
    import("../install/uninstall.ts"),
  ]);
  await withCluster(flags, (client, namespace) =>
    removal.uninstall(client, { namespace, shard: flags.shard, timeoutMs: flags.timeout, report: say }),
  );
}

/** Parses the controller's flags now, so that a mistake shows here and not as a pod that keeps crashing. */
async function readControllerFlags(args: string[]): Promise<Options> {
  const { FLAGS, readOptions } = await import("../../runtime/manager/options.ts");
  const controller = new Command("controller");
  for (const flag of FLAGS) controller.addOption(flag);
  const options = readOptions(controller.parse(args, { from: "user" }).opts<Flags>(), {});
  if (options.local) throw new Error("--local is for a controller outside the cluster: leave it out");
  return options;
}

function homeOption(): Option {
  return namespaceOption("the controller's namespace").default(DEFAULT_NAMESPACE).argParser(namespaceName);
}

function image(text: string): string {
  if (/^\S+$/.test(text)) return text;
  throw new InvalidArgumentError("Give a reference such as REPOSITORY:TAG.");
}
