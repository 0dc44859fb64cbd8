import { Command, InvalidArgumentError, Option } from "commander";
import { DEFAULT_NAMESPACE } from "../install/names.ts";
import type { Flags, Options } from "../manager/options.ts";
import { namespaceName, shardName } from "../manager/share-flags.ts";
import { type ClusterFlags, type OutputFlags, outputOption, timeoutOption } from "./options.ts";
import { printData, say } from "./terminal.ts";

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
      .addOption(namespaceOption())
      .addOption(outputOption())
      .action(install),
    new Command("uninstall")
      .description("stop the controller, and remove its webhooks, policies and finalizers")
      .addOption(namespaceOption())
      .option("--shard <name>", "remove this shard, and leave the other controllers", shardName)
      .option("--context <name>", "the kubeconfig context")
      .option("--kubeconfig <file>", "the kubeconfig file (default: KUBECONFIG, or ~/.kube/config)")
      .addOption(timeoutOption("how long the controller may take to stop", "2m"))
      .action(uninstall),
  ];
}

async function install(args: string[], { namespace, image, output }: InstallFlags): Promise<void> {
  const { shard } = (await readControllerFlags(args)).controllers.share;
  const { installation } = await import("../install/objects.ts");
  const items = installation({ namespace, image, args, shard });
  if (output === "json") return printData({ apiVersion: "v1", kind: "List", items }, output);
  for (const object of items) {
    say("---");
    await printData(object, "yaml");
  }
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

/** A mistake shows here, and not as a pod that keeps crashing. */
async function readControllerFlags(args: string[]): Promise<Options> {
  const { FLAGS, readOptions } = await import("../manager/options.ts");
  const controller = new Command("controller");
  for (const flag of FLAGS) controller.addOption(flag);
  const options = readOptions(controller.parse(args, { from: "user" }).opts<Flags>(), {});
  if (options.local) throw new Error("--local is for a controller outside the cluster: leave it out");
  return options;
}

function namespaceOption(): Option {
  return new Option("-n, --namespace <name>", "the controller's namespace")
    .default(DEFAULT_NAMESPACE)
    .argParser(namespaceName);
}

function image(text: string): string {
  if (/^\S+$/.test(text)) return text;
  throw new InvalidArgumentError("Give a reference such as REPOSITORY:TAG.");
}
