// Labels, annotations and finalizers of our own.

/** Label on a workload: the name of the policy that releases it. */
export const POLICY = "sluice.dev/policy";

/** Annotation on a workload that has a policy: why no release of it can begin. */
export const PROBLEM = "sluice.dev/problem";

/** Annotation on a workload: let its updates through without steps. */
export const DETACH = "sluice.dev/detach";

/**
 * Label on a pinned Service: the selector key that we added. A key that is no valid label value is in an annotation
 * of the same name.
 */
export const PINNED = "sluice.dev/pinned";

/**
 * Annotation on a pinned Service that no route of the release names, and on its canary Service: the release that
 * pinned it.
 */
export const PINNED_FOR = "sluice.dev/pinned-for";

/**
 * Annotation on a Service: the selector keys that we removed for the release, and those that we added in their place.
 */
export const SET_ASIDE = "sluice.dev/set-aside";

/** Label on a Release: the name of the object that it was made for. */
export const RELEASE_OWNER = "sluice.dev/owner";

/**
 * Annotation on a canary copy: the revision that it runs. If that is the stable revision, it is also a label on the
 * copy's pods.
 */
export const REVISION = "sluice.dev/revision";

/** Finalizer on a Release: the user's objects have yet to be handed back. */
export const HAND_BACK = "sluice.dev/hand-back";

/** Annotations on a workload: the revision or image that is a hotfix, and why. */
export const HOTFIX = "sluice.dev/hotfix";
export const HOTFIX_REASON = "sluice.dev/hotfix-reason";

/** Label on a canary copy and its pods: the name of the workload that it was made from. */
export const COPY_OF = "sluice.dev/copy-of";

/** Label on the ReplicaSet that a canary's promotion fills. It keeps the canary Deployment from selecting that set. */
export const PROMOTED_SET = "sluice.dev/promoted";

/** Label on a Release: the name of the KusionStack run that it was made for. */
export const RUN = "sluice.dev/run";

/**
 * Annotation on a workload: its template was not approved, and must not be released by accident. See `unapproved.ts`.
 */
export const UNAPPROVED = "sluice.dev/unapproved";

/** Annotation on a workload whose update is held: the stable template, until the `UNAPPROVED` annotation is written. */
export const HELD_FROM = "sluice.dev/held-from";

/** Annotation on a workload that was deleted and created again: admission has seen it. See `remade-policy.ts`. */
export const REVIEWED = "sluice.dev/reviewed";

/** Annotation on a held workload: the user paused it, so the hand-back must not unpause it. */
export const PAUSED_BY_USER = "sluice.dev/paused-by-user";

/**
 * Annotation on an object made for a release: the name of its owner. Restoring a backup drops owner references, but
 * keeps this.
 */
export const MADE_FOR = "sluice.dev/made-for";
