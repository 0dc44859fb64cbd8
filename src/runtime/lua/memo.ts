import type { ScriptResult } from "./protocol.ts";

const MAX_CHARACTERS = 8 * 2 ** 20;
const ENTRY_OVERHEAD = 256;
export const TRANSIENT_MS = 30_000;

/** Outcomes of scripts, up to a total size. The least recently used go first. */
export class Memo {
  readonly #entries = new Map<string, { outcome: ScriptResult; size: number; expires: number }>();
  #size = 0;

  get(id: string): ScriptResult | undefined {
    const entry = this.#entries.get(id);
    if (!entry || entry.expires <= performance.now()) return undefined;
    this.#entries.delete(id);
    this.#entries.set(id, entry);
    return entry.outcome;
  }

  set(id: string, outcome: ScriptResult): void {
    this.#forget(id);
    const size = ENTRY_OVERHEAD + ("output" in outcome ? outcome.output : outcome.error).length;
    const lifetime = "error" in outcome && outcome.transient ? TRANSIENT_MS : Number.POSITIVE_INFINITY;
    this.#entries.set(id, { outcome, size, expires: performance.now() + lifetime });
    this.#size += size;
    for (const oldest of this.#entries.keys()) {
      if (this.#size <= MAX_CHARACTERS) break;
      this.#forget(oldest);
    }
  }

  #forget(id: string): void {
    this.#size -= this.#entries.get(id)?.size ?? 0;
    this.#entries.delete(id);
  }
}
