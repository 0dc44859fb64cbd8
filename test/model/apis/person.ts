// What people and tools do to a cluster, whichever API they release with.

import { RELEASE } from "../../../src/api/kinds.ts";
import { mark, refOf } from "../../../src/api/objects.ts";
import { FIELD_MANAGER } from "../../../src/api/writes.ts";
import { livePods, setReady } from "../../../src/preview/cluster/pods.ts";
import { merge } from "../manifests.ts";
import type { Sluice } from "../sluice.ts";
import { versionOf, type World } from "../world.ts";
import { admit } from "./admission.ts";
import { openReleases, ownPods, setVersion, stableOf } from "./workloads.ts";

const FAILURE_MS = 4000;

/** Each public method is an action of a scenario. One that makes no sense at its moment does nothing. */
export abstract class Person<S> {
  /** What the user has asked for, of all that the API server took. A workload's key is its name. */
  readonly manifests: Record<string, any>;
  /** Whether the cluster has been at rest since the user's last write. */
  rested = true;
  /** A command that was given at rest, and so has to show by the next rest, unless another write comes first. */
  owed?: { command: string; shows(): boolean };
  promoted = false;
  /** The uids of all that the user has created. */
  readonly made = new Set<string>();
  protected readonly world: World;
  protected readonly scenario: S;
  readonly #sluice: Sluice;

  constructor(world: World, scenario: S, sluice: Sluice, manifests: Record<string, any>) {
    this.world = world;
    this.scenario = scenario;
    this.#sluice = sluice;
    this.manifests = manifests;
    for (const manifest of Object.values(manifests)) this.create(manifest);
    world.listen(({ old, object, manager }) => {
      if (manager === "user") [this.rested, this.owed] = [false, undefined];
      // Where no stable pod can come back by itself, an abort puts the stable template back.
      const rewritten =
        manager === FIELD_MANAGER && old?.kind === "StatefulSet" && versionOf(old) !== versionOf(object);
      if (rewritten && openReleases(world).some(({ status }) => status.progress.rejection))
        setVersion(manifests[object.metadata.name], versionOf(object));
    });
  }

  get workloads(): string[] {
    return Object.keys(this.manifests).filter((key) => this.manifests[key].spec?.template);
  }

  live(key: string) {
    return this.manifests[key] && this.world.cluster.get<any>(refOf(this.manifests[key]));
  }

  scale(replicas: number, name = this.workloads[0]): void {
    this.edit(name, ({ spec }) => Object.assign(spec, { replicas }));
  }

  /** To every workload, unless one is named. */
  deploy(version: string, name?: string): void {
    for (const each of name ? [name] : this.workloads) {
      this.update(
        this.live(each),
        (draft) => this.prepare(draft, version),
        () => setVersion(this.manifests[each], version),
      );
    }
  }

  rollBack(name?: string): void {
    const targets = openReleases(this.world).flatMap(({ spec }) => spec.targets);
    for (const each of name ? [name] : this.workloads) {
      const [target, [oldest]] = [targets.find((one) => one.name === each), ownPods(this.world, each)];
      if (target ?? oldest) this.deploy(target ? stableOf(target) : versionOf(oldest), each);
    }
  }

  abort(): void {
    const release = openReleases(this.world).at(-1);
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

  /** Skips what is left of a release, whatever would hold it. */
  promote(releaseName: string): void {
    this.promoted = true;
    this.world.cluster.update<any>(refOf(this.world.get(RELEASE, releaseName)), ({ spec }) =>
      merge(spec, { commands: { override: {}, promote: {} } }),
    );
  }

  /** As `kubectl apply`: what the manifests state is set, and the rest stays. */
  apply(): void {
    for (const [key, manifest] of Object.entries(this.manifests)) {
      if (this.live(key)) this.update(this.live(key), (draft) => merge(draft, this.stated(manifest)));
      else this.create(manifest);
    }
  }

  /** As `kubectl replace`: nothing stays that the manifests do not state. */
  replace(): void {
    for (const key of ["service", "route", ...this.workloads]) {
      const { spec, metadata } = structuredClone(this.manifests[key]);
      this.update(this.live(key), (draft) => {
        Object.assign(draft.metadata, { labels: metadata.labels, annotations: metadata.annotations });
        draft.spec = spec;
      });
    }
  }

  editNetwork(): void {
    for (const key of ["service", "route"])
      this.edit(key, (draft) => mark(draft, "annotations", { team: "shop" }));
  }

  remove(key: string, how?: "force"): void {
    this.delete(this.live(key), how);
  }

  failPod(index: number): void {
    const pod = this.#pod(index);
    if (pod?.status.conditions[0].status !== "True") return;
    setReady(this.world, pod, false);
    this.world.after(FAILURE_MS, () => setReady(this.world, pod, true));
  }

  deletePod(index: number): void {
    this.delete(this.#pod(index));
  }

  outage(seconds: number): void {
    this.#sluice.outage(seconds * 1000);
  }

  /** Makes an update to another version. */
  protected prepare(draft, version: string): void {
    setVersion(draft, version);
  }

  /** The part of a manifest that an apply sets. */
  protected stated(manifest) {
    return manifest;
  }

  /** In an outage, only a kind that has no webhook can be created. */
  protected create(manifest): void {
    const judged = manifest.apiVersion.startsWith("rollout") && manifest.kind !== "BatchRelease";
    if (this.#sluice.admits || !judged) this.made.add(this.world.cluster.add(manifest).metadata.uid);
  }

  protected delete(object, how?: "force"): void {
    if (!object) return;
    const { cluster } = this.world;
    cluster.delete(refOf(object));
    if (how && cluster.get(refOf(object)))
      cluster.update(refOf(object), ({ metadata }) => delete metadata.finalizers);
  }

  /** Writes commands to the newest release that runs. */
  protected tell(commands): void {
    const release = openReleases(this.world).at(-1);
    if (release) this.world.cluster.update(refOf(release), ({ spec }) => merge(spec, { commands }));
  }

  protected edit(key: string, change: (draft) => void): void {
    this.update(this.live(key), change, () => change(this.manifests[key]));
  }

  protected update(old, change: (draft) => void, onAccepted = () => {}): void {
    if (!old) return;
    const updated = structuredClone(old);
    change(updated);
    const admitted = admit(this.world, { old, updated }, this.#sluice.admits);
    if (!admitted) return;
    onAccepted();
    this.world.cluster.update(refOf(old), (draft) => Object.assign(draft, admitted));
  }

  /** Counted from the newest. */
  #pod(index: number) {
    const pods = livePods(this.world).toReversed();
    return pods[(index - 1) % pods.length];
  }
}
