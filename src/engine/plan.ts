// What a release is meant to do. Every API is translated into this. It is stored as `spec.plan`, so a change here
// needs a migration.

import { z } from "zod";
import { flag } from "../core/crd.ts";
import { split } from "../core/split.ts";
import { sameJson } from "../core/values.ts";
import { amount, type Amount } from "./amounts.ts";

/** How a step treats the new pods of one target that are not ready. */
const readiness = z.object({
  window: amount.optional().describe("How many may be starting at a time. A percentage is of the replicas."),
  tolerance: amount
    .optional()
    .describe(
      "How many may still be unready when the step counts as in place. A percentage is of the new pods.",
    ),
  ignored: flag.describe("The step does not wait for this target at all."),
});

const step = z.object({
  pods: z
    .record(z.string(), amount)
    .describe(
      "How many new pods each target has by the end of the step. A target that is left out keeps what it has.",
    ),
  inCopy: z
    .boolean()
    .optional()
    .describe("The new pods run in canary copies of the workloads, which go before the next step."),
  readiness: z
    .record(z.string(), readiness)
    .optional()
    .describe(
      "By target. Without an entry, all its new pods may start at once, and the step waits until all are ready.",
    ),
  split: split.optional().describe("Without one, traffic follows the pod counts."),
  breakpoint: z.boolean().optional().describe("The step waits for approval before it begins."),
  pauseSeconds: z
    .number()
    .optional()
    .describe("How long to wait once the step is in place. Without it, the step waits for approval."),
  minSeconds: z
    .number()
    .optional()
    .describe("An approval ends the step only once it has been in place for this long."),
});

const traffic = z.object({
  graceSeconds: z.number().describe("How long a proxy may take to follow a change."),
  services: z
    .boolean()
    .describe("False when the routes tell the versions apart themselves, with no canary Service and no pin."),
  bySelectors: flag.describe("There are no routes, and the Services' selectors make the split."),
});

const endings = z.object({
  promotion: z.object({
    split: split
      .optional()
      .describe(
        "The split to set before the stable pods go. Blue-green sends all traffic to the new pods first.",
      ),
    held: z
      .array(z.string())
      .optional()
      .describe("The targets that stay where the steps left them. The others roll out in full."),
  }),
  rollback: z
    .enum(["atOnce", "inSteps"])
    .describe(
      "The stable template is put back. `inSteps` makes that a release of its own, with the same steps.",
    ),
  newerRevision: z
    .enum(["supersedes", "waits"])
    .describe("A third template is applied. It `waits` for a rollback only once this release has new pods."),
  letGo: z
    .enum(["resumes", "holds"])
    .describe(
      "The owner goes away. Either the workloads roll out by themselves, or they stay held as they are.",
    ),
});

export const plan = z.object({
  steps: z.array(step),
  paused: z.boolean().describe("No step begins or ends. The pods that were already granted stay."),
  traffic: traffic.optional().describe("Absent when the release steers no traffic."),
  endings: endings.describe("What happens at each way out of the steps. An abort is the same in every plan."),
});

export type Plan = z.infer<typeof plan>;
export type Step = z.infer<typeof step>;
export type Readiness = z.infer<typeof readiness>;
type Endings = z.infer<typeof endings>;

export const USUAL_ENDINGS: Endings = {
  promotion: {},
  rollback: "atOnce",
  newerRevision: "supersedes",
  letGo: "resumes",
};

export function withEndings(plan: Plan, endings: Partial<Endings>): Plan {
  return { ...plan, endings: { ...plan.endings, ...endings } };
}

/** The `readiness` of a step that has one target. */
export function tolerating(id: string, tolerance: Amount | undefined): Step["readiness"] {
  return tolerance === undefined ? undefined : { [id]: { tolerance } };
}

/** Whether two steps give out the same pods and traffic. Their waits may differ. */
export function asksTheSame(a: Step | undefined, b: Step | undefined): boolean {
  return sameJson(a?.pods, b?.pods) && sameJson(a?.split, b?.split);
}
