// What a change of size gives each version, by the doing of the workload's own controller.

import { unapprovedOf } from "../../../../src/workloads/holding/note.ts";
import { isHeld, STYLES } from "../../styles.ts";
import { BROKEN } from "../../world.ts";
import { surgeWhenLeftHalfway } from "../allowances/asked-for.ts";
import {
  podsAfterFreshStart,
  podsAfterScaling,
  startsBeforeItsRelease,
} from "../allowances/own-controller.ts";
import type { Watched } from "../watch.ts";
import type { Workload } from "../workload.ts";
import { ALL, EVERYTHING } from "./ledger.ts";

export class Scaling {
  /** The versions that Kubernetes has filled an empty workload with. Their pods serve until they are taken back, unless there is a pin. */
  readonly filling = new Set<string>();
  readonly #workload: Workload;
  readonly #watched: Watched;
  /** Since the last rest, the workload was made again over its pods, or has come back from 0 replicas. */
  #isFresh = false;
  /** It was at 0 replicas at the last rest, so Sluice has had to make it come back on its stable revision. */
  #isHeardEmpty = false;
  /** Since the last rest, a release was told to leave the pods where they are. */
  #wasLeft = false;

  constructor(workload: Workload, watched: Watched) {
    this.#workload = workload;
    this.#watched = watched;
  }

  followEnd({ spec, status }): void {
    this.#wasLeft ||= status.progress.outcome === "Abandoned" && spec.plan.endings.letGo === "holds";
  }

  followNewTemplate(): void {
    this.#isHeardEmpty = false;
  }

  /** For a write of the user's that has changed the workload or its size. */
  followUpdate(old): void {
    const workload = this.#workload;
    const { previousSize: from, size, pods, ledger } = workload;
    this.#isFresh ||= old ? from === 0 : pods.length > 0;
    const { permission } = this.#watched;
    const isByHand =
      old && from === 0 && size > 0 && permission.leavesHeld && !permission.holdsUpdates(workload);
    const started = isByHand && startsBeforeItsRelease(workload);
    if (started) ledger.raise(started, EVERYTHING);
    if (from === 0 && this.#isHeardEmpty && !workload.release) return;
    for (const version of ledger.versions.filter((each) => !ledger.hasPassed(each))) {
      if (from !== size) this.#scale(version, from, size);
      const surge = ledger.of(version).pods > 0 ? surgeWhenLeftHalfway(workload) : 0;
      const most = ledger.mostPods(version) + surge;
      if (surge > 0) ledger.raise(version, { pods: most >= size ? ALL : most });
    }
  }

  /** After each write of the user's. */
  followFreshStart(podsOf: (version: string) => number): void {
    const workload = this.#workload;
    if (!this.#isFresh) return;
    for (const [version, pods] of podsAfterFreshStart(workload, podsOf)) {
      this.#gain(version, pods);
      this.filling.add(version);
    }
  }

  /** Sluice has taken back what Kubernetes gave, where it can. */
  atRest(): void {
    const workload = this.#workload;
    const { ledger, release, stable, size } = workload;
    const { sluice, permission } = this.#watched;
    // With no release, the added pods stay for a version that the last one has left with some.
    const isLeft = permission.leavesHeld && (!release || this.#wasLeft) && !this.#isHeardEmpty;
    const isKept = (version: string): boolean =>
      ledger.of(version).pods > 0 || !permission.holdsUpdates(workload);
    const stay = stable === BROKEN;
    for (const [version, pods] of ledger.windfalls) {
      if (isLeft && isKept(version)) ledger.raise(version, { pods: pods >= size ? ALL : pods });
      if (!stay) ledger.windfalls.delete(version);
    }
    if (!stay) this.filling.clear();
    this.#isFresh = this.#wasLeft = false;
    this.#isHeardEmpty = sluice.admits && workload.live !== undefined && size === 0;
  }

  #scale(version: string, from: number, to: number): void {
    const workload = this.#workload;
    const { ledger, released, template, style, peak, hasShrunk } = workload;
    const [pods, { copies }] = [ledger.mostPods(version), ledger.of(version)];
    if (copies > 0 && version !== template)
      ledger.raise(version, { copies: Math.ceil((copies * to) / (from || to || 1)) });
    const scaled = podsAfterScaling(workload, version, from, to);
    if (scaled === undefined) return;
    if (version !== released && version !== template) return ledger.raise(version, { pods: scaled });
    // Sluice knows that the step had every pod only because the workload had shrunk.
    const isHeeded = style === STYLES.batches && !hasShrunk && pods < peak && pods >= from;
    if (!isHeeded) this.#gain(version, Math.max(pods, scaled, from === 0 && hasShrunk ? to : 0));
  }

  /** The pods of a workload that Sluice has never marked are not owed by a release that begins later. */
  #gain(version: string, pods: number): void {
    const { live, release, ledger } = this.#workload;
    const isKnown = isHeld(live) || unapprovedOf(live) || release;
    if (isKnown || !this.#watched.permission.leavesHeld) ledger.addWindfall(version, pods);
    else ledger.raise(version, { pods });
  }
}
