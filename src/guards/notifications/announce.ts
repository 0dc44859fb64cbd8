// Puts what has happened into the Release's outbox, in the same write as the progress that it tells of.

import { bytesOf, LIMITS } from "../../core/limits.ts";
import { pick } from "../../core/values.ts";
import type { Wait } from "../../engine/move.ts";
import { hasBegun, isOverridden, type Progress } from "../../engine/progress.ts";
import { atBreakpoint, NO_STABLE_POD, waitsOf } from "../../engine/situation.ts";
import type { GuardContext } from "../context.ts";
import { isJudged, needsPerson } from "../evidence/records.ts";
import { failedOwnerHook } from "../hooks/run.ts";
import type { ReleaseEvent } from "../schema/guard.ts";
import { type CheckSummary, type Guarding, type Notification, SUMMARY_FIELDS } from "../state.ts";

const SHORTENED_MESSAGE = 500;

type News = [event: ReleaseEvent, message: string];

export function announce(
  guarding: Guarding,
  decided: { progress: Progress; wait?: Wait },
  context: GuardContext,
): Guarding {
  const receivers = guarding.guards.flatMap(({ id, spec, problem }) =>
    (problem ? [] : (spec.notifications ?? [])).map((receiver) => ({ ...receiver, guard: id })),
  );
  if (receivers.length === 0) return guarding;
  const { progress, wait } = decided;
  const { announced = [] } = guarding.attempt;
  const requests = (progress.outcome ? [] : requestsForPerson(guarding, progress, wait, context)).filter(
    ([event]) => !announced.includes(event),
  );
  const notifications = [
    ...startsAndEnds(guarding, progress, context),
    ...degradations(progress, context),
    ...requests,
  ].flatMap(([event, message]) =>
    receivers
      .filter(({ events }) => events?.includes(event) ?? true)
      .map(
        ({ guard, name }): Notification => ({
          guard,
          receiver: name,
          event,
          at: context.situation.now,
          step: progress.step,
          message,
          evidence: guarding.checks.map(summaryOf),
        }),
      ),
  );
  if (notifications.length === 0) return guarding;
  return {
    ...guarding,
    attempt: { ...guarding.attempt, announced: [...announced, ...requests.map(([event]) => event)] },
    outbox: fitted([...(guarding.outbox ?? []), ...notifications]),
  };
}

/** While a receiver is down, the oldest notifications are dropped, or lose their evidence, which is most of their size. */
function fitted(notifications: Notification[]): Notification[] {
  const kept = notifications.slice(-LIMITS.notifications.most);
  let surplus = bytesOf(kept) - LIMITS.outbox.most;
  return kept.map((notification) => {
    if (surplus <= 0) return notification;
    const bare = { ...notification, evidence: [], message: notification.message.slice(0, SHORTENED_MESSAGE) };
    surplus -= bytesOf(notification) - bytesOf(bare);
    return bare;
  });
}

function startsAndEnds({ guards }: Guarding, progress: Progress, context: GuardContext): News[] {
  const { outcome, rejection, endedAt } = progress;
  const { progress: before, guarding } = context.release.status;
  if (outcome === "Aborted" && before.outcome !== outcome) return [["Aborted", `was aborted: ${rejection}`]];
  if (outcome === "Promoted" && endedAt !== undefined) return [["Succeeded", context.promotedText(progress)]];
  if (guarding?.guards.length || outcome || hasBegun(before) || before.step > 1) return [];
  const waiver = guards.find((guard) => guard.waiver)?.waiver;
  return [["Started", waiver ? `has started, and skips checks since ${waiver}` : "has started"]];
}

function degradations({ degraded, step }: Progress, { release }: GuardContext): News[] {
  const isNews = degraded && !release.status.progress.degraded;
  return isNews ? [["Degraded", `is degraded at step ${step}: ${NO_STABLE_POD}`]] : [];
}

/** A request for approval waits for the checks, so that it carries their verdicts. */
function requestsForPerson(
  guarding: Guarding,
  progress: Progress,
  wait: Wait | undefined,
  context: GuardContext,
): News[] {
  const { plan } = context.situation;
  const step = progress.promoting ? "its promotion" : `step ${progress.step} of ${plan.steps.length}`;
  const hook = failedOwnerHook(guarding, progress);
  const cause =
    guarding.failure?.cause ?? needsPerson(guarding) ?? (hook && `hook ${hook.name} failed: ${hook.message}`);
  if (cause) return [["Held", `is held at ${step}: ${cause}`]];
  if (wait?.stage !== "pause") return [];
  if (atBreakpoint({ plan, progress })) return [["Waiting", `waits for approval to begin ${step}`]];
  const isManual = waitsOf({ plan, progress }).pauseSeconds === undefined;
  return isManual && (isOverridden(progress) || isJudged(guarding))
    ? [["Waiting", `waits for approval at ${step}`]]
    : [];
}

function summaryOf(check: CheckSummary): CheckSummary {
  return pick(check, SUMMARY_FIELDS);
}
