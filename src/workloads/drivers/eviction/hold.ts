import { CONTROL_INFO, DAEMONSET_ORIGINAL_STRATEGY } from "../../../core/kruise-keys.ts";
import { type KubeObject, mark } from "../../../core/objects.ts";
import { type HoldRule, profileRule } from "../../holding/rule.ts";
import { isStated } from "../../holding/stated.ts";
import { DAEMON_SET } from "../../profiles/built-in.ts";
import { readField, writeField } from "../../profiles/profile.ts";

/** Annotations on a DaemonSet in release. Clients of Kruise Rollouts read its revisions and its batch there. */
export const DAEMONSET_REVISION = "rollouts.kruise.io/daemonset-revision";
export const DAEMONSET_CONTROL = "rollouts.kruise.io/daemonset-advanced-control";

const TYPE = "spec.updateStrategy.type";
const ON_DELETE = "OnDelete";
const ROLLING = "RollingUpdate";

export const EVICTION_HOLD: HoldRule<KubeObject> = {
  ...profileRule(DAEMON_SET, [TYPE]),
  annotations: [CONTROL_INFO, DAEMONSET_ORIGINAL_STRATEGY, DAEMONSET_REVISION, DAEMONSET_CONTROL],
  hold: stopRolling,
  correct(draft, { old, updated }) {
    if (isStated(old, updated, TYPE.split("."))) saveType(draft);
    stopRolling(draft);
  },
};

/** With `OnDelete`, a DaemonSet replaces only the pods that go. A saved type outlasts our own. */
export function stopRolling(draft: KubeObject): void {
  if (readField(draft, TYPE) !== ON_DELETE || savedType(draft) === undefined) saveType(draft);
  writeField(draft, TYPE, ON_DELETE);
}

export function restoreRolling(draft: KubeObject): void {
  const saved = savedType(draft);
  if (saved !== undefined) writeField(draft, TYPE, saved === ON_DELETE ? ON_DELETE : ROLLING);
  mark(draft, "annotations", {
    [DAEMONSET_ORIGINAL_STRATEGY]: undefined,
    [DAEMONSET_REVISION]: undefined,
    [DAEMONSET_CONTROL]: undefined,
  });
}

function savedType({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[DAEMONSET_ORIGINAL_STRATEGY];
}

function saveType(draft: KubeObject): void {
  mark(draft, "annotations", { [DAEMONSET_ORIGINAL_STRATEGY]: readField<string>(draft, TYPE) ?? ROLLING });
}
