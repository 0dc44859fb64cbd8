import { parseSubject } from "../../../apis/subject.ts";
import { counted } from "../../../core/plural.ts";
import { restart, type Restarted } from "../../client/restart.ts";
import { withCluster } from "../connect.ts";
import type { RestartFlags } from "../moving.ts";
import { note, say, warn } from "../terminal.ts";
import { NOT_YET } from "./exit.ts";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
const MOST_NAMES = 5;

export function restartPods(name: string, flags: RestartFlags): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const interruption = new AbortController();
    const interrupt = (): void => interruption.abort();
    const limit = flags.timeout ? [AbortSignal.timeout(flags.timeout)] : [];
    // A second Ctrl-C ends the process at once.
    for (const each of SIGNALS) process.once(each, interrupt);
    try {
      const signal = AbortSignal.any([interruption.signal, ...limit]);
      const options = { before: flags.before, signal, onWait: note };
      const result = await restart(client, parseSubject(name, namespace), options);
      report(result, `sluice restart ${name} -n ${namespace} --before ${result.before}`);
    } finally {
      for (const each of SIGNALS) process.off(each, interrupt);
    }
  });
}

function report({ pods, left, unfinished }: Restarted, again: string): void {
  if (!unfinished && left.length === 0)
    return say(pods === 0 ? "there is no pod to replace" : `replaced ${counted(pods, "pod")}`);
  process.exitCode = typeof unfinished === "string" ? NOT_YET : 1;
  say(
    `${pods - left.length} of ${counted(pods, "pod")} ${unfinished ? "gone" : "replaced"}, ${left.length} left`,
  );
  for (const why of new Set(left.flatMap((each) => each.why ?? []))) {
    const names = left.filter((each) => each.why === why).map(({ pod }) => pod.metadata.name);
    const more = names.length > MOST_NAMES ? ` and ${names.length - MOST_NAMES} more` : "";
    warn(`left ${names.slice(0, MOST_NAMES).join(", ")}${more}: ${why}`);
  }
  if (unfinished) warn(typeof unfinished === "string" ? `stopped while ${unfinished}` : unfinished.message);
  note(`To go on: ${again}`);
}
