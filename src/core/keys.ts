// Labels, annotations and finalizers of our own.

/** Annotation on a workload: let its updates through without steps. */
export const DETACH = "sluice.dev/detach";

/** Label, and for some keys annotation, on a pinned Service: the selector key that we added, which admission keeps. */
export const PINNED = "sluice.dev/pinned";

/** Annotation on a Service that no route of the release names, and on its canary copy: whose release pinned it. */
export const PINNED_FOR = "sluice.dev/pinned-for";

/** Annotation on a Service: the keys of its selector that are set aside, and those that stand in for them. */
export const SET_ASIDE = "sluice.dev/set-aside";

/** Label on a Release: the name of the object that it was made for. */
export const RELEASE_OWNER = "sluice.dev/owner";

/** Annotation on a canary copy: the revision that it runs. It is a label of its pods too, where that is the stable one. */
export const REVISION = "sluice.dev/revision";

/** Finalizer on a Release: the user's objects have yet to be handed back. */
export const HAND_BACK = "sluice.dev/hand-back";

/** Annotations on a workload: the revision or image that is a hotfix, and why. */
export const HOTFIX = "sluice.dev/hotfix";
export const HOTFIX_REASON = "sluice.dev/hotfix-reason";

/** Label on a canary copy and its pods: the name of the workload that it was made from. */
export const COPY_OF = "sluice.dev/copy-of";

/** Label on a Release: the name of the KusionStack run that it was made for. */
export const RUN = "sluice.dev/run";

/** Annotation on a workload: what must not be released by accident. See `workloads/unapproved.ts`. */
export const UNAPPROVED = "sluice.dev/unapproved";

/** Annotation on a workload whose update is held and has yet to get that note: the stable template. */
export const HELD_FROM = "sluice.dev/held-from";

/** Annotation on a workload that has just been made again: admission has seen it. See `admission/remade.ts`. */
export const REVIEWED = "sluice.dev/reviewed";

/** Annotation on a held workload: its pause is the user's. */
export const PAUSED_BY_USER = "sluice.dev/paused-by-user";

/** Annotation on an object made for a release: the name of its owner. A restore drops owner references. */
export const MADE_FOR = "sluice.dev/made-for";
