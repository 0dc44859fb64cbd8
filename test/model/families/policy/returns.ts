// A return to a revision that was stable needs no step, unless that revision has been rejected since.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { stableVersion } from "../../releases.ts";
import type { World } from "../../world.ts";
import type { Scenario } from "./scenario.ts";

export class Returns {
  /** The uids of the Releases that may skip their steps. */
  readonly #allowed = new Set<string>();
  /** The versions that were stable, and have not been rejected since. */
  readonly #proven = new Set<string>();

  constructor(world: World, { guard }: Scenario) {
    const isOn = !guard || guard[2]?.returns;
    world.listen(({ old, object }: any) => {
      if (object.kind !== RELEASE.kind || old?.status.progress.endedAt) return;
      const [version] = object.spec.targets[0].images;
      const { outcome, rejection } = object.status.progress;
      if (!old && isOn && object.spec.policy && this.#proven.has(version))
        this.#allowed.add(object.metadata.uid);
      if (!old) this.#proven.add(stableVersion(object));
      if (outcome === "Promoted") this.#proven.add(version);
      else if (rejection !== undefined) this.#proven.delete(version);
    });
  }

  allows({ metadata }): boolean {
    return this.#allowed.has(metadata.uid);
  }
}
