import type { PodTemplate } from "../../core/kinds.ts";
import type { KubeObject } from "../../core/objects.ts";
import { isCaughtUp } from "../owned-pods/pods.ts";
import { type FieldPath, type Profile, readField } from "../profiles/profile.ts";

export interface Update<T extends KubeObject> {
  old: T;
  updated: T;
}

/** How one kind of workload is held. */
export interface HoldRule<T extends KubeObject> {
  /** The marks that a release puts on this kind. No update by another may add, change or drop them. */
  labels: string[];
  annotations: string[];
  /** The fields that `correct` looks after. */
  fields: FieldPath[];
  template(workload: T): PodTemplate | undefined;
  /** Why there is nothing to release in steps, if so, as the end of a warning. */
  exemption(update: Update<T>): string | undefined;
  /** Stops the kind's own controller from rolling the new revision out. */
  hold(draft: T): void;
  /** What else a workload that is made again needs. One that `starts` has no pod yet, and has the stable template. */
  holdCreated?(draft: T, how: { starts: boolean }): void;
  /** Keeps a running release intact, and saves what the user changed for hand-back. */
  correct(draft: T, update: Update<T>, newRevision: boolean): void;
}

/** The parts of a rule that follow from a profile alone. `paths` are those that the rule looks after. */
export function profileRule(
  profile: Profile,
  paths: (FieldPath | undefined)[],
): Pick<HoldRule<KubeObject>, "labels" | "fields" | "template" | "exemption"> {
  return {
    labels: [],
    fields: paths.filter((path) => path !== undefined),
    template: (workload) => readField(workload, profile.template),
    exemption({ old, updated }) {
      if (!readField(updated, profile.template)) return `the ${updated.kind} has no ${profile.template}`;
      const stated = profile.replicas.startsWith("spec.");
      if (stated && readField(updated, profile.replicas) === 0) return `the ${updated.kind} has 0 replicas`;
      // Status may lag in counting pods. So this goes by the number that is wanted, not the number that exists.
      const none = readField(old, profile.replicas) === 0 && (stated || isCaughtUp(profile, old));
      return none ? `the ${updated.kind} has no pods` : undefined;
    },
  };
}
