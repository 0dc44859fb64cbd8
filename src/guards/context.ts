import type { Pod } from "../core/kinds.ts";
import type { KubeObject, OwnerReference } from "../core/objects.ts";
import type { Snapshot } from "../core/snapshot.ts";
import type { TargetState } from "../engine/observation.ts";
import type { Progress } from "../engine/progress.ts";
import type { Situation } from "../engine/situation.ts";
import type { Routing } from "../traffic/routing.ts";
import type { RevisionLabel } from "../workloads/driver.ts";
import type { Target } from "../workloads/target.ts";
import type { Ask } from "./calls/request.ts";
import type { LookMemory } from "./evidence/unwritten.ts";
import type { DeclaredHook } from "./hooks/declared.ts";
import type { Guarding } from "./state.ts";

/** One pass over a release, as the guards see it. */
export interface GuardContext {
  /** As it is stored. */
  release: GuardedRelease;
  /** The releases of the same owner that came before it, oldest first. */
  earlier(): GuardedRelease[];
  /** How it got through its steps, in the words of its status. */
  promotedText(progress: Progress): string;
  /** With this pass's commands obeyed. */
  situation: Situation;
  /** Empty when they cannot be observed. */
  workloads: {
    /** The workload's own pods, without those of a canary copy. */
    state: TargetState;
    cluster?: string;
    workload?: KubeObject;
    label?: RevisionLabel;
    updatedPods?: Pod[];
    stablePods?: Pod[];
  }[];
  /** They run like those of a guard, and before them. */
  ownerHooks?: DeclaredHook[];
  snapshot: Snapshot;
  ask: Ask;
  looks?: LookMemory;
  /** The API server's refusal of a write in the pass before. */
  refusal?: string;
}

/** All that guards read of a Release. */
export interface GuardedRelease extends KubeObject {
  spec: { owner: OwnerReference; sequence: number; targets: [Target, ...Target[]]; routing?: Routing };
  status: { progress: Progress; guarding?: Guarding };
}

type Identity = Record<"namespace" | "rollout" | "release" | "revision" | "stableRevision", string>;

/** How hooks and notifications name a release. */
export function identityOf({ metadata, spec }: GuardedRelease): Identity {
  const { revision, stableRevision } = spec.targets[0];
  return {
    namespace: metadata.namespace ?? "",
    rollout: spec.owner.name,
    release: metadata.name,
    revision,
    stableRevision,
  };
}
