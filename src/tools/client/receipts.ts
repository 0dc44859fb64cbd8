// What came of an order, as the terminal and the browser both tell it. Pure.

import { titleOf } from "../../apis/subject.ts";
import { sameJson } from "../../core/values.ts";
import { isOpen } from "../../release/records.ts";
import type { LogEntry, Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { type Order, OVER } from "./orders.ts";

export interface Receipt {
  /** `kept`: the controller has yet to read it. `void`: it did nothing. */
  result: "obeyed" | "void" | "kept";
  message: string;
  /** The step that the order was given at. */
  step: number;
  release: string;
  log: LogEntry[];
}

interface Answer {
  order: Order;
  /** The Release as it was when the order was given, and as it is now. */
  seen: Release;
  release: Release;
  successor?: Release;
  /** The order's own entries. */
  log: LogEntry[];
  kept: boolean;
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

function whatHappened({ order, seen, release, successor, log }: Answer): string {
  const { targets, plan } = release.spec;
  const view = viewOf(release);
  const { step } = viewOf(seen);
  const [{ revision }] = targets;
  const newer = successor && !sameRevisions(successor, release) && successor.spec.targets[0].revision;
  const began = newer ? `, and the newer revision ${newer} has begun` : "";
  if (order.action === "abort")
    return `aborted at step ${view.step}: revision ${revision} is rejected${began}`;
  if (order.action === "retry") {
    if (!viewOf(seen).outcome) return `retried at step ${step}`;
    return `retried: revision ${revision} ${newer ? `was replaced${began}` : "starts again at step 1"}`;
  }

  const did = (...commands: string[]): boolean =>
    log.some((entry) => commands.includes(entry.command) && !entry.void);
  const verb = { approve: "approved", promote: "promoted", jump: "jumped" }[order.action];
  const given = did("approve", "promote", "jump")
    ? `${verb} at step ${step}${did("override") ? ", past its guards" : ""}`
    : `overridden at step ${step}`;
  if (view.outcome === "Promoted") return `${given}: no step is left${began}`;
  if (view.outcome) return `${given}, but ${whereIs(release)}${began}`;
  if (!view.isApproved || view.step !== step)
    return `${given}: now at step ${view.step} of ${plan.steps.length}`;
  const failure = release.status.guarding?.failure?.cause;
  if (failure) return `${given}, but a failure holds it: ${failure}`;
  return `${given}: it moves on once ${plan.paused ? "it is resumed" : "nothing else holds it"}`;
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
