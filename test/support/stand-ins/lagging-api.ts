// An API for informers and the cache, whose watches can be held back or ended.
import { POD } from "../../../src/core/kinds.ts";
import type { Kind, KubeObject } from "../../../src/core/objects.ts";
import { matchesSelector } from "../../../src/core/snapshot.ts";
import type { Write } from "../../../src/core/writes.ts";
import type { CacheClient } from "../../../src/runtime/kube/cache/cache.ts";
import type { ListQuery } from "../../../src/runtime/kube/client.ts";
import { sleep } from "../../../src/runtime/kube/delay.ts";
import { nameSelector } from "../../../src/runtime/kube/selectors.ts";
import type { WatchEvent } from "../../../src/runtime/kube/watch.ts";

export function objectOf(name: string, labels: Record<string, string> = {}, kind: Kind = POD): KubeObject {
  return { ...kind, metadata: { namespace: "ns", name, labels } };
}

function selects(query: ListQuery, object?: KubeObject): object is KubeObject {
  if (object?.kind !== query.kind) return false;
  const named = !query.fieldSelector || query.fieldSelector === nameSelector(object.metadata.name);
  return named && matchesSelector(object.metadata.labels, query.selector ?? {});
}

export class LaggingApi implements CacheClient {
  objects = new Map<string, KubeObject>();
  /** The entry at index n has version n + 1. */
  history: { before?: KubeObject; after?: KubeObject }[] = [{}];
  /** Watches report no version past this. */
  deliverUpTo = Number.POSITIVE_INFINITY;
  listMs = 0;
  listError?: Error;
  lists = 0;
  watches: { from: string; end?: Error | "eof"; bookmark?: boolean }[] = [];

  put(object: KubeObject) {
    const before = this.objects.get(object.metadata.name);
    const resourceVersion = `${this.history.length + 1}`;
    const uid = before?.metadata.uid ?? resourceVersion;
    const after = { ...object, metadata: { ...object.metadata, uid, resourceVersion } };
    this.objects.set(object.metadata.name, after);
    this.history.push({ before, after });
    return after;
  }

  delete(name: string) {
    this.history.push({ before: this.objects.get(name) });
    this.objects.delete(name);
  }

  holdWatches() {
    this.deliverUpTo = this.history.length;
  }

  endWatches(end: Error | "eof") {
    for (const watch of this.watches) watch.end = end;
  }

  async write(write: Write) {
    if (write.verb === "create") return this.put(write.object);
    this.delete(write.ref.name);
    return undefined;
  }

  async list<T>(query: ListQuery) {
    const selected = [...this.objects.values()].filter((object) => selects(query, object));
    const items = selected.map((object) => ({ ...object, apiVersion: query.apiVersion })) as T[];
    return { items, resourceVersion: `${this.history.length}` };
  }

  async *pages<T>(query: ListQuery) {
    this.lists++;
    if (this.listError) throw this.listError;
    const page = await this.list<T>(query);
    if (this.listMs) await new Promise((resolve) => setTimeout(resolve, this.listMs));
    yield page;
  }

  async *watch(query: ListQuery, from: string, signal: AbortSignal): AsyncGenerator<WatchEvent> {
    const watch: LaggingApi["watches"][number] = { from };
    this.watches.push(watch);
    for (let version = Number(from); !signal.aborted && watch.end !== "eof"; await sleep(25, signal)) {
      if (watch.end) throw watch.end;
      while (version < Math.min(this.history.length, this.deliverUpTo)) {
        const { before, after } = this.history[version++];
        const metadata = { name: "", ...before?.metadata, resourceVersion: `${version}` };
        if (selects(query, after))
          yield { type: "MODIFIED", object: { ...after, apiVersion: query.apiVersion } };
        else if (selects(query, before)) yield { type: "DELETED", object: { ...before, metadata } };
        else if (watch.bookmark) yield { type: "BOOKMARK", object: { ...POD, metadata } };
      }
    }
  }
}
