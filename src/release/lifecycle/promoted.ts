// Only a promotion makes a revision the stable one. Having every pod, as after a step of 100%, does not.

import type { PodTemplate } from "../../core/kinds.ts";
import { isTakenBack } from "../../engine/progress.ts";
import type { Revisions } from "../../workloads/driver.ts";
import { isUnapproved, type Unapproved } from "../../workloads/holding/note.ts";
import { isUpdate, type Target } from "../../workloads/target.ts";
import { sameTemplate } from "../../workloads/template.ts";
import type { Release } from "../schema.ts";

/** What is on record of a workload whose release is about to begin. */
interface Past {
  template?: PodTemplate;
  interrupted?: Release;
  /** The workload's target in that release. Without one, its own note is all there is. */
  before?: Target;
  noted?: Unapproved;
  /** The new release is a rollback in batches, which goes from the unfinished revision. */
  rollback?: boolean;
}

/** Corrects the revisions that the pods suggest: the stable one is the last that was promoted, if its template is known. */
export function fromPromoted(found: Revisions, past: Past): Revisions {
  const { stableRevision: stable, stableTemplate } = lastPromoted(found, past) ?? {};
  const agrees =
    found.stable === stable ||
    sameTemplate(found.stableTemplate, stableTemplate) ||
    (found.settled && sameTemplate(past.template, stableTemplate));
  const known = !stable || !stableTemplate || agrees ? {} : { stable, stableTemplate, settled: false };
  return stillRejected({ ...found, ...known }, past);
}

function lastPromoted(
  { stableTemplate: serving }: Revisions,
  { interrupted, before, noted, rollback }: Past,
): Pick<Target, "stableRevision" | "stableTemplate"> | undefined {
  if (!before) return noted && !noted.transfer && serving && isUnapproved(serving, noted) ? noted : undefined;
  const { outcome, rejection } = interrupted?.status.progress ?? {};
  const isUnfinished = outcome === undefined || isTakenBack(outcome) || rejection !== undefined;
  return isUnfinished && isUpdate(before) && !before.rollback && !rollback ? before : undefined;
}

/** A rejected revision that comes again is not settled by still having every pod, even with no template to go back to. */
function stillRejected(found: Revisions, { before, interrupted }: Past): Revisions {
  if (before?.revision !== found.latest) return found;
  const { outcome, rejection } = interrupted?.status.progress ?? {};
  const retried = isTakenBack(outcome) && found.settled && found.stable !== before.stableRevision;
  if (rejection === undefined && !retried) return found;
  return { latest: found.latest, stable: before.stableRevision, stableTemplate: before.stableTemplate };
}
