import { z } from "zod";
import { type CustomResourceDefinition, int32, KEEPS_UNKNOWN, timestamp, versioned } from "../core/crd.ts";
import type { WithSpec } from "../core/kinds.ts";
import { identity, sluiceCrd } from "../core/sluice-crd.ts";
import { plan } from "../engine/plan.ts";
import { progress } from "../engine/progress.ts";
import { guardingSchema } from "../guards/state.ts";
import { routing } from "../traffic/routing.ts";
import { target, type Target } from "../workloads/target.ts";
import { commandsSchema, signed } from "./commands.ts";
import { ledger } from "./ledger.ts";
import { timeline } from "./timeline.ts";

/** Raised whenever an older controller would misread what a newer one stores. See `migration/`. */
export const STATE_VERSION = 2;

/** A newer version may add fields to these parts. The spec itself is closed, so that a misspelt command is refused. */
const EXTENSIBLE = { [KEEPS_UNKNOWN]: true };

const logEntry = signed.extend({
  command: z.string(),
  at: timestamp,
  step: int32.describe("The step that the caller saw."),
  id: z.string().optional().describe("The command's own, or what tells the write that made the act."),
  void: z.boolean().optional().describe("The command changed nothing."),
});

const policyRecord = z.object({
  kind: z.string(),
  name: z.string(),
  enforced: z
    .literal(true)
    .optional()
    .describe("It selects the workload, so cutting a step short needs `override`."),
  requiredGuards: z.array(z.string()).optional().describe("Those that it named when the release began."),
  services: z.array(z.string()).optional().describe("The Services that were found to select the workload."),
  problem: z.string().optional().describe("What holds the release, such as a missing guard."),
});

const releaseSpec = z.object({
  owner: identity.describe("The object that the release was made for."),
  sequence: int32.describe("Counts the owner's releases."),
  id: z.string().describe("The id that released pods are labelled with."),
  targets: z.array(target.meta(EXTENSIBLE)).min(1).describe("The workloads."),
  routing: routing.meta(EXTENSIBLE).optional().describe("The network objects that the release steers."),
  sharedRouting: z.string().optional().describe("A TrafficRouting that the release takes part in."),
  policy: versioned(
    policyRecord,
    "The policy that the steps are from. The owner is then the workload.",
  ).optional(),
  plan: versioned(plan, "The steps in force."),
  commands: commandsSchema
    .optional()
    .describe("The only part that users write. Each moves to status.log once read."),
});

const phase = z.enum([
  "Progressing",
  "AwaitingApproval",
  "Paused",
  "Held",
  "Degraded",
  "Watching",
  "Finishing",
  "RollingBack",
  "Promoted",
  "Skipped",
  "RolledBack",
  "Aborted",
  "Abandoned",
  "Detached",
  "Superseded",
]);

const releaseStatus = z.object({
  phase: versioned(
    phase,
    "As `sluice list` shows it. Held: a guard, a hook or a policy needs a person. Degraded: requests fail, since no stable pod is ready. Watching: the steps are over, and the guards watch the promotion.",
  ).optional(),
  message: z.string().optional().describe("Under a policy, what the release waits for."),
  stateVersion: int32.describe(
    `The format of this Release: the fields here are those of format ${STATE_VERSION}. An unknown one holds the release.`,
  ),
  progress: versioned(
    progress,
    "All that the release remembers. Here and in the next two, times are milliseconds since the epoch.",
  ),
  guarding: versioned(
    guardingSchema,
    "The guards that apply, their evidence, and the results of hooks.",
  ).optional(),
  ledger: versioned(ledger, "What the owner's API remembers besides.").optional(),
  timeline: versioned(
    timeline,
    "When each step was in place, in milliseconds since the epoch, and on which pods.",
  ).optional(),
  log: z
    .array(logEntry.meta(EXTENSIBLE))
    .optional()
    .describe("The latest commands and other acts, and whose they were."),
});

export const releaseSchema = z
  .object({ spec: releaseSpec, status: releaseStatus.meta(EXTENSIBLE) })
  .describe("The record of one release. Sluice writes it; finished ones are the history.");

/** The fields of the spec that only Sluice writes. */
export const RECORDED_FIELDS = Object.keys(releaseSpec.omit({ commands: true }).shape);
export type Phase = z.infer<typeof phase>;
export type PolicyRecord = z.infer<typeof policyRecord>;
export type LogEntry = z.infer<typeof logEntry>;
export type ReleaseSpec = Omit<z.infer<typeof releaseSpec>, "targets"> & { targets: [Target, ...Target[]] };
export type ReleaseStatus = z.infer<typeof releaseStatus>;
export type Release = WithSpec<ReleaseSpec, ReleaseStatus> & { status: ReleaseStatus };

export function releaseCrd(): CustomResourceDefinition {
  return sluiceCrd({
    kind: "Release",
    // A change of plan and the progress that follows from it must be one write.
    statusSubresource: false,
    schema: releaseSchema,
    columns: [
      { name: "OWNER", type: "string", jsonPath: ".spec.owner.name" },
      { name: "REVISION", type: "string", jsonPath: ".spec.targets[0].revision" },
      { name: "PHASE", type: "string", jsonPath: ".status.phase" },
      { name: "STEP", type: "integer", jsonPath: ".status.progress.step" },
      { name: "OUTCOME", type: "string", jsonPath: ".status.progress.outcome" },
      { name: "MESSAGE", type: "string", jsonPath: ".status.message", priority: 1 },
    ],
  });
}
