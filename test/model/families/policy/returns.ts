// A return to a revision that was stable needs no step, unless that revision has been rejected since.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { stableVersion } from "../../releases.ts";
import type { World } from "../../world.ts";
import type { Scenario } from "./scenario.ts";

export class Returns {
  /** By uid, the Releases that may skip their steps, and whether each has to. */
  readonly #allowed = new Map<string, boolean>();
  /** The versions that were stable, and have not been rejected since. */
  readonly #proven = new Set<string>();
  /** By version, how its last release ended. */
  readonly #outcomes = new Map<string, string | undefined>();
  readonly #world: World;

  constructor(world: World, { guard }: Scenario) {
    this.#world = world;
    const isOn = !guard || guard[2]?.returns;
    world.listen(({ old, object }: any) => {
      if (object.kind !== RELEASE.kind || old?.status.progress.endedAt) return;
      const [version] = object.spec.targets[0].images;
      const { outcome, rejection } = object.status.progress;
      if (!old && isOn && object.spec.policy && this.#proven.has(version))
        this.#allowed.set(object.metadata.uid, this.#undoesLast(object, version));
      if (!old) this.#proven.add(stableVersion(object));
      this.#outcomes.set(version, outcome ?? "none");
      if (outcome === "Promoted") this.#proven.add(version);
      else if (rejection !== undefined) this.#proven.delete(version);
    });
  }

  allows({ metadata }): boolean {
    return this.#allowed.has(metadata.uid);
  }

  /** Whether it may wait for no pause and no approval. */
  isDue({ metadata }): boolean {
    return this.#allowed.get(metadata.uid) === true;
  }

  /** The release before has promoted another version in this one's place, and was no return itself. */
  #undoesLast({ spec }, version: string): boolean {
    const last = this.#world.cluster
      .list<any>(RELEASE)
      .find((each) => each.spec.policy && each.spec.sequence === spec.sequence - 1);
    if (last?.status.progress.outcome !== "Promoted" || this.allows(last)) return false;
    const wasPassed = (this.#outcomes.get(version) ?? "Promoted") === "Promoted";
    return wasPassed && stableVersion(last) === version && last.spec.targets[0].uid === spec.targets[0].uid;
  }
}
