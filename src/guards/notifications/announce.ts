// Puts what has happened into the Release's outbox, in the same write as the progress that it tells of.

import { bytesOf, LIMITS } from "../../core/limits.ts";
import { pick } from "../../core/values.ts";
import type { Wait } from "../../engine/move.ts";
import { hasBegun, isOverridden, type Progress } from "../../engine/progress.ts";
import { atBreakpoint, NO_STABLE_POD } from "../../engine/situation.ts";
import type { GuardContext } from "../context.ts";
import { isJudged, needsPerson } from "../evidence/records.ts";
import type { ReleaseEvent } from "../schema/guard.ts";
import { type Evidence, type Guarding, type Notification, SUMMARY_FIELDS } from "../state.ts";

const SHORTENED_MESSAGE = 500;

type Happening = [event: ReleaseEvent, message: string];

export function announce(
  guarding: Guarding,
  decided: { progress: Progress; wait?: Wait },
  scene: GuardContext,
): Guarding {
  const receivers = guarding.guards.flatMap(({ id, spec, problem }) =>
    (problem ? [] : (spec.notifications ?? [])).map((receiver) => ({ ...receiver, guard: id })),
  );
  if (receivers.length === 0) return guarding;
  const { progress, wait } = decided;
  const { announced = [] } = guarding.visit;
  const calls = (progress.outcome ? [] : callsForPerson(guarding, progress, wait, scene)).filter(
    ([event]) => !announced.includes(event),
  );
  const letters = [...turns(guarding, progress, scene), ...alarms(progress, scene), ...calls].flatMap(
    ([event, message]) =>
      receivers
        .filter(({ events }) => events?.includes(event) ?? true)
        .map(
          ({ guard, name }): Notification => ({
            guard,
            receiver: name,
            event,
            at: scene.situation.now,
            step: progress.step,
            message,
            evidence: guarding.checks.map(evidenceOf),
          }),
        ),
  );
  if (letters.length === 0) return guarding;
  return {
    ...guarding,
    visit: { ...guarding.visit, announced: [...announced, ...calls.map(([event]) => event)] },
    outbox: fitted([...(guarding.outbox ?? []), ...letters]),
  };
}

/** With a dead receiver the oldest letters give way: first their evidence, which is most of their size. */
function fitted(letters: Notification[]): Notification[] {
  const kept = letters.slice(-LIMITS.notifications.most);
  let surplus = bytesOf(kept) - LIMITS.outbox.most;
  return kept.map((letter) => {
    if (surplus <= 0) return letter;
    const bare = { ...letter, evidence: [], message: letter.message.slice(0, SHORTENED_MESSAGE) };
    surplus -= bytesOf(letter) - bytesOf(bare);
    return bare;
  });
}

function turns({ guards }: Guarding, progress: Progress, scene: GuardContext): Happening[] {
  const { outcome, rejection, endedAt } = progress;
  const { progress: before, guarding } = scene.release.status;
  if (outcome === "Aborted" && before.outcome !== outcome) return [["Aborted", `was aborted: ${rejection}`]];
  if (outcome === "Promoted" && endedAt !== undefined) return [["Succeeded", scene.promotedText(progress)]];
  if (guarding || outcome || hasBegun(before) || before.step > 1) return [];
  const waiver = guards.find((guard) => guard.waiver)?.waiver;
  return [["Started", waiver ? `has started, and skips checks since ${waiver}` : "has started"]];
}

function alarms({ degraded, step }: Progress, { release }: GuardContext): Happening[] {
  const isNews = degraded && !release.status.progress.degraded;
  return isNews ? [["Degraded", `is degraded at step ${step}: ${NO_STABLE_POD}`]] : [];
}

/** A request for approval waits for the checks, so that it carries their verdicts. */
function callsForPerson(
  guarding: Guarding,
  progress: Progress,
  wait: Wait | undefined,
  scene: GuardContext,
): Happening[] {
  const { plan } = scene.situation;
  const step = `step ${progress.step} of ${plan.steps.length}`;
  if (guarding.failure) return [["Held", `is held at ${step}: ${guarding.failure.cause}`]];
  const undecided = needsPerson(guarding);
  if (undecided) return [["Held", `is held at ${step}: ${undecided}`]];
  if (wait?.stage !== "pause") return [];
  if (atBreakpoint({ plan, progress })) return [["Waiting", `waits for approval to begin ${step}`]];
  const isManual = plan.steps[progress.step - 1]?.pauseSeconds === undefined;
  return isManual && (isOverridden(progress) || isJudged(guarding))
    ? [["Waiting", `waits for approval at ${step}`]]
    : [];
}

function evidenceOf(check: Evidence): Evidence {
  return pick(check, SUMMARY_FIELDS);
}
