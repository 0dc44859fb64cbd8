import { z } from "zod";
import { anyValue, type CustomResourceDefinition, flag, int64, intOrString } from "../../core/crd.ts";
import type { WithSpec } from "../../core/kinds.ts";
import { condition, READY_COLUMNS, sluiceCrd } from "../../core/sluice-crd.ts";

/** Paths end up in the CEL conditions of webhooks, so their names are plain words. */
const path = z
  .string()
  .regex(/^(spec|status)(\.[A-Za-z][A-Za-z0-9_]*)+$/, "must be names joined by dots, such as spec.replicas");

const switchValue = anyValue as z.ZodType<boolean | string | number, boolean | string | number>;

const partition = z.object({
  path,
  counts: z
    .enum(["oldPods", "newPods", "ordinals"])
    .describe("The pods that it keeps, the pods that it updates, or the lowest ordinal that it updates."),
  hold: intOrString.describe("The value that keeps every pod, however many are added."),
  percentages: z
    .boolean()
    .optional()
    .describe("It may be a percentage, which rounds up. Under 100% it lets at least one of several pods go."),
  ignoredWith: path.optional().describe("When this field is set, the kind ignores its partition."),
  unordered: path.optional().describe("When this field is set, it counts old pods after all."),
  firstOrdinal: path.optional(),
  reservedOrdinals: path.optional().describe('Ordinals that have no pod: numbers, and ranges such as "3-5".'),
});

const reported = z.object({
  observedGeneration: path.default("status.observedGeneration"),
  pods: path.default("status.replicas"),
  updated: path.default("status.updatedReplicas"),
  updatedReady: path.optional().describe("For a controller that knows more about readiness than pods show."),
  failures: z
    .array(z.string())
    .optional()
    .describe("The types in status.conditions that say why it cannot make or update a pod."),
});

const layout = z.object({
  replicas: path.default("spec.replicas").describe("How many pods it wants. Absent from a spec means 1."),
  selector: path.default("spec.selector"),
  template: path.default("spec.template"),
  status: reported.default(reported.parse({})).describe("What the kind's own controller reports."),
  revisionLabel: z
    .string()
    .default("controller-revision-hash")
    .describe("The pod label that names a revision. {name} stands for the workload's name."),
  revisions: z
    .object({
      latest: path.describe("The revision of the template."),
      current: path
        .optional()
        .describe("What a pod behind the partition comes back as. Absent when it may be the latest."),
      short: z.boolean().optional().describe("A revision goes by the part of its name after the last dash."),
    })
    .optional(),
  pause: z
    .object({
      path,
      value: switchValue,
      resumed: switchValue.optional().describe("Lifts the pause. Without it, the field is removed."),
    })
    .optional(),
  strategy: z
    .object({
      path,
      rolling: z.string(),
      exempt: z.boolean().optional().describe("An update that does not roll is not held."),
    })
    .optional()
    .describe("Chooses between rolling and other ways to update."),
  partition: partition.optional(),
  maxUnavailable: path.optional().describe("How many pods Sluice may evict at once. Absent means 1."),
  availability: z
    .object({ minReadySeconds: path, pods: path })
    .optional()
    .describe("With minReadySeconds set, only this many of the ready pods count as available."),
  availableLabel: z.string().optional().describe("A ready pod serves only once it has this label."),
  replaceLabel: z
    .string()
    .optional()
    .describe("A pod label that has the kind's own controller replace the pod, within the user's limits."),
  inPlace: z.boolean().optional().describe("A pod may change its revision and keep its name."),
  podOwner: z.string().optional().describe("The kind that owns the pods, if this one only changes them."),
  notCopied: z.array(path).optional().describe("Fields that a canary copy must not have."),
});

export const profileSpec = z.object({
  apiVersion: z
    .string()
    .regex(/^[a-z0-9.-]+\/[a-z0-9]+$/, "must be a group and a version, such as example.com/v1")
    .describe("The version that the paths are those of."),
  kind: z.string().regex(/^[A-Za-z][A-Za-z0-9]*$/, "must be the name of a kind"),
  ...layout.shape,
});

export const kindProfile = profileSpec.extend({
  resource: z.string(),
  workloadType: z.string().describe("The value of the label that opts the kind into admission."),
  returnsAsLatest: flag.describe(
    "A pod that is removed comes back as the template, whatever the partition says.",
  ),
});

const profileStatus = z.object({
  observedGeneration: int64.optional(),
  conditions: z.array(condition).optional(),
});

export type Partition = z.infer<typeof partition>;
export type WorkloadProfileSpec = z.infer<typeof profileSpec>;
export type WorkloadProfileInput = z.input<typeof profileSpec>;
export type WorkloadProfile = WithSpec<WorkloadProfileSpec, z.infer<typeof profileStatus>>;

export function workloadProfileCrd(): CustomResourceDefinition {
  return sluiceCrd({
    kind: "WorkloadProfile",
    scope: "Cluster",
    schema: z
      .object({ spec: profileSpec, status: profileStatus.optional() })
      .describe("Teaches Sluice a kind of workload. It has the name of that kind's CRD."),
    columns: [{ name: "KIND", type: "string", jsonPath: ".spec.kind" }, ...READY_COLUMNS],
  });
}
