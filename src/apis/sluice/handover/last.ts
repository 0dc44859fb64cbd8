// What a Handover itself remembers of its last release. Without it, a lost Release would take with it who has the pods.

import { z } from "zod";
import { readJson } from "../../../core/json.ts";
import { mark } from "../../../core/objects.ts";
import { edit, type Write } from "../../../core/writes.ts";
import { markServed, servedOf } from "../../../release/lifecycle/served.ts";
import { gaveWay, isOpen } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { transfer } from "../../../workloads/target.ts";
import type { Handover } from "./schema.ts";

const LAST_RELEASE = "sluice.dev/last-release";

const schema = z.object({
  uid: z.string(),
  target: z.object({
    apiVersion: z.string(),
    kind: z.string(),
    name: z.string(),
    transfer: transfer.optional(),
  }),
  /** Set once it has ended by itself. */
  outcome: z.enum(["Promoted", "Skipped", "RolledBack", "Aborted", "Abandoned", "Superseded"]).optional(),
});

export type Last = z.infer<typeof schema>;

function summaryOf(release: Release): Last {
  const [{ apiVersion, kind, name, transfer: moved }] = release.spec.targets;
  return {
    uid: release.metadata.uid ?? "",
    target: { apiVersion, kind, name, transfer: moved },
    outcome: isOpen(release) || gaveWay(release) ? undefined : viewOf(release).outcome,
  };
}

export function notedLast({ metadata }: Handover): Last | undefined {
  return readJson(metadata.annotations?.[LAST_RELEASE], schema);
}

/** The Handover's last release, unless the record of that is gone. */
export function lastRecord(handover: Handover, releases: Release[]): Release | undefined {
  const newest = newestOf(handover, releases);
  if (!newest || isOpen(newest)) return newest;
  const { uid = newest.metadata.uid } = notedLast(handover) ?? {};
  return uid === newest.metadata.uid && !gaveWay(newest) ? newest : undefined;
}

/** The last release, by its record or else by the note. */
export function lastOf(handover: Handover, releases: Release[]): Last | undefined {
  const [record, newest] = [lastRecord(handover, releases), newestOf(handover, releases)];
  return record ? summaryOf(record) : (notedLast(handover) ?? (newest && summaryOf(newest)));
}

function newestOf({ metadata }: Handover, releases: Release[]): Release | undefined {
  return releases.findLast(({ spec }) => spec.owner.uid === metadata.uid);
}

/** Whether the spec is still the one that a restore brought. An edit asks for a release afresh. */
export function isRestored(handover: Handover): boolean {
  return servedOf(handover) === "restored" && handover.metadata.generation === 1;
}

/** Like `isRestored`, but it stays true after finding nothing to release, since the pods may be restored later. */
export function isAsRestored(handover: Handover): boolean {
  return isRestored(handover) || (servedOf(handover) === "settled" && handover.metadata.generation === 1);
}

/** Notes that the spec has been acted on: by `release`, or by finding nothing to do. */
export function noteLast(handover: Handover, release: Release | undefined): Write[] {
  return edit(handover, (draft) => {
    markServed(draft, !release && isAsRestored(handover) ? "settled" : "ordered");
    if (release)
      mark(draft, "annotations", { [LAST_RELEASE]: JSON.stringify(schema.parse(summaryOf(release))) });
  });
}
