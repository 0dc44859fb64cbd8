// The commands that a user can write to a Release's `spec.commands`. The schema, admission's rights and `obeying.ts`
// all go by this table.

import { z } from "zod";
import { int32 } from "../core/crd.ts";
import type { Command } from "../engine/commands.ts";

export const signed = z.object({
  by: z.string().optional().describe("The authenticated user. Admission fills it in."),
  reason: z.string().max(1024).optional(),
});
const given = signed.extend({
  state: z
    .string()
    .max(64)
    .optional()
    .describe("The state that the caller saw, as `sluice get` gives it. In any other, the command is void."),
  id: z.string().max(64).optional().describe("Any text by which the caller can find the command in the log."),
});
const atStep = int32.min(1).describe("The step that the caller saw. At any other, the command is void.");

interface Definition<Fields> {
  description: string;
  fields: z.ZodType<Fields>;
  /** The RBAC verb on `releases` that its author needs. */
  verb: "approve" | "abort" | "override";
  /** Commands that are read together are obeyed from the lowest. An abort so makes those after it void. */
  rank: number;
  /** It says where the step leads. If two callers send such commands together, only the first counts. */
  leads?: true;
  /** `step` is the release's own. Undefined makes the command void. Absent for those of `pause.ts`. */
  toEngine?(written: Fields, step: number): Command | undefined;
}

const define = <Fields>(definition: Definition<Fields>): Definition<Fields> => definition;

const TABLE = {
  approve: define({
    description: "End the step's pause.",
    fields: given.extend({ step: atStep }),
    verb: "approve",
    rank: 5,
    leads: true,
    toEngine: ({ step }) => ({ type: "approve", step }),
  }),
  jump: define({
    description: "Go to another step.",
    fields: given.extend({ step: atStep, to: int32.min(1) }),
    verb: "approve",
    rank: 4,
    leads: true,
    toEngine: ({ step, to }, current) => (step === current ? { type: "jump", step: to } : undefined),
  }),
  promote: define({
    description: "Skip the steps that are left.",
    fields: given,
    verb: "override",
    rank: 6,
    leads: true,
    toEngine: () => ({ type: "promote" }),
  }),
  override: define({
    description: "Let the step past its guards or, without one, all steps that are left.",
    fields: given.extend({ step: atStep.optional() }),
    verb: "override",
    rank: 3,
    toEngine: ({ step }) => ({ type: "override", step }),
  }),
  abort: define({
    description: "Reject the revision, and take its pods and traffic back.",
    fields: given,
    verb: "abort",
    rank: 2,
    toEngine: ({ by = "a user", reason }) => ({
      type: "abort",
      cause: `requested by ${by}${reason ? `: ${reason}` : ""}`,
    }),
  }),
  retry: define({
    description: "Start an aborted release again, or clear the failure that holds a step.",
    fields: given,
    verb: "approve",
    rank: 1,
    toEngine: () => ({ type: "retry" }),
  }),
  pause: define({
    description: "Under a policy: hold the release where it is.",
    fields: given,
    verb: "abort",
    rank: 7,
  }),
  resume: define({
    description: "Under a policy: let a paused release go on.",
    fields: given,
    verb: "approve",
    rank: 8,
  }),
};

export type CommandName = keyof typeof TABLE;
export type Commands = { [Name in CommandName]?: z.infer<(typeof TABLE)[Name]["fields"]> };
/** What any command may have. */
export type WrittenCommand = z.infer<typeof given> & { step?: number };

export const COMMANDS: Record<CommandName, Definition<WrittenCommand>> = TABLE;
export const COMMAND_NAMES = Object.keys(TABLE) as CommandName[];
export const COMMAND_VERBS = [...new Set(COMMAND_NAMES.map((name) => COMMANDS[name].verb))];

/** One key for each command, so that a merge patch adds one without losing another. */
export const commandsSchema: z.ZodType<Commands> = z.object(
  Object.fromEntries(
    COMMAND_NAMES.map((name) => [
      name,
      COMMANDS[name].fields.optional().describe(COMMANDS[name].description),
    ]),
  ),
);
