// What `sluice doctor` says of the hold policy and of shards.

import { HANDOVER, ROLLOUT } from "../../core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../../core/kusionstack-keys.ts";
import { nameOf } from "../../core/objects.ts";
import { CLASS, controllerTitle, isInShard, type Shard, shardTitle } from "../../core/shard.ts";
import { holdPolicyRefs, POLICY_WEBHOOK, policyVersion } from "../../runtime/admission/hold-policy/policy.ts";
import type { Manifest } from "../../runtime/admission/manifests.ts";
import { clashOf, configurationOf, labelled, registeredShards } from "../../runtime/admission/shards.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { listed } from "./listed.ts";

export async function holdPolicyOutcome(client: KubeClient): Promise<Outcome> {
  const refused = "new revisions are refused while the controller is down";
  const version = await policyVersion(client);
  if (!version)
    return { result: "ok", message: `the API server has no MutatingAdmissionPolicy, so ${refused}` };
  const isInForce = async (shard: Shard): Promise<boolean> => {
    const refs = [configurationOf(shard), ...holdPolicyRefs(shard, version)];
    const [configuration, ...policy] = await Promise.all(refs.map((ref) => client.get<Manifest>(ref)));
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
export async function shardOutcomes(client: KubeClient, namespace: string | undefined): Promise<Outcome[]> {
  const controllers = await registeredShards(client);
  if (controllers.length === 0) return [{ result: "unknown", message: "no controller is registered" }];
  const servesAll = controllers.some((each) => !each.class && !each.namespaces && !each.excluded);
  const selector = servesAll ? labelled(CLASS) : undefined;
  const owners = await Promise.all(
    [ROLLOUT, KUSIONSTACK_ROLLOUT, HANDOVER].map((kind) => listed(client, { ...kind, namespace, selector })),
  );
  const unserved = owners
    .flat()
    .filter((owner) => !controllers.some((each) => isInShard(owner, each)))
    .map(
      (owner): Outcome => ({
        result: "failed",
        message: `no controller serves ${nameOf(owner)} in namespace ${owner.metadata.namespace}, so its updates get no steps`,
      }),
    );
  const served = controllers.map((shard): Outcome => {
    const clash = clashOf(shard, controllers);
    return clash
      ? { result: "failed", message: clash.message }
      : { result: "ok", message: `${controllerTitle(shard)} serves ${shardTitle(shard)}` };
  });
  return [...served, ...unserved];
}

export interface Outcome {
  /** `unknown`: it could not be told, as when the caller may not read what it takes. */
  result: "ok" | "warning" | "failed" | "unknown";
  message: string;
}

export interface Diagnosis extends Outcome {
  check: string;
}
