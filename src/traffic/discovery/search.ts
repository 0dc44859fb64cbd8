import type { KubeObject } from "../../core/objects.ts";
import type { Split } from "../../core/split.ts";
import type { RouteScope } from "../router.ts";
import type { ServedWorkload } from "../services/reach.ts";

/** What discovery looks for. */
export interface Search {
  workload: ServedWorkload;
  /** Those that the release's steps ask for. A route can be steered only if it can make them all. */
  splits: Split[];
  scope: RouteScope;
}

/** Why some of the workload's requests cannot be steered. */
export interface Fault {
  /** The route or Service to mend. */
  about?: KubeObject;
  /** It names the ways out. */
  message: string;
}
