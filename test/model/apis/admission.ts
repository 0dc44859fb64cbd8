// The real admission code, called for the writes that its webhooks are registered for.

import { isDeepStrictEqual } from "node:util";
import { keepPin } from "../../../src/admission/pin.ts";
import { ROLLOUT, SERVICE } from "../../../src/api/kinds.ts";
import { WORKLOAD_TYPE } from "../../../src/api/kruise/keys.ts";
import { FLEET_ROLLOUT, KUSIONSTACK } from "../../../src/api/kusionstack/keys.ts";
import { binderOf } from "../../../src/api/kusionstack/match.ts";
import { errorsOf } from "../../../src/api/kusionstack/validation.ts";
import { groupOf } from "../../../src/api/objects.ts";
import { holderOf, holdUpdate } from "../../../src/workloads/hold.ts";
import { versionOf, type World } from "../world.ts";

const planIn = ({ metadata: _metadata, status: _status, ...plan }) => plan;

/** The object to store, unless the update is refused. Without `answers`, whatever needs a webhook is. */
export function admit({ cluster }: World, { old, updated }, answers: boolean) {
  if (groupOf(old) === KUSIONSTACK) {
    const passes = isDeepStrictEqual(planIn(old), planIn(updated));
    return passes || (answers && errorsOf(updated, old).length === 0) ? updated : undefined;
  }
  let object = updated;
  if (old.kind === SERVICE.kind) object = keepPin(old, updated).object ?? updated;
  else if (old.spec?.template && old.metadata.labels?.[WORKLOAD_TYPE]) {
    if (!answers && versionOf(old) !== versionOf(updated)) return undefined;
    const holder =
      holderOf(updated, cluster.list(ROLLOUT)) ??
      binderOf({ workload: updated }, cluster.list(FLEET_ROLLOUT));
    object = holdUpdate({ old, updated }, holder).object;
  }
  return answers || isDeepStrictEqual(object, updated) ? object : undefined;
}
