// A cluster in memory with every reconciler of the controller. It can start from stored objects.

import { workForWorkload } from "../../src/apis/background.ts";
import { binderOf } from "../../src/apis/kusionstack/schema/match.ts";
import type { Actions } from "../../src/core/actions.ts";
import { DEPLOYMENT, JOB, POD, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { KUSIONSTACK_ROLLOUT } from "../../src/core/kusionstack-keys.ts";
import {
  controllerOf,
  isDeleting,
  type Kind,
  type KubeObject,
  refOf,
  sameKind,
} from "../../src/core/objects.ts";
import {
  runEndpointSlices,
  runGarbageCollector,
  runReplicaSets,
} from "../../src/rehearsal/cluster/controllers.ts";
import { runDeployments } from "../../src/rehearsal/cluster/deployments.ts";
import { frozenCopy } from "../../src/rehearsal/cluster/frozen.ts";
import { MemoryCluster } from "../../src/rehearsal/cluster/memory-cluster.ts";
import { runPodOwners } from "../../src/rehearsal/cluster/pod-owners.ts";
import { livePods, runKubelet } from "../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../src/rehearsal/cluster/simulation.ts";
import { runStatefulSets, STATEFUL_SET } from "../../src/rehearsal/cluster/stateful-sets.ts";
import { everyPass, runSluice } from "../../src/rehearsal/controller.ts";
import { defaultSettings } from "../../src/release/environment.ts";
import type { Release } from "../../src/release/schema.ts";
import { holdUpdate } from "../../src/workloads/holding/update.ts";
import { learnedProfile } from "../../src/workloads/profiles/learned.ts";
import { Outside } from "./outside.ts";

const JOB_MS = 10_000;

/** Of a pod or a template. */
export const versionOf = ({ spec }: any): string => spec.containers[0].image.split(":")[1];

export const isWorkload = ({ kind, spec }: any): boolean =>
  spec?.selector !== undefined && spec.template !== undefined && kind !== "ReplicaSet";

export class World extends Simulation {
  readonly outside = new Outside();
  readonly settings = defaultSettings("sluice");
  readonly #kind: Kind;

  /** With Kubernetes' controllers for the workloads among `objects`, which it does not add. Sluice is not running. */
  constructor(objects: KubeObject[]) {
    super(1, versionOf);
    const { apiVersion, kind } = objects.find(isWorkload) as KubeObject;
    this.#kind = { apiVersion, kind };
    runKubelet(this, { startMs: 2000, drainMs: 1000 });
    for (const run of [runDeployments, runReplicaSets, runEndpointSlices, runGarbageCollector]) run(this);
    if (sameKind(this.#kind, STATEFUL_SET)) runStatefulSets(this);
    else if (!sameKind(this.#kind, DEPLOYMENT))
      runPodOwners(this, this.#kind, learnedProfile(this.#kind, new MemoryCluster(objects)));
    this.listen(({ old, object }) => {
      if (!old && sameKind(object, JOB)) this.after(JOB_MS, () => this.#complete(object));
    });
  }

  /** The cluster as it was at `time`. What was under way in it goes on. */
  static restore(objects: KubeObject[], time: number): World {
    const world = new World(objects);
    world.#acquaint(objects);
    world.now = time;
    for (const stored of objects) {
      const object = frozenCopy(
        { ...stored, metadata: { ...stored.metadata, resourceVersion: "0" } },
        undefined,
      );
      world.cluster.put({ object, gone: false });
      world.cluster.onChange({ old: stateBefore(object), object, gone: false, manager: "restore" });
    }
    return world;
  }

  get releases(): Release[] {
    return this.cluster.list<Release>(RELEASE);
  }

  get workloads(): any[] {
    return this.cluster.list(this.#kind).filter((each) => !controllerOf(each));
  }

  /** The live pods, counted by version. */
  get pods(): Record<string, number> {
    const versions = livePods(this).map(versionOf).toSorted();
    return Object.fromEntries(versions.map((each) => [each, versions.filter((it) => it === each).length]));
  }

  startSluice(): void {
    runSluice(this, { passes: () => this.#passes() })();
  }

  /** Gives every workload this version, through admission. */
  deploy(version: string, prepare: (workload: any) => void = () => {}): void {
    const { cluster } = this;
    for (const workload of this.workloads) {
      cluster.update<any>(refOf(workload), (updated) => {
        const old = structuredClone(updated);
        // The fixtures leave out other managers.
        (old.metadata.managedFields ??= []).push({
          manager: "kubectl",
          fieldsV1: { "f:spec": { "f:template": {} } },
        });
        updated.spec.template.spec.containers[0].image = `shop:${version}`;
        prepare(updated);
        const holder =
          cluster.list<any>(ROLLOUT).find((each) => !isDeleting(each) && !each.spec.disabled) ??
          binderOf({ workload: updated }, cluster.list(KUSIONSTACK_ROLLOUT));
        Object.assign(updated, holdUpdate({ old, updated }, holder, learnedProfile(updated, cluster)).object);
      });
    }
  }

  /** The stand-ins for workloads' controllers know only the templates that they have seen. */
  #acquaint(objects: any[]): void {
    const { cluster } = this;
    for (const revision of objects.filter(({ kind }) => kind === "ControllerRevision")) {
      const owner = objects.find(({ metadata }) => metadata.uid === controllerOf(revision)?.uid);
      if (!owner) continue;
      const { $patch: _patch, ...template } = revision.data.spec.template;
      const metadata = { ...owner.metadata, ownerReferences: undefined };
      cluster.add({ ...owner, metadata, spec: { ...owner.spec, template }, status: undefined });
      this.run(60_000);
      for (const object of cluster.all()) cluster.put({ object, gone: true });
    }
  }

  #complete(job: KubeObject): void {
    const status = { conditions: [{ type: "Complete", status: "True" }] };
    if (this.cluster.get(refOf(job))) this.cluster.assign(refOf(job), { status }, "kubernetes");
  }

  *#passes(): Generator<Actions> {
    const { cluster, now, settings, outside } = this;
    const environment = { snapshot: cluster, now, settings, runScript: () => undefined, ask: outside.ask };
    yield* everyPass(environment);
    for (const object of this.workloads)
      for (const { reconciler, key } of workForWorkload({ object }))
        yield reconciler.reconcile(key, environment);
  }
}

/** A pod or Job that is starting is announced as new, and a pod that is stopping as just deleted. */
function stateBefore(object: any): KubeObject | undefined {
  if (sameKind(object, JOB)) return object.status && object;
  if (!sameKind(object, POD)) return undefined;
  if (isDeleting(object))
    return { ...object, metadata: { ...object.metadata, deletionTimestamp: undefined } };
  return object.status.phase === "Pending" ? undefined : object;
}
