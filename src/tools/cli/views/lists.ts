import { handleOf, titleOf } from "../../../apis/subject.ts";
import type { Summary } from "../../../apis/summary.ts";
import { durationText } from "../../../core/duration.ts";
import type { LogEntry } from "../../../release/schema.ts";
import type { HistoryEntry } from "../../client/detail.ts";
import { needsPerson, splitText } from "../../client/wording.ts";
import type { Line } from "../terminal.ts";
import { evidenceLines } from "./evidence.ts";
import { dim, phasePart, table } from "./words.ts";

/** Those that need a person come first. */
export function listLines(summaries: Summary[], withNamespace: boolean, now: number): Line[] {
  if (summaries.length === 0) return [];
  const mixed = new Set(summaries.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`)).size > 1;
  const withPolicy = summaries.some(({ policy }) => policy !== undefined);
  const rows = summaries
    .toSorted((a, b) => Number(needsPerson(b)) - Number(needsPerson(a)))
    .map((summary) => {
      const { namespace, name, workloads, policy, phase, message, release } = summary;
      const since = release?.endedAt ?? release?.startedAt;
      return [
        namespace,
        mixed ? handleOf(summary) : name,
        workloads.map(titleOf).join(","),
        ...(withPolicy ? [policy ?? "-"] : []),
        phasePart(phase),
        release && !release.endedAt ? `${release.step}/${release.steps}` : "-",
        release?.split ? splitText(release.split) : "-",
        since ? durationText(now - Date.parse(since)) : "-",
        message,
      ];
    });
  const header = [
    "NAMESPACE",
    "NAME",
    "WORKLOAD",
    ...(withPolicy ? ["POLICY"] : []),
    "PHASE",
    "STEP",
    "TRAFFIC",
    "SINCE",
    "MESSAGE",
  ];
  return table([header, ...rows].map((row) => row.slice(withNamespace ? 0 : 1)));
}

export function historyLines(entries: HistoryEntry[], withQueries = false): Line[] {
  if (entries.length === 0) return [];
  const [header = [], ...rows] = table([
    ["RELEASE", "REVISION", "PHASE", "STEP", "STARTED", "TOOK", "IMAGES", "STARTED FROM"],
    ...entries.map(({ sequence, revision, phase, step, steps, startedAt = "", endedAt, ...entry }) => [
      String(sequence),
      revision,
      phasePart(phase),
      `${step}/${steps}`,
      startedAt,
      endedAt ? durationText(Date.parse(endedAt) - Date.parse(startedAt)) : "-",
      entry.images.join(",") || "-",
      entry.stableImages.join(",") || entry.stableRevision,
    ]),
  ]);
  return [
    header,
    ...entries.flatMap(({ evidence, log, rejection, undone, shortcuts }, index) => [
      rows[index] ?? [],
      ...evidenceLines(evidence, withQueries),
      ...log.map((entry) => [dim(`  ${logText(entry)}`)]),
      ...shortcuts.map((text) => [dim(`  ${text}`)]),
      ...(rejection ? [[dim(`  rejected: ${rejection}`)]] : []),
      ...(undone ? [[dim("  the earlier template was then put back")]] : []),
    ]),
  ];
}

export function logText({ at, command, step, by, reason, void: isVoid }: LogEntry): string {
  const parts = [at, command, `at step ${step}`, by && `by ${by}`, isVoid && "(void)"];
  return parts.filter(Boolean).join(" ") + (reason ? `: ${reason}` : "");
}
