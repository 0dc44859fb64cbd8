// What the server and the page say to each other. The page imports only its types.

import { z } from "zod";
import type { Summary } from "../../apis/summary.ts";
import { ACTIONS, type Shown, USER_COMMANDS } from "../client/commands.ts";
import type { HistoryEntry } from "../client/detail.ts";

export const subjectSchema = z.object({
  namespace: z.string().regex(/^[a-z0-9-]{1,63}$/),
  kind: z.string().regex(/^[A-Za-z][\w.-]{0,316}$/),
  name: z.string().regex(/^[a-z0-9][a-z0-9.-]{0,252}$/),
});

export const actionRequestSchema = z.object({
  subject: subjectSchema,
  action: z.enum(ACTIONS.filter((action) => USER_COMMANDS[action].button)),
  /** The state that the page showed. If the release has changed since, nothing is done. */
  state: z.string().max(64).optional(),
  revision: z.string().optional(),
  step: z.int().min(1).optional(),
  reason: z.string().max(1024).optional(),
});

export type ActionRequest = z.infer<typeof actionRequestSchema>;

/** One line of a live answer. */
export type Frame<T> =
  | { cluster: string }
  | { value: T }
  /** Why there is nothing to show. */
  | { problem: string }
  /** A watch has failed and is being tried again, so the last value may be old. */
  | { trouble: string };

export interface Overview {
  /** Absent for all. */
  namespace?: string;
  items: Summary[];
}

export interface OwnerPage extends Shown {
  /** The stable Service selects only stable pods. */
  pinned: boolean;
  changes: TemplateChange[];
  /** Both this and `history` have the newest first. */
  events: PageEvent[];
  history: HistoryEntry[];
}

export interface TemplateChange {
  workload: string;
  /** The lines of a unified diff, each beginning with "+", "-" or a space. */
  hunks: string[][];
}

export interface PageEvent {
  at: string;
  title: string;
  text: string;
  warning: boolean;
}
