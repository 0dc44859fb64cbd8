// No version of a workload gets more pods than its user has allowed. The family says what that is.

import { RELEASE, REPLICA_SET } from "../../../../src/core/kinds.ts";
import { ADVANCED_DEPLOYMENT } from "../../../../src/core/kruise-keys.ts";
import { isControlledBy } from "../../../../src/core/objects.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { needOf } from "../../../../src/release/phase.ts";
import { unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { isNewPod, Violation } from "../../promises/watch.ts";
import { isStopped } from "../../styles.ts";
import { BACKUP } from "../../upheavals.ts";
import { isHeld } from "../../user.ts";
import { BROKEN, versionOf } from "../../world.ts";
import type { Scene } from "../scene.ts";
import { isAborted, isOwn, openReleases, ownPods, partOf, runnerOf, stableOf } from "../workloads.ts";
import { ordinalOf, type Recent } from "./recent.ts";

/** The pods that a workload's template may have by now, in the workload and in canary copies. */
export interface Allowance {
  pods: number;
  copies?: number;
}

export type AllowanceOf = (name: string, size: number, version: string) => Allowance;

export const ALL = Number.POSITIVE_INFINITY;

export class Exposure {
  readonly #scene: Scene;
  readonly #recent: Recent;
  readonly #allowanceOf: AllowanceOf;
  /** By workload and version, the most that was allowed since the last rest. Pods already released stay. */
  readonly #most = new Map<string, Map<string, Required<Allowance>>>();
  /** By workload, its newest Release. */
  readonly #releases = new Map<string, any>();

  /** Each as its workload and version. An emptied StatefulSet forgets its stable revision, until a release restores it. */
  readonly #windfalls = new Set<string>();
  /** The workloads that Sluice has had the time to look after, since the user last changed their template. */
  readonly #heard = new Set<string>();
  /** Those of them that were at 0 replicas then, and have not grown since. */
  readonly #heardEmpty = new Set<string>();

  /** With `surges`, Kubernetes shares a change of replicas out by its own rounding, which Sluice then corrects. */
  constructor(scene: Scene, recent: Recent, allowanceOf: AllowanceOf, surges = false) {
    const { world, user } = scene;
    this.#scene = scene;
    this.#recent = recent;
    this.#allowanceOf = allowanceOf;
    for (const name of user.workloads) this.#most.set(name, new Map([["v1", { pods: ALL, copies: 0 }]]));
    world.listen((change) => {
      const { old, object, manager } = change;
      const isWorkload = user.workloads.includes(object.metadata.name) && object.spec?.template;
      // A backup from before Sluice had marked the workload is like the user's own manifest.
      const noted = isWorkload && !old ? unapprovedOf(object) : undefined;
      const isPlain = manager === BACKUP && !old && isWorkload && !isHeld(object) && !noted;
      if (isPlain || noted?.restored) this.#raise(object.metadata.name, versionOf(object), { pods: ALL });
      if (manager === "user") {
        if (object.spec?.template) this.#followUpdate(old, object);
        this.#follow();
      } else if (object.kind === RELEASE.kind) {
        this.#followRelease(old, object);
      } else if (
        isNewPod(change) &&
        manager !== BACKUP &&
        !(surges && recent.sizes(partOf(object)).length > 1)
      )
        this.#check(object);
    });
  }

  atRest(): void {
    const { world, user } = this.#scene;
    for (const [name, version] of [...this.#windfalls].map((each) => each.split(" "))) {
      const wasUnheard = !this.#isUnderRelease(name) && !this.#heardEmpty.has(name);
      if (this.#stableOf(name).includes(BROKEN) || wasUnheard) this.#raise(name, version, { pods: ALL });
    }
    this.#windfalls.clear();
    this.#heardEmpty.clear();
    for (const name of this.#scene.sluice.admits ? user.workloads : []) {
      this.#heard.add(name);
      if (user.live(name)?.spec.replicas === 0) this.#heardEmpty.add(name);
    }
    for (const release of openReleases(world).filter(isAborted)) this.#checkAborted(release);
    for (const pod of livePods(world)) this.#check(pod);
    for (const name of user.workloads) {
      const pods = livePods(world).filter((pod) => partOf(pod) === name);
      const stable = this.#stableOf(name);
      for (const [version, most] of this.#most.get(name)) {
        const own = ownPods(world, name).filter((pod) => versionOf(pod) === version).length;
        most.copies = pods.filter((pod) => versionOf(pod) === version).length - own;
        // A version that once had every pod starts from nothing when it comes back.
        if (most.pods < ALL || (own === 0 && !stable.includes(version))) most.pods = own;
      }
    }
    this.#follow();
  }

  #isUnderRelease(name: string): boolean {
    return openReleases(this.#scene.world).some(({ spec }) =>
      spec.targets.some((each) => each.name === name),
    );
  }

  /** The versions that Kubernetes or an abort may go back to, though they have no pod. */
  #stableOf(name: string): string[] {
    const { world, user } = this.#scene;
    const targets = openReleases(world).flatMap(({ spec }) =>
      spec.targets.filter((each) => each.name === name),
    );
    const { spec, status } = user.live(name) ?? {};
    const noted = spec && unapprovedOf(user.live(name))?.stableTemplate;
    return [
      ...targets.map(stableOf),
      ...(noted ? [versionOf(noted)] : []),
      ...(status?.currentRevision && !(noted && spec.replicas === 0)
        ? [status.currentRevision.slice(name.length + 1)]
        : []),
      ...(spec && !isStopped(user.live(name)) && !(noted && spec.replicas === 0)
        ? [versionOf({ spec })]
        : []),
      ...(spec?.replicas === 0 && (targets.length > 0 || !noted) ? this.#most.get(name).keys() : []),
    ];
  }

  #raise(name: string, version: string, { pods, copies = 0 }: Allowance): void {
    const before = this.#most.get(name).get(version) ?? { pods: 0, copies: 0 };
    this.#most
      .get(name)
      .set(version, { pods: Math.max(before.pods, pods), copies: Math.max(before.copies, copies) });
  }

  #follow(): void {
    const { user } = this.#scene;
    for (const name of user.workloads.filter((each) => user.live(each))) {
      for (const size of this.#recent.sizes(name)) {
        // A release that begins now may not have seen the last update yet.
        for (const spec of this.#recent.specs(name).filter(Boolean)) {
          const version = versionOf({ spec });
          const { pods, copies } = this.#allowanceOf(name, size, version);
          this.#raise(name, version, { pods: pods > 0 && pods >= size ? ALL : pods, copies });
        }
      }
    }
  }

  #followRelease(old, release): void {
    for (const target of release.spec.targets) {
      if (!old || this.#releases.get(target.name)?.metadata.uid === release.metadata.uid)
        this.#releases.set(target.name, release);
      if (!old) this.#followStable(target);
    }
  }

  /** Once no version that passed its steps has a pod, the one that serves most takes the stable one's place. */
  #followStable(target): void {
    const { name } = target;
    const versions = ownPods(this.#scene.world, name).map(versionOf);
    const hasPassed = (version: string) => this.#most.get(name).get(version)?.pods === ALL;
    if (versions.includes(stableOf(target)) && !versions.some(hasPassed))
      this.#raise(name, stableOf(target), { pods: ALL });
  }

  #followUpdate(old, workload): void {
    const { name } = workload.metadata;
    const [from, to] = [old?.spec.replicas ?? 0, workload.spec.replicas];
    const version = versionOf(workload);
    if (!old || versionOf(old) !== version)
      for (const heard of [this.#heard, this.#heardEmpty]) heard.delete(name);
    if (this.#goesThrough(old, workload)) this.#raise(name, version, { pods: ALL });
    if (to > from) this.#followGrowth(name, version);
    const isCurrent = from === 0 || old.status?.currentRevision === `${name}-${version}`;
    if (old && workload.kind === "StatefulSet" && to > from && isCurrent) this.#followWindfall(workload, to);
    if (old && from === 0) this.#followRefill(workload);
    const surge = surgeOf(workload);
    if (from !== to || surge > 0) this.#followScaling(workload, from, surge);
  }

  /** The pods of a StatefulSet that Sluice has never marked are not owed by a release that begins later. */
  #followWindfall(workload, pods: number): void {
    const [{ name }, version] = [workload.metadata, versionOf(workload)];
    const isKnown = isHeld(workload) || unapprovedOf(workload) || this.#isUnderRelease(name);
    if (isKnown) this.#windfalls.add(`${name} ${version}`);
    else this.#raise(name, version, { pods });
  }

  /** Kubernetes gives a paused Deployment that comes back from 0 its template's ReplicaSet, or else its newest. */
  #followRefill(workload): void {
    if (!workload.spec.paused || unapprovedOf(workload) || this.#heard.has(workload.metadata.name)) return;
    const sets = this.#scene.world.cluster
      .list<any>(REPLICA_SET)
      .filter((set) => isControlledBy(set, workload));
    const filled = sets.find((set) => versionOf(set) === versionOf(workload)) ?? sets.at(-1);
    if (filled) this.#raise(workload.metadata.name, versionOf(filled), { pods: ALL });
  }

  /** With no pods there is nothing to hold, and nothing to go back to. Or the user starts a workload that was left held. */
  #goesThrough(old, workload): boolean {
    const [{ name }, version] = [workload.metadata, versionOf(workload)];
    if (!old) return !this.#scene.sluice.admits || !this.#isKeptOut(name, version);
    const unpaused = !isHeld(old) && isStopped(old) && !isStopped(workload);
    if (unpaused && !this.#isUnderRelease(name)) return true;
    const isFresh = versionOf(old) !== version && (old.spec.replicas === 0 || workload.spec.replicas === 0);
    return (isFresh || unpaused) && !this.#isKeptOut(name, version);
  }

  /** Whether a release has that version under way, or has rejected it. */
  #isKeptOut(name: string, version: string): boolean {
    const { metadata, spec, status } = this.#releases.get(name) ?? {};
    const target = spec?.targets.find((each) => each.name === name);
    if (target?.images[0] !== version || stableOf(target) === version) return false;
    const { outcome, rejection } = status.progress;
    const exists = this.#scene.world.get(RELEASE, metadata.name)?.metadata.uid === metadata.uid;
    return exists && (!outcome || rejection);
  }

  /** A step that had every pod of a workload that had shrunk does not have them all once it has grown. */
  #followGrowth(name: string, version: string): void {
    const release = this.#releases.get(name);
    const most = this.#most.get(name).get(version);
    if (most?.pods !== ALL || !this.#isKeptOut(name, version) || needOf(release) !== "Approval") return;
    const sizes = this.#recent.sizes(name).filter((size) => size < this.#scene.user.live(name).spec.replicas);
    most.pods = Math.max(
      ...sizes,
      ownPods(this.#scene.world, name).filter((pod) => versionOf(pod) === version).length,
    );
  }

  /** Each version keeps its ratio, but Kubernetes gives a StatefulSet's added pods the new template. */
  #followScaling(workload, from: number, surge: number): void {
    const [{ name }, to] = [workload.metadata, workload.spec.replicas];
    // With no release to take pods back, Sluice has had to make it come back on its stable revision.
    if (from === 0 && this.#heardEmpty.has(name) && !this.#isUnderRelease(name)) return;
    const { partition } = workload.spec.updateStrategy?.rollingUpdate ?? {};
    for (const [version, { pods, copies }] of this.#most.get(name)) {
      // A canary that a newer template has halted keeps its share, and takes up no edit of the plan.
      if (copies > 0 && to > from && version !== versionOf(workload)) {
        const planned = this.#allowanceOf(name, to, version).copies ?? 0;
        this.#raise(name, version, {
          pods,
          copies: Math.max(planned, Math.ceil((copies * to) / (from || to))),
        });
      }
      const scaled =
        workload.kind === "StatefulSet" ? pods + to - from : Math.ceil((pods * to) / (from || to));
      const gains = pods > 0 || (version === versionOf(workload) && partition < to && to > from);
      if (gains && pods < ALL)
        this.#raise(name, version, { pods: pods + surge >= to ? ALL : scaled + surge });
    }
  }

  #check(pod): void {
    const { world, user } = this.#scene;
    if (!runnerOf(world, pod) || this.#rollsFreely(partOf(pod))) return;
    const [name, version, own] = [partOf(pod), versionOf(pod), isOwn(world, pod)];
    const { kind, spec } = user.live(name) ?? {};
    const { length } = livePods(world).filter(
      (other) =>
        partOf(other) === name &&
        versionOf(other) === version &&
        runnerOf(world, other) === runnerOf(world, pod) &&
        !(own && kind === "StatefulSet" && ordinalOf(other) >= spec.replicas),
    );
    const { pods = 0, copies = 0 } = this.#most.get(name).get(version) ?? {};
    // After a restore, the workload may adopt the ReplicaSet of its canary.
    const most = world.disrupted ? pods + copies : own || pods === ALL ? pods : copies;
    if (length > most && !(own && this.#windfalls.has(`${name} ${version}`)))
      this.#fail(
        `${own ? name : `the canary of ${name}`} has ${length} pods of ${version}, and may have ${most}`,
      );
  }

  /** Once a Deployment may have every pod and rolls by itself, Kubernetes shares its replicas among the old versions. */
  #rollsFreely(name: string): boolean {
    const live = this.#scene.user.live(name);
    const rolls = live?.kind === "Deployment" && !live.spec.paused && !live.spec.minReadySeconds;
    return rolls && this.#most.get(name).get(versionOf(live))?.pods === ALL;
  }

  /** A canary keeps its pods while it is the last that serves. */
  #checkAborted({ spec }): void {
    const { world } = this.#scene;
    const onlyCopiesServe = !livePods(world).some((pod) => isServing(pod) && isOwn(world, pod));
    const mayStay = (pod) =>
      onlyCopiesServe && !isOwn(world, pod) && spec.targets.map(stableOf).includes(BROKEN);
    // A Deployment that was paused before it had a pod has no revision to go back to.
    // Nor has a workload that was deleted, with its history, before its release began.
    for (const target of spec.targets.filter(
      ({ stableRevision, stableTemplate }) => stableRevision !== "" && stableTemplate,
    )) {
      const { name } = target;
      const left = livePods(world).find(
        (pod) => partOf(pod) === name && versionOf(pod) !== stableOf(target) && !mayStay(pod),
      );
      if (left) this.#fail(`${name} keeps a pod of ${versionOf(left)} after an abort`);
    }
  }

  #fail(detail: string): never {
    throw new Violation(this.#scene.sluice.admits ? "Exposure" : "Safe without us", detail);
  }
}

/** Kubernetes keeps a Deployment that was left halfway at full surge, once the user has put its strategy back. */
function surgeOf({ metadata, spec: { strategy, replicas } }): number {
  if (!strategy?.rollingUpdate || !(ADVANCED_DEPLOYMENT in metadata.labels)) return 0;
  return countOf(strategy.rollingUpdate.maxSurge, replicas) + 1;
}
