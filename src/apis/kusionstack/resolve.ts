// A strategy, with its workloads resolved to names, as the spec of a run.

import { kindOf } from "./workloads.ts";
import { matches, type Placed, workloadNameOf } from "./schema/match.ts";
import type { KusionStackRollout, RolloutStrategy, StepTargets } from "./schema/rollout.ts";
import type { RunSpec, RunTarget } from "./schema/run.ts";

export function runSpecOf(
  { spec }: KusionStackRollout,
  strategy: RolloutStrategy,
  workloads: Placed[],
): RunSpec {
  /** A workload gets the first share that matches it. */
  const targetsOf = (step: StepTargets | { targets: StepTargets[] }): RunTarget[] =>
    workloads.flatMap((placed) => {
      const shares = "targets" in step ? step.targets : [step];
      const share = shares.find(({ matchTargets }) => matches(placed, matchTargets));
      if (!share) return [];
      return {
        ...workloadNameOf(placed),
        replicas: share.replicas,
        replicaSlidingWindow: share.replicaSlidingWindow,
      };
    });
  const canary = strategy.canaryV2 ?? strategy.canary;
  const batches = (strategy.batchV2 ?? strategy.batch)?.batches ?? [];
  return {
    targetType: kindOf(spec.workloadRef),
    trafficTopologyRefs: spec.trafficTopologyRefs,
    webhooks: strategy.webhooks,
    canary: canary && {
      targets: targetsOf(canary),
      properties: canary.properties,
      traffic: canary.traffic,
      podTemplateMetadataPatch: canary.templateMetadataPatch,
    },
    batch: {
      toleration: strategy.batch?.toleration,
      batches: batches.map((batch) => {
        const { breakpoint, properties, traffic } = batch;
        return { targets: targetsOf(batch), breakpoint, properties, traffic };
      }),
    },
  };
}
