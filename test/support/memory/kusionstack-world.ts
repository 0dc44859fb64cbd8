// KusionStack's reconcilers on the cluster in memory. Its StatefulSets and Deployments are stand-ins.

import { binderOf } from "../../../src/apis/kusionstack/schema/match.ts";
import { DEPLOYMENT } from "../../../src/core/kinds.ts";
import * as keys from "../../../src/core/kusionstack-keys.ts";
import { mark } from "../../../src/core/objects.ts";
import type { Reply, Request } from "../../../src/guards/calls/request.ts";
import { Refused } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { livePods, runKubelet } from "../../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../../src/rehearsal/cluster/simulation.ts";
import { STATEFUL_SET } from "../../../src/rehearsal/cluster/stateful-sets.ts";
import { everyPass, runSluice } from "../../../src/rehearsal/controller.ts";
import { holdUpdate } from "../../../src/workloads/holding/update.ts";
import { templateHash } from "../../../src/workloads/template.ts";
import { runControllers } from "./controllers.ts";

const namespace = "shop";
const settings = {
  namespace: "sluice",
  appendPodSelector: false,
  keepPausedOnDeletion: false,
  rolloutHistory: false,
  historyLimit: 2,
};

export const imageOf = (pod) => pod.spec.containers[0].image;

export class KusionStackWorld extends Simulation {
  readonly requests: Request[] = [];
  answer: (request: Request) => Reply = () => ({ ok: true, status: 200, body: '{"status":{"code":"OK"}}' });
  works: (pod) => boolean = (pod) => imageOf(pod) !== "broken";
  /** The chance, in percent, that a write is lost, as in a crash. */
  crashes = 0;

  constructor(
    readonly kind = STATEFUL_SET,
    seed = 1,
  ) {
    super(seed, templateHash);
    runKubelet(this, { startMs: 2000, drainMs: 1000 }, (pod) => this.works(pod));
    runControllers(this);
    const ask = (request) => this.requests.push(request) && this.answer(request);
    runSluice(this, {
      passes: () => everyPass({ snapshot: this.cluster, now: this.now, settings, runScript: undefined, ask }),
      write: (write) => {
        if (this.chance(this.crashes)) throw new Refused(409, "the write was lost");
        this.cluster.apply(write);
      },
    });
  }

  add(kind, name: string, fields: any = {}) {
    this.cluster.add({ ...kind, ...fields, metadata: { namespace, name, ...fields.metadata } });
  }

  addWorkload(name: string, replicas: number, spec = {}) {
    const labels = { app: "shop", part: name };
    const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "v1" }] } };
    const strategy =
      this.kind === DEPLOYMENT
        ? { strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } }
        : {};
    this.add(this.kind, name, {
      metadata: { labels },
      spec: { replicas, selector: { matchLabels: labels }, template, ...strategy, ...spec },
    });
  }

  addRollout(strategy: object, spec = {}) {
    const workloadRef = { ...this.kind, match: { selector: { matchLabels: { app: "shop" } } } };
    this.add(keys.ROLLOUT_STRATEGY, "shop", strategy);
    this.add(keys.KUSIONSTACK_ROLLOUT, "shop", {
      spec: { workloadRef, strategyRef: "shop", triggerPolicy: "Auto", historyLimit: 10, ...spec },
    });
    this.rest();
  }

  get(kind, name = "shop"): any {
    return this.cluster.get({ ...kind, namespace, name });
  }

  change(kind, name: string, change: (draft: any) => void) {
    this.cluster.update({ ...kind, namespace, name }, change);
    this.rest();
  }

  delete(kind, name = "shop") {
    this.cluster.delete({ ...kind, namespace, name });
    this.rest();
  }

  /** Changes images through admission. */
  deploy(image: string, ...names: string[]) {
    for (const name of names) {
      this.cluster.update<any>({ ...this.kind, namespace, name }, (updated) => {
        const old = structuredClone(updated);
        updated.spec.template.spec.containers[0].image = image;
        const binder = binderOf({ workload: updated }, this.cluster.list(keys.KUSIONSTACK_ROLLOUT));
        Object.assign(updated, holdUpdate({ old, updated }, binder).object);
      });
    }
    this.rest();
  }

  command(word: string, kind = keys.KUSIONSTACK_ROLLOUT, name = "shop") {
    this.change(kind, name, (draft) => mark(draft, "annotations", { [keys.MANUAL_COMMAND]: word }));
  }

  get latest(): any {
    return this.get(keys.ROLLOUT_RUN, this.get(keys.KUSIONSTACK_ROLLOUT).status.rolloutID);
  }

  /** The latest run's phase, and the state of its canary or batch. */
  get standing(): string {
    const { phase, canaryStatus, batchStatus } = this.latest.status;
    const { currentBatchIndex: index, currentBatchState: state } = batchStatus;
    return `${phase} ${state ? `${index} ${state}` : `canary ${canaryStatus?.state}`}`;
  }

  /** Pods counted by workload and image, such as `{ "a v1": 2, "a-canary v2": 1 }`. */
  get pods(): Record<string, number> {
    const counts = {};
    for (const pod of livePods(this)) {
      const { part, [keys.CANARY_RESOURCE]: canary } = pod.metadata.labels;
      const key = `${part}${canary ? "-canary" : ""} ${imageOf(pod)}`;
      counts[key] = (counts[key] ?? 0) + 1;
    }
    return counts;
  }

  rest(milliseconds = 120_000) {
    this.run(milliseconds);
  }
}
