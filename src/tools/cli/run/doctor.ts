import { diagnose } from "../../client/doctor.ts";
import type { Diagnosis } from "../../install/diagnosis.ts";
import { withCluster } from "../connect.ts";
import type { ClusterFlags, OutputFlags } from "../options.ts";
import { printData, show, type Tone } from "../terminal.ts";
import { table } from "../views/words.ts";

const TONES: Record<Diagnosis["result"], Tone> = {
  ok: "green",
  warning: "yellow",
  failed: "red",
  unknown: "dim",
};

export function doctor(flags: ClusterFlags & OutputFlags): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const items = await diagnose(client, namespace, flags.namespace);
    if (flags.output) await printData({ items }, flags.output);
    else
      show(
        table(
          items.map(({ result, check, message }) => [{ text: result, tone: TONES[result] }, check, message]),
        ),
      );
    if (items.some(({ result }) => result === "failed")) process.exitCode = 2;
  });
}
