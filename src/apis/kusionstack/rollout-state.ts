import type { Environment } from "../../release/environment.ts";
import type { Placed } from "./schema/match.ts";
import type { KusionStackRollout } from "./schema/rollout.ts";
import type { RolloutRun } from "./schema/run.ts";

/** A Rollout in one snapshot. */
export interface RolloutState {
  rollout: KusionStackRollout;
  workloads: Placed[];
  /** Oldest first. */
  runs: RolloutRun[];
  environment: Environment;
}
