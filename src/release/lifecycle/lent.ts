// Admission sees only labelled workloads. A BatchRelease or a Handover labels its workload just for as long as it
// keeps that from rolling.

import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { mark } from "../../core/objects.ts";
import { edit, type Write } from "../../core/writes.ts";
import { GUARDED } from "../../guards/coverage/label.ts";
import { LENT, unapprovedOf } from "../../workloads/holding/note.ts";
import type { Environment } from "../environment.ts";
import type { Pass } from "../pass.ts";

/** The writes that have to land before the pass is recorded. Nothing holds a handover's instances. */
export function lendLabels({ state, release, targets: [view] }: Pass, { refusal }: Environment): Write[] {
  // A refused label must not keep an abort from being carried out.
  if (refusal) return [];
  const { workload } = view ?? {};
  const type = workload?.metadata.labels?.[WORKLOAD_TYPE];
  if (!workload || release.spec.targets[0].transfer || (type ?? LENT) !== LENT) return [];
  const { progress, guarding } = release.status;
  const holds = unapprovedOf(workload) !== undefined || (state === "running" && !progress.handBack);
  if (!holds && state !== "ended") return [];
  const guarded = holds && Boolean(guarding?.guards.length);
  return edit(workload, (draft) =>
    mark(draft, "labels", {
      [WORKLOAD_TYPE]: holds ? LENT : undefined,
      [GUARDED]: guarded ? "true" : undefined,
    }),
  );
}
