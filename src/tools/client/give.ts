import type { Subject } from "../../apis/subject.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { makeChange } from "./changes.ts";
import { USER_COMMANDS, type UserCommand } from "./commands.ts";
import type { Receipt } from "./receipts.ts";
import { sendCommand } from "./send.ts";

/** Gives any command of the table, and waits at most `waitMs` for the controller to read it. */
export function giveCommand(
  client: KubeClient,
  subject: Subject,
  command: UserCommand,
  waitMs: number,
): Promise<Pick<Receipt, "result" | "message">> {
  const give = USER_COMMANDS[command.action].recorded ? sendCommand : makeChange;
  return give(client, subject, command, waitMs);
}
