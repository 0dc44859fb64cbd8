import type { Environment } from "../../release/environment.ts";
import type { Placed } from "./schema/match.ts";
import type { FleetRollout } from "./schema/rollout.ts";
import type { RolloutRun } from "./schema/run.ts";

/** A Rollout in one snapshot. */
export interface Scene {
  rollout: FleetRollout;
  fleet: Placed[];
  /** Oldest first. */
  runs: RolloutRun[];
  environment: Environment;
}
