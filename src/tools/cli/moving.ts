// The commands that move a release.

import { type Command, Option } from "commander";
import type { Order, Seen } from "../client/orders.ts";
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

export type TiedFlags = ClusterFlags & Seen & { reason?: string };

export interface OrderFlags extends TiedFlags, OutputFlags {
  timeout: number;
  full?: boolean;
  skipChecks?: boolean;
}

export interface DetachFlags extends TiedFlags {
  finish?: boolean;
  revert?: boolean;
  timeout: number;
  controllerNamespace: string;
}

const give = async (name: string, order: Order, flags: OrderFlags): Promise<void> =>
  (await import("./run/order.ts")).give(name, order, flags);
const changes = (): Promise<typeof import("./run/change.ts")> => import("./run/change.ts");

export function movingCommands(): Command[] {
  const plain = (action: "approve" | "abort" | "retry", description: string): Command =>
    orderCommand(action, description).action((name: string, flags: OrderFlags) =>
      give(name, { action }, flags),
    );
  const pausing = (action: "pause" | "resume", description: string): Command =>
    awaitedCommand(action, description).action(async (name: string, flags: TiedFlags & { timeout: number }) =>
      (await changes()).pause(name, action === "pause", flags),
    );
  return [
    plain("approve", "end the pause of the step that is waiting"),
    orderCommand("promote", "end the current step now, even before it is in place")
      .option("--full", "skip all the steps that are left")
      .option("--skip-checks", "also override the guards, which is recorded")
      .action((name: string, flags: OrderFlags) =>
        give(name, { action: "promote", full: flags.full, skipChecks: flags.skipChecks }, flags),
      ),
    orderCommand("jump", "go to another step, forwards or back")
      .argument("<to>", "the step to go to, from 1", wholeNumber)
      .action((name: string, to: number, flags: OrderFlags) => give(name, { action: "jump", to }, flags)),
    pausing("pause", "hold a release where it is"),
    pausing("resume", "let a paused release go on"),
    plain("abort", "reject the new revision, and take back its traffic and pods"),
    plain("retry", "start an aborted release again, or clear a failure"),
    tiedCommand("undo", "put the workload's earlier template back")
      .option("--release <number>", "go back to before this release of the history", wholeNumber)
      .action(async (name: string, flags: TiedFlags) => (await changes()).undo(name, flags)),
    tiedCommand("detach", "hand a workload back for good, even with the controller gone")
      .addOption(
        new Option("--finish", "in mid-release, give every pod the new revision").conflicts("revert"),
      )
      .option("--revert", "in mid-release, go back to the stable revision")
      .addOption(timeoutOption("when to give up; running it again goes on", "10m"))
      .addOption(controllerNamespaceOption())
      .action(async (name: string, flags: DetachFlags) => (await changes()).handBack(name, flags)),
  ];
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

function awaitedCommand(name: string, description: string): Command {
  return tiedCommand(name, description).addOption(
    timeoutOption("how long to wait for the controller to read the command", "10s"),
  );
}

/** One write to the open Release. */
function orderCommand(name: string, description: string): Command {
  return awaitedCommand(name, description).addOption(outputOption());
}
