// Once no release runs, the user's objects are as written, and nothing of ours is left.

import { isDeepStrictEqual } from "node:util";
import { UNAPPROVED } from "../../../src/core/keys.ts";
import {
  CONFIG_MAP,
  JOB,
  POD,
  RELEASE,
  ROLLOUT,
  ROLLOUT_GUARD,
  WORKLOAD_PROFILE,
} from "../../../src/core/kinds.ts";
import { STABLE_REVISION, WORKLOAD_TYPE } from "../../../src/core/kruise-keys.ts";
import { controllerOf, isDeleting } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { GUARDED } from "../../../src/guards/coverage/label.ts";
import type { Actor } from "../actor.ts";
import { NODE_POOL } from "../stand-ins.ts";
import { STOPS } from "../styles.ts";
import { isHeld } from "../user.ts";
import { type Scene, Violation } from "./watch.ts";

/** The labels that stay, and Kubernetes' own annotation. */
const STAYING = [WORKLOAD_TYPE, STABLE_REVISION, GUARDED, "deployment.kubernetes.io/revision"];
const SURROUNDINGS = [POD, JOB, NODE_POOL, CONFIG_MAP, ROLLOUT_GUARD, WORKLOAD_PROFILE].map(
  ({ kind }) => kind,
);

function fail({ kind, metadata }, detail: string): never {
  throw new Violation("Hand-back", `${kind} ${metadata.name} ${detail}`);
}

export function checkAsWritten(manifest, live, ignoredKeys: string[] = []): void {
  const [wanted, found] = [manifest, live].map(written);
  const differing = Object.keys({ ...wanted, ...found }).find(
    (key) => !isDeepStrictEqual(wanted[key], found[key]) && !ignoredKeys.includes(key),
  );
  if (differing) fail(live, `has ${differing}: ${JSON.stringify(found[differing])}`);
  if (live.metadata.managedFields?.some(({ manager }) => manager === FIELD_MANAGER))
    fail(live, "has fields that we own");
}

/** A rejection outlasts its release, on a workload whose template Sluice has taken away. */
export function remembered(user: Actor<unknown>, live): string[] {
  return live.spec.template && user.isRestored(live) ? [UNAPPROVED] : [];
}

/** A workload that is `parked` after an abort has all back but the setting that stops it. One that is left held is not back yet. */
export function checkHandBack({ world, user }: Scene, parked: boolean): void {
  const { rollout: _rollout, ...manifests } = user.manifests;
  const own = Object.values<any>(manifests)
    .map((manifest) => [manifest, world.get(manifest, manifest.metadata.name)])
    .filter(([, live]) => live);
  for (const [manifest, live] of own)
    if (!isHeld(live)) checkAsWritten(manifest, live, [...(parked ? STOPS : []), ...remembered(user, live)]);

  const expected = own.map(([, live]) => live);
  const rollout = world.get(ROLLOUT);
  const isExpected = (object): boolean => {
    if (object.kind === ROLLOUT.kind || object.kind === RELEASE.kind) return rollout && !isDeleting(rollout);
    if (SURROUNDINGS.includes(object.kind)) return true;
    return expected.some(({ metadata }) =>
      [object.metadata.uid, controllerOf(object)?.uid].includes(metadata.uid),
    );
  };
  const leftover = world.cluster.all().find((object) => !isExpected(object));
  if (leftover) fail(leftover, "is left over");
}

function written({ metadata: { labels, annotations }, spec }) {
  const marks = Object.entries({ ...labels, ...annotations }).filter(([key]) => !STAYING.includes(key));
  return { ...spec, ...Object.fromEntries(marks) };
}
