import { isDeepStrictEqual } from "node:util";
import type { Commands, LogEntry, Release } from "../api/sluice/release.ts";
import { timestampOf } from "../api/time.ts";
import type { Command } from "../engine/plan.ts";
import type { Progress } from "../engine/progress.ts";
import { obey } from "../engine/steps.ts";
import type { Mandate } from "./mandate.ts";

const LOG_LIMIT = 50;

/** An abort outranks whatever was sent with it. */
const ORDER = ["retry", "abort", "override", "jump", "approve", "promote"] as const;

/** Applies the commands written to the Release, which are logged, and then those of its front end. */
export function obeyAll(
  release: Release,
  { plan, commands }: Pick<Mandate, "plan" | "commands">,
  start: Progress,
  now: number,
): { progress: Progress; log?: LogEntry[] } {
  const written = release.spec.commands ?? {};
  const log = [...(release.status.log ?? [])];
  let progress = start;
  for (const name of ORDER.filter((key) => written[key])) {
    const command = commandOf(written, name, progress);
    const next = command ? obey(plan, progress, command) : progress;
    const { by, reason } = written[name] ?? {};
    const isVoid = isDeepStrictEqual(next, progress) || undefined;
    log.push({ command: name, at: timestampOf(now), step: progress.step, by, reason, void: isVoid });
    progress = next;
  }
  return {
    progress: commands.reduce((current, command) => obey(plan, current, command), progress),
    log: log.length > 0 ? log.slice(-LOG_LIMIT) : undefined,
  };
}

function commandOf(written: Commands, type: keyof Commands, { step }: Progress): Command | undefined {
  const { approve, jump, override, abort } = written;
  switch (type) {
    case "approve":
      return approve && { type, step: approve.step };
    case "jump":
      return jump?.step === step ? { type, step: jump.to } : undefined;
    case "override":
      return { type, step: override?.step };
    case "abort":
      return {
        type,
        cause: [`requested by ${abort?.by ?? "a user"}`, abort?.reason].filter(Boolean).join(": "),
      };
    case "retry":
      return abort ? undefined : { type };
    default:
      return { type };
  }
}
