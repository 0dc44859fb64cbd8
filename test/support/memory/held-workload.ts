// A held workload and its pods on the memory cluster, with its driver.
import { POD } from "../../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../../src/core/kruise-keys.ts";
import { controllerReference, refOf } from "../../../src/core/objects.ts";
import { MemoryCluster } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { driverFor, mechanismFor } from "../../../src/workloads/drivers.ts";
import { profileFor } from "../../../src/workloads/profiles/built-in.ts";
import { readField } from "../../../src/workloads/profiles/profile.ts";

export const template = (image) => ({ spec: { containers: [{ name: "app", image }] } });

/** `pods` has a revision for each ordinal: "v1", "v1 unready", "v1 failing", or "" for no pod. */
export function scene(
  { apiVersion, kind },
  pods: string[],
  { spec = {}, status = {}, target = {} }: any = {},
) {
  const cluster = new MemoryCluster();
  const profile = profileFor({ apiVersion, kind });
  const latest = target.revision ?? "v2";
  const replicas = spec.replicas ?? pods.length;
  const held = profile.partition?.hold;
  const updateStrategy = kind === "CloneSet" ? { partition: held } : { rollingUpdate: { partition: held } };
  const workload = cluster.add({
    apiVersion,
    kind,
    metadata: { namespace: "shop", name: "web", annotations: { [IN_PROGRESSING]: "{}" } },
    spec: { replicas, selector: {}, template: template(latest), updateStrategy, ...spec },
    status: {
      observedGeneration: 1,
      currentRevision: "v1",
      updateRevision: latest,
      desiredNumberScheduled: replicas,
      ...status,
    },
  });
  const owned = (name, revision) => ({
    namespace: "shop",
    name,
    labels: { [profile.revisionLabel]: revision },
    ownerReferences: [controllerReference(workload)],
  });
  for (const [index, revision] of ["v1", "v2", "v3"].entries()) {
    const data = { spec: { template: template(revision) } };
    cluster.add({
      apiVersion: "apps/v1",
      kind: "ControllerRevision",
      metadata: owned(revision, revision),
      revision: index,
      data,
    });
  }
  for (const [ordinal, text] of pods.entries()) {
    const [revision, state] = text.split(" ");
    const conditions = [{ type: "Ready", status: state ? "False" : "True" }];
    const containerStatuses = state === "failing" ? [{ state: { waiting: { reason: "ErrImagePull" } } }] : [];
    if (revision)
      cluster.add({
        ...POD,
        metadata: owned(`web-${ordinal}`, revision),
        status: { conditions, containerStatuses },
      });
  }

  const driver = driverFor(workload, mechanismFor(workload, "partition"));
  const live = () => cluster.get<any>(refOf(workload));
  const observe = (more = {}) =>
    driver.observe(live(), {
      snapshot: cluster,
      namespace: "shop",
      target: { revision: latest, stableRevision: "v1", ...target },
      releaseId: "id",
      claimant: controllerReference(workload),
      owners: [],
      ...more,
    });
  return {
    cluster,
    live,
    observe,
    revisions: (stable?) => driver.revisions(live(), cluster, stable),
    change: (change) => cluster.update(refOf(workload), change),
    changePod: (ordinal, change) =>
      cluster.update({ ...POD, namespace: "shop", name: `web-${ordinal}` }, change),

    /** Writes until the driver rests or evicts. The workload's controller keeps up, but moves no pod. */
    settle: (goal) => {
      for (let rounds = 0; rounds < 10; rounds++) {
        const { writes } = observe().converge(goal);
        const evicted = writes.filter(({ verb }) => verb === "evict").map(({ ref }) => ref.name);
        if (writes.length === 0 || evicted.length > 0)
          return { partition: readField(live(), profile.partition?.path), evicted };
        for (const write of writes) cluster.apply(write);
        cluster.update(
          refOf(workload),
          (draft) => (draft.status.observedGeneration = draft.metadata.generation),
        );
      }
      throw new Error("the driver does not rest");
    },
  };
}
