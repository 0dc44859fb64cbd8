import { asStored } from "../../core/writes.ts";
import type { Progress } from "../../engine/progress.ts";
import { type Release, STATE_VERSION } from "../schema.ts";
import { migrated } from "./migrate.ts";

/**
 * The progress that `sluice detach` noted on a Release, in today's format. A note of format 1 names no format.
 * Undefined if it cannot be read: it is newer than we are, or the controller has stored the Release anew since.
 */
export function migratedProgress(
  release: Release,
  progress: Progress,
  stateVersion = 1,
): Progress | undefined {
  if (stateVersion === STATE_VERSION) return progress;
  const stored = asStored(release);
  if (stored.status.stateVersion !== stateVersion) return undefined;
  return migrated({ ...stored, status: { ...stored.status, progress } }).status.progress;
}
