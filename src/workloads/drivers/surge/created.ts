// A workload that is made again in the middle of a blue-green release finds two sets of pods, and must keep both.

import { DEPLOYMENT, type Pod } from "../../../core/kinds.ts";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../core/kruise-keys.ts";
import { type KubeObject, sameKind } from "../../../core/objects.ts";
import { replicasIn } from "../../owned-pods/pods.ts";
import { isReady } from "../../pods/readiness.ts";
import { profileFor } from "../../profiles/built-in.ts";
import type { Target } from "../../target.ts";
import { POD_TEMPLATE_HASH } from "../../template.ts";
import { listPods } from "./clone-set/fields.ts";
import { CLONE_SET_SETTINGS, DEPLOYMENT_SETTINGS, startSurge } from "./settings.ts";

/** Returns whether there was a surge to resume. */
export function resumeSurge(draft: KubeObject, target: Target | undefined, orphans: Pod[]): boolean {
  const extra = orphans.length - replicasIn(profileFor(draft), draft);
  const isSurging = draft.metadata.annotations?.[ORIGINAL_DEPLOYMENT_STRATEGY] !== undefined;
  if (target?.mechanism !== "surge" || extra <= 0 || isSurging) return false;
  if (sameKind(draft, DEPLOYMENT)) {
    startSurge(draft, DEPLOYMENT_SETTINGS, extra);
    return true;
  }
  const isStable = ({ metadata }: Pod): boolean =>
    metadata.labels?.[POD_TEMPLATE_HASH] === target.stableRevision;
  startSurge(draft, CLONE_SET_SETTINGS, extra);
  listPods(draft, orphans.filter((pod) => isStable(pod) && isReady(pod)).slice(0, extra));
  return true;
}
