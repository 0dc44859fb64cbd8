// The ways to have a controller release an application in steps.
import type { Rollout } from "../src/apis/kruise/schema/rollout.ts";
import { type Deployment, RELEASE, ROLLOUT } from "../src/core/kinds.ts";
import type { Kind, KubeObject } from "../src/core/objects.ts";
import { type App, rollout, type RolloutOptions } from "../src/playground/manifests.ts";
import type { Release } from "../src/release/schema.ts";

/** The share of new pods in each batch. No batch pauses. */
export const PERCENTS = [10, 30, 60, 100];

export interface Method<Report extends KubeObject = KubeObject> {
  /** What takes the place of a plain Deployment. */
  workload?(deployment: Deployment): KubeObject;
  /** What the applications need beside their workloads. */
  objects(apps: [App, ...App[]]): KubeObject[];
  /** The kind that shows an application's state. */
  report: Kind;
  /** Absent if there is no report before the first release. */
  isAtRest?(report: Report): boolean;
  hasSucceeded(report: Report): boolean;
}

export function asRollout(plan: RolloutOptions): Method<Rollout> {
  const isAtRest = ({ status }: Rollout): boolean => status?.phase === "Healthy";
  return {
    objects: (apps) => apps.map((app) => rollout(app, plan)),
    report: ROLLOUT,
    isAtRest,
    hasSucceeded: (each) =>
      isAtRest(each) &&
      (each.status?.conditions ?? []).some(({ type, status }) => type === "Succeeded" && status === "True"),
  };
}

export const BATCHES: RolloutOptions = {
  style: "partition",
  steps: PERCENTS.map((percent) => ({ replicas: `${percent}%`, pause: { duration: 0 } })),
};

export const AS_ROLLOUT = asRollout(BATCHES);

export const UNDER_POLICY: Method<Release> = {
  workload: ({ metadata, ...rest }) => ({
    ...rest,
    metadata: { ...metadata, labels: { "sluice.dev/policy": "batches" } },
  }),
  objects: ([{ namespace }]) => [
    {
      apiVersion: RELEASE.apiVersion,
      kind: "RolloutPolicy",
      metadata: { namespace, name: "batches" },
      spec: { style: "Partition", steps: PERCENTS.map((percent) => ({ pods: `${percent}%` })) },
    },
  ],
  report: RELEASE,
  hasSucceeded: ({ status: { progress } }) =>
    progress.outcome === "Promoted" && progress.endedAt !== undefined,
};
