// Releases of the format before this one. They are converted where objects enter: in the Kubernetes client, and in the
// cluster in memory. No other code knows an older format.
//
// A running Release is stored in the new format by its next pass. A finished one stays as it is.

import { RELEASE } from "../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../core/objects.ts";
import { copyJson } from "../../core/values.ts";
import { converted } from "../../core/writes.ts";
import { withPhase } from "../phase.ts";
import { type Release, STATE_VERSION } from "../schema.ts";
import { migrateGuarding } from "./guarding.ts";
import { migrateWebhooks } from "./hooks.ts";
import { migratePlan } from "./plan.ts";
import { migrateProgress } from "./progress.ts";

/** Each changes its part of `draft`, which begins as a copy of `stored`. It reads other parts from `stored`. */
const PARTS: ((draft: Release, stored: Release) => void)[] = [
  migratePlan,
  migrateProgress,
  migrateGuarding,
  migrateWebhooks,
];

/** Any other object is returned as it is, and so is a Release of a format that we do not know. */
export function migrated<T extends KubeObject>(object: T): T {
  if (!isVersion1(object)) return object;
  try {
    return converted(object, inVersion2(object));
  } catch {
    // One damaged Release must not fail the list of all. As it is, it counts as unreadable, and holds its own owner.
    return object;
  }
}

function inVersion2(stored: Release): Pick<Release, "spec" | "status"> {
  const draft = copyJson(stored);
  for (const migrate of PARTS) migrate(draft, stored);
  draft.status.stateVersion = STATE_VERSION;
  const { spec, status } = withPhase(draft);
  // The copy drops the fields that a part has set to `undefined`.
  return copyJson({ spec, status });
}

function isVersion1(object: KubeObject): object is Release {
  return sameKind(object, RELEASE) && (object as Partial<Release>).status?.stateVersion === 1;
}
