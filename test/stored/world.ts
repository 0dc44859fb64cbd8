// A cluster in memory with every reconciler of the controller. It can start from stored objects.

import { mayBeAnnotated, reconcileAnnotatedDeployment } from "../../src/apis/kruise/annotated-deployment.ts";
import { reconcileBatchRelease } from "../../src/apis/kruise/batch-release/reconcile.ts";
import { reconcileRollout } from "../../src/apis/kruise/rollout/reconcile.ts";
import { reconcileTrafficRouting } from "../../src/apis/kruise/traffic-routing.ts";
import { reconcileKusionStackRollout } from "../../src/apis/kusionstack/rollout.ts";
import { reconcileRun, runKeyOf } from "../../src/apis/kusionstack/run.ts";
import { binderOf } from "../../src/apis/kusionstack/schema/match.ts";
import { reconcileTopology } from "../../src/apis/kusionstack/topology.ts";
import { reconcileHandover } from "../../src/apis/sluice/handover/reconcile.ts";
import { sweepWorkload } from "../../src/apis/sweep.ts";
import { type Actions, type Key, keyOf } from "../../src/core/actions.ts";
import {
  BATCH_RELEASE,
  DEPLOYMENT,
  HANDOVER,
  JOB,
  POD,
  RELEASE,
  ROLLOUT,
  TRAFFIC_ROUTING,
} from "../../src/core/kinds.ts";
import {
  KUSIONSTACK_ROLLOUT,
  ROLLOUT_RUN,
  SCALE_RUN,
  TRAFFIC_TOPOLOGY,
} from "../../src/core/kusionstack-keys.ts";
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
import { runFleet } from "../../src/rehearsal/cluster/fleets.ts";
import { share } from "../../src/rehearsal/cluster/frozen.ts";
import { MemoryCluster, Refused } from "../../src/rehearsal/cluster/memory-cluster.ts";
import { livePods, runKubelet } from "../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../src/rehearsal/cluster/simulation.ts";
import { runStatefulSets, STATEFUL_SET } from "../../src/rehearsal/cluster/stateful-sets.ts";
import { defaultSettings, type Environment } from "../../src/release/environment.ts";
import { deliverNotifications } from "../../src/release/notifications/deliver.ts";
import type { Release } from "../../src/release/schema.ts";
import { holdUpdate } from "../../src/workloads/holding/update.ts";
import { learnedProfile } from "../../src/workloads/profiles/learned.ts";
import { Outside } from "./outside.ts";

const JOB_MS = 10_000;
/** Far slower than the controller, so that one pass sees many changes. */
const PASS_MS = 500;
const MAX_PASSES = 2000;

type Reconciler = (key: Key, environment: Environment) => Actions;

const RECONCILERS: [Kind, Reconciler][] = [
  [TRAFFIC_ROUTING, reconcileTrafficRouting],
  [ROLLOUT, reconcileRollout],
  [BATCH_RELEASE, reconcileBatchRelease],
  [HANDOVER, reconcileHandover],
  [KUSIONSTACK_ROLLOUT, reconcileKusionStackRollout],
  [TRAFFIC_TOPOLOGY, reconcileTopology],
  [RELEASE, deliverNotifications],
  ...[ROLLOUT_RUN, SCALE_RUN].map((kind): [Kind, Reconciler] => [
    kind,
    (key, environment) => reconcileRun({ ...key, kind: kind.kind }, environment),
  ]),
];

/** Of a pod or a template. */
export const versionOf = ({ spec }: any): string => spec.containers[0].image.split(":")[1];

export const isWorkload = ({ kind, spec }: any): boolean =>
  spec?.selector !== undefined && spec.template !== undefined && kind !== "ReplicaSet";

export class World extends Simulation {
  readonly outside = new Outside();
  readonly settings = defaultSettings("sluice");
  readonly #kind: Kind;
  #queued = false;
  #passes = 0;
  readonly #alarms = new Set<number>();

  /** With Kubernetes' controllers for the workloads among `objects`, which it does not add. Sluice is not running. */
  constructor(objects: KubeObject[]) {
    super(1, versionOf);
    const { apiVersion, kind } = objects.find(isWorkload) as KubeObject;
    this.#kind = { apiVersion, kind };
    runKubelet(this, { startMs: 2000, drainMs: 1000 });
    for (const run of [runDeployments, runReplicaSets, runEndpointSlices, runGarbageCollector]) run(this);
    if (sameKind(this.#kind, STATEFUL_SET)) runStatefulSets(this);
    else if (!sameKind(this.#kind, DEPLOYMENT))
      runFleet(this, this.#kind, learnedProfile(this.#kind, new MemoryCluster(objects)));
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
      const object = share({ ...stored, metadata: { ...stored.metadata, resourceVersion: "0" } }, undefined);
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
    this.listen(() => this.#wake());
    this.#wake();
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

  #wake(): void {
    if (this.#queued) return;
    this.#queued = true;
    this.after(PASS_MS, () => {
      this.#queued = false;
      this.#pass();
    });
  }

  #pass(): void {
    if (++this.#passes > MAX_PASSES) throw new Error("two parties undo each other's writes");
    const { cluster, now, settings, outside } = this;
    const environment = { snapshot: cluster, now, settings, runScript: () => undefined, ask: outside.ask };
    for (const [kind, reconcile] of RECONCILERS) {
      const orphans = this.releases.map(ownerOf).filter((owner) => sameKind(owner, kind));
      const keys = new Map([...cluster.list(kind).map(keyOf), ...orphans].map((key) => [key.name, key]));
      for (const { namespace, name } of keys.values())
        this.#carryOut(reconcile({ namespace, name }, environment));
    }
    for (const workload of this.workloads) {
      this.#carryOut(sweepWorkload(refOf(workload), environment));
      if (sameKind(workload, DEPLOYMENT) && mayBeAnnotated(workload.metadata))
        this.#carryOut({ writes: reconcileAnnotatedDeployment(workload, cluster) });
    }
  }

  #carryOut({ record = [], writes = [], lazy = [], wakeAt }: Actions): void {
    if (wakeAt !== undefined && !this.#alarms.has(wakeAt)) {
      this.#alarms.add(wakeAt);
      this.after(wakeAt - this.now, () => {
        this.#alarms.delete(wakeAt);
        this.#wake();
      });
    }
    for (const write of [...record, ...writes, ...lazy]) {
      try {
        this.cluster.apply(write);
      } catch (error) {
        if (!(error instanceof Refused)) throw error;
        this.#wake();
        if (record.includes(write)) return;
      }
    }
  }
}

/** A Release may outlive the object whose passes drive it. */
function ownerOf(release: Release): Kind & Key {
  const run = runKeyOf(release);
  return run ? { ...ROLLOUT_RUN, ...run } : { ...keyOf(release), ...release.spec.owner };
}

/** A pod or Job that is starting is announced as new, and a pod that is stopping as just deleted. */
function stateBefore(object: any): KubeObject | undefined {
  if (sameKind(object, JOB)) return object.status && object;
  if (!sameKind(object, POD)) return undefined;
  if (isDeleting(object))
    return { ...object, metadata: { ...object.metadata, deletionTimestamp: undefined } };
  return object.status.phase === "Pending" ? undefined : object;
}
