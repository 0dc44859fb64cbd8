import { parseSubject } from "../../../apis/subject.ts";
import type { Action } from "../../client/commands.ts";
import { giveCommand } from "../../client/give.ts";
import { withCluster } from "../connect.ts";
import type { CommandFlags } from "../moving.ts";
import { printData, say } from "../terminal.ts";
import { notYet } from "./exit.ts";

export async function give(name: string, action: Action, flags: CommandFlags): Promise<void> {
  const receipt = await withCluster(flags, (client, namespace) =>
    giveCommand(client, parseSubject(name, namespace), { ...flags, action }, flags.timeout ?? 0),
  );
  const { result, message } = receipt;
  // The exit code is set before printing. A closed pipe ends the process, and that must not pass for a success.
  if (result === "void") process.exitCode = 1;
  if (result === "kept") notYet(message);
  if (flags.output) await printData(receipt, flags.output);
  else if (result === "obeyed") say(message);
  if (result === "void") throw new Error(message);
}
