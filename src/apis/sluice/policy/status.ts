// A workload's status is not ours to write. So what a release waits for stands on its Release, and a problem that
// lets no release begin stands on the workload, as an annotation.

import { PROBLEM } from "../../../core/keys.ts";
import { type KubeObject, mark, type ObjectRef, refOf } from "../../../core/objects.ts";
import { attempt, Problem, readable } from "../../../core/problem.ts";
import { sameJson } from "../../../core/values.ts";
import { disown, edit, type Write } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Report, StatusView } from "../../../release/lifecycle/adapter.ts";
import { waitingMessage } from "../../../release/messages.ts";
import type { Pass } from "../../../release/pass.ts";
import { isOpen, isReadable, releasesOf } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { isClaimed, isDetached } from "../../../workloads/holding/claim.ts";
import { policyOf } from "./lookup.ts";

export const STATUS: StatusView<KubeObject> = {
  running: (_workload, { release, wait }, { refusal }) => ({
    shown: showOn(release, waitingMessage(release, wait, refusal)),
  }),
  idle(workload, { snapshot }) {
    // Said now, and not only at the next deploy.
    const policy = isDetached(workload) ? undefined : attempt(() => policyOf(workload, snapshot));
    const report = showProblem(workload, policy instanceof Problem ? policy.message : undefined);
    const isDone = report.shown?.length === 0 && !isClaimed(workload);
    return isDone ? { writes: disown(workload) } : report;
  },
  stalled(workload, { message }, environment) {
    const open = openRelease(refOf(workload), environment);
    if (open) return { shown: showOn(open, message) };
    return problemOn(workload) === message ? { writes: disown(workload) } : showProblem(workload, message);
  },
  ownerless(workload, { message }, environment) {
    const open = openRelease(workload, environment);
    return open && showOn(open, message);
  },
  problemOf: (workload, environment) =>
    openRelease(refOf(workload), environment)?.status.message ?? problemOn(workload),
  awaited: () => undefined,
};

export function problemOn({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[PROBLEM];
}

/** `undefined` takes the last one off. */
export function showProblem(workload: KubeObject, message: string | undefined): Report<KubeObject> {
  if (problemOn(workload) === message) return { shown: [] };
  return {
    shown: edit(workload, (draft) => mark(draft, "annotations", { [PROBLEM]: message })),
    notices: message === undefined ? [] : [{ about: workload, type: "Warning", reason: "Held", message }],
  };
}

/** The message goes with any write of the record, which saves one of its own. */
export function withMessage(pass: Pass, stored: Release, { refusal }: Environment): Pass {
  const { release } = pass;
  const isUnchanged = sameJson(release.spec, stored.spec) && sameJson(release.status, stored.status);
  // With no workload, no report follows that could write it.
  if (isUnchanged && pass.targets[0]?.workload) return pass;
  const message = pass.state === "running" ? waitingMessage(release, pass.wait, refusal) : undefined;
  return { ...pass, release: { ...release, status: { ...release.status, message } } };
}

/** It tests no version, since the same pass may have written the record. */
function showOn(release: Release, message: string): Write[] {
  if (release.status.message === message) return [];
  const operations = [
    { op: "test" as const, path: "/metadata/uid", value: release.metadata.uid },
    { op: "add" as const, path: "/status/message", value: message },
  ];
  return [{ verb: "patch", ref: refOf(release), operations }];
}

function openRelease(workload: ObjectRef, { snapshot }: Environment): Release | undefined {
  const releases = readable(() => releasesOf(snapshot, workload));
  return releases?.find((release) => isReadable(release) && isOpen(release));
}
