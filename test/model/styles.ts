// Each way to release a workload: its kind, what its manifest says, and what that means to its controller.

import { DEPLOYMENT } from "../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../src/core/kruise-keys.ts";
import type { Kind } from "../../src/core/objects.ts";
import { countOf, rollingLimits } from "../../src/rehearsal/cluster/deployments.ts";
import { STATEFUL_SET } from "../../src/rehearsal/cluster/stateful-sets.ts";
import type { Shape } from "./families/one-workload/scenario.ts";

export type Amount = number | string;

/** `maxSurge` and `maxUnavailable`. */
export type Limits = [Amount, Amount];

export type UpdateLimits = Limits | "Recreate";

export interface Style {
  kind: Kind;
  /** Whether new pods take the place of old ones, run in a copy, or run beside them. */
  strategy: "partition" | "canary" | "blueGreen";
  /** What its controller goes by. */
  pods: "replicaSets" | "ordinals" | "count" | "nodes";
  /** The field of the spec that counts the pods. A DaemonSet has none. */
  size?: string;
  /** False where a pod that is removed does not come back as the stable revision, as far as Sluice can tell. */
  restores?: false;
  /** What is particular to its spec, but for the limits. */
  spec(scenario: Shape): object;
  /** The part of its spec that states the limits. Without it, one pod is replaced at a time. */
  limits?(limits: Limits): object;
  bounds?(limits: Limits, size: number): { surge: number; unavailable: number };
}

const kruise = (kind: string, version = "v1alpha1") => ({ apiVersion: `apps.kruise.io/${version}`, kind });
const rolling = (rollingUpdate: object) => ({ updateStrategy: { type: "RollingUpdate", rollingUpdate } });
const withoutSurge = ([, maxUnavailable]: Limits) => rolling({ maxUnavailable: maxUnavailable || 1 });
const waiting = ({ minReadySeconds }: Shape) => minReadySeconds && { minReadySeconds };

/** No source file knows this kind. Its partition counts new pods, and its status has no current revision. */
export const FLOCK = { apiVersion: "example.com/v1", kind: "Flock" };

const deployment = {
  kind: DEPLOYMENT,
  pods: "replicaSets",
  size: "replicas",
  spec: (scenario) => ({ progressDeadlineSeconds: 600, ...waiting(scenario) }),
  bounds: ([maxSurge, maxUnavailable], size) => rollingLimits({ maxSurge, maxUnavailable }, size),
  limits: (limits) => ({ strategy: strategyOf(limits) }),
} satisfies Partial<Style>;

const cloneSet = {
  kind: kruise("CloneSet"),
  pods: "count",
  size: "replicas",
  spec: (scenario) => ({
    updateStrategy: { type: scenario.inPlace ? "InPlaceIfPossible" : "ReCreate", partition: 0 },
    ...waiting(scenario),
  }),
  limits: ([maxSurge, maxUnavailable]) => ({ updateStrategy: { maxSurge, maxUnavailable } }),
  bounds: ([maxSurge, maxUnavailable], size) => ({
    surge: countOf(maxSurge, size),
    unavailable: countOf(maxUnavailable, size, maxSurge ? Math.floor : Math.ceil),
  }),
} satisfies Partial<Style>;

const daemonSet = {
  kind: { apiVersion: "apps/v1", kind: "DaemonSet" },
  strategy: "partition",
  pods: "nodes",
  restores: false,
  spec: (scenario) => ({ ...waiting(scenario), ...rolling({ maxSurge: 0 }) }),
  limits: withoutSurge,
  bounds: ([, maxUnavailable], size) => ({ surge: 0, unavailable: countOf(maxUnavailable || 1, size) }),
} satisfies Style;

export const STYLES = {
  batches: { ...deployment, strategy: "partition" },
  canary: { ...deployment, strategy: "canary" },
  blueGreen: { ...deployment, strategy: "blueGreen" },
  statefulSet: {
    kind: STATEFUL_SET,
    strategy: "partition",
    pods: "ordinals",
    size: "replicas",
    spec: () => ({ serviceName: "web", podManagementPolicy: "OrderedReady", ...rolling({ partition: 0 }) }),
  },
  daemonSet,
  cloneSet: { ...cloneSet, strategy: "partition" },
  cloneSetBlueGreen: { ...cloneSet, strategy: "blueGreen" },
  advancedStatefulSet: {
    kind: kruise("StatefulSet", "v1beta1"),
    strategy: "partition",
    pods: "ordinals",
    size: "replicas",
    spec: ({ inPlace }) => ({
      podManagementPolicy: "Parallel",
      ...rolling({ partition: 0, podUpdatePolicy: inPlace ? "InPlaceIfPossible" : "ReCreate" }),
    }),
    limits: withoutSurge,
    bounds: ([, most], size) => ({ surge: 0, unavailable: Math.max(1, countOf(most, size, Math.floor)) }),
  },
  advancedDaemonSet: {
    ...daemonSet,
    kind: kruise("DaemonSet"),
    spec: (scenario) => ({
      ...waiting(scenario),
      ...rolling({
        partition: 0,
        paused: false,
        rollingUpdateType: scenario.inPlace ? "InPlaceIfPossible" : "Standard",
      }),
    }),
  },
  custom: {
    kind: FLOCK,
    strategy: "partition",
    pods: "count",
    size: "size",
    restores: false,
    spec: ({ inPlace }) => ({ upgrade: { mode: inPlace ? "InPlace" : "Replace" } }),
  },
} satisfies Record<string, Style>;

export function styleOf({ style }: Pick<Shape, "style">): Style {
  return STYLES[style];
}

export function strategyOf(limits: UpdateLimits) {
  if (limits === "Recreate") return { type: limits };
  const [maxSurge, maxUnavailable] = limits;
  return { type: "RollingUpdate", rollingUpdate: { maxSurge, maxUnavailable } };
}

/** Only a Deployment can `Recreate`. The nearest for other kinds is to let every pod go at once. */
const ALL_AT_ONCE: Limits = [0, "100%"];

export function limitsIn(style: Style, limits: UpdateLimits): object {
  if (limits !== "Recreate") return style.limits?.(limits) ?? {};
  return style.kind === DEPLOYMENT ? { strategy: strategyOf(limits) } : limitsIn(style, ALL_AT_ONCE);
}

export function boundsOf(style: Style, limits: UpdateLimits, size: number) {
  return style.bounds?.(limits === "Recreate" ? ALL_AT_ONCE : limits, size) ?? { surge: 0, unavailable: 1 };
}

export function isHeld(workload): boolean {
  return workload?.metadata.annotations?.[IN_PROGRESSING] !== undefined;
}

/** A Deployment that was created paused has no pods, whatever it says. */
export function replicasOf(workload): number {
  return workload && (!workload.spec.paused || workload.status?.replicas) ? workload.spec.replicas : 0;
}

/** The fields of a spec that can stop a workload. */
export const STOPS = ["paused", "updateStrategy", "upgrade"];

/** Whether something keeps the workload's own controller from rolling it. */
export function isStopped(workload): boolean {
  const { paused, updateStrategy = {}, upgrade = {} } = workload?.spec ?? {};
  const { partition } = updateStrategy.rollingUpdate ?? updateStrategy;
  return Boolean(paused || partition || updateStrategy.type === "OnDelete" || "upTo" in upgrade);
}
