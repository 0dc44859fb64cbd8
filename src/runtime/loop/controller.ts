import type { Logger } from "pino";
import { type GroupsOff, isOn, withoutGroups } from "../../apis/groups.ts";
import type { Actions } from "../../core/actions.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import { assumptionsOf, bearsOut, type Write } from "../../core/writes.ts";
import type { Ask } from "../../guards/calls/request.ts";
import type { Settings } from "../../release/environment.ts";
import type { Members, Decision } from "../clusters/members.ts";
import type { ObjectCache } from "../kube/cache/cache.ts";
import type { CallOptions, KubeClient } from "../kube/client.ts";
import { ApiError, FencedError, isStale, messageOf } from "../kube/errors.ts";
import { WorkQueue } from "../kube/work-queue.ts";
import type { ScriptHost } from "../lua/host.ts";
import { Calls, type Questions, type Send } from "./calls.ts";
import { sendEvent } from "./events.ts";
import type { ControllerMetrics } from "./metrics.ts";
import { OptionalWrites, RETRY_OPTIONAL_MS } from "./optional.ts";
import { type Foreign, type Reconcile, withinShard } from "./shard.ts";

/** How soon a pass runs again whose assumptions were wrong. */
const RECHECK_MS = 2000;
/** How long a report has to be wanted before it is worth a write. */
const LAZY_MS = 750;
/** A step of 1,000 pods labels them all, and must not crowd out other releases. */
const WRITES_AT_ONCE = 20;

export interface Runtime {
  client: KubeClient;
  cache: ObjectCache;
  members: Members;
  scripts: ScriptHost;
  send: Send;
  log: Logger;
  metrics: ControllerMetrics;
  settings: Settings & { workers: number; groupsOff: GroupsOff };
  /** Whether we still lead. No write is sent once it says no. */
  fence: () => boolean;
}

/** All that is remembered between passes. Losing it changes when and what status is written, and repeats calls. */
interface Memory {
  calls?: Calls;
  refusal?: string;
  optional?: OptionalWrites;
  lazySince?: number;
}

interface Decided {
  actions: Actions;
  questions: Questions;
}

/** Runs a pure reconciler for each key, whenever something that it read has changed, and makes its writes. */
export class Controller<Key> {
  readonly #name: string;
  readonly #reconcile: Reconcile<Key>;
  readonly #runtime: Runtime;
  readonly #queue: WorkQueue;
  readonly #memories = new Map<string, Memory>();
  readonly #urgent = new Set<string>();

  constructor(name: string, reconcile: Reconcile<Key>, runtime: Runtime, foreign?: Foreign) {
    this.#name = name;
    this.#reconcile = withinShard(reconcile, foreign);
    this.#runtime = runtime;
    this.#queue = new WorkQueue({
      workers: runtime.settings.workers,
      run: (id, inLull) => runtime.metrics.timePass(name, () => this.#pass(id, inLull)),
      onError: (error, id) => this.#logFailure(error, id),
    });
    runtime.metrics.reportDepth(name, () => this.#queue.depth);
  }

  add(key: Key): void {
    this.#wake(JSON.stringify(key));
  }

  /** While a key is urgent, its passes go before those of others, and its writes do not wait for the rate limit. */
  setUrgent(key: Key, urgent: boolean): void {
    this.#urgent[urgent ? "add" : "delete"](JSON.stringify(key));
  }

  async stop(): Promise<void> {
    await this.#queue.stop();
    for (const id of this.#memories.keys()) this.#forget(id);
  }

  async #pass(id: string, inLull: boolean): Promise<void> {
    const memory = this.#memories.get(id) ?? {};
    this.#memories.set(id, memory);
    const decided = await this.#decide(id, memory);
    if ("retryMs" in decided) return this.#queue.addAfter(id, decided.retryMs);
    const { actions, questions } = decided.outcome;
    const due = this.#dueReports(id, memory, actions.lazy ?? [], inLull);
    await this.#act(id, memory, { actions: { ...actions, lazy: due }, questions });
  }

  async #act(id: string, memory: Memory, { actions, questions }: Decided): Promise<void> {
    const { client, log } = this.#runtime;
    const { record = [], lazy = [], notices = [], wakeAt } = actions;
    const writes = actions.writes?.filter(({ optional }) => !optional) ?? [];
    const isDue = this.#setAlarm(id, wakeAt);
    if (!(await this.#areBorneOut([...record, ...writes]))) return this.#queue.addAfter(id, RECHECK_MS);

    try {
      for (const write of record) await this.#send(id, [write]);
      memory.calls?.commit(questions);
      await this.#send(id, [...writes, ...lazy]);
      await this.#sendOptional(id, memory, actions.writes?.filter(({ optional }) => optional) ?? []);
      if (!actions.reportsRefusal) this.#remember(id, memory, undefined);
    } catch (error) {
      if (error instanceof ApiError && !isStale(error)) this.#remember(id, memory, error.message);
      throw error;
    }
    for (const notice of notices) {
      log.info({ controller: this.#name, ...JSON.parse(id) }, notice.message);
      void sendEvent(client, notice, log);
    }
    if (actions.done) this.#forget(id);
    // A write to an object that the pass did not read would wake nobody.
    else if (isDue || record.length + writes.length > 0) this.#wake(id);
  }

  /** True if the time has come. That sets none, or a pass whose writes fail would be back at once, again and again. */
  #setAlarm(id: string, wakeAt: number | undefined): boolean {
    if (wakeAt === undefined) return false;
    const wait = wakeAt - Date.now();
    if (wait > 0) this.#queue.addAfter(id, wait);
    return wait <= 0;
  }

  async #sendOptional(id: string, memory: Memory, writes: Write[]): Promise<void> {
    if (writes.length === 0) return;
    memory.optional ??= new OptionalWrites();
    if (await memory.optional.send(writes, (due) => this.#send(id, due))) this.#wake(id);
    else this.#queue.addAfter(id, RETRY_OPTIONAL_MS);
  }

  #wake(id: string): void {
    this.#queue.add(id, { urgent: this.#urgent.has(id) });
  }

  #decide(id: string, memory: Memory): Promise<Decision<Decided>> {
    const { cache, members, scripts, settings, send } = this.#runtime;
    const { refusal } = memory;
    const { namespace = "" } = JSON.parse(id) as { namespace?: string };
    return scripts.resolve(
      (runScript) => {
        const decide = (cached: Snapshot): Decided => {
          const snapshot = withoutGroups(cached, settings.groupsOff);
          const questions: Questions = new Map();
          const ask: Ask = (request) =>
            (memory.calls ??= new Calls(send, namespace, () => this.#wake(id))).ask(request, questions);
          const declined = memory.optional?.refusal;
          const blind = this.#runtime.client.blindSpell;
          const environment = {
            snapshot,
            now: Date.now(),
            settings,
            runScript,
            ask,
            refusal,
            declined,
            blind,
          };
          return { actions: this.#reconcile(JSON.parse(id), environment), questions };
        };
        const [reader, wake] = [this.#name + id, (): void => this.#wake(id)];
        return cache.read(reader, (hub) => members.read(reader, hub, decide, wake), wake);
      },
      (ms) => this.#queue.addAfter(id, ms),
      (wait) => this.#queue.aside(wait),
    );
  }

  /** If not, a change to the cache brings another pass, unless what it lacks comes and goes unseen. */
  async #areBorneOut(writes: Write[]): Promise<boolean> {
    const { client, members, settings } = this.#runtime;
    for (const { cluster, ...assumption } of assumptionsOf(writes)) {
      const query = { ...assumption.query, metadataOnly: true };
      if (!isOn(query, settings.groupsOff)) continue;
      const listing =
        cluster === undefined ? client.list(query) : this.#queue.aside(members.list(cluster, query));
      if (!bearsOut((await listing).items, assumption)) return false;
    }
    return true;
  }

  /** A report is written once it has been wanted for a while, and then gives way to other releases' moves. */
  #dueReports(id: string, memory: Memory, reports: Write[], inLull: boolean): Write[] {
    if (reports.length === 0 || inLull) {
      memory.lazySince = undefined;
      this.#queue.dropForLull(id);
      return reports;
    }
    const wait = (memory.lazySince ??= performance.now()) + LAZY_MS - performance.now();
    if (wait > 0) this.#queue.addAfter(id, wait);
    else this.#queue.addForLull(id);
    return [];
  }

  /** Status should show a new refusal, or drop an old one, without waiting for the back-off. */
  #remember(id: string, memory: Memory, refusal: string | undefined): void {
    if ((memory.refusal === undefined) !== (refusal === undefined)) this.#queue.add(id);
    memory.refusal = refusal;
  }

  /** A member may be slow to answer, so no worker waits for one. */
  #send(id: string, writes: Write[]): Promise<void> {
    const sent = this.#writeAll(writes, { fence: this.#runtime.fence, urgent: this.#urgent.has(id) });
    return writes.some(({ ref }) => ref.cluster !== undefined) ? this.#queue.aside(sent) : sent;
  }

  /** Tries every write. Of several failures, a refusal says more than a stale read. */
  async #writeAll(writes: Write[], options: CallOptions): Promise<void> {
    const failures: unknown[] = [];
    for (let start = 0; start < writes.length; start += WRITES_AT_ONCE) {
      const batch = writes.slice(start, start + WRITES_AT_ONCE);
      await Promise.all(
        batch.map((write) => this.#write(write, options).catch((error: unknown) => failures.push(error))),
      );
    }
    if (failures.length > 0) throw failures.find((error) => !isStale(error)) ?? failures[0];
  }

  async #write(write: Write, options: CallOptions): Promise<void> {
    const { cache, members, log } = this.#runtime;
    log.debug(
      { controller: this.#name, write: write.verb === "create" ? { ...write, object: undefined } : write },
      "writing",
    );
    const { cluster } = write.ref;
    await (cluster === undefined ? cache.write(write, options) : members.write(cluster, write, options));
  }

  #logFailure(error: unknown, id: string): void {
    const { log } = this.#runtime;
    const about = { controller: this.#name, ...JSON.parse(id) };
    if (isStale(error) || error instanceof FencedError) log.debug(about, messageOf(error));
    else if (error instanceof ApiError) log.warn(about, error.message);
    else log.error({ ...about, err: error }, "a pass failed, and will be tried again");
  }

  #forget(id: string): void {
    this.#runtime.cache.forget(this.#name + id);
    this.#runtime.members.forget(this.#name + id);
    this.#queue.forget(id);
    this.#memories.delete(id);
    this.#urgent.delete(id);
  }
}
