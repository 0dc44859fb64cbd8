import { pino } from "pino";
import { POD } from "../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../core/objects.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { ObjectCache } from "../../runtime/kube/cache/cache.ts";
import { trim } from "../../runtime/kube/cache/trim.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { follow, sleep } from "../../runtime/kube/delay.ts";

/** Changes come in bursts, and a person needs to see only how each ends. */
const GATHER_MS = 100;

/** The most that a timer can hold. */
export const FOREVER_MS = 2 ** 31 - 1;

/** A cache that holds only what is read. `onTrouble` hears of a watch that failed, and is being tried again. */
export function openCache(client: KubeClient, onTrouble: (message: string) => void = () => {}): ObjectCache {
  const write = (line: string): void => {
    const { msg } = JSON.parse(line) as { msg: string };
    // A list that is forbidden is no outage: the reader gets a `Problem`, and may do without that kind.
    if (!/^cannot list .* is forbidden/.test(msg)) onTrouble(msg);
  };
  return new ObjectCache(client, {
    shared: [],
    trim: keepingImages,
    log: pino({ level: "warn" }, { write }),
  });
}

/** Trims objects as the controller's cache does, but keeps a pod's spec, to show its images. */
function keepingImages(object: KubeObject): KubeObject {
  return sameKind(object, POD) ? { ...trim(object), spec: object.spec } : trim(object);
}

/** Runs `read` on the cluster as it is now. */
export async function readOnce<T>(client: KubeClient, read: (snapshot: Snapshot) => T): Promise<T> {
  const cache = openCache(client);
  try {
    return await cache.read("once", read, () => {});
  } finally {
    cache.stop();
  }
}

export interface FollowOptions {
  signal?: AbortSignal;
  onTrouble?: (message: string) => void;
}

/** Yields the result of `read` at once, and then whenever it changes, until the signal aborts. */
export async function* readLive<T>(
  client: KubeClient,
  read: (snapshot: Snapshot) => T,
  { signal = new AbortController().signal, onTrouble }: FollowOptions = {},
): AsyncGenerator<T> {
  const cache = openCache(client, onTrouble);
  const stop = (): void => cache.stop();
  signal.addEventListener("abort", stop);
  try {
    for (let shown: string | undefined; !signal.aborted; await sleep(GATHER_MS, signal)) {
      const changed = new AbortController();
      const value = await cache.read("live", read, () => changed.abort());
      const text = JSON.stringify(value);
      if (text !== shown) yield value;
      shown = text;
      const unfollow = follow(changed, signal);
      await sleep(FOREVER_MS, changed.signal);
      unfollow();
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
  }
}
