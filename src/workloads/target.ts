import { z } from "zod";
import { int32, openObject, stringMap, versioned } from "../core/crd.ts";
import type { PodTemplate } from "../core/kinds.ts";
import { identity } from "../core/sluice-crd.ts";
import { kindProfile } from "./profiles/schema.ts";
import { templateHash } from "./template.ts";

const podTemplate = openObject as z.ZodType as z.ZodType<PodTemplate>;
const mechanism = z.enum(["batches", "copy", "surge", "partition", "eviction", "recreate", "handover"]);
const templatePatch = z.object({ labels: stringMap.optional(), annotations: stringMap.optional() });

export const transfer = z.object({
  size: int32.describe("The workload's final number of pods."),
  from: int32.describe("Its pods at the start."),
  givers: z
    .array(identity.extend({ size: int32 }))
    .describe("The source, and then any earlier targets, with their sizes at the start."),
  back: int32.describe("The source's size after an abort."),
  order: z.enum(["IncreaseFirst", "DecreaseFirst"]),
});

export const target = identity.extend({
  id: z.string().describe("What the plan calls this workload."),
  cluster: z.string().optional().describe("The member cluster that it is in. Absent for the hub."),
  mechanism: versioned(mechanism, "How its pods are moved."),
  revision: z.string().describe("The revision under release."),
  fingerprint: z
    .string()
    .optional()
    .describe("Tells its template from others, should the workload be made again."),
  podLabels: stringMap.optional().describe("Finds its pods, should the workload be deleted without them."),
  images: z.array(z.string()).optional().describe("Its images, for the history."),
  stableRevision: z.string().describe("The revision that the release started from."),
  formerName: z
    .string()
    .optional()
    .describe("What Kruise Rollouts, which began the release, called the revision."),
  stableTemplate: versioned(podTemplate, "The pod template of the stable revision.").optional(),
  profile: versioned(kindProfile, "What the cluster said about the kind when the release began.").optional(),
  replicas: int32.optional().describe("With a profile, the workload's size at that time."),
  transfer: transfer.optional().describe("In a handover, where the pods come from."),
  templatePatch: templatePatch.optional().describe("Labels and annotations that only a copy's pods get."),
  scaleFrom: int32.optional().describe("In a release that only changes its size, the size that it had."),
  rollback: z.boolean().optional().describe("The release takes an unfinished one back, in steps."),
});

export type Mechanism = z.infer<typeof mechanism>;
export type Transfer = z.infer<typeof transfer>;
export type Target = z.infer<typeof target>;

export type Style = "canary" | "partition" | "blueGreen";

/** Whether the release brings another revision than the stable one. A first creation has no stable one. */
export function isUpdate({ revision, stableRevision, stableTemplate }: Target): boolean {
  if (stableRevision === "" || stableRevision === revision) return false;
  return !stableTemplate || revision !== templateHash(stableTemplate);
}

/** Whether the release only changes the number of pods, as a ScaleRun or a Handover with no source does. */
export function onlyScales({ scaleFrom, transfer }: Target): boolean {
  return scaleFrom !== undefined || transfer?.givers.length === 0;
}

/** Whether pods are replaced by others: those of an update, or of another instance. Only these can be judged or rejected. */
export function changesRevision(target: Target): boolean {
  return !onlyScales(target) && (target.transfer !== undefined || isUpdate(target));
}
