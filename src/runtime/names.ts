// The names of the controller's own objects. They are fixed, since each controller has a namespace of its own.

import { ownName, type Shard } from "../core/shard.ts";

/** The name of the controller's Deployment, its ServiceAccount and its roles. */
export const NAME = "sluice";
export const WEBHOOK_SERVICE = "sluice-webhook";
/** Holds the key that seals cluster guards in Releases. */
export const SEALING_SECRET = "sluice-sealing-key";

// These names are those of Kruise Rollouts. So its scripts are found, and the shared lease keeps the two controllers
// from acting at once.
export const DEFAULT_NAMESPACE = "kruise-rollout";
export const CERTIFICATE_SECRET = "kruise-rollout-webhook-certs";
export const LEASE_NAME = "71ddec2c.kruise.io";

export function certificateSecret(shard: Shard): string {
  return shard.name === undefined ? CERTIFICATE_SECRET : ownName(`${NAME}-certs`, shard);
}

export function leaseName(shard: Shard): string {
  return shard.name === undefined ? LEASE_NAME : ownName(NAME, shard);
}

export const POD_LABELS = { "app.kubernetes.io/name": NAME, "app.kubernetes.io/component": "controller" };
