import type { Logger } from "pino";
import { type GroupsOff, isOn, withoutGroups } from "../../apis/groups.ts";
import type { Reconciler } from "../../apis/kind.ts";
import type { Actions } from "../../core/actions.ts";
import { LAZY_MS, RECHECK_MS, type Task } from "../../core/execute.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Write } from "../../core/writes.ts";
import type { Ask } from "../../guards/calls/request.ts";
import type { Unwritten } from "../../guards/evidence/unwritten.ts";
import type { Settings } from "../../release/environment.ts";
import { isMinorNews } from "../../workloads/deployment/minor-news.ts";
import type { MemberRead, Members } from "../clusters/members.ts";
import type { ObjectCache } from "../kube/cache/cache.ts";
import type { StoreChange } from "../kube/cache/store.ts";
import type { CallOptions, KubeClient } from "../kube/client.ts";
import { ApiError, FencedError, isStale, messageOf } from "../kube/errors.ts";
import { executeWith } from "../kube/execute.ts";
import { WorkQueue } from "../kube/work-queue.ts";
import type { ScriptHost } from "../lua/host.ts";
import { Bunching } from "./bunching.ts";
import { Calls, type Questions, type Send } from "./calls.ts";
import { sendEvent } from "./events.ts";
import type { ControllerMetrics } from "./metrics.ts";
import { OptionalWrites, RETRY_OPTIONAL_MS } from "./optional.ts";
import { withinShard } from "./shard.ts";

/** A step of 1,000 pods labels them all, and must not crowd out other releases. */
const WRITES_AT_ONCE = 20;

/** How long minor news waits for a pass. Nearly always, other news brings one sooner. */
const MINOR_NEWS_MS = 2000;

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

/** All that is kept between one key's passes. A restart loses it, which only delays status and repeats calls. */
interface Memory {
  calls?: Calls;
  unwritten?: Unwritten;
  refusal?: string;
  optional?: OptionalWrites;
  lazySince?: number;
  minorNews?: NodeJS.Timeout;
}

interface Decided {
  actions: Actions;
  questions: Questions;
  unwritten?: Unwritten;
}

/** Runs a pure reconciler for each key, whenever something that it read has changed, and makes its writes. */
export class Controller<Key extends object = object> {
  readonly #name: string;
  readonly #reconcile: Reconciler<Key>["reconcile"];
  readonly #runtime: Runtime;
  readonly #queue: WorkQueue;
  readonly #memories = new Map<string, Memory>();
  readonly #urgent = new Set<string>();
  readonly #bunching = new Bunching((id) => this.#queue.add(id));

  constructor(reconciler: Reconciler<Key>, runtime: Runtime) {
    const { name } = reconciler;
    this.#name = name;
    this.#reconcile = withinShard(reconciler);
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
    // This pass sees all that was waiting for one.
    this.#bunching.drop(id);
    clearTimeout(memory.minorNews);
    memory.minorNews = undefined;
    const decided = await this.#decide(id, memory);
    if ("retryMs" in decided) return this.#queue.addAfter(id, decided.retryMs);
    const { actions, questions, unwritten } = decided.outcome;
    memory.unwritten = unwritten ?? memory.unwritten;
    const due = this.#dueReports(id, memory, actions.lazy ?? [], inLull);
    await this.#act(id, memory, { actions: { ...actions, lazy: due }, questions });
  }

  async #act(id: string, memory: Memory, { actions, questions }: Decided): Promise<void> {
    const { client, log } = this.#runtime;
    const isDue = this.#setAlarm(id, actions.wakeAt);
    const execution = await executeWith(actions, async (task) => {
      if (task.type === "list") return this.#list(task);
      if (task.type === "call") memory.calls?.commit(questions);
      else await this.#attempt(id, memory, task);
      return true;
    });
    if (execution === "outdated") return this.#queue.addAfter(id, RECHECK_MS);

    if (!actions.reportsRefusal) this.#remember(id, memory, undefined);
    for (const notice of actions.notices ?? []) {
      log.info({ controller: this.#name, ...JSON.parse(id) }, notice.message);
      void sendEvent(client, notice, log);
    }
    if (actions.done) this.#forget(id);
    else if (isDue || execution === "wrote") this.#wake(id);
  }

  /** Returns whether the time has come already. It then sets no alarm, or a pass whose writes fail would never back off. */
  #setAlarm(id: string, wakeAt: number | undefined): boolean {
    if (wakeAt === undefined) return false;
    const wait = wakeAt - Date.now();
    if (wait > 0) this.#queue.addAfter(id, wait);
    return wait <= 0;
  }

  /** Throws unless every write lands. The next pass hears of a refusal, and can show it in status. */
  async #attempt(id: string, memory: Memory, { writes, optional }: Task & { type: "write" }): Promise<void> {
    try {
      await (optional ? this.#sendOptional(id, memory, writes) : this.#send(id, writes));
    } catch (error) {
      if (error instanceof ApiError && !isStale(error)) this.#remember(id, memory, error.message);
      throw error;
    }
  }

  async #sendOptional(id: string, memory: Memory, writes: Write[]): Promise<void> {
    memory.optional ??= new OptionalWrites();
    if (await memory.optional.send(writes, (due) => this.#send(id, due))) this.#wake(id);
    else this.#queue.addAfter(id, RETRY_OPTIONAL_MS);
  }

  #wake(id: string): void {
    if (this.#urgent.has(id)) this.#queue.add(id, { urgent: true });
    else this.#bunching.add(id);
  }

  #hear(id: string, memory: Memory, change: StoreChange | undefined): void {
    const isMinor = change && !change.deleted && isMinorNews(change.object, change.previous);
    if (!isMinor || this.#urgent.has(id)) this.#wake(id);
    else memory.minorNews ??= setTimeout(() => this.#wake(id), MINOR_NEWS_MS);
  }

  #decide(id: string, memory: Memory): Promise<MemberRead<Decided>> {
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
          let unwritten: Unwritten | undefined;
          const looks = { kept: memory.unwritten, keep: (latest: Unwritten) => void (unwritten = latest) };
          const declined = memory.optional?.refusal;
          const blind = this.#runtime.client.blindSpell;
          const environment = {
            snapshot,
            now: Date.now(),
            settings,
            runScript,
            ask,
            looks,
            refusal,
            declined,
            blind,
          };
          const actions = this.#reconcile(JSON.parse(id), environment);
          return { actions, questions, unwritten };
        };
        const reader = this.#name + id;
        const wake = (change?: StoreChange): void => this.#hear(id, memory, change);
        return cache.read(reader, (hub) => members.read(reader, hub, decide, wake), wake);
      },
      (ms) => this.#queue.addAfter(id, ms),
      (wait) => this.#queue.withoutWorker(wait),
    );
  }

  async #list({ query, cluster, accepts }: Task & { type: "list" }): Promise<boolean> {
    const { client, members, settings } = this.#runtime;
    if (!isOn(query, settings.groupsOff)) return true;
    const light = { ...query, metadataOnly: true };
    const listing = cluster === undefined ? client.list(light) : members.list(cluster, light);
    return accepts((await this.#queue.withoutWorker(listing, patienceWith(cluster))).items);
  }

  /** A `lazy` write is made once it has been wanted for a while, and then only when no other pass is waiting. */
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

  #send(id: string, writes: Write[]): Promise<void> {
    const sent = this.#writeAll(writes, { fence: this.#runtime.fence, urgent: this.#urgent.has(id) });
    return this.#queue.withoutWorker(sent, patienceWith(writes.find(({ ref }) => ref.cluster)?.ref.cluster));
  }

  /** Tries every write. If several fail, it throws a refusal rather than a conflict, since status can show that. */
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
    clearTimeout(this.#memories.get(id)?.minorNews);
    this.#memories.get(id)?.calls?.close();
    this.#memories.delete(id);
    this.#urgent.delete(id);
  }
}

/**
 * How many milliseconds a request keeps its worker. A few workers let news pile up while the API server is busy, so
 * that one pass answers it all. But requests that hang, in a webhook or a member cluster, must not stop other keys.
 */
function patienceWith(member: string | undefined): number {
  return member === undefined ? 1000 : 0;
}
