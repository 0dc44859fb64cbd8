// Sluice's controller, on a cluster in memory. It has no cache, and any change makes it run every pass.

import { isWorkloadOwner } from "../apis/holders.ts";
import type { WorkItem } from "../apis/kind.ts";
import { KINDS, workFor } from "../apis/registry.ts";
import { workUnderPolicy } from "../apis/sluice/policy/kinds.ts";
import type { Actions } from "../core/actions.ts";
import { execute, type Execution, type Task } from "../core/execute.ts";
import { type Kind, type KubeObject, refOf } from "../core/objects.ts";
import type { Write } from "../core/writes.ts";
import { isUnderPolicy } from "../release/enforcement.ts";
import type { Environment } from "../release/environment.ts";
import { workloadKinds } from "../workloads/profiles/known.ts";
import { type MemoryCluster, Refused } from "./cluster/memory-cluster.ts";
import type { Simulation } from "./cluster/simulation.ts";

/** Far more than a release needs. */
const MAX_ROUNDS = 20_000;
/** Slower than Kubernetes' controllers, so that few writes meet a newer object. */
const DELAY_MS = 200;

interface MemoryController {
  /** One round. Each pass is carried out before the next is asked for. */
  passes(): Iterable<Actions>;
  /** Makes one write, or throws `Refused`. Default: the cluster's `apply`. */
  write?: (write: Write) => void;
  /** The error to throw if the rounds never end. */
  stuck?: () => Error;
}

/** Returns how to bring a round though nothing has changed. */
export function runSluice(world: Simulation, controller: MemoryController): () => void {
  const alarms = new Set<number>();
  let [rounds, queued] = [0, false];
  const wake = (): void => {
    if (!queued) world.after(DELAY_MS, round);
    queued = true;
  };
  const wakeAt = (time: number): void => {
    if (alarms.has(time)) return;
    alarms.add(time);
    world.after(time - world.now, () => {
      alarms.delete(time);
      wake();
    });
  };
  const round = (): void => {
    queued = false;
    if (++rounds > MAX_ROUNDS)
      throw controller.stuck?.() ?? new Error("two parties undo each other's writes");
    for (const actions of controller.passes()) {
      if (actions.wakeAt !== undefined) wakeAt(actions.wakeAt);
      if (executeOn(world.cluster, actions, controller.write) !== "settled") wake();
    }
  };
  world.listen(wake);
  return wake;
}

/** The passes that the objects of these kinds call for, each once. */
export function* everyPass(
  environment: Environment,
  kinds: Kind[] = [...KINDS, ...workloadKinds(environment.snapshot)],
): Generator<Actions> {
  const done = new Set<string>();
  for (const { apiVersion, kind } of kinds) {
    const items = environment.snapshot
      .list({ apiVersion, kind })
      .flatMap((object) => workOn(object, environment));
    for (const { reconciler, key } of items) {
      const id = reconciler.name + JSON.stringify(key);
      if (!done.has(id)) yield reconciler.reconcile(key, environment);
      done.add(id);
    }
  }
}

function workOn(object: KubeObject, { snapshot }: Environment): WorkItem[] {
  if (!isWorkloadOwner(object)) return workFor({ object });
  return isUnderPolicy(object, snapshot) ? [workUnderPolicy(refOf(object))] : [];
}

/** Carries out one pass at once, its `lazy` writes included. */
export function executeOn(
  cluster: MemoryCluster,
  actions: Actions,
  write = (each: Write): void => cluster.apply(each),
): Execution {
  const lands = (each: Write): boolean => {
    try {
      write(each);
      return true;
    } catch (error) {
      if (error instanceof Refused) return false;
      throw error;
    }
  };
  const perform = (task: Task): boolean => {
    if (task.type === "list") return task.accepts(cluster.list(task.query));
    return task.type === "call" || task.writes.map(lands).every(Boolean);
  };
  const execution = execute(actions);
  let step = execution.next();
  while (!step.done) step = execution.next(perform(step.value));
  return step.value;
}
