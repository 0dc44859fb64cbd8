import type { Reply, Request } from "../../guards/calls/request.ts";

/** How long a reply is kept while no pass asks for it. One pass may end early, and the next ask again. */
const UNCLAIMED_MS = 60_000;

export type Send = (request: Request, namespace: string) => Promise<Reply>;

interface Call {
  reply?: Reply;
  repliedAt?: number;
  /** A pass has read the reply, and its record is stored. */
  used?: boolean;
}

/** What one run of a decision asked for, and whether it got a reply. */
export type Questions = Map<string, { request: Request; answered: boolean }>;

/** The outbound calls of one object. A decision only asks: nothing is sent until its record is stored. */
export class Calls {
  readonly #send: (request: Request) => Promise<Reply>;
  readonly #onReply: () => void;
  readonly #calls = new Map<string, Call>();

  /** The namespace decides what a call may reach. It is bound here, so that no reconciler can leave it out. */
  constructor(send: Send, namespace: string, onReply: () => void) {
    this.#send = (request) => send(request, namespace);
    this.#onReply = onReply;
  }

  /** The reply, if it has come. The request is noted in `questions`. */
  ask(request: Request, questions: Questions): Reply | undefined {
    const id = JSON.stringify(request);
    const reply = this.#calls.get(id)?.reply;
    questions.set(id, { request, answered: reply !== undefined });
    return reply;
  }

  /** Starts the calls that are new, and drops the replies that are no longer wanted. */
  commit(questions: Questions): void {
    const now = performance.now();
    for (const [id, { used, repliedAt = now }] of this.#calls) {
      if (!questions.has(id) && (used || now - repliedAt > UNCLAIMED_MS)) this.#calls.delete(id);
    }
    for (const [id, { request, answered }] of questions) {
      const call = this.#calls.get(id);
      if (call) call.used = answered;
      else void this.#start(id, request);
    }
  }

  async #start(id: string, request: Request): Promise<void> {
    const call: Call = {};
    this.#calls.set(id, call);
    const startedAt = performance.now();
    const reply = await this.#send(request);
    call.repliedAt = performance.now();
    call.reply = { ...reply, tookMs: call.repliedAt - startedAt };
    this.#onReply();
  }
}
