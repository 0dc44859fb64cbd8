import {
  AGE,
  type Column,
  type CustomResourceDefinition,
  defineCrd,
  type VersionDefinition,
} from "../../../core/crd.ts";
import { batchReleaseSchema } from "./batch-release.ts";
import { rolloutHistorySchema } from "./rollout-history.ts";
import { rolloutSchema } from "./rollout.ts";
import { trafficRoutingSchema } from "./traffic-routing.ts";
import { alphaBatchReleaseSchema } from "./v1alpha1/batch-release.ts";
import { alphaRolloutSchema } from "./v1alpha1/rollout.ts";

const STATUS: Column = { name: "STATUS", type: "string", jsonPath: ".status.phase" };
const MESSAGE: Column = { name: "MESSAGE", type: "string", jsonPath: ".status.message" };

function rolloutColumns(progress: string): Column[] {
  return [
    STATUS,
    { name: "CANARY_STEP", type: "integer", jsonPath: `${progress}.currentStepIndex` },
    { name: "CANARY_STATE", type: "string", jsonPath: `${progress}.currentStepState` },
    { name: "NEEDS", type: "string", jsonPath: ".status.conditions[?(@.type=='NeedsPerson')].reason" },
    MESSAGE,
    AGE,
  ];
}

function batchReleaseColumns(workloadRef: string): Column[] {
  return [
    { name: "KIND", type: "string", jsonPath: `${workloadRef}.kind` },
    { name: "PHASE", type: "string", jsonPath: ".status.phase" },
    { name: "BATCH", type: "integer", jsonPath: ".status.canaryStatus.currentBatch" },
    { name: "BATCH-STATE", type: "string", jsonPath: ".status.canaryStatus.batchState" },
    MESSAGE,
    AGE,
  ];
}

/** The last version is the stored one. */
function kruiseCrd(
  kind: string,
  plural: string,
  versions: Pick<VersionDefinition, "name" | "schema" | "columns">[],
): CustomResourceDefinition {
  return defineCrd({
    group: "rollouts.kruise.io",
    kind,
    plural,
    versions: versions.map((version) => ({
      ...version,
      storage: version === versions.at(-1),
      statusSubresource: true,
    })),
  });
}

export function rolloutCrd(): CustomResourceDefinition {
  return kruiseCrd("Rollout", "rollouts", [
    { name: "v1alpha1", schema: alphaRolloutSchema, columns: rolloutColumns(".status.canaryStatus") },
    { name: "v1beta1", schema: rolloutSchema, columns: rolloutColumns(".status") },
  ]);
}

export function batchReleaseCrd(): CustomResourceDefinition {
  return kruiseCrd("BatchRelease", "batchreleases", [
    {
      name: "v1alpha1",
      schema: alphaBatchReleaseSchema,
      columns: batchReleaseColumns(".spec.targetReference.workloadRef"),
    },
    { name: "v1beta1", schema: batchReleaseSchema, columns: batchReleaseColumns(".spec.workloadRef") },
  ]);
}

export function trafficRoutingCrd(): CustomResourceDefinition {
  return kruiseCrd("TrafficRouting", "trafficroutings", [
    { name: "v1alpha1", schema: trafficRoutingSchema, columns: [STATUS, MESSAGE, AGE] },
  ]);
}

export function rolloutHistoryCrd(): CustomResourceDefinition {
  return kruiseCrd("RolloutHistory", "rollouthistories", [
    { name: "v1alpha1", schema: rolloutHistorySchema, columns: [] },
  ]);
}
