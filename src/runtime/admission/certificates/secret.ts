import type { Logger } from "pino";
import type { Secret } from "../../../core/kinds.ts";
import type { ObjectRef } from "../../../core/objects.ts";
import type { KubeClient } from "../../kube/client.ts";
import { isStale } from "../../kube/errors.ts";
import {
  type Circumstances,
  fromSecretData,
  type Keyring,
  nextRotation,
  promote,
  stage,
  toSecretData,
} from "./keyring.ts";

interface KeyringRequest extends Omit<Circumstances, "now"> {
  secret: ObjectRef;
  /** The keyring that this process has served so far. It is written back if the Secret was emptied or deleted. */
  known: Keyring | undefined;
}

const ATTEMPTS = 5;

/**
 * The keyring in the Secret, after any rotation that is due. If replicas rotate at once, one write wins and all use
 * that.
 */
export async function syncKeyring(
  client: KubeClient,
  request: KeyringRequest,
  log: Logger,
): Promise<Keyring> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rotate(client, request, log);
    } catch (error) {
      if (!isStale(error) || attempt === ATTEMPTS) throw error;
    }
  }
}

async function rotate(client: KubeClient, request: KeyringRequest, log: Logger): Promise<Keyring> {
  const { secret: ref, known, host } = request;
  const secret = await client.get<Secret>(ref);
  const stored = secret?.data?.["cert.pem"] ? fromSecretData(secret.data) : undefined;
  let keyring = stored ?? known ?? fromSecretData({});

  const now = Date.now();
  const trustedSince = keyring.authorities === known?.authorities ? request.trustedSince : undefined;
  const rotation = nextRotation(keyring, { host, now, trustedSince });
  if (rotation === "stage" || rotation === "replace") {
    // The X.509 library is large, and needed once a year.
    const { issue } = await import("./issue.ts");
    keyring = stage(keyring, await issue(host, now));
  }
  if (rotation === "promote" || rotation === "replace") keyring = promote(keyring);
  if (keyring === stored) return keyring;

  const data = toSecretData(keyring);
  const { apiVersion, kind, namespace, name } = ref;
  if (secret) await client.replace<Secret>({ ...secret, data });
  else await client.create<Secret>({ apiVersion, kind, metadata: { namespace, name }, data });
  log.info({ secret: name, host, rotation }, "saved the webhook certificate");
  return keyring;
}
