import { isInPlace, isOverridden } from "../../engine/progress.ts";
import type { StepBlocker } from "../../engine/step-guard.ts";
import type { Ledger } from "./stages.ts";

/** No approval cuts a stage short. Only a skip does, or a person who may override the guards. */
export function gateOf(ledger: Ledger, labelling: boolean): StepBlocker {
  return (progress, at) => {
    if (at === "enter") return labelling ? { reason: "labelling the stable pods" } : undefined;
    const mayEnd = isInPlace(progress) || ledger.records[progress.step]?.skipped || isOverridden(progress);
    return mayEnd ? undefined : { reason: "the stage is not in place" };
  };
}
