import { AGE, type Column, defineCrd, type VersionDefinition } from "../../../core/crd.ts";
import { BATCH_RELEASE, ROLLOUT, ROLLOUT_HISTORY, TRAFFIC_ROUTING } from "../../../core/kinds.ts";
import { groupOf, type Kind } from "../../../core/objects.ts";
import type { ApiKind } from "../../kind.ts";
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
function defined(
  { apiVersion, kind }: Kind,
  plural: string,
  versions: Pick<VersionDefinition, "name" | "schema" | "columns">[],
): ApiKind {
  const complete = versions.map((each) => ({
    ...each,
    storage: each === versions.at(-1),
    statusSubresource: true,
  }));
  const crd = () => defineCrd({ group: groupOf({ apiVersion }), kind, plural, versions: complete });
  return { apiVersion, kind, plural, crd };
}

export const ROLLOUT_CRD = defined(ROLLOUT, "rollouts", [
  { name: "v1alpha1", schema: alphaRolloutSchema, columns: rolloutColumns(".status.canaryStatus") },
  { name: "v1beta1", schema: rolloutSchema, columns: rolloutColumns(".status") },
]);

export const BATCH_RELEASE_CRD = defined(BATCH_RELEASE, "batchreleases", [
  {
    name: "v1alpha1",
    schema: alphaBatchReleaseSchema,
    columns: batchReleaseColumns(".spec.targetReference.workloadRef"),
  },
  { name: "v1beta1", schema: batchReleaseSchema, columns: batchReleaseColumns(".spec.workloadRef") },
]);

export const TRAFFIC_ROUTING_CRD = defined(TRAFFIC_ROUTING, "trafficroutings", [
  { name: "v1alpha1", schema: trafficRoutingSchema, columns: [STATUS, MESSAGE, AGE] },
]);

export const ROLLOUT_HISTORY_CRD = defined(ROLLOUT_HISTORY, "rollouthistories", [
  { name: "v1alpha1", schema: rolloutHistorySchema, columns: [] },
]);
