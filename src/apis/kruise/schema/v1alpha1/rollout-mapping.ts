import { z } from "zod";
import { readJson } from "../../../../core/json.ts";
import { ALPHA_FIELDS, ROLLING_STYLE, TRAFFIC_ROUTING_NAME } from "../../../../core/kruise-keys.ts";
import {
  type CanaryStrategy,
  rolloutSchema,
  type RolloutSpec,
  type RolloutStatus,
  type RolloutStep,
} from "../rollout.ts";
import type { Annotations, Convertible, Mapping } from "./mapping.ts";
import type { AlphaCanary, AlphaRolloutSpec, AlphaRolloutStatus, AlphaStep } from "./rollout.ts";

type Alpha = Convertible<AlphaRolloutSpec, AlphaRolloutStatus>;
type Beta = Convertible<RolloutSpec, RolloutStatus>;

const alphaFields = z.object({
  rolloutID: z.string().optional(),
  /** Indexes of the steps whose `replicas` only follows their `weight`. */
  weightOnly: z.array(z.int()).optional(),
});

export const rolloutMapping: Mapping<Alpha, Beta> = { up, down, settle, schema: rolloutSchema };

/**
 * Tells whether a stored step was written in v1alpha1 with a weight alone, and still has the same percentage of pods
 * and traffic.
 */
export function weightOnlyIn(annotations: Annotations = {}): (step: RolloutStep, index: number) => boolean {
  const noted = new Set(readJson(annotations[ALPHA_FIELDS], alphaFields)?.weightOnly);
  return (step, index) => {
    const weight = weightOf(step);
    return weight !== undefined && step.replicas === `${weight}%` && noted.has(index);
  };
}

function up({ annotations, spec, status }: Alpha): Beta {
  const { objectRef, rolloutID, strategy, ...shared } = spec ?? {};
  const canary = strategy?.canary && canaryUp(strategy.canary, annotations);
  const style = annotations[ROLLING_STYLE];
  return {
    annotations: {
      ...annotations,
      // v1beta1 has a field for the style, so a stored copy of the annotation would go stale.
      [ROLLING_STYLE]: canary && style === styleName(canary) ? undefined : style,
      [ALPHA_FIELDS]: noteAlphaFields(rolloutID, strategy?.canary?.steps),
    },
    spec: spec && {
      ...shared,
      workloadRef: objectRef?.workloadRef,
      strategy: strategy && { ...strategy, canary },
    },
    status: status && statusUp(status),
  };
}

function noteAlphaFields(rolloutID: string | undefined, steps: AlphaStep[] = []): string | undefined {
  const weightOnly = steps.flatMap(({ weight, replicas }, index) =>
    weight !== undefined && replicas === undefined ? [index] : [],
  );
  if (weightOnly.length > 0) return JSON.stringify({ rolloutID, weightOnly });
  return rolloutID === undefined ? undefined : JSON.stringify({ rolloutID });
}

function canaryUp(canary: AlphaCanary, annotations: Annotations): CanaryStrategy {
  return {
    ...canary,
    steps: canary.steps?.map(({ weight, ...step }) => {
      const traffic = weight === undefined ? undefined : `${weight}%`;
      return { ...step, traffic, replicas: step.replicas ?? traffic };
    }),
    enableExtraWorkloadForCanary: meansPartition(annotations[ROLLING_STYLE]) ? undefined : true,
    trafficRoutingRef: annotations[TRAFFIC_ROUTING_NAME] || undefined,
  };
}

function statusUp({ canaryStatus, ...status }: AlphaRolloutStatus): RolloutStatus {
  if (!canaryStatus) return status;
  const { currentStepIndex, currentStepState, nextStepIndex = 0, finalisingStep = "" } = canaryStatus;
  return {
    ...status,
    canaryStatus: { ...canaryStatus, nextStepIndex, finalisingStep },
    currentStepIndex,
    currentStepState,
  };
}

function down({ annotations, spec, status }: Beta): Alpha {
  const { workloadRef, strategy, ...shared } = spec ?? {};
  const canary = strategy?.canary;
  return {
    annotations: {
      ...annotations,
      ...(canary && annotationsFor(canary, annotations)),
      [ALPHA_FIELDS]: undefined,
    },
    spec: spec && {
      ...shared,
      objectRef: { workloadRef },
      strategy: strategy && { paused: strategy.paused, canary: canary && canaryDown(canary, annotations) },
      rolloutID: readJson(annotations[ALPHA_FIELDS], alphaFields)?.rolloutID,
    },
    status: status && statusDown(status),
  };
}

/** The two fields that v1alpha1 has as annotations. The user's own spelling is kept as long as it means the same. */
function annotationsFor(canary: CanaryStrategy, annotations: Annotations): Annotations {
  const style = annotations[ROLLING_STYLE];
  const holds = style !== undefined && meansPartition(style) === !canary.enableExtraWorkloadForCanary;
  return {
    [ROLLING_STYLE]: holds ? style : styleName(canary),
    [TRAFFIC_ROUTING_NAME]: canary.trafficRoutingRef || annotations[TRAFFIC_ROUTING_NAME],
  };
}

function canaryDown(canary: CanaryStrategy, annotations: Annotations): AlphaCanary {
  const { enableExtraWorkloadForCanary: _style, trafficRoutingRef: _ref, steps, ...shared } = canary;
  const isWeightOnly = weightOnlyIn(annotations);
  return {
    ...shared,
    steps: steps?.map((step, index) => ({
      weight: weightOf(step),
      replicas: isWeightOnly(step, index) ? undefined : step.replicas,
      matches: step.matches?.map(({ headers }) => ({ headers })),
      requestHeaderModifier: step.requestHeaderModifier,
      pause: step.pause,
    })),
  };
}

function statusDown(status: RolloutStatus): AlphaRolloutStatus {
  const {
    blueGreenStatus: _blueGreen,
    currentStepIndex: _index,
    currentStepState: _state,
    ...shared
  } = status;
  return shared;
}

/** A client that writes a `canary` block over a blue-green Rollout replaces the strategy. */
function settle(restored: Beta): Beta {
  const strategy = restored.spec?.strategy;
  if (!strategy?.canary) return restored;
  return { ...restored, spec: { ...restored.spec, strategy: { ...strategy, blueGreen: undefined } } };
}

function weightOf({ traffic = "" }: RolloutStep): number | undefined {
  return /^-?\d+%$/.test(traffic) ? z.int32().safeParse(Number.parseInt(traffic, 10)).data : undefined;
}

function meansPartition(style: string | undefined): boolean {
  return style?.toLowerCase() === "partition";
}

function styleName(canary: CanaryStrategy): string {
  return canary.enableExtraWorkloadForCanary ? "canary" : "partition";
}
