// What the CRDs of our own group share.

import { z } from "zod";
import { AGE, type Column, type CustomResourceDefinition, defineCrd, timestamp } from "./crd.ts";

export const condition = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string(),
  message: z.string(),
  lastTransitionTime: timestamp.optional(),
  lastUpdateTime: timestamp.optional(),
});

const READY = '.status.conditions[?(@.type=="Ready")]';

export const READY_COLUMNS: Column[] = [
  { name: "READY", type: "string", jsonPath: `${READY}.status` },
  { name: "MESSAGE", type: "string", jsonPath: `${READY}.message` },
];

interface Definition {
  kind: string;
  scope?: "Namespaced" | "Cluster";
  schema: z.ZodObject;
  /** The columns of `kubectl get`. `AGE` is added after them. */
  columns: Column[];
  statusSubresource?: false;
}

export function sluiceCrd({
  kind,
  scope,
  schema,
  columns,
  statusSubresource,
}: Definition): CustomResourceDefinition {
  return defineCrd({
    group: "sluice.dev",
    kind,
    plural: `${kind.toLowerCase().replace(/y$/, "ie")}s`,
    scope,
    versions: [
      {
        name: "v1alpha1",
        storage: true,
        statusSubresource: statusSubresource ?? true,
        schema,
        columns: [...columns, AGE],
      },
    ],
  });
}

export const identity = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  name: z.string(),
  uid: z.string(),
});
