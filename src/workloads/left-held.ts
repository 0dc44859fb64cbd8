// A workload that is left held has no release to take pods back. Where its hold stops working, only the stable
// template keeps the unapproved one from spreading.

import { DEPLOYMENT } from "../api/kinds.ts";
import { type KubeObject, sameKind } from "../api/objects.ts";
import { edit, type Write } from "../api/writes.ts";
import { type Profile, readField, writeField } from "./profile.ts";
import { isCaughtUp } from "./profile-pods.ts";
import { markRestored, unapprovedOf } from "./unapproved.ts";

/** Whether the template has pods, or gets the next ones, as after 0 replicas. A paused Deployment gives it none. */
export function slipsItsHold(workload: KubeObject, profile: Profile): boolean {
  const { left, stableTemplate } = unapprovedOf(workload) ?? {};
  if (!left || !stableTemplate || sameKind(workload, DEPLOYMENT)) return false;
  const { replicas, revisions, status } = profile;
  const current = readField<string>(workload, revisions?.current);
  const isCurrent = current !== undefined && current === readField(workload, revisions?.latest);
  const hasPods = Boolean(readField(workload, status.updated));
  return readField(workload, replicas) === 0 || (isCaughtUp(profile, workload) && (isCurrent || hasPods));
}

/** Undefined while the hold works. No writes until the workload's controller has said whether it does. */
export function restoreIfSlipping(workload: KubeObject, profile: Profile): Write[] | undefined {
  if (!slipsItsHold(workload, profile))
    return sameKind(workload, DEPLOYMENT) || isCaughtUp(profile, workload) ? undefined : [];
  return edit(workload, (draft) => {
    writeField(draft, profile.template, unapprovedOf(workload)?.stableTemplate);
    markRestored(draft);
  });
}
