// Every command that a person can give, for the terminal and the browser alike. It imports nothing heavy, since
// `sluice --help` and the dashboard's page both load it.

import type { Outcome } from "../../engine/progress.ts";
import type { Commands } from "../../release/commands.ts";
import type { ReleaseView } from "../../release/view.ts";
import type { Detail } from "./detail.ts";
import { podsText, trafficText } from "./wording.ts";

/** What the caller saw. If the release is elsewhere by now, nothing is done. */
export interface Seen {
  step?: number;
  revision?: string;
  /** See `stateOf`. */
  state?: string;
}

/** What the caller adds to a command: a reason, and its own flags and argument. */
interface Given extends Seen {
  reason?: string;
  to?: number;
  full?: boolean;
  skipChecks?: boolean;
  release?: number;
}

export interface UserCommand extends Given {
  action: Action;
}

interface Definition {
  cli?: {
    help: string;
    /** Help by argument or flag, as `--help` spells it. One that takes a value takes a whole number. */
    parameters?: Record<string, string>;
    /** It does not wait for the controller, and so has no `--timeout`. */
    returnsAtOnce?: true;
  };
  button?: Button;
  /** For a command that is written to the Release. Any other edits the user's own objects: see `changes.ts`. */
  recorded?: Recorded;
}

interface Button {
  label: string;
  /** It is red, and comes last. */
  isGrave?: true;
  /** It is for the step that the page showed, and does nothing at another. */
  namesStep?: true;
  /** Whether it is shown even though the release does not wait for it. */
  isOffered?(shown: Shown): boolean;
  /** What the dialog says will happen. */
  consequence(shown: Shown): string;
}

interface Recorded {
  /** It only stops the release, so it holds even if that has moved on since the caller looked. */
  stops?: true;
  /** It may be given to an aborted release. No other may, once the steps are over. */
  followsAbort?: true;
  /** Why there is nothing for it to act on. It follows the owner's name in a sentence. */
  objection?(at: Position, given: Given): string | undefined;
  /** What goes into `spec.commands`, without the reason. */
  write(at: Position, given: Given): Commands;
  /** What the controller made of it. It follows the owner's name in a sentence. */
  report(effect: Effect): string;
}

/** Where a release is. */
export interface Position extends ReleaseView {
  steps: number;
  revision: string;
  isPaused: boolean;
  isHeldByFailure: boolean;
  /** The cause of a guard's failure. */
  failure?: string;
  /** What its policy holds it for, such as a missing guard. */
  problem?: string;
  /** How long the step stays in place, even once it is approved. Absent if it has, or if nothing says so. */
  pauseLeft?: string;
}

interface Effect {
  before: Position;
  after: Position;
  /** Another revision, whose release has begun since. */
  newer?: string;
  /** The written commands that changed something. */
  obeyed: string[];
}

/** What the dashboard showed when a button was pressed. */
export interface Shown extends Detail {
  /** Absent if nothing can pause it. */
  paused?: boolean;
  /** A timed pause is running, which an approval would cut short. */
  approvable: boolean;
  /** The step waits for approval to begin, not to end. */
  atBreakpoint: boolean;
}

const TABLE = {
  approve: {
    cli: { help: "approve the step that is waiting, or cut its timed pause short" },
    button: {
      label: "Approve",
      namesStep: true,
      isOffered: ({ approvable }) => approvable,
      consequence(shown) {
        if (shown.atBreakpoint) return comingStep(shown);
        const step = shown.release?.step ?? 0;
        const { pauseEndsAt, minSeconds } = shown.steps[step - 1] ?? {};
        if (minSeconds) return `Step ${step} ends as soon as its pause is over too. ${comingStep(shown)}`;
        return `This ${pauseEndsAt ? `cuts the pause of step ${step} short` : `ends step ${step}`}. ${comingStep(shown)}`;
      },
    },
    recorded: {
      // Otherwise a repeated command would approve a step that nobody has seen.
      objection: (at) =>
        isWatched(at) ??
        approvedAlready(at) ??
        (at.inPlaceSince === undefined && !at.isAtBreakpoint
          ? `is still putting step ${at.step} in place: wait for it, or skip the rest of it with promote`
          : undefined),
      write: ({ step }) => ({ approve: { step } }),
      report: (effect) => advanced("approved", effect),
    },
  },

  promote: {
    cli: {
      help: "end the current step now, even before it is in place",
      parameters: {
        "--full": "skip all the steps that are left",
        "--skip-checks": "also override the guards, which is recorded",
      },
    },
    recorded: {
      objection: (at, { full, skipChecks }) =>
        skipChecks ? undefined : (isWatched(at) ?? (full ? undefined : approvedAlready(at))),
      write: ({ step }, { full, skipChecks }) => ({
        ...(skipChecks && { override: { step: full ? undefined : step } }),
        ...(full ? { promote: {} } : { approve: { step } }),
      }),
      report: (effect) => advanced("promoted", effect),
    },
  },

  /** In the terminal, this is `promote --skip-checks`. */
  override: {
    button: {
      label: "Override",
      isGrave: true,
      namesStep: true,
      consequence: (shown) =>
        `Step ${shown.release?.step} passes, whatever its guards have found. ${comingStep(shown)}`,
    },
    recorded: {
      write: ({ step }) => ({ override: { step }, approve: { step } }),
      report: (effect) => advanced("promoted", effect),
    },
  },

  jump: {
    cli: {
      help: "go to another step, forwards or back",
      parameters: { "<to>": "the step to go to, from 1" },
    },
    recorded: {
      objection(at, { to = 0 }) {
        const { step, steps } = at;
        if (to < 1 || to > steps) return `has steps 1 to ${steps}, and no step ${to}`;
        return to === step ? `is at step ${step} already` : isWatched(at);
      },
      write: ({ step }, { to = 0 }) => ({ jump: { step, to } }),
      report: (effect) => advanced("jumped", effect),
    },
  },

  pause: {
    cli: { help: "hold a release where it is" },
    button: {
      label: "Pause",
      isOffered: (shown) => isStepping(shown) && shown.paused === false,
      consequence: () => "The release stays where it is until it is resumed.",
    },
  },

  resume: {
    cli: { help: "let a paused release go on" },
    button: {
      label: "Resume",
      isOffered: ({ paused }) => paused === true,
      consequence: () => "The release goes on. This approves nothing.",
    },
  },

  abort: {
    cli: { help: "reject the new revision, and take back its traffic and pods" },
    button: {
      label: "Abort",
      isGrave: true,
      isOffered: (shown) => isStepping(shown) && shown.phase !== "Aborted",
      consequence: () => "The revision is rejected. Its traffic and pods go back to the stable one.",
    },
    recorded: {
      stops: true,
      write: () => ({ abort: {} }),
      report: ({ after, newer }) =>
        `aborted at step ${after.step}: revision ${after.revision} is rejected${began(newer)}`,
    },
  },

  retry: {
    cli: { help: "start an aborted release again, or clear a failure" },
    button: {
      label: "Retry",
      consequence: ({ phase, release }) =>
        phase === "Aborted"
          ? "The revision starts again at step 1."
          : `The guards judge step ${release?.step} afresh.`,
    },
    recorded: {
      followsAbort: true,
      objection: (at) =>
        at.outcome || at.isHeldByFailure ? undefined : "is not aborted, and no failure holds it",
      write: () => ({ retry: {} }),
      report: ({ before, newer }) =>
        before.outcome
          ? `retried: revision ${before.revision} ${newer ? `was replaced${began(newer)}` : "starts again at step 1"}`
          : `retried at step ${before.step}`,
    },
  },

  undo: {
    cli: {
      help: "put the workload's earlier template back",
      parameters: { "--release <number>": "go back to before this release of the history" },
      returnsAtOnce: true,
    },
    button: {
      label: "Undo",
      consequence: () => "The workload gets back the pod template that it had before this release.",
    },
  },
} satisfies Record<string, Definition>;

export type Action = keyof typeof TABLE;
/** The commands that are not written to the Release. */
export type EditingAction = {
  [A in Action]: (typeof TABLE)[A] extends { recorded: object } ? never : A;
}[Action];

export const USER_COMMANDS: Record<Action, Definition> = TABLE;
export const ACTIONS = Object.keys(TABLE) as Action[];

/** Why a release takes no more commands. Each follows the owner's name in a sentence. */
export const OVER: Record<Outcome, string> = {
  Promoted: "is past its last step",
  Skipped: "has no steps to take",
  RolledBack: "is being rolled back",
  Aborted: "is aborted: retry it, or undo the change",
  Abandoned: "is letting go of its workload",
  Superseded: "gave way to a newer revision",
};

function isWatched({ isPromoting }: Position): string | undefined {
  return isPromoting
    ? "is past its last step, and its guards watch it: wait, abort, or end the watch with promote --skip-checks"
    : undefined;
}

function approvedAlready({ isApproved, step }: Position): string | undefined {
  return isApproved ? `has step ${step} approved already` : undefined;
}

function advanced(verb: string, { before: { step }, after, newer, obeyed }: Effect): string {
  const given = obeyed.some((name) => name !== "override")
    ? `${verb} at step ${step}${obeyed.includes("override") ? ", past its guards" : ""}`
    : `overridden at step ${step}`;
  if (after.outcome === "Promoted") return `${given}: no step is left${began(newer)}`;
  if (after.outcome) return `${given}, but ${OVER[after.outcome]}${began(newer)}`;
  if (after.isPromoting) return `${given}: no step is left, and the guards watch the promotion`;
  if (!after.isApproved || after.step !== step)
    return `${given}: now at step ${after.step} of ${after.steps}`;
  if (after.failure) return `${given}, but a failure holds it: ${after.failure}`;
  if (after.problem) return `${given}, but it is held: ${after.problem}`;
  const waits = [
    after.isPaused && "it is resumed",
    after.pauseLeft && `its pause is over, in ${after.pauseLeft}`,
  ];
  return `${given}: it moves on once ${waits.filter(Boolean).join(" and ") || "nothing else holds it"}`;
}

function began(newer: string | undefined): string {
  return newer ? `, and the newer revision ${newer} has begun` : "";
}

function isStepping({ steps, phase }: Shown): boolean {
  return phase === "Watching" || steps.some(({ state }) => state === "current");
}

function comingStep({ release, steps, atBreakpoint }: Shown): string {
  const number = (release?.step ?? 0) + (atBreakpoint ? 0 : 1);
  const step = steps[number - 1];
  if (!step) return "It is the last.";
  const amounts = [trafficText(step), podsText(step, release?.targets ?? [])];
  return `Step ${number} follows: ${amounts.filter(Boolean).join(", ")}.`;
}
