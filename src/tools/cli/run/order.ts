import { parseSubject } from "../../../apis/subject.ts";
import { sendOrder } from "../../client/command.ts";
import type { Order } from "../../client/orders.ts";
import { withCluster } from "../connect.ts";
import type { OrderFlags } from "../moving.ts";
import { printData, say } from "../terminal.ts";
import { notYet } from "./exit.ts";

export async function give(name: string, what: Order, flags: OrderFlags): Promise<void> {
  const { step, revision, state, reason } = flags;
  const receipt = await withCluster(flags, (client, namespace) =>
    sendOrder(
      client,
      parseSubject(name, namespace),
      { ...what, step, revision, state, reason },
      flags.timeout,
    ),
  );
  const { result, message } = receipt;
  // The exit code is set before printing. A closed pipe ends the process, and that must not pass for a success.
  if (result === "void") process.exitCode = 1;
  if (result === "kept") notYet(message);
  if (flags.output) await printData(receipt, flags.output);
  else if (result === "obeyed") say(message);
  if (result === "void") throw new Error(message);
}
