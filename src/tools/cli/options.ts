// The flags that commands share, as kubectl has them. Nothing heavy may be imported here.

import { Command, InvalidArgumentError, Option } from "commander";
import { millisecondsIn } from "../../core/duration.ts";
import { DEFAULT_NAMESPACE } from "../../runtime/names.ts";

export interface ClusterFlags {
  namespace?: string;
  context?: string;
  kubeconfig?: string;
}

export interface OutputFlags {
  output?: "json" | "yaml";
}

export const NAME_HELP = "a workload, or a Rollout or any other owner of releases, as NAME or KIND/NAME";

export function namespaceOption(description = "the namespace (default: the context's)"): Option {
  return new Option("-n, --namespace <name>", description);
}

export function clusterCommand(name: string, namespace = namespaceOption()): Command {
  return new Command(name)
    .addOption(namespace)
    .option("--context <name>", "the kubeconfig context")
    .option("--kubeconfig <file>", "the kubeconfig file (default: KUBECONFIG, or ~/.kube/config)");
}

export function outputOption(): Option {
  return new Option("-o, --output <format>", "print data, not text").choices(["json", "yaml"]);
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, from 1.");
}

/** The longest delay that `setTimeout` accepts. */
const MAX_MS = 2 ** 31 - 1;

export function timeoutOption(description: string, preset?: string): Option {
  const option = new Option("--timeout <duration>", description).argParser(milliseconds);
  return preset ? option.default(milliseconds(preset), preset) : option;
}

export function controllerNamespaceOption(description = "where the controller's scripts are"): Option {
  return new Option("--controller-namespace <name>", description).default(DEFAULT_NAMESPACE);
}

export function milliseconds(text: string): number {
  if (!/^(0|(\d+(\.\d+)?(ms|s|m|h))+)$/.test(text))
    throw new InvalidArgumentError("Give a duration with its unit, such as 30s, 10m or 1h30m.");
  return Math.min(Math.round(millisecondsIn(text)), MAX_MS);
}

/** For a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export interface FileFlags {
  filename: string[];
  recursive?: boolean;
}

/** Adds the flags whose values `readManifests` takes. */
export function readingFiles(command: Command): Command {
  return command
    .requiredOption(
      "-f, --filename <path>",
      "a file, a folder, or - for standard input; may be repeated",
      repeated,
    )
    .option("-R, --recursive", "read folders within folders");
}

/** The arguments in the form that the parser takes. */
export function asKubectlReads(args: string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  // The parser would make "=prod" of `-n=prod`.
  const split = args.slice(0, end).flatMap((word) => /^(-[nofl])=(.*)$/.exec(word)?.slice(1) ?? word);
  return withFlagsLast([...split, ...args.slice(end)]);
}

/**
 * Moves flags such as `-n` behind the command. kubectl accepts them before it too, and shell aliases put them there.
 */
function withFlagsLast(args: string[]): string[] {
  let start = 0;
  for (
    let word = args[0] ?? "";
    /^(-n|--(namespace|context|kubeconfig)(=|$))/.test(word);
    word = args[start] ?? ""
  )
    start += /^(-n|--\w+)$/.test(word) ? 2 : 1;
  return [...args.slice(start, start + 1), ...args.slice(0, start), ...args.slice(start + 1)];
}
