// No crash loses a command or an approval, and none makes a twin.

import { REPLICA_SET } from "../../../src/core/kinds.ts";
import { controllerOf } from "../../../src/core/objects.ts";
import { versionOf } from "../world.ts";
import { Violation } from "./violation.ts";
import type { Watched } from "./watch.ts";

function fail(detail: string): never {
  throw new Violation("Crash-only", detail);
}

/** Returns the check to make at rest. */
export function watchCrashOnly({ world, user, permission }: Watched): () => void {
  function checkTwins(made): void {
    const alike = world.cluster
      .list<any>(REPLICA_SET)
      .filter(
        (set) => controllerOf(set)?.uid === controllerOf(made).uid && versionOf(set) === versionOf(made),
      );
    if (alike.length > 1) fail(`ReplicaSet ${made.metadata.name} is a twin of another`);
  }

  world.listen(({ old, object }) => {
    if (object.kind === REPLICA_SET.kind && !old && controllerOf(object)) checkTwins(object);
  });

  return () => {
    if (user.owed && !user.owed.shows()) fail(`the command ${user.owed.command} was lost`);
    const overdue = permission.overdue?.();
    if (overdue) fail(overdue);
  };
}
