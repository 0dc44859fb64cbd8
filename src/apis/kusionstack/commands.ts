// The annotation `manual-command`, on a run or on its Rollout.

import type { Notice } from "../../core/actions.ts";
import { KUSIONSTACK_ROLLOUT, MANUAL_COMMAND } from "../../core/kusionstack-keys.ts";
import { type KubeObject, mark, sameKind } from "../../core/objects.ts";
import { SIGNATURE } from "../../core/signature.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { edit, type Write } from "../../core/writes.ts";
import type { Command } from "../../engine/commands.ts";
import { failedHookOf } from "../../release/phase.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import type { KusionStackRollout } from "./schema/rollout.ts";
import { type Ledger, ledgerOf, ownerOf, type Run, stagesOf, withRecord } from "./stages.ts";

const WORDS = [
  "pause",
  "unpause",
  "continue",
  "resume",
  "retry",
  "skip",
  "force-skip-current-batch",
  "cancel",
];

const GUARD_FAILED = "a guard has failed, which only a retry or an override gets past";
const NOT_PAUSED = "the run is not paused, and its condition Progressing says what it waits for";

interface ManualCommand {
  word: string;
  /** Removes the annotation. It is made once the command is recorded, and before status moves on. */
  spend: Write[];
  /** The object that it stands on. */
  about: KubeObject;
}

export function commandFor(run: Run, snapshot: Snapshot): ManualCommand | undefined {
  return holdersOf(run, snapshot).map(commandOn).find(Boolean);
}

/** The objects on which a command for the run may stand. */
export function holdersOf(run: Run, snapshot: Snapshot): KubeObject[] {
  const owner = ownerOf(run);
  const rollout = sameKind(owner, KUSIONSTACK_ROLLOUT)
    ? snapshot.get<KusionStackRollout>({
        ...KUSIONSTACK_ROLLOUT,
        namespace: run.metadata.namespace,
        name: owner.name,
      })
    : undefined;
  const forwards = rollout?.metadata.uid === owner.uid && !rollout.spec.disabled;
  return forwards ? [run, rollout] : [run];
}

export function commandOn(about: KubeObject): ManualCommand | undefined {
  const word = about.metadata.annotations?.[MANUAL_COMMAND];
  return word === undefined ? undefined : { word, about, spend: spend(about, [MANUAL_COMMAND, SIGNATURE]) };
}

export function noticesOf({ word, about }: ManualCommand, refusal: string | undefined): Notice[] {
  const warn = (reason: string, message: string): Notice[] => [{ about, type: "Warning", reason, message }];
  if (!WORDS.includes(word))
    return warn("UnknownCommand", `${JSON.stringify(word)} is no command: give one of ${WORDS.join(", ")}`);
  return refusal ? warn("VoidCommand", `${word} did nothing: ${refusal}`) : [];
}

export function spend(object: KubeObject, keys: string[]): Write[] {
  return edit(object, (draft) => {
    for (const key of keys) mark(draft, "annotations", { [key]: undefined });
  });
}

interface Obeyed {
  ledger: Ledger;
  commands: Command[];
  /** Why the command is void, where its giver would expect otherwise. */
  refusal?: string;
}

/** A command moves only the stage that status shows, so one that is read twice moves nothing more. */
export function obeyCommand(word: string, run: Run, release: Release): Obeyed {
  const { plan } = release.spec;
  const view = viewOf(release);
  const { guarding } = release.status;
  const { step } = view;
  const ledger = ledgerOf(release);
  const shown = shownStep(run) === step;
  const retry = () => ({
    ledger,
    commands:
      view.outcome === "Aborted" || guarding?.failure || failedHookOf(release)
        ? [{ type: "retry" as const }]
        : [],
  });
  switch (word) {
    case "pause":
      return { ledger: { ...ledger, paused: true }, commands: [] };
    case "unpause":
      return { ledger: { ...ledger, paused: undefined }, commands: [] };
    case "cancel":
      return { ledger: { ...ledger, canceled: true }, commands: [] };
    case "continue":
    case "resume":
      return resume(ledger, run, release);
    case "retry":
      return retry();
    case "skip":
    case "force-skip-current-batch":
      if (!shown || !maySkip(word, run, release)) break;
      // It would lie in wait, and skip the stage whenever somebody clears the failure.
      if (guarding?.failure) return { ledger, commands: [], refusal: GUARD_FAILED };
      if (step === plan.steps.length) return retry();
      return {
        ledger: withRecord(ledger, step, { skipped: true }),
        commands: [{ type: "jump", step: step + 1, skips: true, reason: `the command ${word}` }],
      };
  }
  return { ledger, commands: [] };
}

function resume(ledger: Ledger, run: Run, release: Release): Obeyed {
  if (run.status?.phase !== "Paused" && !ledger.paused) return { ledger, commands: [], refusal: NOT_PAUSED };
  const { step } = viewOf(release);
  const waits = shownStep(run) === step && awaitsApproval(run, release);
  return { ledger: { ...ledger, paused: undefined }, commands: waits ? [{ type: "approve", step }] : [] };
}

function maySkip(word: string, { status }: Run, release: Release): boolean {
  return !viewOf(release).outcome && (word !== "skip" || status?.error !== undefined);
}

function awaitsApproval({ status }: Run, release: Release): boolean {
  const { plan } = release.spec;
  const view = viewOf(release);
  const inPlace = plan.steps[view.step - 1]?.inCopy === true && view.inPlaceSince !== undefined;
  const afterCanary = inPlace && status?.canaryStatus?.state === "ResourceRecycling";
  return status?.phase === "Paused" && (afterCanary || (view.isAtBreakpoint && !view.outcome));
}

/** 0 while status shows no stage. */
function shownStep(run: Run): number {
  const { canaryStatus, batchStatus, batches } = run.status ?? {};
  const { currentBatchIndex, currentBatchState } = batchStatus ?? batches ?? {};
  if (canaryStatus && !currentBatchState) return 1;
  if (currentBatchIndex === undefined) return 0;
  return stagesOf(run).findIndex(({ batch }) => batch === currentBatchIndex) + 1;
}
