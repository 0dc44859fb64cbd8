import { EventEmitter, once } from "node:events";
import { type Pod, POD } from "../src/core/kinds.ts";
import { isDeleting, type KubeObject } from "../src/core/objects.ts";
import { tagOf } from "../src/playground/nodes/behaviour.ts";
import type { ListQuery } from "../src/runtime/kube/client.ts";
import { Informer } from "../src/runtime/kube/cache/informer.ts";
import { isReady } from "../src/workloads/pods/readiness.ts";
import type { Method } from "./method.ts";
import type { Rig } from "./rig.ts";

const PATIENCE_MS = 300_000;

/** What is counted. A ready pod counts under its version too. */
export type Tag = "staying" | "leaving" | `ready ${string}` | "at rest" | "succeeded";

/** Counts a namespace's pods and reports as they change, at a cost that does not grow with their number. */
export class Census {
  private readonly counts = new Map<Tag, number>();
  private readonly changes = new EventEmitter();
  private readonly informers: Informer[];

  constructor(
    private readonly rig: Rig,
    namespace: string,
    labels: Record<string, string> = {},
    method?: Method,
  ) {
    this.informers = [
      this.follow({ ...POD, namespace, selector: { matchLabels: labels } }, podTags),
      ...(method
        ? [this.follow({ ...method.report, namespace }, (report) => reportTags(method, report))]
        : []),
    ];
    rig.sandbox.defer(() => this.stop());
  }

  count(tag: Tag): number {
    return this.counts.get(tag) ?? 0;
  }

  /** Fails once nothing has changed for five minutes. */
  async until(what: string, holds: () => boolean): Promise<void> {
    const stuck = new AbortController();
    const timer = setTimeout(() => stuck.abort(), PATIENCE_MS);
    const wait = async (): Promise<void> => {
      for (; !holds(); timer.refresh()) await once(this.changes, "change", { signal: stuck.signal });
    };
    try {
      await this.rig.guard(wait());
    } catch (error) {
      if (!stuck.signal.aborted) throw error;
      throw new Error(`Gave up waiting for ${what}, at ${JSON.stringify(Object.fromEntries(this.counts))}`);
    } finally {
      clearTimeout(timer);
    }
  }

  stop(): void {
    for (const informer of this.informers) informer.stop();
  }

  private follow<T extends KubeObject>(query: ListQuery, tagsOf: (object: T) => Tag[]): Informer {
    const add = (object: KubeObject | undefined, amount: number): void => {
      for (const tag of object ? tagsOf(object as T) : []) this.counts.set(tag, this.count(tag) + amount);
    };
    const informer = new Informer(this.rig.cluster.client, {
      query,
      log: this.rig.sandbox.logger("census"),
      onChange: ({ object, previous, deleted }) => {
        add(previous, -1);
        if (!deleted) add(object, 1);
        this.changes.emit("change");
      },
    });
    informer.start();
    return informer;
  }
}

function podTags(pod: Pod): Tag[] {
  if (isDeleting(pod)) return ["leaving"];
  return isReady(pod) ? ["staying", `ready ${tagOf(pod.spec?.containers[0]?.image)}`] : ["staying"];
}

function reportTags(method: Method, report: KubeObject): Tag[] {
  if (method.hasSucceeded(report)) return ["at rest", "succeeded"];
  return method.isAtRest?.(report) ? ["at rest"] : [];
}
