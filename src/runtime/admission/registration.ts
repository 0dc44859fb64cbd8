import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import { SECRET } from "../../core/kinds.ts";
import { type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import type { KubeClient, ListQuery } from "../kube/client.ts";
import { backoff, follow, sleep } from "../kube/delay.ts";
import { isStale, messageOf } from "../kube/errors.ts";
import { caBundleOf, type KeyPair, type Keyring } from "./certificates/keyring.ts";
import { syncKeyring } from "./certificates/secret.ts";
import { enforcementPolicies } from "./enforcement/policy.ts";
import { hostOf } from "./endpoint.ts";
import { holdPolicy, policyVersion } from "./workloads/hold-policy/policy.ts";
import {
  clientConfigsOf,
  type Installation,
  type AdmissionObject,
  manifests,
  releasePolicyRef,
} from "./manifests.ts";
import { remadePolicy } from "./workloads/remade-policy.ts";
import { clashOf, registeredShards } from "./shards.ts";

interface RegistrationOptions extends Omit<Installation, "caBundle"> {
  client: KubeClient;
  log: Logger;
  secretName: string;
  /** More names for the certificate. */
  otherHosts: string[];
  /** Called with each certificate to serve, before the API server hears of it. */
  serve: (pair: KeyPair) => void;
}

/** How often a rotation that is under way is looked at. */
const ROTATION_CHECK_MS = 2000;
const IDLE_CHECK_MS = 10 * 60_000;
const POLICY_TRIES = 6;

/** Keeps the API server able to call us: our certificate, and the objects that name our webhooks. */
export class Registration {
  readonly #options: RegistrationOptions;
  readonly #secret: ObjectRef;
  #keyring: Keyring | undefined;
  #trustedSince: number | undefined;

  constructor(options: RegistrationOptions) {
    this.#options = options;
    this.#secret = { ...SECRET, namespace: options.namespace, name: options.secretName };
  }

  /**
   * Creates or overwrites every admission object, also those that Kruise Rollouts made. Their labels and annotations
   * stay.
   */
  async install(): Promise<void> {
    const { client, namespace, user, shard = {} } = this.#options;
    const clash = clashOf(shard, await registeredShards(client));
    if (clash) throw clash;
    const caBundle = caBundleOf(await this.#syncKeyring());
    for (const manifest of manifests({ ...this.#options, caBundle })) {
      try {
        await createOrOverwrite(client, manifest);
      } catch (cause) {
        const what = `${manifest.kind} ${manifest.metadata.name}`;
        throw new Error(`cannot install the ${what}: ${messageOf(cause)}`, { cause });
      }
    }
    await this.#installHoldPolicy(await policyVersion(client));
    await this.#installRemadePolicy();
    await this.#installWithParameters(enforcementPolicies(shard, namespace, user));
  }

  async #installRemadePolicy(): Promise<void> {
    const { log, namespace, shard = {} } = this.#options;
    await this.#installWithParameters(remadePolicy(shard, namespace)).catch((error: unknown) => {
      const otherwise = "a workload that is made again while the controller is down will not be held";
      log.warn({ cause: messageOf(error) }, `cannot install a policy: ${otherwise}`);
    });
  }

  /** The API server accepts a policy only once it serves the kind of its parameters, a moment after the CRD is made. */
  async #installWithParameters(policies: AdmissionObject[]): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        for (const manifest of policies) await createOrOverwrite(this.#options.client, manifest);
        return;
      } catch (cause) {
        if (tries === POLICY_TRIES)
          throw new Error(`cannot install an admission policy: ${messageOf(cause)}`, { cause });
        await setTimeout(backoff(tries, 100, 2000));
      }
    }
  }

  /** A failure is only logged: the webhooks hold updates without this policy, as long as we are up. */
  async #installHoldPolicy(version: string | undefined): Promise<void> {
    const { log, namespace, shard = {} } = this.#options;
    const otherwise = "new revisions will be refused while the controller is down";
    if (!version) return log.info(`the API server has no MutatingAdmissionPolicy: ${otherwise}`);
    try {
      await this.#installWithParameters(holdPolicy(version, shard, namespace));
      log.info({ version }, "the API server will hold new revisions while the controller is down");
    } catch (error) {
      log.warn({ cause: messageOf(error) }, `cannot install the MutatingAdmissionPolicy: ${otherwise}`);
    }
  }

  /**
   * Until the signal aborts: rotates the certificate, restores the CA bundle, and restores a webhook configuration
   * that was deleted or emptied.
   * Edited webhooks are left alone, since during an upgrade the edit may be a newer replica's.
   */
  async maintain(signal: AbortSignal): Promise<void> {
    const { log } = this.#options;
    const callers = manifests(this.#options)
      .filter((manifest) => clientConfigsOf(manifest).length > 0)
      .map(refOf);
    for (let failures = 0; !signal.aborted; ) {
      try {
        await this.#repairAndWait(callers, signal);
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        if (!isStale(error)) log.warn({ cause: messageOf(error) }, "cannot keep up the webhook certificate");
        failures++;
      }
      // It waits after a success too, so that a tool which keeps wiping the bundle does not cause a busy loop.
      await sleep(backoff(failures, 100, 10_000), signal);
    }
  }

  async #repairAndWait(callers: ObjectRef[], signal: AbortSignal): Promise<void> {
    const { client, log } = this.#options;
    const read = async (ref: ObjectRef): Promise<WatchedObject> => {
      const { name, ...collection } = ref;
      const query = { ...collection, fieldSelector: `metadata.name=${name}` };
      const { items, resourceVersion } = await client.list<AdmissionObject>(query, { signal });
      return { ref, query, resourceVersion, object: items[0] };
    };
    // These are read before the keyring. If another replica writes a newer bundle in between, our write fails its
    // version check.
    const observed = await Promise.all(callers.map(read));
    const secret = await read(this.#secret);
    const keyring = await this.#syncKeyring();

    for (const { ref, object } of observed) {
      const isEmptied = ref.kind.endsWith("WebhookConfiguration") && !object?.webhooks?.length;
      if (isEmptied) await this.#restoreWebhooks(ref, caBundleOf(keyring));
      else if (object) await this.#restoreBundle(object, caBundleOf(keyring));
      else log.warn({ kind: ref.kind, name: ref.name }, "deleted: restart the controller to restore it");
    }
    this.#trustedSince ??= Date.now();
    await untilChanged(
      client,
      [secret, ...observed],
      keyring.next ? ROTATION_CHECK_MS : IDLE_CHECK_MS,
      signal,
    );
  }

  async #restoreWebhooks(ref: ObjectRef, caBundle: string): Promise<void> {
    const { client, log, shard = {} } = this.#options;
    const about = { kind: ref.kind, name: ref.name };
    if (!(await client.get(releasePolicyRef(shard), { urgent: true })))
      return log.warn(
        about,
        "Sluice was uninstalled, and holds no update: stop the controller, or restart it",
      );
    const wanted = manifests({ ...this.#options, caBundle }).filter((each) => sameKind(each, ref));
    for (const manifest of wanted) await createOrOverwrite(client, manifest);
    this.#trustedSince = undefined;
    log.warn(about, "restored the webhooks, which had been deleted");
  }

  async #restoreBundle(object: AdmissionObject, caBundle: string): Promise<void> {
    const { client, log } = this.#options;
    const changes = clientConfigsOf(object)
      .filter(([, config]) => config.caBundle !== caBundle)
      .map(([pointer]) => ({ op: "add", path: `${pointer}/caBundle`, value: caBundle }));
    if (changes.length === 0) return;
    this.#trustedSince = undefined;
    const sameVersion = {
      op: "replace",
      path: "/metadata/resourceVersion",
      value: object.metadata.resourceVersion,
    };
    await client.patch(refOf(object), [sameVersion, ...changes], { type: "json", urgent: true });
    log.info({ kind: object.kind, name: object.metadata.name }, "set the CA bundle");
  }

  async #syncKeyring(): Promise<Keyring> {
    const { client, log, endpoint, otherHosts, serve } = this.#options;
    const known = this.#keyring;
    const host = [hostOf(endpoint), ...otherHosts];
    const request = { secret: this.#secret, host, known, trustedSince: this.#trustedSince };
    const keyring = await syncKeyring(client, request, log);
    if (keyring.serving.cert !== known?.serving.cert) serve(keyring.serving);
    if (keyring.authorities !== known?.authorities) this.#trustedSince = undefined;
    this.#keyring = keyring;
    return keyring;
  }
}

interface WatchedObject {
  ref: ObjectRef;
  query: ListQuery;
  resourceVersion: string;
  object: AdmissionObject | undefined;
}

/**
 * It does not use an apply for an object that exists: that would merge the lists, and keep webhooks that are not
 * ours.
 */
export async function createOrOverwrite(
  client: Pick<KubeClient, "get" | "createByName" | "patch">,
  manifest: AdmissionObject,
): Promise<void> {
  if (!(await client.get(refOf(manifest)))) {
    try {
      await client.createByName(manifest);
      return;
    } catch (error) {
      if (!isStale(error)) throw error;
    }
  }
  const field = manifest.webhooks ? "webhooks" : "spec";
  await client.patch(refOf(manifest), [{ op: "add", path: `/${field}`, value: manifest[field] }], {
    type: "json",
  });
}

/** Returns when one of the objects changes, a watch ends, or the time is up. */
async function untilChanged(
  client: KubeClient,
  observed: WatchedObject[],
  ms: number,
  signal: AbortSignal,
): Promise<void> {
  const waiting = new AbortController();
  setMaxListeners(0, waiting.signal);
  const unfollow = follow(waiting, signal);
  const changes = observed.map(async ({ query, resourceVersion }) => {
    for await (const { type } of client.watch(query, resourceVersion, waiting.signal)) {
      if (type !== "BOOKMARK") return;
    }
  });
  try {
    await Promise.race([sleep(ms, waiting.signal), ...changes]);
  } finally {
    unfollow();
    waiting.abort();
  }
}
