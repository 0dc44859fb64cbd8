// Checks that the API server reaches our webhooks, with one dry-run request that passes through all three kinds.
// A v1alpha1 Rollout is converted, the mutating webhook signs it, and the validating webhook refuses it with a
// message that quotes the signature.
// With Kruise's API off, a RolloutGuard is sent instead. A shard converts nothing, so its Rollout is in v1beta1.

import { type GroupsOff, isOn } from "../../apis/groups.ts";
import { V1ALPHA1 } from "../../apis/kruise/schema/conversion.ts";
import { ROLLOUT, ROLLOUT_GUARD } from "../../core/kinds.ts";
import { type KubeObject, mark } from "../../core/objects.ts";
import type { Shard } from "../../core/shard.ts";
import type { KubeClient } from "../kube/client.ts";
import { messageOf } from "../kube/errors.ts";
import { all, has, label, not } from "./cel.ts";
import { type Endpoint, originOf, PATHS } from "./endpoint.ts";
import type { AdmissionResult } from "./review.ts";
import { OPTIONAL, REQUIRED, updatesOf, type Webhook } from "./webhook.ts";

/** Its value says whose probe it is. */
const PROBE_LABEL = "sluice.dev/probe";
const SIGNATURE = "sluice.dev/probe-reached";

/**
 * Keeps other webhooks off the probe. It must reach only the controller that sent it, though others may serve the
 * namespace.
 */
export const NOT_A_PROBE = {
  name: "not-a-probe",
  expression: not(all("has(request.dryRun) && request.dryRun", "oldObject == null", has(label(PROBE_LABEL)))),
};

const PROBED = [
  { name: "probe.sluice.dev", kind: ROLLOUT, resource: "rollouts", path: PATHS.rollout },
  { name: "probe.guards.sluice.dev", kind: ROLLOUT_GUARD, resource: "rolloutguards", path: PATHS.guard },
];

function labelsOf({ name }: Shard): Record<string, string> {
  return { [PROBE_LABEL]: name === undefined ? "true" : `shard-${name}` };
}

export function probeWebhooks(shard: Shard, type: "Mutating" | "Validating"): Webhook[] {
  return PROBED.map(({ name, kind, resource, path }) => ({
    name,
    ...(type === "Mutating" ? { ...OPTIONAL, path: PATHS.probe } : { ...REQUIRED, path }),
    rules: [{ ...updatesOf({ ...kind, resource }), operations: ["CREATE"] }],
    objectSelector: { matchLabels: labelsOf(shard) },
  }));
}

/** Why the API server does not reach our webhooks at this endpoint, or nothing if it does. */
export async function probe(
  client: KubeClient,
  namespace: string,
  endpoint: Endpoint,
  { groupsOff = [], shard = {} }: { groupsOff?: GroupsOff; shard?: Shard } = {},
): Promise<string | undefined> {
  const metadata = { namespace, name: "sluice-probe", labels: labelsOf(shard) };
  const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "sluice-probe" };
  const strategy = { canary: { steps: [{ replicas: 1 }] } };
  const rollout =
    shard.name === undefined
      ? { ...ROLLOUT, apiVersion: V1ALPHA1, metadata, spec: { objectRef: { workloadRef }, strategy } }
      : { ...ROLLOUT, metadata, spec: { workloadRef, strategy } };
  const guard = { ...ROLLOUT_GUARD, metadata, spec: { rollouts: ["sluice-probe"] } };
  try {
    await client.create<KubeObject>(isOn(rollout, groupsOff) ? rollout : guard, { dryRun: true });
    return "the validating webhook was not called";
  } catch (error) {
    const message = messageOf(error);
    return message.endsWith(answer(originOf(endpoint), endpoint)) ? undefined : message;
  }
}

export function signProbe(rollout: KubeObject, endpoint: Endpoint): AdmissionResult {
  const object = structuredClone(rollout);
  mark(object, "annotations", { [SIGNATURE]: originOf(endpoint) });
  return { object };
}

/** The refusal that answers a probe. Undefined for an object that is not a probe. */
export function answerProbe({ metadata }: KubeObject, endpoint: Endpoint): AdmissionResult | undefined {
  if (metadata.labels?.[PROBE_LABEL] === undefined) return undefined;
  return { refusal: answer(metadata.annotations?.[SIGNATURE] ?? "none", endpoint) };
}

function answer(signature: string, endpoint: Endpoint): string {
  const reached = `mutating webhook: ${signature}, validating webhook: ${originOf(endpoint)}`;
  return `the label ${PROBE_LABEL} is kept for Sluice's readiness probe (${reached})`;
}
