// Once no release runs, the user's objects are as written, and nothing of ours is left.

import { JOB, POD, RELEASE, ROLLOUT_GUARD } from "../../../../src/core/kinds.ts";
import { controllerOf, isDeleting } from "../../../../src/core/objects.ts";
import { checkAsWritten, remembered } from "../../promises/hand-back.ts";
import { Violation } from "../../promises/watch.ts";
import type { Scene } from "../scene.ts";

/** `mayDiffer` gives the fields, labels and annotations of an object that the API lets Sluice leave changed. */
export function checkHandBack({ world, user }: Scene, mayDiffer: (live) => string[]): void {
  const own = Object.keys(user.manifests).filter((key) => user.live(key));
  for (const key of own) {
    const live = user.live(key);
    if (["service", "route", ...user.workloads].includes(key))
      checkAsWritten(user.manifests[key], live, [...mayDiffer(live), ...remembered(user, live)]);
  }
  const uids = new Set(
    world.cluster
      .all()
      .map(({ metadata }) => metadata.uid)
      .filter((uid) => user.made.has(uid)),
  );
  const isExpected = (object): boolean => {
    if ([POD, JOB, ROLLOUT_GUARD].some(({ kind }) => kind === object.kind)) return true;
    // History goes by its owner's name.
    if (object.kind === RELEASE.kind)
      return world.get(object.spec.owner, object.spec.owner.name) !== undefined;
    const owner = controllerOf(object);
    return (
      !isDeleting(object) &&
      (uids.has(object.metadata.uid) || (uids.has(owner?.uid) && !isMadeForRelease(object)))
    );
  };
  const leftover = world.cluster.all().find((object) => !isExpected(object));
  if (leftover) throw new Violation("Hand-back", `${leftover.kind} ${leftover.metadata.name} is left over`);
}

function isMadeForRelease({ kind }): boolean {
  return ["Service", "Ingress", "Deployment", "StatefulSet"].includes(kind);
}
