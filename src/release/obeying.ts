import { isDeepStrictEqual } from "node:util";
import { timestampOf } from "../core/time.ts";
import { type Command, obey } from "../engine/commands.ts";
import type { Plan } from "../engine/plan.ts";
import type { Progress } from "../engine/progress.ts";
import { type Act, actsIn, signerOf, type Surroundings } from "./acts.ts";
import { COMMAND_NAMES, type CommandName, COMMANDS, type WrittenCommand } from "./commands.ts";
import type { Instructions } from "./instructions.ts";
import { heededPause } from "./pause.ts";
import type { LogEntry, Release } from "./schema.ts";
import { goalsAhead, isOfRelease, stateOf } from "./seen.ts";

const LOG_LIMIT = 50;

const IN_TURN = COMMAND_NAMES.toSorted((a, b) => COMMANDS[a].rank - COMMANDS[b].rank);

interface Obeyed {
  progress: Progress;
  log?: LogEntry[];
}

/** Applies the commands written to the Release, and then those of its owner. It logs these and all other acts. */
export function obeyAll(
  release: Release,
  instructions: Pick<Instructions, "plan" | "commands"> &
    Partial<Pick<Instructions, "abandoned"> & Surroundings>,
  start: Progress,
  now: number,
): Obeyed {
  const { plan, commands, snapshot, targets = [] } = instructions;
  const surroundings = snapshot && { snapshot, targets };
  let { progress, acts } = obeyWritten(release, plan, start);
  for (const given of commands) {
    const signer = given.by === undefined ? signerOf(given, release, surroundings) : undefined;
    const command = { ...given, by: given.by ?? signer?.by, reason: signer?.reason ?? reasonOf(given) };
    const next = obey(plan, progress, command);
    const { type, by, reason } = command;
    const { step } = progress;
    // An owner repeats a command until its status has caught up, and a `promote` for as long as it is disabled.
    const id = type === "promote" ? `step ${step}` : undefined;
    const isRepeat =
      isDeepStrictEqual(next, progress) || (id && release.status.log?.some((entry) => entry.id === id));
    if (!isRepeat) acts = [...acts, { command: type, step, by, reason, id }];
    progress = next;
  }
  const others = surroundings ? actsIn(release, instructions, surroundings) : [];
  return { progress, log: logged(release, [...others, ...acts], now) };
}

/**
 * For a release that has a successor. It takes no more steps, but an abort still rejects its revision, and a resume is
 * what let the successor begin.
 */
export function obeyLast(release: Release, now: number): Obeyed {
  const { progress: stored } = release.status;
  const { progress, acts } = obeyWritten(release, release.spec.plan, stored, (name) =>
    stored.outcome === "Aborted" ? name === "retry" : name === "abort" || name === "resume",
  );
  // The successor has read a retry. The history keeps the cause of the abort.
  return {
    progress: stored.outcome === "Aborted" ? stored : progress,
    log: logged(release, acts, now),
  };
}

/** For an approval that counts only if it ends the step at once. */
export function withoutNewApproval(next: Release, stored: Release): Release {
  const [{ progress }, { progress: before }] = [next.status, stored.status];
  if (progress.outcome || progress.step !== before.step) return next;
  return {
    ...next,
    status: { ...next.status, progress: { ...progress, approval: before.approval } },
  };
}

function reasonOf(command: Command): string | undefined {
  return command.reason ?? (command.type === "abort" ? command.cause : undefined);
}

function logged({ status: { log = [] } }: Release, acts: Act[], now: number): LogEntry[] | undefined {
  const entries = [...log, ...acts.map((act) => ({ ...act, at: timestampOf(now) }))];
  return entries.length > 0 ? entries.slice(-LOG_LIMIT) : undefined;
}

function obeyWritten(
  release: Release,
  plan: Plan,
  start: Progress,
  isHeard: (name: CommandName) => boolean = () => true,
): { progress: Progress; acts: Act[] } {
  const written = release.spec.commands ?? {};
  const acts: Act[] = [];
  let progress = start;
  let leader: WrittenCommand | undefined;
  for (const name of IN_TURN) {
    const given: WrittenCommand | undefined = written[name];
    if (!given) continue;
    const { by, reason, id, state, step } = given;
    const { leads } = COMMANDS[name];
    const isOutrun = leads && isAnothers(leader, given);
    const isOverruled = name === "retry" && written.abort;
    const applies = isHeard(name) && !isOutrun && !isOverruled && wasSeen(release, plan, name, state);
    const command = applies ? COMMANDS[name].toEngine?.(given, progress.step) : undefined;
    const next = command ? obey(plan, progress, { ...command, by, reason }) : progress;
    const pauses = isHeard(name) && name === heededPause(release);
    const isVoid = (!pauses && isDeepStrictEqual(next, progress)) || undefined;
    acts.push({ command: name, step: step ?? start.step, by, reason, id, void: isVoid });
    if (leads && !isVoid) leader ??= given;
    progress = next;
  }
  return { progress, acts };
}

function isAnothers(leader: WrittenCommand | undefined, { by, id }: WrittenCommand): boolean {
  return leader !== undefined && (leader.by !== by || leader.id !== id);
}

/** A record is written only if no command has come since it was read, so each meets the record that it was given to. */
function wasSeen(release: Release, plan: Plan, name: CommandName, state: string | undefined): boolean {
  if (name === "abort") return state === undefined || isOfRelease(state, release);
  const step = name === "retry" && release.status.progress.outcome ? 1 : release.status.progress.step;
  const isEdited = goalsAhead(plan, step) !== goalsAhead(release.spec.plan, step);
  return state === undefined ? name === "retry" || !isEdited : state === stateOf(release) && !isEdited;
}
