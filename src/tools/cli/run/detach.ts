import { fullTitleOf, parseSubject, titleOf } from "../../../apis/subject.ts";
import { DETACH } from "../../../core/keys.ts";
import { detach } from "../../client/detach.ts";
import { withCluster } from "../connect.ts";
import type { DetachFlags } from "../moving.ts";
import { note, say } from "../terminal.ts";

export function handBack(name: string, flags: DetachFlags): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const workloads = await detach(client, parseSubject(name, namespace), {
      ...flags,
      way: flags.finish ? "finish" : flags.revert ? "revert" : undefined,
      timeoutMs: flags.timeout,
      onWait: note,
    });
    for (const ref of workloads) {
      say(`${titleOf(ref)} is detached: it runs by itself, and its updates get no steps`);
      note(`To attach it again: kubectl annotate ${fullTitleOf(ref)} -n ${namespace} ${DETACH}-`);
    }
  });
}
