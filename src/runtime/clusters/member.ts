import { setMaxListeners } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import type { KubeObject } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Write } from "../../core/writes.ts";
import type { AdmissionObject } from "../admission/manifests.ts";
import { ObjectCache } from "../kube/cache/cache.ts";
import type { CallOptions, KubeClient, List, ListQuery } from "../kube/client.ts";
import { sleep } from "../kube/delay.ts";
import { ApiError, ConnectionError, FencedError, isStale, messageOf } from "../kube/errors.ts";
import { trim } from "../kube/cache/trim.ts";
import { installHolds } from "./holds.ts";

const HEARTBEAT_MS = 2000;
const SILENCE_MS = 5000;
const REPAIR_MS = 60_000;

export type MemberClient = Pick<
  KubeClient,
  "list" | "pages" | "watch" | "write" | "get" | "createByName" | "patch" | "request" | "close"
>;

interface MemberOptions {
  name: string;
  connect: () => Promise<MemberClient>;
  /** What the member needs in order to hold updates. */
  holds: () => Promise<AdmissionObject[]>;
  /** Called when `state` changes. */
  onChange: () => void;
  log: Logger;
}

/**
 * One member's client and cache. A cache keeps serving old objects through an outage, so it is read only while a
 * heartbeat succeeds. A member that comes back gets a new cache.
 */
export class Member {
  readonly #options: MemberOptions;
  readonly #stopping = new AbortController();
  #client: MemberClient | undefined;
  #state: ObjectCache | Problem | undefined;
  /** Ends the requests that are under way when the member is lost. */
  #calling = new AbortController();
  #installed: { holds: AdmissionObject[]; at: number } | undefined;

  constructor(options: MemberOptions) {
    this.#options = options;
    void this.#run();
  }

  /** Its cache, or why it cannot be used. Undefined until the first attempt to reach it has ended. */
  get state(): ObjectCache | Problem | undefined {
    return this.#state;
  }

  async write(write: Write, options: CallOptions): Promise<void> {
    await this.#call(({ cache, signal }) => cache.write(write, { ...options, signal }));
  }

  /** Asks the API server itself, and not the cache. */
  list(query: ListQuery): Promise<List<KubeObject>> {
    return this.#call(({ client, signal }) => client.list(query, { signal }));
  }

  stop(): void {
    this.#stopping.abort();
    this.#disconnect();
  }

  /** Turns any failure, except a conflict or a lost lease, into an `ApiError` that names the member. */
  async #call<T>(
    call: (link: { client: MemberClient; cache: ObjectCache; signal: AbortSignal }) => Promise<T>,
  ): Promise<T> {
    const [client, cache, { name }] = [this.#client, this.#state, this.#options];
    try {
      if (!client || !(cache instanceof ObjectCache)) throw new Error("it is out of reach");
      return await call({ client, cache, signal: this.#calling.signal });
    } catch (error) {
      if (isStale(error) || error instanceof FencedError) throw error;
      const status = error instanceof ApiError ? error.status : 503;
      throw new ApiError(status, { message: `cluster ${name}: ${messageOf(error)}` });
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      const outcome = await this.#check().catch((error: unknown) => this.#problemOf(error));
      if (signal.aborted) break;
      if (outcome instanceof Problem) this.#lose(outcome);
      else this.#gain(outcome);
      await sleep(HEARTBEAT_MS, signal);
    }
    this.#disconnect();
  }

  async #check(): Promise<MemberClient> {
    const client = (this.#client ??= await this.#options.connect());
    this.#stopping.signal.throwIfAborted();
    await heartbeat(client);
    const holds = await this.#options.holds();
    const at = performance.now();
    const last = this.#installed;
    if (!last || at - last.at >= REPAIR_MS || !isDeepStrictEqual(holds, last.holds)) {
      await installHolds(client, holds);
      this.#installed = { holds, at };
    }
    return client;
  }

  #problemOf(error: unknown): Problem {
    const state = error instanceof ConnectionError ? "is unreachable" : "cannot be used";
    return new Problem(`cluster ${this.#options.name} ${state}: ${messageOf(error)}`);
  }

  #gain(client: MemberClient): void {
    if (this.#state instanceof ObjectCache) return;
    const { log, onChange } = this.#options;
    this.#calling = new AbortController();
    setMaxListeners(0, this.#calling.signal);
    this.#state = new ObjectCache(client, { shared: [], trim, log });
    log.info("a member cluster is ready");
    onChange();
  }

  #lose(problem: Problem): void {
    const known = this.#state instanceof Problem && this.#state.message === problem.message;
    this.#disconnect();
    this.#state = problem;
    if (known) return;
    this.#options.log.warn(problem.message);
    this.#options.onChange();
  }

  #disconnect(): void {
    this.#calling.abort(new Error("it was lost during a request"));
    if (this.#state instanceof ObjectCache) this.#state.stop();
    this.#client?.close();
    this.#client = undefined;
    this.#installed = undefined;
  }
}

async function heartbeat(client: MemberClient): Promise<void> {
  const lost = (message: string): Error => new ConnectionError(message, { unprocessed: true });
  const answered = new AbortController();
  const silence = async (): Promise<never> => {
    await sleep(SILENCE_MS, answered.signal);
    throw lost(`no answer in ${SILENCE_MS / 1000} s`);
  };
  try {
    await Promise.race([client.request("GET", "/readyz"), silence()]);
  } catch (error) {
    // The body of `/readyz` lists every check and keeps changing, so it would make a poor status message.
    throw error instanceof ApiError && error.status >= 500 ? lost("its API server is not ready") : error;
  } finally {
    answered.abort();
  }
}
