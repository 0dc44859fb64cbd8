// The commands that move a release.

import { type Command, InvalidArgumentError, Option } from "commander";
import { type Action, ACTIONS, type Seen, USER_COMMANDS, type UserCommand } from "../client/commands.ts";
import {
  clusterCommand,
  type ClusterFlags,
  controllerNamespaceOption,
  NAME_HELP,
  type OutputFlags,
  outputOption,
  timeoutOption,
  wholeNumber,
} from "./options.ts";

type TiedFlags = ClusterFlags & Seen & { reason?: string };

export interface CommandFlags extends ClusterFlags, OutputFlags, Omit<UserCommand, "action"> {
  timeout?: number;
}

export interface DetachFlags extends TiedFlags {
  finish?: boolean;
  revert?: boolean;
  timeout: number;
  controllerNamespace: string;
}

export interface RestartFlags extends ClusterFlags {
  before?: number;
  timeout: number;
}

export function movingCommands(): Command[] {
  return [
    ...ACTIONS.flatMap((action) => commandFor(action) ?? []),
    clusterCommand("restart")
      .description("replace the pods within the workload's limits, with no new revision")
      .argument("<name>", NAME_HELP)
      .option("--before <time>", "only the pods that were created before this time", instant)
      .addOption(timeoutOption("when to stop, and say what is left; 0 is never", "30m"))
      .action(async (name: string, flags: RestartFlags) =>
        (await import("./run/restart.ts")).restartPods(name, flags),
      ),
    tiedCommand("detach", "hand a workload back for good, even with the controller gone")
      .addOption(
        new Option("--finish", "in mid-release, give every pod the new revision").conflicts("revert"),
      )
      .option("--revert", "in mid-release, go back to the stable revision")
      .addOption(timeoutOption("when to give up; running it again goes on", "10m"))
      .addOption(controllerNamespaceOption())
      .action(async (name: string, flags: DetachFlags) =>
        (await import("./run/detach.ts")).handBack(name, flags),
      ),
  ];
}

function commandFor(action: Action): Command | undefined {
  const { cli, recorded } = USER_COMMANDS[action];
  if (!cli) return undefined;
  const command = tiedCommand(action, cli.help);
  if (!cli.returnsAtOnce)
    command.addOption(timeoutOption("how long to wait for the controller to read the command", "10s"));
  if (recorded) command.addOption(outputOption());
  for (const [spelling, help] of Object.entries(cli.parameters ?? {})) {
    if (spelling.startsWith("<")) command.argument(spelling, help, wholeNumber);
    else if (spelling.endsWith(">")) command.option(spelling, help, wholeNumber);
    else command.option(spelling, help);
  }
  return command.action(async (name: string) => {
    const values = command.registeredArguments.map((each, index) => [
      each.name(),
      command.processedArgs[index],
    ]);
    const flags: CommandFlags = { ...command.opts(), ...Object.fromEntries(values) };
    await (await import("./run/give.ts")).give(name, action, flags);
  });
}

function instant(text: string): number {
  const time = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text) : Number.NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("Give a time with its zone, such as 2030-01-31T09:00:00Z.");
  return time;
}

function tiedCommand(name: string, description: string): Command {
  return clusterCommand(name)
    .description(description)
    .argument("<name>", NAME_HELP)
    .option("--step <number>", "act only if the release is at this step", wholeNumber)
    .option("--revision <revision>", "act only if this revision is under release")
    .option("--state <state>", 'act only if the release is still in this state, which "sluice get" gives')
    .option("--reason <text>", "why, for the record");
}
