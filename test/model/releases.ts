// What the model reads from Releases.

import { RELEASE } from "../../src/core/kinds.ts";
import { templateHash } from "../../src/workloads/template.ts";
import { templateOf } from "./families/one-workload/manifests.ts";
import { RESTARTED, versionOf, type World } from "./world.ts";

export function openReleases(world: World): any[] {
  return world.cluster.list<any>(RELEASE).filter(({ status }) => status.progress.endedAt === undefined);
}

export function openRelease(world: World) {
  return openReleases(world).at(-1);
}

/** The version that a Release's target goes back to. A revision's name ends in its version, with or without a prefix. */
export function stableOf({ stableTemplate, stableRevision }): string {
  return stableTemplate ? versionOf(stableTemplate) : stableRevision.split("-").at(-1);
}

const restartedHashes = new Map<string, string>();

/** The version that a Release's target brings. Only its revision tells whether that is a restarted one. */
export function releasedOf({ images: [image], revision }): string {
  const restarted = image + RESTARTED;
  if (!restartedHashes.has(image)) restartedHashes.set(image, templateHash(templateOf(restarted)));
  return [restartedHashes.get(image), restarted, `web-${restarted}`].includes(revision) ? restarted : image;
}

/** For a Release of one workload. */
export function stableVersion({ spec }): string {
  return stableOf(spec.targets[0]);
}

export function isAborted({ status }): boolean {
  return status.progress.outcome === "Aborted";
}

export function isRunning({ status: { progress } }): boolean {
  return !progress.outcome && !progress.endedAt;
}

/** Whether the revision may have every pod: it is promoted, or the guards watch its promotion. */
export function isPastSteps({ outcome, promoting }): boolean {
  return outcome === "Promoted" || (!outcome && promoting === true);
}

/** Whether the stable revision is to get its traffic back, for good or before a newer revision's first step. */
export function isGoingBack({ status: { progress } }): boolean {
  return ["RolledBack", "Aborted"].includes(progress.outcome) || progress.canaryService === "inherited";
}
