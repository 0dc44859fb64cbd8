// The real reconcilers, run as `Controller` runs them, with a cache and a connection that have faults.

import { workForWorkload } from "../../../src/apis/background.ts";
import type { WorkItem } from "../../../src/apis/kind.ts";
import { workFor } from "../../../src/apis/registry.ts";
import type { Actions } from "../../../src/core/actions.ts";
import { execute, LAZY_MS, RECHECK_MS, type Task } from "../../../src/core/execute.ts";
import { DEPLOYMENT, ROLLOUT_GUARD } from "../../../src/core/kinds.ts";
import { WORKLOAD_TYPE } from "../../../src/core/kruise-keys.ts";
import type { ObjectRef } from "../../../src/core/objects.ts";
import { matchesSelector, type Query, type Snapshot } from "../../../src/core/snapshot.ts";
import { FIELD_MANAGER, type Write } from "../../../src/core/writes.ts";
import type { Ask } from "../../../src/guards/calls/request.ts";
import type { Unwritten } from "../../../src/guards/evidence/unwritten.ts";
import { type Change, Refused } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import type { Environment } from "../../../src/release/environment.ts";
import { hasPolicy } from "../../../src/workloads/holding/claim.ts";
import { Cache, type News } from "./cache.ts";
import { Calls, type Server } from "./calls.ts";
import { Luck } from "./faults.ts";
import type { World } from "../world.ts";

export type Reconciler = (environment: Environment) => Actions;
export type Wrap = (reconciler: Reconciler) => Reconciler;

const RETRY_MS = 50;
const REREAD_MS = 200;
/** No run lasts as long, so a later alarm would only keep the cluster from coming to rest. */
const HORIZON_MS = 12 * 3_600_000;
export const BYSTANDER = "bystander";

const SETTINGS = {
  namespace: "sluice",
  appendPodSelector: false,
  keepPausedOnDeletion: true,
  rolloutHistory: false,
  historyLimit: 2,
  sealingKey: "a key of the model",
};

export class Sluice {
  readonly luck: Luck;
  readonly settings = { ...SETTINGS };
  /** By origin, the servers that guards call. */
  readonly servers: Record<string, Server> = {};
  /** False in an outage. A crash takes only the leader, and another replica goes on answering. */
  admits = true;
  runScript?: Environment["runScript"];
  /** Answers at once the calls to any other server. `wake` brings the pass that asked again. */
  ask?: (request: Parameters<Ask>[0], wake: () => void) => ReturnType<Ask>;
  readonly #world: World;
  readonly #wrap: Wrap;
  #process?: Process;
  #stops = 0;

  constructor(world: World, wrap: Wrap = (reconciler) => reconciler) {
    this.#world = world;
    this.#wrap = wrap;
    this.luck = new Luck(world);
    world.listen((change) => this.#process?.observe(change));
    this.#start();
  }

  outage(milliseconds: number): void {
    this.admits = false;
    this.stop(milliseconds);
  }

  silenceWatch(kind: string, milliseconds: number): void {
    this.#process?.cache.silenceWatch(kind, milliseconds);
  }

  /** Kills the process. Another starts after this long. */
  stop(milliseconds: number): void {
    const stop = ++this.#stops;
    this.#process?.kill();
    this.#process = undefined;
    this.#world.after(milliseconds, () => stop === this.#stops && this.#start());
  }

  #start(): void {
    this.admits = true;
    this.#world.stir();
    this.#process = new Process(this.#world, this, this.#wrap);
  }
}

type Answer = "made" | "refused" | "failed";
type Read = Query & { name?: string };

interface Loop {
  key: string;
  reconcile: Reconciler;
  /** What the last pass read. Only a change to that brings another. */
  reads: Read[];
  busy: boolean;
  dirty: boolean;
  /** Passes in a row with a write that the API server refused. */
  refusals: number;
  lazySince?: number;
  /** A pass ends only once a write that may have landed was read again. */
  rereadAt?: number;
  alarm?: number;
  calls?: Calls;
  unwritten?: Unwritten;
}

/** One life of the controller. */
class Process {
  readonly #world: World;
  readonly #sluice: Sluice;
  readonly #wrap: Wrap;
  readonly cache: Cache;
  readonly #loops = new Map<string, Loop>();
  #lastChange?: Change;
  #alive = true;

  constructor(world: World, sluice: Sluice, wrap: Wrap) {
    this.#world = world;
    this.#sluice = sluice;
    this.#wrap = wrap;
    this.cache = new Cache(world, sluice.luck, (news) => this.#alive && this.#hear(news));
    for (const object of world.cluster.all()) this.cache.fold({ object, gone: false });
  }

  kill(): void {
    this.#alive = false;
  }

  observe(change: Change): void {
    this.#lastChange = change;
    this.cache.observe(change);
  }

  #hear(news: News): void {
    for (const item of workOf(news)) {
      const key = item.reconciler.name + JSON.stringify(item.key);
      if (!this.#loops.has(key)) {
        const reconcile = this.#wrap((environment) => item.reconciler.reconcile(item.key, environment));
        this.#loops.set(key, { key, reconcile, reads: [], busy: false, dirty: false, refusals: 0 });
      }
      this.#wake(this.#loops.get(key));
    }
    for (const loop of this.#loops.values()) {
      if (!loop.dirty && loop.reads.some((read) => concerns(news, read))) this.#wake(loop);
    }
  }

  #wake(loop: Loop): void {
    loop.dirty = true;
    if (loop.busy || this.#loops.get(loop.key) !== loop) return;
    loop.busy = true;
    this.#after(this.#world.chance(25) ? this.#world.between(1, 10) : 70, () =>
      this.#advance(loop, this.#pass(loop)),
    );
  }

  /** Others get their turn between any two writes of a pass. */
  #advance(loop: Loop, pass: Generator<void>): void {
    if (!pass.next().done) return this.#after(this.#world.between(1, 4), () => this.#advance(loop, pass));
    const left = (loop.rereadAt ?? 0) - this.#world.now;
    if (left > 0) return this.#after(left, () => this.#advance(loop, pass));
    loop.busy = false;
    if (loop.dirty) this.#wake(loop);
  }

  #decide(loop: Loop): Actions {
    const reads = [];
    const snapshot: Snapshot = {
      get: (ref) => reads.push(ref) && this.cache.get(ref),
      list: (query) => reads.push(query) && this.cache.list(query),
    };
    loop.dirty = false;
    loop.reads = reads;
    loop.calls?.beginPass();
    const { runScript, settings, servers } = this.#sluice;
    const wake = (): void => this.#wake(loop);
    const ask: Ask = (request) => {
      const server = servers[/^\w+:\/\/[^/]*/.exec(request.url as string)?.[0]];
      if (!server) return this.#sluice.ask?.(request, wake);
      return (loop.calls ??= new Calls(this.#world, wake)).ask(request, server);
    };
    const looks = { kept: loop.unwritten, keep: (latest: Unwritten) => void (loop.unwritten = latest) };
    return loop.reconcile({ snapshot, now: this.#world.now, settings, runScript, ask, looks });
  }

  *#pass(loop: Loop): Generator<void> {
    const actions = this.#decide(loop);
    const { lazy = [], wakeAt, done } = actions;
    const isDue = wakeAt <= this.#world.now;
    if (wakeAt !== undefined && !isDue) this.#wakeAt(loop, wakeAt);

    const answers: Answer[] = [];
    const execution = execute({ ...actions, lazy: this.#isDue(loop, lazy.length > 0) ? lazy : [] });
    let step = execution.next();
    while (!step.done) step = execution.next(yield* this.#perform(loop, step.value, answers));

    if (step.value === "outdated") return this.#wakeAt(loop, this.#world.now + RECHECK_MS);
    loop.refusals = answers.includes("refused") ? loop.refusals + 1 : 0;
    if (step.value === "failed")
      this.#wakeAt(loop, this.#world.now + RETRY_MS * 2 ** Math.min(loop.refusals, 6));
    else if (done && !loop.dirty) this.#loops.delete(loop.key);
    else loop.dirty ||= isDue || step.value === "wrote";
  }

  *#perform(loop: Loop, task: Task, answers: Answer[]): Generator<void, boolean> {
    if (task.type === "list") return task.accepts(this.#world.cluster.list(task.query));
    if (task.type === "call") {
      if (this.#alive) loop.calls?.commit();
      return true;
    }
    for (const write of this.#world.shuffled(task.writes)) {
      yield;
      answers.push(this.#write(write, loop));
      if (this.#sluice.luck.strikes("crashes", 6)) this.#sluice.stop(this.#world.between(10, 3000));
    }
    return answers.every((answer) => answer === "made");
  }

  #isDue(loop: Loop, wanted: boolean): boolean {
    const { now } = this.#world;
    const since = loop.lazySince ?? now;
    const due = wanted && now >= since + LAZY_MS;
    loop.lazySince = wanted && !due ? since : undefined;
    if (wanted && !due) this.#wakeAt(loop, since + LAZY_MS);
    return due;
  }

  /** A write that is reported as made shows in the cache at once, and one that may have landed once it is read again. */
  #write(write: Write, loop: Loop): Answer {
    const [{ luck }, { cluster }] = [this.#sluice, this.#world];
    if (luck.strikes("failedWrites", 8)) return "failed";
    if (write.verb === "patch" && luck.strikes("conflicts", 12)) this.#interfere(write.ref);
    this.#lastChange = undefined;
    try {
      cluster.apply(write, FIELD_MANAGER);
    } catch (error) {
      if (error instanceof Refused) return "refused";
      throw error;
    }
    const news = this.#lastChange ?? { object: cluster.get(write.ref), gone: false };
    if (luck.strikes("failedWrites", 8)) {
      this.#after(REREAD_MS, () => this.cache.fold(news));
      loop.rereadAt = this.#world.now + REREAD_MS;
      return "failed";
    }
    this.cache.fold(news);
    return "made";
  }

  /** A write that changes the object's version and the place of our `managedFields` entry, and nothing else. */
  #interfere(ref: ObjectRef): void {
    const { metadata } = this.#world.cluster.get(ref) ?? {};
    if (!metadata) return;
    const { managedFields: entries = [] } = metadata;
    const managedFields =
      entries[0]?.manager === BYSTANDER ? entries.slice(1) : [{ manager: BYSTANDER }, ...entries];
    this.#world.cluster.assign(ref, { metadata: { ...metadata, managedFields } }, BYSTANDER);
  }

  #wakeAt(loop: Loop, time: number): void {
    const { now } = this.#world;
    if ((loop.alarm > now && loop.alarm <= time) || time > now + HORIZON_MS) return;
    loop.alarm = time;
    this.#after(time - now, () => this.#wake(loop));
  }

  #after(milliseconds: number, run: () => void): void {
    this.#world.after(milliseconds, () => this.#alive && run());
  }
}

/** As the controller's watches: it follows Deployments, and other workloads only while they are labelled. */
function workOf(news: News): WorkItem[] {
  const { kind, spec } = news.object as any;
  // No promise is about a guard's own status.
  if (kind.endsWith(ROLLOUT_GUARD.kind)) return [];
  const hasLabel = (each): boolean => each && (each.metadata.labels?.[WORKLOAD_TYPE] || hasPolicy(each));
  const isLabelled = spec?.template && [news.object, news.old].some(hasLabel);
  return kind === DEPLOYMENT.kind || isLabelled ? workForWorkload(news) : workFor(news);
}

function concerns({ old, object }: News, read: Read): boolean {
  if (read.kind !== object.kind) return false;
  const { name, selector } = read;
  if (name !== undefined) return name === object.metadata.name;
  return !selector || [old, object].some((each) => each && matchesSelector(each.metadata.labels, selector));
}
