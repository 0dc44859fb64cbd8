import { fullTitleOf, parseSubject, titleOf } from "../../../apis/subject.ts";
import { DETACH } from "../../../core/keys.ts";
import { makeChange, pausing, undoing } from "../../client/changes.ts";
import { detach } from "../../client/detach.ts";
import { withCluster } from "../connect.ts";
import type { DetachFlags, TiedFlags } from "../moving.ts";
import { note, say } from "../terminal.ts";
import { notYet } from "./exit.ts";

export function pause(name: string, paused: boolean, flags: TiedFlags & { timeout: number }): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const { result, message } = await makeChange(
      client,
      parseSubject(name, namespace),
      (owner, _snapshot, by) => pausing(owner, paused, { ...flags, by }),
      flags.timeout,
    );
    (result === "kept" ? notYet : say)(message);
  });
}

export function undo(name: string, flags: TiedFlags & { release?: number }): Promise<void> {
  return withCluster(flags, async (client, namespace) => {
    const { message } = await makeChange(
      client,
      parseSubject(name, namespace),
      (owner, snapshot, by) => undoing(owner, snapshot, { ...flags, by }),
      0,
    );
    say(message);
  });
}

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
