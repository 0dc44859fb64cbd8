// A controller that only serves webhooks, for as long as the test holds its lease.
import type { Cluster } from "../../../src/playground/cluster/cluster.ts";
import { startController } from "../../../src/playground/cluster/controller.ts";
import type { Sandbox } from "../../../src/playground/sandbox.ts";
import { type AdmissionObject, MUTATING } from "../../../src/runtime/admission/manifests.ts";
import { LEASE } from "../../../src/runtime/kube/election/lease.ts";
import { leaseName } from "../../../src/runtime/names.ts";

const LONGEST_TIMEOUT_SECONDS = 30;

export const TEST_LEASE = {
  ...LEASE,
  metadata: { namespace: "default", name: leaseName({}) },
  spec: { holderIdentity: "the-test", leaseDurationSeconds: 86_400 },
};

/** It leads only if `TEST_LEASE` is not there. */
export async function startStandby(sandbox: Sandbox, { client, kubeconfigs }: Cluster, bundle: string) {
  const options = { args: ["--leader-elect"], env: { POD_NAMESPACE: "default" } };
  const controller = await startController(sandbox, { bundle, kubeconfig: kubeconfigs.sluice, ...options });

  // The API server passes over an optional webhook that is 2 s late, as one can be on a busy machine.
  const { webhooks = [] } = (await client.get<AdmissionObject>(MUTATING)) ?? {};
  const patience = webhooks.map(({ name }) => ({ name, timeoutSeconds: LONGEST_TIMEOUT_SECONDS }));
  await client.patch(MUTATING, { webhooks: patience }, { type: "strategic" });
  return controller;
}
