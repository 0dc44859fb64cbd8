// Events that lose a record or an identity. Every API's family can take them, by listing `Upheavals` in `Play.actors`.

import fc from "fast-check";
import { POD, RELEASE } from "../../../src/core/kinds.ts";
import { ROLLOUT_RUN } from "../../../src/core/kusionstack-keys.ts";
import { controllerOf, isDeleting, refOf } from "../../../src/core/objects.ts";
import { KUBERNETES, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { isOpen } from "../../../src/release/records.ts";
import type { Actor } from "./actor.ts";
import { admitNew } from "../controller/admission.ts";
import { adoptOrphans } from "../cluster/adoption.ts";
import { NETWORK_KINDS } from "../cluster/proxy.ts";
import type { Sluice } from "../controller/sluice.ts";
import { NAMESPACE, versionOf, type World } from "../world.ts";

/** Who loses a namespace, and restores it. */
export const BACKUP = "backup";

const LOSS_MS = 10_000;
const RETRY_MS = 1000;
const MOST_TRIES = 700;

/** A backup may leave out the last two, which Kubernetes makes again. */
export type Part = "workloads" | "owners" | "network" | "guards" | "revisions" | "pods";

/** Only Sluice may create a Release, and no backup has the others. */
const NOT_RESTORED = [RELEASE.kind, "EndpointSlice", "Job"];
const NOT_LOST = ["NodePool"];

export type Upheaval =
  | ["deleteRelease", how?: "force"]
  | ["recreate", key: string, milliseconds: number, how?: "orphan"]
  | ["restore", order: Part[], seconds: number];

function partOf({ kind, spec }): Part {
  if (kind === POD.kind) return "pods";
  if (kind === "ReplicaSet" || kind === "ControllerRevision") return "revisions";
  if (kind === "RolloutGuard") return "guards";
  if (NETWORK_KINDS.includes(kind)) return "network";
  return spec?.template ? "workloads" : "owners";
}

export class Upheavals {
  /** The names of the workloads that are deleted for now, and whose pods run on. */
  readonly orphaning = new Set<string>();
  readonly #world: World;
  readonly #sluice: Sluice;
  readonly #user: Actor<unknown>;

  constructor({ world, sluice, user }: { world: World; sluice: Sluice; user: Actor<unknown> }) {
    this.#world = world;
    this.#sluice = sluice;
    this.#user = user;
    world.listen(({ old, object }) => {
      if (world.disrupted && !old && object.kind === "ReplicaSet") world.after(0, () => adoptOrphans(world));
    });
  }

  deleteRelease(how?: "force"): void {
    this.#user.delete(this.#world.cluster.list<any>(RELEASE).findLast(isOpen), how);
  }

  /** Deletes the object of this manifest, and applies the manifest again that much after it has gone. */
  recreate(key: string, milliseconds: number, how?: "orphan"): void {
    const [world, user] = [this.#world, this.#user];
    const live = user.live(key);
    if (!live || user.losesAll(live) || (how && this.#isLettingGo)) return;
    // As with no Sluice, a Service that is gone serves nothing, and a new one selects what its manifest says.
    world.disrupted ||= NETWORK_KINDS.includes(live.kind);
    if (how) this.#orphanDependentsOf(live);
    user.delete(live);
    this.#until(() => !user.live(key));
    world.run(milliseconds);
    this.#until(() => this.#sluice.admits);
    if (!user.live(key)) user.create(user.manifests[key]);
    this.orphaning.clear();
  }

  /** Loses the namespace, and brings a backup of it back in this order, with that long between the parts. */
  restore(order: Part[], seconds: number): void {
    const world = this.#world;
    // An owner that lacks what it refers to stops and says so, whatever a restore has brought back.
    const isWhole = Object.keys(this.#user.manifests)
      .map((key) => this.#user.live(key))
      .every((object) => object && !isDeleting(object));
    if (this.#isLettingGo || !isWhole) return;
    const objects = world.cluster.all().filter(isLost);
    const backup = objects.filter((object) => !isDeleting(object) && !NOT_RESTORED.includes(object.kind));
    world.disrupted = true;
    this.#sluice.outage(LOSS_MS);
    for (const object of objects) this.#lose(object);
    world.run(LOSS_MS + RETRY_MS);
    for (const part of order) {
      for (const object of backup.filter((each) => partOf(each) === part)) this.#bringBack(object);
      world.run(1000 * seconds);
    }
    // Pods whose ReplicaSet came and went before them are left to no controller.
    const isSpare = (pod) => this.#user.workloadKeys.some((key) => runsTemplate(pod, this.#user.live(key)));
    for (const pod of livePods(world).filter((each) => !controllerOf(each) && isSpare(each)))
      world.cluster.delete(refOf(pod), BACKUP);
  }

  /** Whether a release outlives its owner or a workload, or is being deleted. Nothing waits for what is lost then. */
  get #isLettingGo(): boolean {
    const world = this.#world;
    const isGone = (ref): boolean => !world.get(ref, ref.name) || isDeleting(world.get(ref, ref.name));
    return world.cluster
      .list<any>(RELEASE)
      .filter(isOpen)
      .some((release) => isDeleting(release) || [release.spec.owner, ...release.spec.targets].some(isGone));
  }

  #lose(object): void {
    const { cluster } = this.#world;
    cluster.delete(refOf(object), BACKUP);
    if (object.kind !== POD.kind && cluster.get(refOf(object)))
      cluster.update(refOf(object), ({ metadata }) => delete metadata.finalizers, BACKUP);
  }

  /** As backup tools do, it leaves alone what exists. */
  #bringBack({
    status: _status,
    metadata: { namespace, name, labels, annotations, finalizers },
    ...rest
  }: any): void {
    const world = this.#world;
    const object = structuredClone({
      ...rest,
      metadata: { namespace, name, labels, annotations, finalizers },
    });
    if (world.cluster.get(refOf(object))) return;
    if (object.kind === POD.kind)
      object.status = { phase: "Pending", conditions: [{ type: "Ready", status: "False" }] };
    const admitted = admitNew(world, object, true);
    if (!admitted) return;
    const { uid } = world.cluster.add(admitted, BACKUP).metadata;
    const isTheirs = (each) => each.kind === object.kind && each.metadata.name === name;
    if (object.kind === ROLLOUT_RUN.kind || Object.values(this.#user.manifests).some(isTheirs))
      this.#user.made.add(uid);
    adoptOrphans(world);
  }

  #orphanDependentsOf({ metadata: { uid, name } }): void {
    const { cluster } = this.#world;
    this.orphaning.add(name);
    for (const object of cluster.all()) {
      const all = object.metadata.ownerReferences ?? [];
      const others = all.filter((owner) => owner.uid !== uid);
      const ownerReferences = others.length > 0 ? others : undefined;
      if (controllerOf(object)?.uid === uid || others.length < all.length)
        cluster.update(
          refOf(object),
          ({ metadata }) => Object.assign(metadata, { ownerReferences }),
          KUBERNETES,
        );
    }
  }

  #until(isDone: () => boolean): void {
    for (let tries = 0; tries < MOST_TRIES && !isDone(); tries++) this.#world.run(RETRY_MS);
  }
}

function runsTemplate(pod, workload): boolean {
  const isRolling = workload?.kind === "Deployment" && !workload.spec.paused;
  return isRolling && versionOf(workload) === versionOf(pod);
}

function isLost({ kind, metadata }): boolean {
  return metadata.namespace === NAMESPACE && !NOT_LOST.includes(kind);
}

const oneOf = fc.constantFrom;
const NEEDED: Part[] = ["guards", "network", "owners", "workloads"];
const inAnyOrder = (parts: Part[]) => fc.shuffledSubarray(parts, { minLength: parts.length });

const order = fc.oneof(
  inAnyOrder(["pods", "revisions", ...NEEDED]),
  inAnyOrder(["revisions", ...NEEDED]),
  inAnyOrder(NEEDED),
);

export const GAP_MS = oneOf(0, 300, 5000, 60_000);

/** Weighted, as `eventsOf` takes them. A family adds `recreate` for its own manifests. */
export const UPHEAVALS: [number, ...(string | fc.Arbitrary<unknown>)[]][] = [
  [1, "deleteRelease"],
  [1, "deleteRelease", "force"],
  [2, "restore", order, oneOf(0, 1, 120)],
  [1, "outage", oneOf(600)],
];
