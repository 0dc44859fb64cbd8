// The real admission code, called for the writes that its webhooks are registered for.

import { isDeepStrictEqual } from "node:util";
import { holderIn } from "../../../src/apis/holders.ts";
import { validateRollout } from "../../../src/apis/kruise/schema/validation.ts";
import { errorsOf } from "../../../src/apis/kusionstack/schema/validation.ts";
import { UNAPPROVED } from "../../../src/core/keys.ts";
import { POD, RELEASE, REPLICA_SET, ROLLOUT, SERVICE } from "../../../src/core/kinds.ts";
import { WORKLOAD_TYPE } from "../../../src/core/kruise-keys.ts";
import { KUSIONSTACK } from "../../../src/core/kusionstack-keys.ts";
import { groupOf, sameKind } from "../../../src/core/objects.ts";
import {
  admitCreation,
  admitUpdate,
  hasPast,
  lastHolder,
  refusalOfUnheld,
} from "../../../src/release/admission/admit.ts";
import { isSelected } from "../../../src/release/enforcement.ts";
import { admitOneOff } from "../../../src/release/lifecycle/served.ts";
import { keepPin } from "../../../src/runtime/admission/traffic/pin.ts";
import { withReceipt } from "../../../src/runtime/admission/workloads/remade-policy.ts";
import { leavesZeroPaused, refusalOfRival } from "../../../src/workloads/deployment/rivals.ts";
import { isRestoredCanarySet, withoutFormerSize } from "../../../src/workloads/drivers/copy/leftovers.ts";
import { hasPolicy, isHeld } from "../../../src/workloads/holding/claim.ts";
import { CONTROLLER_REVISION } from "../../../src/workloads/owned-pods/history.ts";
import { NO_REMAINS, remainsAmong } from "../../../src/workloads/pods/remains.ts";
import { learnedProfile } from "../../../src/workloads/profiles/learned.ts";
import { versionOf, type World } from "../world.ts";

interface Update {
  old: any;
  updated: any;
  imposed?: string;
}

const ONE_OFF_KINDS = ["BatchRelease", "RolloutRun", "Handover"];

const planIn = ({ metadata: _metadata, status: _status, ...plan }) => plan;

function settingOf({ cluster }: World, workload) {
  const holder = holderIn(cluster, workload);
  return { holder, profile: learnedProfile(workload, cluster) };
}

const isWorkload = ({ kind, spec }): boolean => spec?.template !== undefined && kind !== REPLICA_SET.kind;

/** Whether the webhooks that fail closed select this update of a workload. */
export function needsWebhook(old, updated): boolean {
  return old.metadata.labels?.[WORKLOAD_TYPE] !== undefined || hasPolicy(updated);
}

/** The object to store, unless its creation is refused. Without `answers`, whatever needs a webhook is. */
export function admitNew(world: World, object, answers: boolean) {
  if (ONE_OFF_KINDS.includes(object.kind)) return answers ? admitOneOff(object) : undefined;
  if (isRestoredCanarySet(object)) return answers ? withoutFormerSize(object) : undefined;
  if (!isWorkload(object)) return object;
  if (!answers) return UNAPPROVED in (object.metadata.annotations ?? {}) ? undefined : object;
  const { cluster } = world;
  const { selector } = object.spec;
  const selected = (kind) => cluster.list<any>({ ...kind, selector });
  const setting = { ...settingOf(world, object), releases: cluster.list<any>(RELEASE) };
  const remains = hasPast(object, setting)
    ? remainsAmong(selected(POD), selected(REPLICA_SET), selected(CONTROLLER_REVISION))
    : NO_REMAINS;
  const admitted = admitCreation(object, { ...setting, ...remains }).object;
  return setting.releases.some(({ spec }) => spec.policy)
    ? withReceipt(admitted, setting.releases)
    : admitted;
}

/** The same for an update. Another webhook may give a workload an `imposed` version, which ours waits for. */
export function admit(world: World, { old, updated, imposed }: Update, answers: boolean) {
  if (groupOf(old) === KUSIONSTACK || sameKind(old, ROLLOUT)) {
    const passes = isDeepStrictEqual(planIn(old), planIn(updated));
    return passes || (answers && isValid(updated, old)) ? updated : undefined;
  }
  let object = updated;
  if (old.kind === SERVICE.kind) object = keepPin(old, updated).object ?? updated;
  else if (isWorkload(old)) {
    if (imposed) updated.spec.template.spec.containers[0].image = imposed;
    const [labelled, changed] = [needsWebhook(old, updated), versionOf(old) !== versionOf(updated)];
    if (!labelled && !(changed && (answers || isSelected(updated, world.cluster)))) return updated;
    if (!answers && changed) return undefined;
    const setting = settingOf(world, updated);
    const holder = setting.holder ?? releaseHolding(world, old, changed);
    object = admitUpdate({ old, updated }, { ...setting, holder }).object;
    if (refusalOfUnheld({ old, updated: object }, setting)) return undefined;
  }
  const passes = answers ? !startsRival(world, old, object) : isDeepStrictEqual(object, updated);
  return passes ? object : undefined;
}

/** Only a controller that is up can tell, and the scale subresource does not wait for one. */
function startsRival({ cluster }: World, old, updated): boolean {
  return leavesZeroPaused({ old, updated }) && Boolean(refusalOfRival(updated, cluster.list(REPLICA_SET)));
}

/** A release holds a first new template in place of a Rollout that has gone. */
function releaseHolding({ cluster }: World, old, changed: boolean) {
  return changed && !isHeld(old) ? lastHolder(old, cluster.list<any>(RELEASE)) : undefined;
}

function isValid(updated, old): boolean {
  if (!sameKind(old, ROLLOUT)) return errorsOf(updated, old).length === 0;
  const request = { rollout: updated, old, version: "v1beta1", others: [] } as const;
  return validateRollout(request, { partitionPercentLimit: 100 }).errors.length === 0;
}
