// What came of a command, as the terminal and the browser both tell it. Pure.

import { titleOf } from "../../apis/subject.ts";
import { sameJson } from "../../core/values.ts";
import { isOpen } from "../../release/records.ts";
import type { LogEntry, Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { OVER, USER_COMMANDS, type UserCommand } from "./commands.ts";
import { positionOf } from "./seen.ts";

export interface Receipt {
  /** `kept`: the controller has yet to read it. `void`: it did nothing. */
  result: "obeyed" | "void" | "kept";
  message: string;
  /** The step that the command was given at. */
  step: number;
  release: string;
  log: LogEntry[];
}

interface Answer {
  command: UserCommand;
  /** The Release as it was when the command was given, and as it is now. */
  seen: Release;
  release: Release;
  successor?: Release;
  /** The command's own entries. */
  log: LogEntry[];
  kept: boolean;
  now: number;
}

export function receiptOf(answer: Answer): Receipt {
  const { seen, release, log, kept } = answer;
  const title = titleOf(release.spec.owner);
  const { step } = viewOf(seen);
  const { name } = release.metadata;
  const said = (result: Receipt["result"], message: string): Receipt => ({
    result,
    message,
    step,
    release: name,
    log,
  });
  if (kept)
    return said(
      "kept",
      `the command is stored in Release ${name}, and has done nothing yet: the controller has not read it`,
    );
  if (log.some((entry) => !entry.void)) return said("obeyed", `${title} ${whatHappened(answer)}`);
  return said("void", `the command did nothing, since ${title} ${whyVoid(answer)}`);
}

function whatHappened({ command, seen, release, successor, log, now }: Answer): string | undefined {
  return USER_COMMANDS[command.action].recorded?.report({
    before: positionOf(seen),
    after: positionOf(release, now),
    newer: successor && !sameRevisions(successor, release) ? successor.spec.targets[0].revision : undefined,
    obeyed: log.filter((entry) => !entry.void).map((entry) => entry.command),
  });
}

function whyVoid({ seen, release, log }: Answer): string {
  const isOld = (entry: LogEntry): boolean => (seen.status.log ?? []).some((old) => sameJson(old, entry));
  const first = release.status.log?.find((entry) => !entry.void && !isOld(entry));
  if (first) return `got ${first.command} at step ${first.step}${first.by ? ` from ${first.by}` : ""} first`;
  const [before, now] = [viewOf(seen), viewOf(release)];
  if (now.outcome !== before.outcome || now.step !== before.step || !isOpen(release)) return whereIs(release);
  if (log.length === 0) return "lost it to a later command, or to a withdrawal";
  if (!sameJson(seen.spec.plan.steps, release.spec.plan.steps)) return "has had its steps edited";
  const failure = release.status.guarding?.failure?.cause;
  return failure && !seen.status.guarding?.failure
    ? `is held by a failure now: ${failure}`
    : "had all that it asks for";
}

function whereIs(release: Release): string {
  const { outcome, step } = viewOf(release);
  return outcome ? OVER[outcome] : `is at step ${step} now`;
}

function sameRevisions(a: Release, b: Release): boolean {
  const [ours, theirs] = [a, b].map(({ spec }) => spec.targets.map(({ revision }) => revision));
  return sameJson(ours, theirs);
}
