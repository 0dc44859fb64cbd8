import { randomBytes } from "node:crypto";
import type { Logger } from "pino";
import { type Secret, SECRET } from "../../core/kinds.ts";
import type { KubeClient } from "../kube/client.ts";
import { backoff, sleep } from "../kube/delay.ts";
import { isStale, messageOf } from "../kube/errors.ts";
import { SEALING_SECRET } from "../names.ts";

interface Home {
  client: KubeClient;
  namespace: string;
  log: Logger;
}

/**
 * The key that encrypts the private parts of cluster guards in Releases. It is made when first needed. This tries
 * until `signal` aborts.
 */
export async function sealingKey(
  { client, namespace, log }: Home,
  signal: AbortSignal,
): Promise<string | undefined> {
  const metadata = { namespace, name: SEALING_SECRET };
  for (let failures = 0; !signal.aborted; failures++) {
    try {
      const data = { key: randomBytes(32).toString("base64") };
      const secret =
        (await client.get<Secret>({ ...SECRET, ...metadata })) ??
        (await client.create<Secret>({ ...SECRET, metadata, data }));
      return secret.data?.key;
    } catch (error) {
      if (!isStale(error))
        log.warn({ cause: messageOf(error) }, `cannot read or create Secret ${SEALING_SECRET}`);
      await sleep(backoff(failures, 100, 10_000), signal);
    }
  }
  return undefined;
}
