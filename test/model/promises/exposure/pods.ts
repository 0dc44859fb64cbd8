// Holds the pods of one workload to its ledger, and keeps the ledger.

import { RELEASE, REPLICA_SET } from "../../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../../src/core/writes.ts";
import type { Change } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { notedStable, unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { unshownCurrentRevision } from "../../cluster/stand-ins.ts";
import { isInCopy, isNewPod, isOwn, partOf } from "../../pods.ts";
import { isAborted, isRunning, openReleases, releasedOf, stableOf } from "../../releases.ts";
import { isHeld, isStopped } from "../../styles.ts";
import { BACKUP } from "../../families/upheavals.ts";
import { versionOf } from "../../world.ts";
import { isMadeForDeletedWorkload } from "../allowances/not-heard-yet.ts";
import {
  podsOnEmptyNodes,
  roundsUpInBlueGreen,
  sharesAmongOldVersions,
} from "../allowances/own-controller.ts";
import { hasNoEarlierTemplate, isFirstCreation, keepsRejectedPods } from "../allowances/stable-revision.ts";
import { violationOf } from "../safe-without-us.ts";
import type { Watched } from "../watch.ts";
import type { Workload } from "../workload.ts";
import { EVERYTHING } from "./ledger.ts";
import { Scaling } from "./scaling.ts";
import { goesThrough } from "./updates.ts";

export class WatchedPods {
  readonly workload: Workload;
  readonly scaling: Scaling;
  readonly #watched: Watched;
  readonly #onEmptyNodes: Set<string>;
  /** The size has changed since the last rest, and Sluice has yet to make a write in answer. */
  #isUnanswered = false;

  constructor(workload: Workload, watched: Watched) {
    this.workload = workload;
    this.scaling = new Scaling(workload, watched);
    this.#watched = watched;
    this.#onEmptyNodes = podsOnEmptyNodes(workload);
    workload.world.listen((change) => this.#follow(change));
  }

  /** Whether a pod is this workload's, and counts against a step. */
  counts(pod): boolean {
    return partOf(pod) === this.workload.name && !this.#onEmptyNodes.has(pod.metadata.uid);
  }

  podsOf(version: string): any[] {
    const { workload } = this;
    return workload.pods.filter(
      (pod) => versionOf(pod) === version && this.counts(pod) && !workload.isScaledAway(pod),
    );
  }

  /** Ends what was allowed only until all is at rest. */
  settle(): void {
    this.#isUnanswered = false;
    this.scaling.atRest();
  }

  checkAtRest(): void {
    const { release, pods } = this.workload;
    if (release && isAborted(release)) this.#checkAborted();
    for (const version of new Set(pods.map(versionOf))) this.#check(version);
    this.#lower();
    this.#watched.permission.grant(this.workload);
  }

  #follow(change: Change): void {
    const { workload } = this;
    const { old, object, manager } = change;
    if (!old && workload.is(object)) this.#followCreation(object, manager);
    if (manager === "user") this.#followUser(change);
    else if (object.kind === RELEASE.kind) this.#followRelease(old, object);
    else if (manager === FIELD_MANAGER && (object.kind === REPLICA_SET.kind || workload.is(object)))
      this.#isUnanswered = false;
    if (!isNewPod(change) || manager === BACKUP || !this.counts(object)) return;
    if (!isMadeForDeletedWorkload(workload) && !roundsUpInBlueGreen(workload, this.#isUnanswered))
      this.#check(versionOf(object));
  }

  /** A backup from before Sluice had marked the workload is like the user's own manifest. */
  #followCreation(live, manager: string): void {
    const note = unapprovedOf(live);
    const isPlain = manager === BACKUP && !isHeld(live) && !note;
    if (isPlain || note?.restored) this.workload.ledger.raise(versionOf(live), EVERYTHING);
  }

  #followUser({ old, object }: Change): void {
    const { workload, scaling } = this;
    const isResized = workload.size !== workload.previousSize;
    this.#isUnanswered ||= isResized;
    if (workload.live) {
      if (workload.is(object) || isResized) this.#followUpdate(workload.is(object) ? old : workload.live);
      scaling.followFreshStart((version) => this.podsOf(version).length);
    }
    this.#watched.permission.grant(workload);
  }

  #followUpdate(old): void {
    const { workload, scaling } = this;
    const { live, ledger, size, previousSize, currentRevision } = workload;
    const version = versionOf(live);
    if (!old || versionOf(old) !== version) scaling.followNewTemplate();
    const isNewlyHeld =
      old && !isHeld(old) && isHeld(live) && this.#watched.permission.holdsUpdates(workload);
    // A version that once had every pod starts from nothing when it comes back, unless added pods still get it.
    const isStillOut = this.podsOf(version).length > 0 || currentRevision === version;
    if (goesThrough(workload, old, this.#watched)) ledger.raise(version, EVERYTHING);
    else if (isNewlyHeld && size === previousSize && !isStillOut) ledger.forget(version);
    scaling.followUpdate(old);
  }

  #followRelease(old, release): void {
    const { workload } = this;
    const target = workload.targetIn(release);
    if (!target) return;
    if (release.status.progress.endedAt) {
      if (!old?.status.progress.endedAt) this.scaling.followEnd(release);
      return;
    }
    if (!old) this.#checkSuccession(release, stableOf(target));
    const version = releasedOf(target);
    const isUnheld = !this.#watched.permission.holdsUpdates(workload);
    if (!old && isRunning(release) && isUnheld && stableOf(target) === "" && isFirstCreation(workload))
      workload.ledger.raise(version, EVERYTHING);
    if (release.status.progress.outcome === "Promoted" && workload.ledger.wasAllowedEveryPod(version))
      workload.ledger.raise(version, EVERYTHING);
  }

  /** Having every pod makes no revision the stable one. */
  #checkSuccession(release, stable: string): void {
    const { workload } = this;
    const { world, ledger } = workload;
    const before = openReleases(world).find(
      (other) => other !== release && workload.targetIn(other)?.uid === workload.targetIn(release).uid,
    );
    if (
      before &&
      isRunning(before) &&
      stableOf(workload.targetIn(before)) !== stable &&
      !ledger.hasPassed(stable)
    )
      this.#fail(`${stable} has become the stable version, and was never promoted`);
  }

  #check(version: string): void {
    const { workload } = this;
    const { world, name, ledger } = workload;
    if (ledger.hasPassed(version) || sharesAmongOldVersions(workload)) return;
    const [pods, most, { copies }] = [this.podsOf(version), ledger.mostPods(version), ledger.of(version)];
    const demand = (whose: string, { length }: any[], limit: number): void => {
      if (length > limit) this.#fail(`${whose} has ${length} pods of ${version}, and may have ${limit}`);
    };
    // After a restore, the workload may adopt the ReplicaSet of its canary copy.
    if (!world.disrupted) {
      demand(
        name,
        pods.filter((pod) => isOwn(world, pod)),
        most,
      );
      demand(
        `the canary of ${name}`,
        pods.filter((pod) => isInCopy(world, pod)),
        copies,
      );
    }
    demand(name, pods, most + copies);
  }

  #checkAborted(): void {
    const { workload } = this;
    const { name, live, pods, stable, released, release } = workload;
    if (keepsRejectedPods(workload) || hasNoEarlierTemplate(workload.targetIn(release))) return;
    const left = pods.find((pod) => versionOf(pod) !== stable && this.counts(pod));
    if (left) this.#fail(`${name} keeps a pod of ${versionOf(left)} after an abort`);
    // Only behind a partition are pods made of the current revision.
    if (isStopped(live) && released !== stable && workload.currentRevision === released)
      this.#fail(`every new pod of ${name} would be ${released}`);
  }

  /** From now on a version may keep the pods that it has, and gets more only as the user allows anew. */
  #lower(): void {
    const { world, ledger, currentRevision = unshownCurrentRevision(world) } = this.workload;
    for (const version of ledger.versions) {
      const pods = this.workload.pods.filter((pod) => versionOf(pod) === version);
      const copies = pods.filter((pod) => isInCopy(world, pod)).length;
      if (pods.length === 0 && !this.#mayComeBack(version)) ledger.forget(version);
      // Any pod behind a partition may come back as the current revision.
      else if (ledger.hasPassed(version) || version === currentRevision) ledger.lower(version, { copies });
      else ledger.lower(version, { pods: pods.length - copies, copies });
    }
  }

  /** Whether Kubernetes, or an abort, may go back to a version that has no pod. */
  #mayComeBack(version: string): boolean {
    const { live, release, stable, size, currentRevision } = this.workload;
    const noted = live && notedStable(live);
    if (version === stable || (noted && version === versionOf(noted))) return true;
    if (!live) return false;
    // With no release, an empty workload has to come back on the template that Sluice has noted.
    if (size === 0) return release !== undefined || !noted;
    return version === currentRevision || (!isStopped(live) && version === versionOf(live));
  }

  #fail(detail: string): never {
    throw violationOf("Exposure", detail, this.#watched.sluice);
  }
}
