// A release begins only under a policy, in the style that it names. A step ends only once its pause is over and any
// approval is given, and while the policy and its guards exist.

import { RELEASE } from "../../../../src/core/kinds.ts";
import { isInPlace } from "../../../../src/engine/progress.ts";
import { Violation } from "../../promises/violation.ts";
import type { Workload } from "../../promises/workload.ts";
import { isPastSteps } from "../../releases.ts";
import { STYLE_NAMES } from "./manifests.ts";
import { isUnderWay, pauseMsOf, type Policies, type Terms } from "./terms.ts";
import type { User } from "./user.ts";

/** The time from a decision to its first write. */
const WRITE_MS = 10;

const placeOf = ({ status: { progress } }): number =>
  isPastSteps(progress) ? Number.POSITIVE_INFINITY : progress.step;

export function watchSteps(workload: Workload, user: User, policies: Policies): void {
  const { world } = workload;
  /** By the uid of a Release. */
  const inPlaceAt = new Map<string, number>();
  const promoted = new Set<string>();

  /** Why these terms do not let the release go on at all. */
  function holdUnder(terms: Terms): Violation | undefined {
    const { name, spec } = terms;
    if (!name) return undefined;
    if (policies.lacksPolicy(terms))
      return new Violation("Exposure", "the release goes on without its policy");
    if (policies.lacksGuard) return new Violation("Evidence", "the release goes on without a required guard");
    if (terms.recreates && workload.lastRelease.spec.targets[0].mechanism !== "recreate")
      return new Violation("Exposure", "the release would run two versions of a Recreate workload together");
    const style = STYLE_NAMES[workload.style.strategy];
    if ((spec.style ?? style) === style) return undefined;
    return new Violation("Exposure", `the release is in style ${style}, and its policy says ${spec.style}`);
  }

  function earlyEndUnder(
    { spec, approvalFirst }: Terms,
    uid: string,
    from: number,
    to: number,
  ): Violation | undefined {
    if (approvalFirst && !user.approvals.has(`${uid} 1`))
      return new Violation("Exposure", "the release began without its approval");
    for (let step = from; step < to && step <= spec.steps.length; step++) {
      const written = spec.steps[step - 1];
      const waited = step === from && inPlaceAt.has(uid) ? world.now - inPlaceAt.get(uid) + WRITE_MS : 0;
      const isApproved = user.approvals.has(`${uid} ${step}`);
      if (written.approval && !isApproved)
        return new Violation("Exposure", `the release left step ${step} without its approval`);
      // An approval ends a pause, unless the step asks for both.
      if (waited < pauseMsOf(written) && (written.approval || !isApproved))
        return new Violation("Crash-only", `step ${step} ended after ${waited} ms of its pause`);
    }
    return undefined;
  }

  function checkMove(release, from: number, to: number): void {
    const { uid } = release.metadata;
    const faults = policies
      .termsOf(release)
      .map(
        (terms) => holdUnder(terms) ?? (promoted.has(uid) ? undefined : earlyEndUnder(terms, uid, from, to)),
      );
    if (faults.every(Boolean))
      throw faults.at(-1) ?? new Violation("Exposure", "a release began with no policy");
  }

  world.listen(({ old, object }: any) => {
    // A record that is made only to finish handing back takes no step.
    if (object.kind !== RELEASE.kind || !old || old.status.progress.endedAt) return;
    const { uid } = object.metadata;
    if (object.spec.commands?.promote) promoted.add(uid);
    const [from, to] = [placeOf(old), placeOf(object)];
    const begins = isUnderWay(object) && !isUnderWay(old) && !object.status.progress.outcome;
    if (to > from || begins) {
      if (old.spec.plan.paused && object.spec.plan.paused)
        throw new Violation("Exposure", "a paused release goes on");
      checkMove(object, from, to);
    }
    if (policies.returns.isDue(object) && /pausing for|waiting for approval/.test(object.status.message))
      throw new Violation(
        "Every release ends",
        `a return to the last stable revision says "${object.status.message}"`,
      );
    if (!isInPlace(object.status.progress)) inPlaceAt.delete(uid);
    else if (from !== to || !inPlaceAt.has(uid)) inPlaceAt.set(uid, world.now);
  });
}
