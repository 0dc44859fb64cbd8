import { at, type Errors } from "../../../core/field-errors.ts";
import type { KubeObject } from "../../../core/objects.ts";
import { excessesOf, type Outline } from "../../../core/plan-size.ts";
import type { Webhook } from "./parts.ts";
import type { RolloutStrategy } from "./rollout.ts";
import type { RolloutRun } from "./run.ts";

/** The limits that an object's plan is over. A strategy's workloads are known only once it has a run. */
export function sizeErrors(object: KubeObject, old?: KubeObject): Errors {
  if (object.kind === "RolloutStrategy") {
    const field = (object as RolloutStrategy).batchV2 ? "batchV2" : "batch";
    return at(field, excessesOf(ofStrategy(object), old && ofStrategy(old)));
  }
  return object.kind.endsWith("Run") ? at("spec", excessesOf(ofRun(object), old && ofRun(old))) : [];
}

function ofStrategy({ canary, canaryV2, batch, batchV2, webhooks }: RolloutStrategy): Outline {
  const stages = [canaryV2 ?? canary ?? [], (batchV2 ?? batch)?.batches ?? []].flat();
  return { steps: stages.map(() => ({})), webhooks: callsPerStep(webhooks) };
}

function ofRun(run: KubeObject): Outline {
  const { canary, batch, webhooks } = (run as RolloutRun).spec;
  const steps = [canary ?? [], batch?.batches ?? []].flat().map(({ targets }) => ({
    workloads: targets.map(({ cluster = "", name }) => `${cluster}/${name}`),
  }));
  return { steps, webhooks: callsPerStep(webhooks) };
}

/** Each webhook is called at most twice in a step: before it and after it. */
function callsPerStep(webhooks: Webhook[] = []): number {
  return webhooks.reduce((sum, { hookTypes = [] }) => sum + Math.min(2, hookTypes.length), 0);
}
