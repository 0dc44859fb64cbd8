import { LRUCache } from "lru-cache";
import type { ScriptResult } from "./protocol.ts";

const MAX_CHARACTERS = 8 * 2 ** 20;
const ENTRY_OVERHEAD = 256;
/** How long a failure that may pass, such as a time-out, is remembered. */
export const TRANSIENT_MS = 30_000;

/** The results of scripts, up to a total size. The least recently used go first. */
export class Memo {
  readonly #results = new LRUCache<string, ScriptResult>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (result) => ENTRY_OVERHEAD + ("output" in result ? result.output : result.error).length,
    ttlResolution: 0,
    perf: performance,
  });

  get(id: string): ScriptResult | undefined {
    return this.#results.get(id);
  }

  set(id: string, result: ScriptResult): void {
    // The host asks again after TRANSIENT_MS, and the entry must have expired by then.
    this.#results.set(id, result, { ttl: "error" in result && result.transient ? TRANSIENT_MS - 1 : 0 });
  }
}
