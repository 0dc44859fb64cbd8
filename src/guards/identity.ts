import type { GuardedRelease } from "./guarded-release.ts";

export type Identity = Record<"namespace" | "rollout" | "release" | "revision" | "stableRevision", string>;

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
