// What the user of one workload has allowed. A step counts once the release has reached it, and each API judges how it
// got there.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { sameJson } from "../../../../src/core/values.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import type { Change } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import { unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { templateHash } from "../../../../src/workloads/template.ts";
import { isUnseenByItsController, refillsInRecreateGap } from "../../promises/allowances/own-controller.ts";
import { keepsRejectedPods } from "../../promises/allowances/stable-revision.ts";
import { type Allowed, EVERYTHING } from "../../promises/exposure/ledger.ts";
import { HALFWAY, HOLD } from "../../promises/hand-back.ts";
import type { Permission } from "../../promises/permission.ts";
import type { Parties, Workload } from "../../promises/workload.ts";
import { isPastSteps, isRunning } from "../../releases.ts";
import { type Amount, isHeld, isStopped, STOPS, STYLES } from "../../styles.ts";
import { needsWebhook } from "../../controller/admission.ts";
import { versionOf } from "../../world.ts";

/** What a step of the user's gives the new version. */
export interface Share {
  pods: Amount;
  /** In percent. Undefined for a step that steers no traffic. */
  weight?: number;
}

export abstract class StepPermission implements Permission {
  readonly splitsByVersion = true;
  /** A release has let go of the workload after an abort, and nobody has started it again. */
  isParked = false;
  protected readonly parties: Parties;
  protected readonly workload: Workload;
  /** By version, the steps that it has reached. */
  readonly #reached = new Map<string, Share[]>();
  /** By each name that status may have for a revision, its version. */
  protected readonly versions = new Map<string, string>();
  /** The version that is aborted, for as long as it is the template. */
  #rejected?: string;
  /** The version that was left held when its release let go. */
  #left?: string;

  constructor(parties: Parties, workload: Workload) {
    [this.parties, this.workload] = [parties, workload];
    this.#learnNames(workload.live);
    parties.world.listen((change) => {
      const { old, object, manager } = change;
      const progress = object.kind === RELEASE.kind ? object.status.progress : undefined;
      const parks = progress?.outcome === "Aborted" && progress.handBack === "resume";
      this.isParked = (this.isParked || parks) && isStopped(workload.live);
      if (manager === "user") this.#followUser(change);
      else if (progress && !old?.status.progress.endedAt) this.#followRelease(object);
    });
  }

  abstract holdsUpdates(): boolean;
  /** What the user wrote for the step that a running Release is at. */
  protected abstract sharesOf(release): Share[];
  /** What a write of the user's means for a release: it goes back and leaves the template held, or it may finish. */
  protected abstract orderIn(change: Change): "letGo" | "finish" | undefined;

  grant({ release }: Workload): void {
    if (release && isRunning(release)) this.#grantSteps(this.versions.get(release.spec.targets[0].revision));
  }

  /** An update goes through when there is no pod to hold it for, or nobody to release it. */
  letsThrough(workload: Workload, old): boolean {
    const { live, pods } = workload;
    if (isHeld(old))
      return (
        isUnseenByItsController(workload, old) && !unapprovedOf(old) && versionOf(old) !== versionOf(live)
      );
    const isEmpty =
      isUnseenByItsController(workload, old) || pods.length === 0 || refillsInRecreateGap(workload);
    if (!old) return !this.holdsUpdates() || (isEmpty && workload.previousSize > 0);
    // A paused Deployment starts its stable ReplicaSet, but an empty StatefulSet forgets its stable revision.
    if (isEmpty && !old.spec.paused && versionOf(old) !== versionOf(live)) return true;
    const isUnlabelled = !this.parties.sluice.admits && !needsWebhook(old, live);
    return isUnlabelled || (!isStopped(live) && !this.holdsUpdates());
  }

  /** A parked workload has all back but the setting that stops it. One that is left held is not back yet. */
  mayDiffer(live): string[] {
    if (!live.spec.template) return [];
    if (isHeld(live)) return [...HOLD, ...HALFWAY];
    return this.isParked ? STOPS : [];
  }

  atRest(): void {
    const { ledger, release, live } = this.workload;
    if (keepsRejectedPods(this.workload)) return;
    ledger.forget(this.#rejected);
    if (!release && isHeld(live)) ledger.forget(this.#left);
  }

  #learnNames(live): void {
    const version = versionOf(live);
    for (const name of [templateHash(live.spec.template), `web-${version}`, version])
      this.versions.set(name, version);
  }

  #followUser(change: Change): void {
    const { old, object } = change;
    const { workload } = this;
    const { live } = workload;
    if (!live) return;
    this.#learnNames(live);
    this.#followLettingGo(change);
    if (!workload.is(object)) return;
    const isStarted = !isHeld(old) && isStopped(old) && !isStopped(live);
    if ((!old && !unapprovedOf(live)) || isStarted || this.letsThrough(workload, old))
      this.#rejected = this.#left = undefined;
  }

  /** Letting go needs an order, or another template. */
  #followLettingGo(change: Change): void {
    const { old, object } = change;
    const { live, ledger, sizes } = this.workload;
    const [version, order] = [versionOf(live), this.orderIn(change)];
    if (order === "finish" && version !== this.#rejected) ledger.raise(version, EVERYTHING);
    if (order === "letGo" && isHeld(live)) this.#left ??= version;
    if (object !== live || !old || versionOf(old) === version || version === this.#left) return;
    this.#left = undefined;
    if (version !== this.#rejected && (!this.holdsUpdates() || (sizes.includes(0) && !isHeld(old))))
      ledger.raise(version, EVERYTHING);
  }

  #followRelease(release): void {
    const version = this.versions.get(release.spec.targets[0].revision);
    const { step, outcome } = release.status.progress;
    this.#followOutcome(release, version);
    if (outcome || !release.spec.plan.steps[step - 1]) return;
    const earlier = this.workload.ledger.versions.includes(version) ? this.#reached.get(version) : undefined;
    const isNew = (share: Share): boolean => !earlier?.some((each) => sameJson(each, share));
    this.#reached.set(version, [...(earlier ?? []), ...this.sharesOf(release).filter(isNew)]);
    this.#grantSteps(version);
  }

  #followOutcome(release, version: string): void {
    const { release: open = release, template, ledger } = this.workload;
    const { outcome, rejection, endedAt } = release.status.progress;
    if (outcome === "Aborted" && release === open) this.#rejected = rejection && version;
    else if (!outcome || (outcome === "Abandoned" && template !== this.#rejected)) this.#rejected = undefined;
    if (isPastSteps(release.status.progress) && !endedAt) ledger.raise(version, EVERYTHING);
  }

  #grantSteps(version: string): void {
    const { sizes, peak, ledger } = this.workload;
    for (const size of sizes) {
      for (const share of this.#reached.get(version) ?? [])
        ledger.raise(version, this.allowedBy(share, size, peak));
    }
  }

  /** A step with no split leaves traffic to the pod counts, and so does one that replaces every pod. */
  protected allowedBy({ pods: amount, weight: traffic = 100 }: Share, size: number, peak: number): Allowed {
    const { style } = this.workload;
    const podsAt = (total: number): number => {
      const spared = style === STYLES.batches && typeof amount === "string" && amount !== "100%" && total > 1;
      return Math.min(countOf(amount, total), total - Number(spared));
    };
    if (style.strategy === "canary") return { copies: podsAt(size), traffic };
    if (style.strategy === "blueGreen") return { pods: podsAt(size), traffic };
    // No change of size promotes.
    const largest = Math.max(size, peak);
    const takesAll = largest > 0 && podsAt(largest) >= largest;
    if (!takesAll) return { pods: Math.min(podsAt(size), Math.max(0, size - 1)), traffic };
    return { pods: podsAt(size), traffic: podsAt(size) >= size ? 100 : traffic };
  }
}
