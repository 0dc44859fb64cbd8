import { parseSubject } from "../../../apis/subject.ts";
import { readOnce } from "../../client/live.ts";
import { policyScaffold } from "../../client/policy-scaffold.ts";
import { scaffold } from "../../client/scaffold.ts";
import { withCluster } from "../connect.ts";
import type { InitFlags } from "../setup.ts";
import { note, printObjects } from "../terminal.ts";

export function init(workload: string, flags: InitFlags): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const subject = parseSubject(workload, namespace);
    const { policy } = flags;
    const { objects, notes } = await readOnce(client, (snapshot) =>
      policy === undefined
        ? scaffold(snapshot, subject, flags)
        : policyScaffold(snapshot, subject, policy, flags),
    );
    await printObjects(objects, flags.output);
    for (const line of notes) note(line);
  });
}
