import { ownerAt } from "../../apis/owners.ts";
import type { Subject } from "../../apis/subject.ts";
import type { Task } from "../../core/execute.ts";
import type { ObjectRef } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Way } from "../../release/detaching.ts";
import { defaultSettings } from "../../release/environment.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { sleep } from "../../runtime/kube/delay.ts";
import { isStale } from "../../runtime/kube/errors.ts";
import { executeWith } from "../../runtime/kube/execute.ts";
import { ScriptHost } from "../../runtime/lua/host.ts";
import type { Seen } from "./commands.ts";
import { detachRound, toDetach } from "./detach-round.ts";
import { FOREVER_MS, openCache } from "./live.ts";
import { requireStated } from "./seen.ts";
import { userName } from "./send.ts";

const RETRY_MS = 200;

interface DetachOptions extends Seen {
  way?: Way;
  reason?: string;
  /** Where users' scripts are. */
  controllerNamespace: string;
  /** As in kubectl, 0 means no limit. */
  timeoutMs: number;
  onWait: (reason: string) => void;
}

/** Resolves to the workloads, once they run by themselves. The client must write as the controller's field manager. */
export async function detach(
  client: KubeClient,
  subject: Subject,
  options: DetachOptions,
): Promise<ObjectRef[]> {
  const [cache, scripts] = [openCache(client), new ScriptHost()];
  const settings = defaultSettings(options.controllerNamespace);
  const deadline = Date.now() + (options.timeoutMs || FOREVER_MS);
  const asked = { way: options.way, reason: options.reason, by: await userName(client) };
  const perform = async (task: Task): Promise<boolean> => {
    if (task.type === "list")
      return task.accepts((await client.list({ ...task.query, metadataOnly: true })).items);
    try {
      for (const write of task.type === "write" ? task.writes : []) await cache.write(write);
      return true;
    } catch (error) {
      if (isStale(error)) return false;
      throw error;
    }
  };
  try {
    const { owner: first, workloads } = await cache.read(
      "detach",
      (snapshot) => toDetach(snapshot, subject),
      () => {},
    );
    requireStated(first, options);
    for (let said: string | undefined; ; ) {
      const changed = new AbortController();
      const round = await scripts.resolve((runScript) =>
        cache.read(
          "detach",
          (snapshot) => {
            const owner = ownerAt(snapshot, first.ref);
            return detachRound(owner, workloads, asked, {
              snapshot,
              now: Date.now(),
              settings,
              runScript,
            });
          },
          () => changed.abort(),
        ),
      );
      const { waiting, wakeAt = deadline } = round;
      if (!waiting) return workloads;
      if (waiting !== said) options.onWait((said = waiting));
      if (Date.now() >= deadline) throw new Problem(`timed out (${waiting}): run the command again to go on`);
      const isSettled = (await executeWith(round, perform)) === "settled";
      // A write that met a newer object may bring no event to this reader.
      await sleep(isSettled ? Math.min(wakeAt, deadline) - Date.now() : RETRY_MS, changed.signal);
    }
  } finally {
    cache.stop();
    await scripts.close();
  }
}
