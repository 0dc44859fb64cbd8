import type { KubeObject, OwnerReference } from "../core/objects.ts";
import type { Progress } from "../engine/progress.ts";
import type { Routing } from "../traffic/routing.ts";
import type { Target } from "../workloads/target.ts";
import type { Guarding } from "./state.ts";

/** All that guards read of a Release. */
export interface GuardedRelease extends KubeObject {
  spec: { owner: OwnerReference; targets: [Target, ...Target[]]; routing?: Routing };
  status: { progress: Progress; guarding?: Guarding };
}
