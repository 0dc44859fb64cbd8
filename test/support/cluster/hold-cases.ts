// Workloads in each state of a release, and the ways that users update them.
import { DETACH } from "../../../src/core/keys.ts";
import { DEPLOYMENT } from "../../../src/core/kinds.ts";
import * as keys from "../../../src/core/kruise-keys.ts";
import { type KubeObject, mark, refOf } from "../../../src/core/objects.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import { writeBatchStrategy } from "../../../src/workloads/deployment/strategy.ts";
import { builtInProfile, CLONE_SET, POD_DECORATION } from "../../../src/workloads/profiles/built-in.ts";
import { writeField } from "../../../src/workloads/profiles/profile.ts";
import { LAST_APPLIED } from "../../../src/workloads/holding/stated.ts";
import {
  CLONE_SET_SETTINGS,
  DEPLOYMENT_SETTINGS,
  startSurge,
} from "../../../src/workloads/drivers/surge/settings.ts";
import { KINDS } from "./kinds.ts";

export const OPEN_KINDS = {
  CloneSet: KINDS.CloneSet,
  "Advanced StatefulSet": KINDS["Advanced StatefulSet"],
  "Advanced DaemonSet": KINDS["Advanced DaemonSet"],
  PodDecoration: { apiVersion: POD_DECORATION.apiVersion, kind: POD_DECORATION.kind },
};
export const WORKLOAD_KINDS = {
  Deployment: DEPLOYMENT,
  StatefulSet: KINDS.StatefulSet,
  DaemonSet: KINDS.DaemonSet,
  ...OPEN_KINDS,
};

interface State {
  kinds?: string[];
  rollout?: "none" | "disabled";
  /** It has a policy's label in place of a Rollout. */
  hasPolicy?: true;
  /** A new revision is held, and the controller has then made this change. */
  release?: (draft: any) => void;
}

export const STATES: Record<string, State> = {
  idle: {},
  "without a Rollout": { rollout: "none" },
  "with a disabled Rollout": { rollout: "disabled", kinds: ["Deployment", "StatefulSet"] },
  "with a policy": { hasPolicy: true, kinds: ["Deployment", "StatefulSet", "DaemonSet", "CloneSet"] },
  held: { release() {} },
  "in a step": {
    kinds: ["StatefulSet", ...Object.keys(OPEN_KINDS)],
    release(draft) {
      mark(draft, "annotations", { [keys.CONTROL_INFO]: "{}" });
      writeField(draft, builtInProfile(draft)!.partition!.path, 1);
    },
  },
  "in batches": {
    kinds: ["Deployment"],
    release(draft) {
      const { rollingUpdate } = draft.spec.strategy;
      writeBatchStrategy(draft, { rollingStyle: "Partition", rollingUpdate, partition: 1 });
      mark(draft, "labels", { [keys.ADVANCED_DEPLOYMENT]: "true" });
      draft.spec.strategy = { type: "Recreate" };
    },
  },
  "in blue-green": {
    kinds: ["Deployment", "CloneSet"],
    release(draft) {
      startSurge(draft, draft.kind === CLONE_SET.kind ? CLONE_SET_SETTINGS : DEPLOYMENT_SETTINGS, 1);
      delete draft.spec.paused;
    },
  },
};

/** Each changes the user's manifest, which is on v3 unless it says otherwise. */
export const EDITS: Record<string, (draft: any) => void> = {
  "a new image"() {},
  "a rollback": (draft) => (draft.spec.template.spec.containers[0].image = "shop:v1"),
  "a rollout id": (draft) => mark(draft, "annotations", { [keys.ROLLOUT_ID]: "7" }),
  "stale marks": (draft) =>
    mark(draft, "annotations", {
      [keys.IN_PROGRESSING]: '{"rolloutName":"","heldAt":"1"}',
      [keys.CONTROL_INFO]: "stale",
    }),
  "another setting"(draft) {
    const { partition } = builtInProfile(draft)!;
    if (partition) writeField(draft, partition.path, 2);
    else if (draft.kind === "DaemonSet") draft.spec.updateStrategy = { type: "OnDelete" };
    else draft.spec.strategy.rollingUpdate.maxSurge = 2;
  },
  "a full partition"(draft) {
    const { partition } = builtInProfile(draft)!;
    if (partition) writeField(draft, partition.path, partition.hold);
  },
  "no replicas"(draft) {
    if (draft.spec.replicas) draft.spec.replicas = 0;
  },
  detached: (draft) => mark(draft, "annotations", { [DETACH]: "true" }),
};

/** For the others, it makes no difference how they are written. */
export const BY_EVERY_WRITER = ["a new image", "another setting"];

const dryRun = true;

/** Each is a dry run, and gives what would be stored. */
export const WRITERS: Record<string, (client: KubeClient, manifest: any) => Promise<KubeObject>> = {
  "client-side apply"(client, manifest) {
    const annotations = { ...manifest.metadata.annotations, [LAST_APPLIED]: JSON.stringify(manifest) };
    const patch = { ...manifest, metadata: { annotations } };
    return client.patch(refOf(manifest), patch, { type: "merge", dryRun });
  },
  "server-side apply": (client, manifest) => client.apply(manifest, { dryRun }),
  async replace(client, manifest) {
    // Only Kubernetes' own kinds can be replaced without a version, and their status keeps changing it.
    const own = manifest.apiVersion === "apps/v1";
    const resourceVersion = own ? undefined : (await client.get(refOf(manifest)))!.metadata.resourceVersion;
    return client.replace({ ...manifest, metadata: { ...manifest.metadata, resourceVersion } }, { dryRun });
  },
};
