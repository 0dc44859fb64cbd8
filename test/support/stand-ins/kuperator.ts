// A stand-in for Kuperator's CollaSet controller, on the model of a CloneSet's. It replaces pods, and never
// updates one in place. With other paths, it also runs a kind that Sluice's source does not mention.
import { installCrds } from "../../../src/playground/cluster/crds.ts";
import { WorkloadModel } from "../../../src/rehearsal/cluster/workload-model.ts";
import type { TestApp } from "../cluster/app.ts";
import { runModel } from "./kruise.ts";
import { crdFor, open } from "../cluster/open-crds.ts";
import { NO_DRAIN } from "../cluster/releases.ts";

export const COLLA_SET = { apiVersion: "apps.kusionstack.io/v1alpha1", kind: "CollaSet" };
const AVAILABLE = "podopslifecycle.kusionstack.io/service-available";

/** The words by which the two meanings are told apart. */
export const DESCRIPTIONS = {
  oldPods: "Partition controls the number of pods in old\nrevisions.",
  newPods: "Indicates how many pods should be\n  updated.",
};

export function collaSetCrd(description: string) {
  const byPartition = open({ partition: { type: "integer", format: "int32", description } });
  const spec = open({ updateStrategy: open({ rollingUpdate: open({ byPartition }) }) });
  return crdFor(COLLA_SET, open({ spec }));
}

export interface Disguise {
  /** The workload's replicas, template and number of old pods to keep. */
  read: (spec: any) => { replicas: number; template: object; partition: number };
  /** Its status, from a CloneSet's. */
  status: (status: any) => object;
  podLabels?: Record<string, string>;
}

/** A CloneSet's controller, behind other field names. */
export function disguisedModel({ read, status, podLabels }: Disguise) {
  const model = new WorkloadModel([]);
  const current = new Map<string, string>();
  return {
    reconcile(workload, pods, now) {
      const { replicas, template, partition } = read(workload.spec);
      const { uid } = workload.metadata;
      const spec = { replicas, template, updateStrategy: { partition, maxUnavailable: "100%" } };
      const cloneSet = { ...workload, kind: "CloneSet", spec, status: { currentRevision: current.get(uid) } };
      const round = model.reconcile(cloneSet, pods, now);
      current.set(uid, round.status.currentRevision);
      for (const { kind, metadata } of round.create) {
        metadata.ownerReferences[0].kind = workload.kind;
        if (kind === "Pod") Object.assign(metadata.labels, podLabels);
      }
      return { ...round, status: status(round.status) };
    },
  };
}

/** Serves CollaSets, and runs their pods in the namespace until the case ends. A cluster has one meaning. */
export async function runKuperator(place, counts: keyof typeof DESCRIPTIONS = "oldPods") {
  await installCrds(place.client, [collaSetCrd(DESCRIPTIONS[counts])]);
  const model = disguisedModel({
    read({ replicas = 1, template, updateStrategy }) {
      const value = updateStrategy?.rollingUpdate?.byPartition?.partition;
      const partition = counts === "oldPods" ? (value ?? 0) : Math.max(0, replicas - (value ?? replicas));
      return { replicas, template, partition };
    },
    status: ({ updateRevision, ...status }) => ({
      ...status,
      updatedRevision: updateRevision,
      updatedAvailableReplicas: status.updatedReadyReplicas,
    }),
    podLabels: { [AVAILABLE]: "true" },
  });
  runModel(place, COLLA_SET, model);
}

export function collaSet(app: TestApp, version: string, more: object = {}) {
  const { metadata, spec } = app.deployment({ version, podAnnotations: NO_DRAIN });
  return {
    ...COLLA_SET,
    metadata,
    spec: { replicas: 3, selector: spec.selector, template: spec.template, ...more },
  };
}
