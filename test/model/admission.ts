// The real admission code, called for the writes that its webhooks are registered for.

import { isDeepStrictEqual } from "node:util";
import { keepPin } from "../../src/admission/pin.ts";
import { ROLLOUT, SERVICE } from "../../src/api/kinds.ts";
import { WORKLOAD_TYPE } from "../../src/api/kruise/keys.ts";
import { validateRollout } from "../../src/api/kruise/validation.ts";
import { FLEET_ROLLOUT, KUSIONSTACK } from "../../src/api/kusionstack/keys.ts";
import { binderOf } from "../../src/api/kusionstack/match.ts";
import { errorsOf } from "../../src/api/kusionstack/validation.ts";
import { groupOf, sameKind } from "../../src/api/objects.ts";
import { holderOf, holdUpdate } from "../../src/workloads/hold.ts";
import { learnedProfile } from "../../src/workloads/learned.ts";
import { versionOf, type World } from "./world.ts";

const planIn = ({ metadata: _metadata, status: _status, ...plan }) => plan;

/** The object to store, unless the update is refused. Without `answers`, whatever needs a webhook is. */
export function admit({ cluster }: World, { old, updated }, answers: boolean) {
  if (groupOf(old) === KUSIONSTACK || sameKind(old, ROLLOUT)) {
    const passes = isDeepStrictEqual(planIn(old), planIn(updated));
    return passes || (answers && isValid(updated, old)) ? updated : undefined;
  }
  let object = updated;
  if (old.kind === SERVICE.kind) object = keepPin(old, updated).object ?? updated;
  else if (old.spec?.template && old.metadata.labels?.[WORKLOAD_TYPE]) {
    if (!answers && versionOf(old) !== versionOf(updated)) return undefined;
    const holder =
      holderOf(updated, cluster.list(ROLLOUT)) ??
      binderOf({ workload: updated }, cluster.list(FLEET_ROLLOUT));
    object = holdUpdate({ old, updated }, holder, learnedProfile(updated, cluster)).object;
  }
  return answers || isDeepStrictEqual(object, updated) ? object : undefined;
}

function isValid(updated, old): boolean {
  if (!sameKind(old, ROLLOUT)) return errorsOf(updated, old).length === 0;
  const request = { rollout: updated, old, version: "v1beta1", others: [] } as const;
  return validateRollout(request, { partitionPercentLimit: 100 }).errors.length === 0;
}
