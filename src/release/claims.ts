// A workload belongs to one running release, whatever API each was made for.

import { RELEASE } from "../core/kinds.ts";
import { type Kind, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { hasBegun } from "../engine/progress.ts";
import { goesByName, isOpen, isReadable } from "./records.ts";
import type { Release } from "./schema.ts";

/**
 * Why a release may not touch its workloads: another has begun on one of them, or was made first. One that has
 * begun is never refused, so it need not watch the other Releases.
 */
export function rivalry(release: Release, snapshot: Snapshot): Problem | undefined {
  if (isUnderWay(release)) return undefined;
  const { owner } = release.spec;
  const wanted = workloadsOf(release);
  for (const other of snapshot.list<Release>({ ...RELEASE, namespace: release.metadata.namespace })) {
    const rival = other.spec.owner;
    if (!isOpen(other) || (sameKind(rival, owner) && rival.name === owner.name)) continue;
    const shared = workloadsOf(other).find((theirs) =>
      wanted.some(
        (ours) => ours.uid === theirs.uid || goesByName(other, ours) || goesByName(release, theirs),
      ),
    );
    if (!shared || !(isUnderWay(other) || rankOf(other) < rankOf(release))) continue;
    return new Problem(
      `${shared.kind} ${shared.name} belongs to ${rival.kind} ${rival.name}, so ${owner.kind} ${owner.name} cannot release it: finish or delete one of the two`,
    );
  }
  return undefined;
}

function isUnderWay(release: Release): boolean {
  if (!isReadable(release)) return true;
  const { progress } = release.status;
  const { step, granted, handBack } = progress;
  return step > 1 || hasBegun(progress) || handBack !== undefined || Object.keys(granted).length > 0;
}

function workloadsOf({ spec }: Release): (Kind & { name: string; uid: string })[] {
  return spec.targets.flatMap((target) => [target, ...(target.transfer?.givers ?? [])]);
}

/** One that is yet to be made comes last. */
function rankOf({ metadata: { creationTimestamp = "9999", name } }: Release): string {
  return `${creationTimestamp} ${name}`;
}
