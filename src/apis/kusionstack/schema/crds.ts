import type { z } from "zod";
import { AGE, type Column, type CustomResourceDefinition, defineCrd } from "../../../core/crd.ts";
import { KUSIONSTACK } from "../../../core/kusionstack-keys.ts";
import { rolloutSchema, strategySchema } from "./rollout.ts";
import { runSchema, scaleRunSchema } from "./run.ts";
import { backendRoutingSchema, topologySchema } from "./traffic.ts";

/** `paths` are the columns of `kubectl get`, by name. */
function crd(
  [kind, plural, shortName]: [string, string, string],
  schema: z.ZodObject,
  paths?: Record<string, string>,
): CustomResourceDefinition {
  const columns = Object.entries(paths ?? {}).map(
    ([name, jsonPath]): Column => ({ name, type: "string", jsonPath }),
  );
  return defineCrd({
    group: KUSIONSTACK,
    kind,
    plural,
    shortNames: [shortName],
    versions: [
      {
        name: "v1alpha1",
        schema,
        storage: true,
        columns: paths ? [...columns, AGE] : [],
        statusSubresource: "status" in schema.shape,
      },
    ],
  });
}

function runColumns(batches: string): Record<string, string> {
  return {
    "Batch Index": `${batches}.currentBatchIndex`,
    "Batch State": `${batches}.currentBatchState`,
    Error: ".status.error.code",
  };
}

export function kusionStackCrds(): CustomResourceDefinition[] {
  return [
    crd(["Rollout", "rollouts", "ro"], rolloutSchema, {
      Available: ".status.conditions[?(@.type=='Available')].status",
      Phase: ".status.phase",
      ID: ".status.rolloutID",
      Stalled: ".status.conditions[?(@.type=='Stalled')].reason",
    }),
    crd(["RolloutStrategy", "rolloutstrategies", "ros"], strategySchema),
    crd(["RolloutRun", "rolloutruns", "ror"], runSchema, {
      OWNER: ".metadata.ownerReferences[0].name",
      Phase: ".status.phase",
      "Canary State": ".status.canaryStatus.state",
      ...runColumns(".status.batchStatus"),
    }),
    crd(["ScaleRun", "scaleruns", "scr"], scaleRunSchema, {
      Phase: ".status.phase",
      ...runColumns(".status.batches"),
    }),
    crd(["TrafficTopology", "traffictopologies", "ttopo"], topologySchema, {
      TYPE: ".spec.trafficType",
      SERVICE: ".spec.backend.name",
      Routes: ".spec.routes[*].name",
      BACKEND_ROUTINGS: ".status.topologies[*].backendRoutingName",
    }),
    crd(["BackendRouting", "backendroutings", "bkr"], backendRoutingSchema, {
      TYPE: ".spec.trafficType",
      BACKEND: ".spec.backend.name",
      ROUTES: ".spec.routes[*].name",
      STABLE: ".status.backends.stable.name",
      CANARY: ".status.backends.canary.name",
    }),
  ];
}
