// A return to a revision that was stable needs no step, unless that revision has been rejected since.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { openReleases, stableVersion } from "../../releases.ts";
import { imageOf, type World } from "../../world.ts";
import type { Scenario } from "./scenario.ts";

/** Its template differs from the stable one only by a `kubectl rollout restart`. */
export const isRestart = (release): boolean =>
  release.spec.targets[0].images[0] === imageOf(stableVersion(release));

export class Returns {
  /** By uid, the Releases that may skip their steps, and whether each has to. */
  readonly #allowed = new Map<string, boolean>();
  /** The images that were stable, and have not been rejected since. */
  readonly #proven = new Set<string>();
  /** By image, how its last release ended. */
  readonly #outcomes = new Map<string, string | undefined>();
  readonly #everRejected = new Set<string>();
  readonly #world: World;

  constructor(world: World, { guard }: Scenario) {
    this.#world = world;
    const isOn = !guard || guard[2]?.returns;
    world.listen(({ old, object }: any) => {
      if (object.kind !== RELEASE.kind || old?.status.progress.endedAt) return;
      const [image] = object.spec.targets[0].images;
      const { outcome, rejection } = object.status.progress;
      // A restart keeps its steps, unless it takes the place of another template in mid-release.
      const keepsSteps = isRestart(object) && openReleases(world).length === 1;
      if (!old && isOn && object.spec.policy && this.#proven.has(image) && !keepsSteps)
        this.#allowed.set(object.metadata.uid, this.#undoesLast(object, image));
      if (!old) this.#proven.add(imageOf(stableVersion(object)));
      this.#outcomes.set(image, outcome ?? "none");
      if (rejection !== undefined) this.#everRejected.add(image);
      if (outcome === "Promoted") this.#proven.add(image);
      else if (rejection !== undefined && !isRestart(object)) this.#proven.delete(image);
    });
  }

  allows({ metadata }): boolean {
    return this.#allowed.has(metadata.uid);
  }

  /** A restart of such an image may have to wait as any release does. */
  wasEverRejected({ spec }): boolean {
    return this.#everRejected.has(spec.targets[0].images[0]);
  }

  /** Whether it may wait for no pause and no approval. */
  isDue({ metadata }): boolean {
    return this.#allowed.get(metadata.uid) === true;
  }

  /** The release before has promoted another version in this one's place, and was no return itself. */
  #undoesLast({ spec }, image: string): boolean {
    const last = this.#world.cluster
      .list<any>(RELEASE)
      .find((each) => each.spec.policy && each.spec.sequence === spec.sequence - 1);
    if (last?.status.progress.outcome !== "Promoted" || this.allows(last) || isRestart(last)) return false;
    const wasPassed = (this.#outcomes.get(image) ?? "Promoted") === "Promoted";
    return (
      wasPassed && imageOf(stableVersion(last)) === image && last.spec.targets[0].uid === spec.targets[0].uid
    );
  }
}
