import { type Command, InvalidArgumentError, Option } from "commander";
import type { Forward } from "../client/check/reach.ts";
import {
  clusterCommand,
  type ClusterFlags,
  controllerNamespaceOption,
  milliseconds,
  NAME_HELP,
  type OutputFlags,
  outputOption,
  repeated,
  wholeNumber,
} from "./options.ts";

export interface CheckFlags extends ClusterFlags, OutputFlags {
  filename?: string[];
  recursive?: boolean;
  since: number;
  probeFor: number;
  history?: boolean;
  release?: number[];
  forward?: Forward[];
  prometheusAddress?: string;
  controllerNamespace: string;
}

const HELP = `
Exit codes:
  0  every check passes
  1  the command itself failed
  2  a check fails, or would hold a release
  3  a check is undecided, or could not be tried`;

export function checkCommand(): Command {
  return clusterCommand("check")
    .description("try a guard's checks on the stable pods, or on past releases")
    .argument("[name]", NAME_HELP)
    .option("-f, --filename <path>", "try the guards in a file, a folder or -; may be repeated", repeated)
    .option("-R, --recursive", "read folders within folders")
    .addOption(
      new Option("--since <duration>", "how much of the recent past a comparison reads")
        .argParser(span)
        .default(span("10m"), "10m")
        .conflicts(["history", "release"]),
    )
    .addOption(
      new Option("--probe-for <duration>", "how long a probe is sent at most")
        .argParser(span)
        .default(span("10s"), "10s")
        .conflicts(["history", "release"]),
    )
    .option("--history", "judge each Release that is kept")
    .addOption(
      new Option("--release <number>", "judge this Release of the history; may be repeated")
        .argParser((text: string, earlier: number[] | undefined) => [...(earlier ?? []), wholeNumber(text)])
        .conflicts("history"),
    )
    .option("--forward <from=to>", "reach a guard's HOST:PORT at another; may be repeated", forwards)
    .option(
      "--prometheus-address <url>",
      "the controller's, for the checks of a policy that name no store",
      address,
    )
    .addOption(controllerNamespaceOption("where a ClusterRolloutGuard's Secrets are"))
    .addOption(outputOption())
    .addHelpText("after", HELP)
    .action(async (name: string | undefined, flags: CheckFlags) =>
      (await import("./run/check.ts")).check(name, flags),
    );
}

function span(text: string): number {
  const length = milliseconds(text);
  if (length >= 1000 && length <= milliseconds("24h")) return length;
  throw new InvalidArgumentError("Give from 1s to 24h.");
}

function address(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError("Give a URL such as http://prometheus.monitoring:9090.");
}

function forwards(text: string, earlier: Forward[] = []): Forward[] {
  const [from = "", to = "", more] = text.toLowerCase().split("=");
  const isAddress = (side: string): boolean =>
    /^[\w.:[\]-]+:\d+$/.test(side) && URL.canParse(`http://${side}`);
  if (more === undefined && isAddress(from) && isAddress(to)) return [...earlier, { from, to }];
  throw new InvalidArgumentError(
    "Give HOST:PORT=HOST:PORT, such as prometheus.monitoring:9090=localhost:9090.",
  );
}
