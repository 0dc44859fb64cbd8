// A guarded revision goes further only on fresh evidence about each of its workloads, an override or a waiver.
// It is judged by what the data source really answered, and what the user really ordered.

import { isDeepStrictEqual } from "node:util";
import { RELEASE } from "../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { hasBegun, isInPlace, WAITING } from "../../../src/engine/progress.ts";
import { countOf } from "../../../src/rehearsal/cluster/deployments.ts";
import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { INTERVAL_MS, WATCH_MS } from "../guarding/guard.ts";
import type { Guarded } from "../guarding/guarded.ts";
import { partOf } from "../pods.ts";
import { isPastSteps, releasedOf, stableOf } from "../releases.ts";
import { BROKEN, imageOf, versionOf } from "../world.ts";
import { Violation } from "./violation.ts";

/** The oldest data that may end a step. */
export const FRESH_MS = 5 * INTERVAL_MS;

/** The longest that a pass takes from its decision to its record. */
const WRITE_MS = 50;

/** No comparison gives the full verdict on fewer, while stable has no errors. */
const FEWEST_REQUESTS = 4900;

const SIDE_BY_SIDE = ["copy", "surge"];

/** One stay at a step. */
interface Stay {
  since: number;
  overridden?: boolean;
  /** By workload, the most pods that the user has wanted during it. */
  peaks: Record<string, number>;
  /** The user has scaled every workload to 0 during it. */
  wasEmpty?: boolean;
}

/** What really became of one Release. */
export interface Story {
  release: any;
  since: number;
  stay: Stay;
  visited: Set<number>;
  edited?: boolean;
  /** When its last step ended. */
  promotingSince?: number;
  overriddenToTheEnd?: boolean;
  everOverridden?: boolean;
  /** What has let it past a guard that was not satisfied. A step that is done again needs its own. */
  excuses: { step: number; by: "override" | "waiver" }[];
}

export class Evidence {
  /** By uid, oldest first. */
  readonly stories = new Map<string, Story>();
  readonly #guarded: Guarded;
  /** Each as its workload and image. */
  readonly #onceStable = new Set<string>();

  constructor(guarded: Guarded) {
    this.#guarded = guarded;
    guarded.surroundings.world.listen(({ old, object, manager }: any) => {
      if (manager === "user") for (const story of this.stories.values()) this.#measure(story);
      if (object.kind === RELEASE.kind && manager === FIELD_MANAGER) this.#follow(old, object);
    });
  }

  /** Whether a check has no way to pass this step, however good the version is. */
  cannotJudge(release): boolean {
    const story = this.stories.get(release.metadata.uid);
    const isLame = (target): boolean =>
      this.#podsOf(target, releasedOf(target)).filter(isServing).length === 0 ||
      (this.#compares && this.#podsOf(target, stableOf(target)).filter(isServing).length === 0) ||
      // Both arms would be the same version.
      (this.#compares && !bringsVersion(target));
    return release.spec.targets.some((target) => isLame(target) || this.#isOneSided(story, target));
  }

  /** A guard that has cause to stop a release has stopped it. */
  atRest(): void {
    const { plan, telemetry } = this.#guarded;
    for (const story of plan ? this.#running : []) {
      const { spec, status } = story.release;
      if (story.stay.overridden || story.overriddenToTheEnd) continue;
      if (plan[1] === "Pause" && status.guarding?.failure) continue;
      const judged = isInPlace(status.progress) && !this.cannotJudge(story.release);
      for (const target of spec.targets) {
        const bad = judged && telemetry?.answerFor(target.name) === "bad" && !this.#isWaived(target);
        const fails = releasedOf(target) === BROKEN && this.#podsOf(target, BROKEN).length > 0;
        const broken = hasBegun(status.progress) && !spec.plan.paused && fails && !onlyShrinks(target);
        if (bad || broken)
          fail(`the guard has not stopped a release with ${bad ? "a check that fails" : "pods that fail"}`);
      }
    }
  }

  get #running(): Story[] {
    const { world } = this.#guarded.surroundings;
    return [...this.stories.values()].filter(
      ({ release: { metadata, status } }) =>
        !status.progress.outcome &&
        !status.progress.endedAt &&
        world.get(RELEASE, metadata.name)?.metadata.uid === metadata.uid,
    );
  }

  get #compares(): boolean {
    return this.#guarded.plan?.[0] === "compare";
  }

  #begin(release): Story {
    const { now } = this.#guarded.surroundings.world;
    const visited = new Set(Array.from({ length: release.status.progress.step }, (_, index) => index + 1));
    const story: Story = {
      release,
      since: now,
      stay: { since: now, peaks: {} },
      visited,
      excuses: [],
    };
    this.stories.set(release.metadata.uid, story);
    for (const target of release.spec.targets)
      this.#onceStable.add(`${target.name} ${imageOf(stableOf(target))}`);
    return story;
  }

  /** A record that is lost after the promotion is made again, to finish handing back. */
  #finishedBy({ spec, status }): Story | undefined {
    const last = [...this.stories.values()].findLast(
      ({ release }) => release.spec.owner.uid === spec.owner.uid,
    );
    const isSame = last?.release.spec.targets[0].revision === spec.targets[0].revision;
    const isPromoted = ({ progress }) => progress.outcome === "Promoted";
    return isSame && isPromoted(status) && isPromoted(last.release.status) ? last : undefined;
  }

  #follow(old, release): void {
    const { now } = this.#guarded.surroundings.world;
    const { step, outcome } = release.status.progress;
    const entered = hasBegun(release.status.progress);
    const lost = old ? undefined : this.#finishedBy(release);
    if (lost) return void this.stories.set(release.metadata.uid, lost);
    const story = this.stories.get(release.metadata.uid) ?? this.#begin(release);
    const before = old?.status.progress ?? { step, stepState: WAITING };
    const edited = old && !isDeepStrictEqual(old.spec.plan.steps, release.spec.plan.steps);
    this.#measure(story);
    if (old) takeOverride(story, old, release);

    // The step that is left is that of the record before, as the user's edit has left it.
    const leavesLast = isPastSteps(release.status.progress) && !isPastSteps(before);
    if (edited)
      story.release = {
        ...release,
        status: { progress: { step: Math.min(before.step, release.spec.plan.steps.length) } },
      };
    if (leavesLast || step > before.step) this.#judgeEnd(story, leavesLast);
    this.#followPromotion(story, before, release);
    const overridden = story.stay.overridden;
    if (step !== before.step) story.stay = { since: now, peaks: {} };
    if (step < before.step) story.excuses = story.excuses.filter((each) => each.step < step);
    story.release = release;
    story.edited ||= edited;
    story.visited.add(step);
    this.#measure(story);
    if (entered && !outcome && (!hasBegun(before) || step !== before.step))
      this.#judgeEntry(story, overridden);
  }

  #followPromotion(story: Story, before, release): void {
    const { progress } = release.status;
    if (isPastSteps(progress)) story.promotingSince ??= this.#guarded.surroundings.world.now;
    if (progress.outcome === "Promoted" && before.outcome !== "Promoted")
      this.#judgePromotion(story, release);
  }

  #measure({ release, stay }: Story): void {
    const { surroundings } = this.#guarded;
    const { targets } = release.spec;
    for (const { name } of targets)
      stay.peaks[name] = Math.max(stay.peaks[name] ?? 0, surroundings.sizeOf(name));
    stay.wasEmpty ||= targets.every(({ name }) => surroundings.sizeOf(name) === 0);
  }

  #judgeEntry(story: Story, wasOverridden: boolean): void {
    const { step } = story.release.status.progress;
    const hook = this.#guarded.plan?.[2]?.hook;
    const first = story.visited.size === 1 && story.stay.since === story.since && story.excuses.length === 0;
    if (hook === "BeforeRelease" && first)
      this.#demand(story, this.#hookPassed(story), "the release began without its hook");
    if (hook === "BeforeStep" && !wasOverridden)
      this.#demand(story, this.#hookPassed(story, step), `step ${step} began without its hook`);
  }

  #judgeEnd(story: Story, isLast: boolean): void {
    const { plan, surroundings, telemetry } = this.#guarded;
    if (!plan) return;
    const { spec, status } = story.release;
    const { step } = status.progress;
    const { now } = surroundings.world;
    const hook = plan[2]?.hook;
    if (hook === "AfterStep" || (hook === "AfterRelease" && isLast))
      this.#demand(story, this.#hookPassed(story, step), `step ${step} ended without its hook`);
    const closed = this.#guarded.isClosed(now) && this.#guarded.isClosed(now - WRITE_MS);
    // A workload that keeps its version beside another's hotfix has nothing to be waived.
    const changing = spec.targets.filter(bringsVersion);
    for (const target of changing.length > 0 ? changing : spec.targets) {
      const demand = (met: boolean, detail: string): void => {
        if (!met && this.#isWaived(target)) excuse(story, "waiver");
        else this.#demand(story, met, detail);
      };
      demand(!closed, `step ${step} ended while the schedule was closed`);
      if (!telemetry || !bringsVersion(target)) continue;
      const goodAt = telemetry.goodAt(target.name, releasedOf(target));
      const fresh = goodAt >= Math.max(now - FRESH_MS, story.stay.since - INTERVAL_MS);
      const exempt = this.#isOneSided(story, target) || !this.#takesPart(story, target);
      demand(fresh || exempt, `step ${step} ended without fresh evidence about ${target.name}`);
      if (isLast && !exempt)
        demand(this.#hasEnough(story, target), `${target.name} was promoted without the full verdict`);
    }
  }

  /** Less than the full verdict will do only by the user's order. */
  #hasEnough({ since }: Story, target): boolean {
    const { plan, telemetry } = this.#guarded;
    if (!this.#compares || plan[2]?.quiet === "settles" || telemetry.wasEverBad) return true;
    return telemetry.goodRequests(target.name, releasedOf(target), since) >= FEWEST_REQUESTS;
  }

  #judgePromotion(story: Story, { spec, status }): void {
    const { plan, surroundings, telemetry } = this.#guarded;
    const { now } = surroundings.world;
    for (const target of plan ? spec.targets.filter(bringsVersion) : []) {
      const demand = (met: boolean, detail: string): void => {
        if (!met && this.#isWaived(target)) excuse(story, "waiver");
        else this.#demand(story, met, detail);
      };
      const goodAt = telemetry?.goodAt(target.name, releasedOf(target)) ?? now;
      // The person may have decided before the step that could not be judged.
      if (goodAt < story.since && story.everOverridden) excuse(story, "override");
      else demand(goodAt >= story.since, `${target.name} was promoted, and no step of it was judged`);

      const stopsShort = spec.plan.endings.promotion.held?.includes(target.id);
      // A newer revision, or a workload with no pods, ends a watch.
      const isMoot = status.progress.handsOn || story.stay.wasEmpty;
      if (!plan[2]?.watches || stopsShort || isMoot || this.#isWaived(target)) continue;
      demand(
        now - story.promotingSince >= WATCH_MS - WRITE_MS,
        `${target.name} was not watched for long enough`,
      );
      // A comparison needs stable pods, or their past. Those that never were ready have none.
      if (this.#compares && !status.guarding.pasts?.[target.id] && target.mechanism !== "surge") continue;
      demand(goodAt >= now - FRESH_MS, `the watch of ${target.name} ended without fresh evidence`);
    }
  }

  #demand(story: Story, met: boolean, detail: string): void {
    const overridden = story.stay.overridden || story.overriddenToTheEnd;
    if (!met && !overridden) fail(detail);
    if (!met) excuse(story, "override");
  }

  #hookPassed({ release, since, stay }: Story, step?: number): boolean {
    return this.#guarded.hooks.passes.some(
      (pass) =>
        pass.release === release.metadata.name &&
        (step ? pass.step === step && pass.at >= stay.since : pass.at >= since),
    );
  }

  #isWaived({ name, images: [image] }): boolean {
    const { returns, noHotfix } = this.#guarded.plan[2] ?? {};
    const key = `${name} ${image}`;
    return (!noHotfix && this.#guarded.hotfixes.has(key)) || (returns === true && this.#onceStable.has(key));
  }

  /** One of several workloads may have its turn only at a later step. */
  #takesPart({ release: { spec, status } }: Story, target): boolean {
    const amount = spec.plan.steps[status.progress.step - 1]?.pods[target.id];
    return Boolean(amount) || (!target.transfer && this.#podsOf(target, releasedOf(target)).length > 0);
  }

  /** The step itself leaves a comparison one arm. A workload that has shrunk since the step began does not count. */
  #isOneSided({ release: { spec, status }, stay }: Story, target): boolean {
    if (!this.#compares) return false;
    const { pods = {}, split, inCopy } = spec.plan.steps[status.progress.step - 1] ?? {};
    if (split && !split.matches && [0, 100].includes(split.weight)) return true;
    if (SIDE_BY_SIDE.includes(target.mechanism) || inCopy) return false;
    const peak = stay.peaks[target.name];
    const shrunk = this.#guarded.surroundings.sizeOf(target.name) < peak;
    const noneStable = !shrunk && this.#podsOf(target, stableOf(target)).length === 0;
    return noneStable || countOf(pods[target.id] ?? 0, peak) >= peak;
  }

  #podsOf({ name }, version: string): any[] {
    const { surroundings } = this.#guarded;
    return livePods(surroundings.world).filter((pod) => partOf(pod) === name && versionOf(pod) === version);
  }
}

/** Otherwise the release only scales, or releases what is stable already. */
function bringsVersion(target): boolean {
  if (target.transfer) return target.transfer.givers.length > 0;
  return target.stableRevision !== "" && stableOf(target) !== releasedOf(target);
}

/** It starts no pod, so none that fails is its own. */
function onlyShrinks({ transfer }): boolean {
  return transfer?.givers.length === 0 && transfer.size < transfer.from;
}

function excuse({ excuses, release }: Story, by: "override" | "waiver"): void {
  excuses.push({ step: release.status.progress.step, by });
}

export const neededOverride = (story: Story | undefined): boolean =>
  story?.excuses.some(({ by }) => by === "override") ?? false;

/** An override counts from when it is read, and only at the step that it names. */
function takeOverride(story: Story, { spec, status }, next): void {
  if (!spec.commands?.override || next.spec.commands?.override) return;
  const { step } = spec.commands.override;
  if (step === undefined) story.overriddenToTheEnd = true;
  else if (step === status.progress.step) story.stay.overridden = true;
  story.everOverridden ||= story.overriddenToTheEnd || story.stay.overridden;
}

function fail(detail: string): never {
  throw new Violation("Evidence", detail);
}
