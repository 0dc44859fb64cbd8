// The steps that a release did not pass, in words.

import type { EndedSteps, Grounds } from "../engine/ended-steps.ts";
import type { Progress } from "../engine/progress.ts";
import type { LogEntry, Release } from "./schema.ts";

export const PASSED = "passed every step";

/** Such as "step 2 was overridden by alice (a false alarm)". Empty if every step behind the release was passed. */
export function shortcutsOf(release: Release, progress: Progress = release.status.progress): string[] {
  const { left = [], watchEnded } = progress;
  const told = left
    .filter(({ how }) => how !== "passed")
    .map((passage) => `${stepsWere(passage)} ${groundsText(passage)}`);
  const watch = watchEnded ? [`the rest of its watch was ${groundsText(watchEnded)}`] : [];
  return [...forcedEntry(progress), ...waivedWaits(progress), ...told, ...watch];
}

function waivedWaits({ waiver }: Progress): string[] {
  return waiver && !waiver.skipsSteps ? [`its pauses and approvals were waived (${waiver.reason})`] : [];
}

/** Going back forgets how a step was left, but what an override let out was out before its guards agreed. */
function forcedEntry({ forced, left = [] }: Progress): string[] {
  const passage = forced && left.find(({ from, to }) => from <= forced.step && forced.step <= to);
  if (!forced || !passage || passage.how === "overridden") return [];
  return [
    `step ${forced.step} was ${groundsText({ ...forced, how: "overridden" })} before it was done again`,
  ];
}

/** How a promoted release got through its steps. */
export function promotedText(release: Release, progress: Progress = release.status.progress): string {
  const shortcuts = shortcutsOf(release, progress);
  return shortcuts.length === 0 ? PASSED : `was promoted, but ${shortcuts.join("; ")}`;
}

export function groundsText({ how, by, reason }: Grounds): string {
  const verb = how === "inconclusive" ? "let through undecided" : how;
  return `${verb}${by ? ` by ${by}` : ""}${reason ? ` (${reason})` : ""}`;
}

/** The act that took the workload out of our hands, if one did. */
export function detachmentOf({ status }: Release): LogEntry | undefined {
  return status.log?.findLast(({ command }) => command === "detach");
}

function stepsWere({ from, to }: EndedSteps): string {
  return from === to ? `step ${from} was` : `steps ${from} to ${to} were`;
}
