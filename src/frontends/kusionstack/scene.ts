import type { Placed } from "../../api/kusionstack/match.ts";
import type { FleetRollout } from "../../api/kusionstack/rollout.ts";
import type { RolloutRun } from "../../api/kusionstack/run.ts";
import type { Environment } from "../../release/environment.ts";

/** A Rollout in one snapshot. */
export interface Scene {
  rollout: FleetRollout;
  fleet: Placed[];
  /** Oldest first. */
  runs: RolloutRun[];
  environment: Environment;
}
