// All that a release remembers. It is stored as `status.progress`, so a change here needs a migration.

import { z } from "zod";
import { flag, instant } from "../core/crd.ts";
import { signed } from "../core/signature.ts";
import { split } from "../core/split.ts";
import { amount } from "./amounts.ts";
import { endedSteps, grounds } from "./ended-steps.ts";

/** A change is recorded before it is written, so that a crash can neither lose it nor cut its grace period. */
const since = instant
  .optional()
  .describe("When the last change was first seen in place. The grace period runs from here.");

const network = z.object({
  pin: z.object({ value: flag.describe("The stable Service selects only the stable revision."), since }),
  byCount: flag.describe("The pin leaves out the Services that no route splits."),
  canaryService: z
    .enum(["own", "inherited"])
    .optional()
    .describe("It exists. An inherited one still selects the pods of the release before."),
  companionsSince: instant
    .optional()
    .describe("When the objects that come with the canary Service were first seen in place."),
  routes: z.object({
    value: split.optional().describe("The split. Without one, the routes are as you wrote them."),
    since,
  }),
  routesBefore: z
    .object({ value: split, since })
    .optional()
    .describe("The split that is being replaced, until the next one is seen in place."),
  degraded: flag.describe("Requests fail, since no stable pod is ready behind a pinned Service."),
});

const size = z.object({
  smallest: z.number(),
  largest: z.number(),
  grant: amount.optional().describe("The grant when this was recorded, so that a lower one is noticed."),
  kept: z
    .number()
    .optional()
    .describe("New pods that stay beyond the grant: those of a higher one, or those that the release found."),
});

const pods = z.object({
  granted: z
    .record(z.string(), amount)
    .describe(
      "The new pods that each target has been allowed so far. It trails the step while the network is prepared.",
    ),
  sizes: z.record(z.string(), size).optional().describe("What the release has seen of each target's size."),
  inheritable: z
    .record(z.string(), z.number())
    .optional()
    .describe("By target, the most pods that steps had given to the interrupted revisions."),
  replacesStrays: flag.describe(
    "No pod of the interrupted revision stays, since it was rejected or got pods by scaling.",
  ),
});

const stepState = z
  .discriminatedUnion("type", [
    z.object({ type: z.literal("Waiting") }),
    z.object({ type: z.literal("Moving") }),
    z.object({
      type: z.literal("InPlace"),
      since: instant.describe("When it was first in place, which starts its pause."),
    }),
  ])
  .describe("The step waits to begin, moves pods and traffic, or has them in place.");

const waiver = z.object({
  of: z
    .enum(["return", "restart"])
    .describe("It brings back a stable revision, or restarts the present one."),
  reason: z.string(),
  skipsSteps: flag.describe("No guard needs the steps, so the promotion begins at once."),
});

const steps = z.object({
  step: z.int().describe("The step in force, from 1, or the one at which the steps ended."),
  stepState,
  approval: signed
    .extend({
      next: z
        .int()
        .optional()
        .describe("Where it leads, if not to the next step. Past the last step is the end."),
      skips: flag.describe(
        "The step counts as skipped, even if it is in place, and its owner's hooks hold it no more.",
      ),
    })
    .optional()
    .describe("The step ends as soon as neither the plan nor a guard holds it."),
  override: signed
    .extend({
      step: z
        .int()
        .optional()
        .describe("It lasts until this step is left. Without one, it lasts until a jump back."),
    })
    .optional()
    .describe("A person has overridden the guards."),
  waiver: waiver.optional().describe("The release waits for no pause and no approval."),
  admitted: z.int().optional().describe("The last step whose breakpoint was passed."),
  forced: signed
    .extend({ step: z.int() })
    .optional()
    .describe(
      "The first step that began on an override. Its pods stay, even if it is done again and passes.",
    ),
  left: z
    .array(endedSteps)
    .optional()
    .describe("How the earlier steps ended, in order. A release that was taken over lacks the first ones."),
  retries: z.int().optional().describe("How often a person has asked the guards to start afresh."),
  promoting: flag.describe(
    "The steps are over, and the guards watch the revision get every pod. `stepState` is then that of the promotion.",
  ),
  watchEnded: grounds.optional().describe("What ended that watch, if it did not simply pass."),
});

const outcome = z
  .enum(["Promoted", "Skipped", "RolledBack", "Aborted", "Abandoned", "Superseded"])
  .describe(
    "Set once the steps are over, though handing back may be under way. Promoted: the revision stays. Skipped: there were no pods to release. " +
      "RolledBack: the stable template was put back. Aborted: the revision is rejected, and the workloads stay held. " +
      "Abandoned: the release was told to let go, or lost its workload. Superseded: a newer revision's release takes over.",
  );

/** An admission policy reads `outcome` and `rejection` in Releases of every format, so they stay where they are. */
const ending = z.object({
  outcome,
  rejection: z
    .string()
    .optional()
    .describe("Why the revision is rejected. A rollback leaves it so, and only a retry takes it away."),
  released: z
    .record(z.string(), z.object({ pods: z.number(), ready: z.number() }))
    .optional()
    .describe("The new pods that each target had when the steps ended."),
  handsOn: flag.describe("It was promoted while a newer revision waited, whose stable pods its pods become."),
  handBack: z
    .enum(["resume", "clear"])
    .optional()
    .describe(
      "What the workloads have been told: to run by themselves again, and then to drop what is Sluice's.",
    ),
  endedAt: instant.optional().describe("When all was handed back, or taken over."),
});

const absent = z.never().optional();
const noEnding = {
  outcome: absent,
  rejection: absent,
  released: absent,
  handsOn: absent,
  handBack: absent,
  endedAt: absent,
};

/** What a release has in any state. */
const course = z.object({ ...steps.shape, ...pods.shape, ...network.shape });

/** A release is either in its steps, or has an outcome. Only then can it be rejected, hand back or end. */
export const progress = z.union([course.extend(noEnding), course.extend(ending.shape)]);

export type Progress = z.infer<typeof progress>;
export type Ending = z.infer<typeof ending>;
export type Course = z.infer<typeof course>;
export type Network = Pick<Course, "pin" | "canaryService" | "routes">;
export type Outcome = z.infer<typeof outcome>;
export type Waiver = z.infer<typeof waiver>;
export type Size = z.infer<typeof size>;

/** What to spread over a `Progress`. To change a part of the ending, it has to name the outcome. */
export type Change = Partial<Course> & (Ending | Partial<Record<keyof Ending, never>>);

/** Whether the stable revision is to have all pods and traffic again. */
export function isTakenBack(outcome: Outcome | undefined): boolean {
  return outcome === "RolledBack" || outcome === "Aborted";
}

export const WAITING = { type: "Waiting" } as const;
export const MOVING = { type: "Moving" } as const;

export function hasBegun({ stepState }: Progress): boolean {
  return stepState.type !== "Waiting";
}

/** The same, as it is once its step has begun. */
export function begun(progress: Progress): Progress {
  return hasBegun(progress) ? progress : { ...progress, stepState: MOVING };
}

export function areStepsOver({ outcome, promoting }: Progress): boolean {
  return outcome !== undefined || promoting === true;
}

export function isInPlace({ stepState }: Progress): boolean {
  return stepState.type === "InPlace";
}

export function inPlaceSince({ stepState }: Progress): number | undefined {
  return stepState.type === "InPlace" ? stepState.since : undefined;
}

/** The step that follows this one. Past the last step is the end. */
export function nextStep({ approval, step }: Progress): number {
  return approval?.next ?? step + 1;
}

export function isOverridden({ override, step }: Progress): boolean {
  return override !== undefined && (override.step ?? step) === step;
}

/** The start of a release. It takes over the network from a `previous` one that did not hand back. */
export function firstProgress(previous?: Progress): Progress {
  const replacesStrays =
    previous?.outcome === "Aborted" || (previous?.outcome !== "Promoted" && previous?.replacesStrays);
  return {
    step: 1,
    stepState: WAITING,
    granted: {},
    ...(replacesStrays && { replacesStrays }),
    ...(previous?.inheritable && { inheritable: previous.inheritable }),
    pin: previous?.pin ?? { since: 0 },
    ...(previous?.byCount && { byCount: true }),
    routes: previous?.routes ?? { since: 0 },
    ...(previous?.routesBefore && { routesBefore: previous.routesBefore }),
    canaryService: previous?.canaryService && "inherited",
  };
}
