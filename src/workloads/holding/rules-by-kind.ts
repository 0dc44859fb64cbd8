import { DEPLOYMENT } from "../../core/kinds.ts";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../core/kruise-keys.ts";
import { type Kind, type KubeObject, sameKind } from "../../core/objects.ts";
import { DEPLOYMENT_HOLD } from "../deployment/hold.ts";
import { EVICTION_HOLD } from "../drivers/eviction/hold.ts";
import { partitionHold } from "../drivers/partition/hold.ts";
import { CLONE_SET_SETTINGS, keepSurge, SURGED_FOR } from "../drivers/surge/settings.ts";
import { CLONE_SET, DAEMON_SET, profileFor } from "../profiles/built-in.ts";
import { hasPartition, type Profile } from "../profiles/profile.ts";
import { type HoldRule, profileRule } from "./rule.ts";

export function holdRuleFor(kind: Kind, profile: Profile = profileFor(kind)): HoldRule<KubeObject> {
  if (sameKind(kind, DEPLOYMENT)) return DEPLOYMENT_HOLD;
  if (sameKind(kind, DAEMON_SET)) return EVICTION_HOLD;
  if (!hasPartition(profile)) return neverHeld(profile);
  return sameKind(kind, CLONE_SET) ? withSurge(partitionHold(profile)) : partitionHold(profile);
}

function neverHeld(profile: Profile): HoldRule<KubeObject> {
  const exemption = (): string => "its WorkloadProfile has no partition";
  return { ...profileRule(profile, []), annotations: [], exemption, hold() {}, correct() {} };
}

/** A CloneSet may be in a blue-green release, which takes over more of its fields. */
function withSurge(rule: HoldRule<KubeObject>): HoldRule<KubeObject> {
  return {
    ...rule,
    annotations: [...rule.annotations, ORIGINAL_DEPLOYMENT_STRATEGY, SURGED_FOR],
    fields: [...rule.fields, ...Object.values(CLONE_SET_SETTINGS)],
    correct(draft, update, newRevision) {
      rule.correct(draft, update, newRevision);
      keepSurge(draft, update, CLONE_SET_SETTINGS);
    },
  };
}
