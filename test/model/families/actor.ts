// What people and tools do to a cluster in every family. Their updates go through the real admission code.

import { RELEASE } from "../../../src/core/kinds.ts";
import { type ObjectRef, refOf } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { livePods, setReady } from "../../../src/rehearsal/cluster/pods.ts";
import { isOpen, isUnderRelease } from "../../../src/release/records.ts";
import { isInFlight, unapprovedOf } from "../../../src/workloads/holding/note.ts";
import { adoptOrphans } from "../cluster/adoption.ts";
import { works } from "../cluster/stand-ins.ts";
import { admit, admitNew } from "../controller/admission.ts";
import type { Sluice } from "../controller/sluice.ts";
import { Violation } from "../promises/violation.ts";
import { openRelease } from "../releases.ts";
import { PERSON, versionOf, type World } from "../world.ts";
import { merge } from "./merge.ts";

const FAILURE_MS = 4000;
/** Longer than a watch is silent. */
const RECOVERY_MS = 12_000;
const OWNERS = ["Rollout", "RolloutRun", "BatchRelease", "Handover"];

/** A request to the API server, in a form that can be made to another cluster too. */
export type Request =
  | { verb: "create"; object: any }
  | { verb: "update"; ref: ObjectRef; change: (draft) => void; subresource?: "status" }
  | { verb: "delete"; object: any };

/** A scenario's actions are its methods. One that makes no sense at its moment does nothing. */
export abstract class Actor<S> {
  /** What the user has asked for, of all that the API server took. */
  readonly manifests: Record<string, any>;
  /** Those that were accepted. */
  readonly requests: Request[] = [];
  /** The uids of all that the user has created. */
  readonly made = new Set<string>();
  /** Whether the cluster has been at rest since the user's last write. */
  rested = true;
  /** A command that was given at rest, and so has to show by the next rest, unless another write comes first. */
  owed?: { command: string; shows(): boolean };
  protected readonly world: World;
  protected readonly scenario: S;
  protected readonly sluice: Sluice;
  /** By workload, the version that Sluice last put in the place of the user's. */
  readonly #restored = new Map<string, string>();
  #lostAt = Number.NEGATIVE_INFINITY;
  #imposed?: string;

  constructor(world: World, scenario: S, sluice: Sluice, manifests: Record<string, any>) {
    this.world = world;
    this.scenario = scenario;
    this.sluice = sluice;
    this.manifests = manifests;
    for (const manifest of Object.values(manifests)) this.create(manifest);
    world.listen((change) => {
      if (change.manager === "user") [this.rested, this.owed] = [false, undefined];
      this.#followRestore(change);
    });
  }

  /** Whether Sluice has put back the template that this workload has. It then remembers the one that it keeps out. */
  isRestored(workload): boolean {
    return this.#restored.get(workload.metadata.name) === versionOf(workload);
  }

  live(key: string) {
    return this.manifests[key] && this.world.cluster.get<any>(refOf(this.manifests[key]));
  }

  /** Whether a workload is in a release that has no Release. */
  get hasLostRecord(): boolean {
    const isLost = (live) => live && isInFlight(live) && !isUnderRelease(live, this.world.cluster);
    return this.workloadKeys.some((key) => isLost(this.live(key)));
  }

  /** The keys of the manifests that have a pod template. */
  get workloadKeys(): string[] {
    return Object.keys(this.manifests).filter((key) => this.manifests[key].spec?.template);
  }

  /** Does `act` while a webhook that runs after ours gives every updated workload this version. */
  withLaterWebhook(version: string, act: () => void): void {
    this.#imposed = version;
    act();
    this.#imposed = undefined;
  }

  abort(): void {
    const release = openRelease(this.world);
    const due = this.rested && release && !release.status.progress.outcome;
    const rejects = (live) =>
      !live || Boolean(live.status.progress.rejection ?? live.status.progress.endedAt);
    this.tell({ abort: {} });
    if (due)
      this.owed = { command: "abort", shows: () => rejects(this.world.get(release, release.metadata.name)) };
  }

  retry(): void {
    this.tell({ retry: {} });
  }

  remove(key: string, how?: "force"): void {
    this.delete(this.live(key), how);
  }

  failPod(index: number): void {
    const { world } = this;
    const pod = this.#pod(index);
    if (pod?.status.conditions[0].status !== "True") return;
    setReady(world, pod, false);
    world.after(FAILURE_MS, () => setReady(world, pod, works(world, pod)));
  }

  deletePod(index: number): void {
    this.delete(this.#pod(index));
  }

  outage(seconds: number): void {
    this.sluice.outage(seconds * 1000);
  }

  create(manifest): void {
    const admitted = admitNew(this.world, manifest, this.sluice.admits);
    if (!admitted) return;
    this.requests.push({ verb: "create", object: structuredClone(manifest) });
    this.made.add(this.world.cluster.add(admitted).metadata.uid);
    if (manifest.spec?.template) adoptOrphans(this.world);
  }

  delete(object, how?: "force"): void {
    if (!object || this.losesAll(object, how)) return;
    const { cluster, now } = this.world;
    if (object.kind === RELEASE.kind && how) this.#lostAt = now;
    this.requests.push({ verb: "delete", object });
    cluster.delete(refOf(object));
    if (how) this.update(cluster.get(refOf(object)), ({ metadata }) => delete metadata.finalizers);
  }

  /** Writes commands to the newest release that runs. */
  tell(given): void {
    const signed = Object.entries<object>(given).map(([name, command]) => [name, { ...command, by: PERSON }]);
    const commands = Object.fromEntries(signed);
    const release = this.world.cluster.list<any>(RELEASE).findLast(isOpen);
    this.update(release, ({ spec }) => merge(spec, { commands }));
  }

  /** As `kubectl replace`: nothing stays that the manifest does not state. */
  protected overwrite(key: string): void {
    const { spec, metadata } = structuredClone(this.manifests[key]);
    const { labels, annotations } = metadata;
    this.update(this.live(key), (draft) => {
      Object.assign(draft.metadata, structuredClone({ labels, annotations }));
      draft.spec = structuredClone(spec);
    });
  }

  /** Changes an object and its manifest alike. */
  edit(key: string, change: (draft) => void, onAccepted = () => {}): void {
    this.update(this.live(key), change, () => {
      change(this.manifests[key]);
      onAccepted();
    });
  }

  protected update(old, change: (draft) => void, onAccepted = () => {}, subresource?: "status"): void {
    if (!old) return;
    const updated = structuredClone(old);
    change(updated);
    const admitted = admit(this.world, { old, updated, imposed: this.#imposed }, this.sluice.admits);
    if (
      !admitted &&
      this.rested &&
      this.sluice.admits &&
      old.spec?.replicas === 0 &&
      updated.spec.replicas > 0
    )
      throw new Violation("Capacity", `${old.metadata.name} may not leave 0 replicas, though all is at rest`);
    if (!admitted) return;
    onAccepted();
    this.requests.push({ verb: "update", ref: refOf(old), change, subresource });
    this.#followRestore({ old, object: admitted, gone: false, manager: "user" });
    this.world.cluster.update(refOf(old), (draft) => Object.assign(draft, admitted));
  }

  /** Whether a release would lose its owner or its workload, as well as its record. A restore brings both back. */
  losesAll(object, how?: "force"): boolean {
    if (object.kind !== RELEASE.kind) {
      const goes = how ?? !object.metadata.finalizers?.length;
      const remembers = OWNERS.includes(object.kind) || isInFlight(object);
      return (
        remembers && Boolean(goes) && (this.hasLostRecord || this.world.now < this.#lostAt + RECOVERY_MS)
      );
    }
    const others = [object.spec.owner, ...object.spec.targets];
    return how !== undefined && others.some((other) => !this.world.get(other, other.name));
  }

  /** Where no hold keeps a template out, Sluice puts the stable one back. The user then reverts their manifest. */
  #followRestore({ old, object, manager }: Change): void {
    if (!unapprovedOf(object)?.restored) return;
    const { kind, metadata } = object;
    const key = this.workloadKeys.find((each) => this.manifests[each].metadata.name === metadata.name);
    const manifest = this.manifests[key];
    const isRestore = !old || manager === FIELD_MANAGER || manager === "user";
    if (manifest?.kind !== kind || !isRestore || versionOf(manifest) === versionOf(object)) return;
    manifest.spec.template = structuredClone(object.spec.template);
    this.#restored.set(metadata.name, versionOf(object));
  }

  /** Counted from the newest. */
  #pod(index: number) {
    const pods = livePods(this.world).toReversed();
    return pods[(index - 1) % pods.length];
  }
}
