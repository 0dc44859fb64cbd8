// A stand-in for the controller's outbound calls: none is sent before its pass is recorded, and a crash loses all.

import type { Reply, Request } from "../../../src/guards/calls/request.ts";
import type { World } from "../world.ts";

export const TIMEOUT_MS = 10_000;

/** Undefined for a request that is never answered. */
export type Server = (request: Request) => Reply | undefined;

export class Calls {
  readonly #world: World;
  readonly #onReply: () => void;
  readonly #calls = new Map<string, { reply?: Reply; used?: boolean }>();
  #asked = new Map<string, { send: () => Reply | undefined; answered: boolean }>();

  constructor(world: World, onReply: () => void) {
    this.#world = world;
    this.#onReply = onReply;
  }

  beginPass(): void {
    this.#asked = new Map();
  }

  ask(request: Request, server: Server): Reply | undefined {
    const id = JSON.stringify(request);
    const reply = this.#calls.get(id)?.reply;
    this.#asked.set(id, { send: () => server(request), answered: reply !== undefined });
    return reply;
  }

  commit(): void {
    for (const [id, { used }] of this.#calls) if (used && !this.#asked.has(id)) this.#calls.delete(id);
    for (const [id, { send, answered }] of this.#asked) {
      const call = this.#calls.get(id);
      if (call) call.used = answered;
      else this.#start(id, send());
    }
  }

  #start(id: string, reply: Reply | undefined): void {
    const world = this.#world;
    const call: { reply?: Reply } = {};
    this.#calls.set(id, call);
    world.after(reply ? world.between(2, 50) : TIMEOUT_MS, () => {
      call.reply = reply ?? { ok: false, error: "it gave no reply within 10s" };
      this.#onReply();
    });
  }
}
