// What `sluice doctor` says of the hold policy and of shards.

import { OWNER_KINDS } from "../../apis/registry.ts";
import { POLICY } from "../../core/keys.ts";
import { nameOf } from "../../core/objects.ts";
import { CLASS, controllerTitle, isInShard, type Shard, shardTitle } from "../../core/shard.ts";
import type { AdmissionObject } from "../../runtime/admission/manifests.ts";
import { clashOf, configurationOf, labelled, registeredShards } from "../../runtime/admission/shards.ts";
import {
  holdPolicyRefs,
  POLICY_WEBHOOK,
  policyVersion,
} from "../../runtime/admission/workloads/hold-policy/policy.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { listed } from "./listed.ts";
import { listWorkloads } from "./workloads.ts";

export async function diagnoseHoldPolicy(client: KubeClient): Promise<DoctorResult> {
  const refused = "new revisions are refused while the controller is down";
  const version = await policyVersion(client);
  if (!version)
    return { result: "ok", message: `the API server has no MutatingAdmissionPolicy, so ${refused}` };
  const isInForce = async (shard: Shard): Promise<boolean> => {
    const refs = [configurationOf(shard), ...holdPolicyRefs(shard, version)];
    const [configuration, ...policy] = await Promise.all(refs.map((ref) => client.get<AdmissionObject>(ref)));
    return (
      policy.every(Boolean) &&
      (configuration?.webhooks ?? []).some(({ name }) => name === POLICY_WEBHOOK.name)
    );
  };
  const shards = (await registeredShards(client)).filter(({ name }) => name !== undefined);
  const lacking: string[] = [];
  for (const shard of [{}, ...shards]) if (!(await isInForce(shard))) lacking.push(controllerTitle(shard));
  return lacking.length === 0
    ? { result: "ok", message: "the API server holds new revisions while the controller is down" }
    : {
        result: "warning",
        message: `${lacking.join(" and ")} has no hold policy in force, so ${refused}: restart it, and read its log`,
      };
}

/** Objects are looked for in `namespace`, or everywhere. */
export async function diagnoseShards(
  client: KubeClient,
  namespace: string | undefined,
): Promise<DoctorResult[]> {
  const controllers = await registeredShards(client);
  if (controllers.length === 0) return [{ result: "unknown", message: "no controller is registered" }];
  const servesAll = controllers.some((each) => !each.class && !each.namespaces && !each.excluded);
  const selector = servesAll ? labelled(CLASS) : undefined;
  const owners = await Promise.all(
    OWNER_KINDS.map(async ({ apiVersion, kind, owner }) => {
      const objects = await listed(client, { apiVersion, kind, namespace, selector });
      return objects.filter((object) => !owner.servesAnother?.(object));
    }),
  );
  const matchExpressions = [POLICY, ...(servesAll ? [CLASS] : [])].map((key) => ({
    key,
    operator: "Exists",
  }));
  const underPolicy = await listWorkloads(client, { namespace, selector: { matchExpressions } });
  const unserved = [...owners, underPolicy]
    .flat()
    .filter((owner) => !controllers.some((each) => isInShard(owner, each)))
    .map(
      (owner): DoctorResult => ({
        result: "failed",
        message: `no controller serves ${nameOf(owner)} in namespace ${owner.metadata.namespace}, so its updates get no steps`,
      }),
    );
  const served = controllers.map((shard): DoctorResult => {
    const clash = clashOf(shard, controllers);
    return clash
      ? { result: "failed", message: clash.message }
      : { result: "ok", message: `${controllerTitle(shard)} serves ${shardTitle(shard)}` };
  });
  return [...served, ...unserved];
}

export interface DoctorResult {
  /** `unknown`: the check could not be made, as when the user may not read what it needs. */
  result: "ok" | "warning" | "failed" | "unknown";
  message: string;
}

export interface Diagnosis extends DoctorResult {
  check: string;
}
