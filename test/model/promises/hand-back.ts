// Once no release runs, the user's objects are as written, and nothing of ours is left.

import { isDeepStrictEqual } from "node:util";
import { PAUSED_BY_USER, UNAPPROVED } from "../../../src/core/keys.ts";
import {
  BATCH_RELEASE,
  CONFIG_MAP,
  JOB,
  POD,
  RELEASE,
  ROLLOUT_GUARD,
  WORKLOAD_PROFILE,
} from "../../../src/core/kinds.ts";
import {
  ADVANCED_DEPLOYMENT,
  DAEMONSET_ORIGINAL_STRATEGY,
  DEPLOYMENT_EXTRA_STATUS,
  DEPLOYMENT_STRATEGY,
  IN_PROGRESSING,
  ORIGINAL_DEPLOYMENT_STRATEGY,
  STABLE_REVISION,
  WORKLOAD_TYPE,
} from "../../../src/core/kruise-keys.ts";
import { controllerOf, isDeleting } from "../../../src/core/objects.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import { GUARDED } from "../../../src/guards/coverage/label.ts";
import { livePods } from "../../../src/rehearsal/cluster/pods.ts";
import { ORIGINAL_PARTITION } from "../../../src/workloads/drivers/partition/settings.ts";
import { NETWORK_KINDS } from "../cluster/proxy.ts";
import { NODE_POOL } from "../cluster/stand-ins.ts";
import { openReleases } from "../releases.ts";
import { isHeld } from "../styles.ts";
import type { World } from "../world.ts";
import { Violation } from "./violation.ts";
import type { Watched } from "./watch.ts";

/** The labels that most APIs' contracts let stay. */
const STAYING = [WORKLOAD_TYPE, STABLE_REVISION, GUARDED];
const KUBERNETES_OWN = "deployment.kubernetes.io/revision";
const SURROUNDINGS = [POD, JOB, NODE_POOL, CONFIG_MAP, ROLLOUT_GUARD, WORKLOAD_PROFILE].map(
  ({ kind }) => kind,
);
const MADE_FOR_RELEASE = [...NETWORK_KINDS, BATCH_RELEASE.kind, "Deployment", "StatefulSet"];

/** What keeps a workload from rolling. */
export const HOLD = [
  "paused",
  "updateStrategy",
  "upgrade",
  ORIGINAL_PARTITION,
  DAEMONSET_ORIGINAL_STRATEGY,
  UNAPPROVED,
  IN_PROGRESSING,
  GUARDED,
  PAUSED_BY_USER,
];

/** What the next release needs, to go on where one has stopped. */
export const HALFWAY = [
  "strategy",
  "minReadySeconds",
  "progressDeadlineSeconds",
  ADVANCED_DEPLOYMENT,
  DEPLOYMENT_STRATEGY,
  DEPLOYMENT_EXTRA_STATUS,
  ORIGINAL_DEPLOYMENT_STRATEGY,
];

function fail({ kind, metadata }, detail: string): never {
  throw new Violation("Hand-back", `${kind} ${metadata.name} ${detail}`);
}

export function checkHandBack(watched: Watched): void {
  const { world, user, permission } = watched;
  if (openReleases(world).length > 0) return;
  for (const [key, manifest] of Object.entries(user.manifests)) {
    const live = user.live(key);
    if (!live || !(manifest.spec?.template || NETWORK_KINDS.includes(live.kind))) continue;
    // A rejection outlasts its release, on a workload whose template Sluice has taken away.
    const remembered = live.spec.template && user.isRestored(live) ? [UNAPPROVED] : [];
    // Admission has to see a workload for as long as a template is kept out of it.
    const isKeptOut = isHeld(live) || UNAPPROVED in (live.metadata.annotations ?? {});
    const staying = permission.leavesNoLabel && !isKeptOut ? [] : STAYING;
    checkAsWritten(manifest, live, [...permission.mayDiffer(live), ...remembered, ...staying]);
  }
  if (permission.leavesNoLabel) for (const pod of livePods(world)) checkUnlabelled(pod);
  const leftover = world.cluster.all().find((object) => !isExpected(object, watched));
  if (leftover) fail(leftover, "is left over");
}

function checkUnlabelled(pod): void {
  const label = Object.keys(pod.metadata.labels).find((key) =>
    /(sluice\.dev|rollouts\.kruise\.io)\//.test(key),
  );
  if (label) fail(pod, `has the label ${label}`);
}

function checkAsWritten(manifest, live, ignoredKeys: string[] = []): void {
  const [wanted, found] = [manifest, live].map(written);
  const differing = Object.keys({ ...wanted, ...found }).find(
    (key) => !isDeepStrictEqual(wanted[key], found[key]) && !ignoredKeys.includes(key),
  );
  if (differing) fail(live, `has ${differing}: ${JSON.stringify(found[differing])}`);
  if (live.metadata.managedFields?.some(({ manager }) => manager === FIELD_MANAGER))
    fail(live, "has fields that we own");
}

function written({ metadata: { labels, annotations }, spec }) {
  const marks = Object.entries({ ...labels, ...annotations }).filter(([key]) => key !== KUBERNETES_OWN);
  return { ...spec, ...Object.fromEntries(marks) };
}

/** The user made it, or it belongs to something that the user made, as a ReplicaSet or a run does. */
function isExpected(object, { world, user }: Watched): boolean {
  if (SURROUNDINGS.includes(object.kind)) return true;
  if (object.kind === RELEASE.kind) return isHistory(object, world);
  if (isDeleting(object)) return false;
  if (user.made.has(object.metadata.uid)) return true;
  const { uid } = controllerOf(object) ?? {};
  const isUsers = user.made.has(uid) && world.cluster.all().some(({ metadata }) => metadata.uid === uid);
  return isUsers && !MADE_FOR_RELEASE.includes(object.kind);
}

/** History goes by its owner's name. A workload that was its own owner leaves a rejection behind, for its namesake. */
function isHistory({ spec: { owner, policy } }, world: World): boolean {
  const last = world.cluster.list<any>(RELEASE).findLast(({ spec }) => spec.policy);
  return (
    world.get(owner, owner.name) !== undefined || (policy && last.status.progress.rejection !== undefined)
  );
}
