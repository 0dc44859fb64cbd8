// A stand-in for Kruise's manager: small CRDs of our own, and a controller for one case's namespace.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { CRD, POD } from "../../../src/core/kinds.ts";
import { groupOf, isControlledBy, type Kind, refOf } from "../../../src/core/objects.ts";
import { installCrds } from "../../../src/playground/cluster/crds.ts";
import { NODES } from "../../../src/playground/nodes/scheduler.ts";
import { WorkloadModel } from "../../../src/rehearsal/cluster/workload-model.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import { crdFor, open } from "../cluster/open-crds.ts";

const STAND_IN = "playground.sluice.dev/stand-in";
const IDLE_MS = 200;

interface Place {
  client: KubeClient;
  namespace: string;
  defer: (cleanup: () => unknown) => void;
}

/**
 * Serves a kind, and runs its pods in the namespace until the case ends. A kind that is built in, or whose CRD
 * somebody else has installed, is left to its real controller.
 */
export async function runKind({ client, namespace, defer }: Place, { apiVersion, kind }: Kind) {
  if (apiVersion === "apps/v1") return;
  const crd = crdOf({ apiVersion, kind });
  const present = await client.get({ ...CRD, name: crd.metadata.name });
  if (present && !present.metadata.labels?.[STAND_IN]) return;
  await installCrds(client, [crd]);

  runModel(
    { client, namespace, defer },
    { apiVersion, kind },
    new WorkloadModel(NODES.map(({ name }) => name)),
  );
}

export function runModel({ client, namespace, defer }: Place, { apiVersion, kind }: Kind, model) {
  let running = true;
  const loop = (async () => {
    while (running) {
      const { items } = await client.list({ apiVersion, kind, namespace });
      let busy = false;
      for (const workload of items) busy = (await sync(client, model, workload).catch(ifStale)) || busy;
      if (!busy) await sleep(IDLE_MS);
    }
  })();
  defer(() => {
    running = false;
    return loop;
  });
}

/** Reads afresh each time, so it needs no memory of its own writes. Returns whether it wrote. */
async function sync(client: KubeClient, model: WorkloadModel, workload) {
  const { items } = await client.list({ ...POD, namespace: workload.metadata.namespace });
  const pods = items.filter((pod) => isControlledBy(pod, workload));
  const { create, remove, status } = model.reconcile(workload, pods, Date.now());
  for (const object of create) await client.create(object);
  for (const pod of remove) await client.delete(refOf(pod));
  const changed = !isDeepStrictEqual(status, workload.status);
  if (changed) await client.patch(refOf(workload), { status }, { type: "merge", subresource: "status" });
  return changed || create.length + remove.length > 0;
}

function ifStale(error) {
  if (![404, 409].includes(error.status)) throw error;
  return false;
}

function crdOf(kind: Kind) {
  const advancedStatefulSet = groupOf(kind) === "apps.kruise.io" && kind.kind === "StatefulSet";
  const crd = crdFor(kind, open(), advancedStatefulSet ? ["v1beta1", "v1alpha1"] : undefined);
  return { ...crd, metadata: { ...crd.metadata, labels: { [STAND_IN]: "true" } } };
}
