// Checks a WorkloadProfile, and has the API server call us about its kind.

import type { Actions } from "../../../core/actions.ts";
import { type Unstamped, stamp } from "../../../core/conditions.ts";
import { HAND_BACK } from "../../../core/keys.ts";
import { RELEASE, WORKLOAD_PROFILE } from "../../../core/kinds.ts";
import { isDeleting, sameKind, setFinalizer } from "../../../core/objects.ts";
import { ownName, type Shard } from "../../../core/shard.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { edit, editStatus, type Write } from "../../../core/writes.ts";
import type { Environment } from "../../../release/environment.ts";
import { isOpen } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { profileOf } from "../../../workloads/profiles/learned.ts";
import type { KindProfile } from "../../../workloads/profiles/profile.ts";
import type { WorkloadProfile } from "../../../workloads/profiles/schema.ts";
import { type Fault, faultOf, type MissingVerbs } from "./faults.ts";

interface ProfileTools {
  missingVerbs: MissingVerbs;
  /** The writes that give the profile of this name its webhooks or, without one, take them away. */
  register(name: string, profile: KindProfile | undefined, snapshot: Snapshot, shard: Shard): Write[];
}

/** Every controller has webhooks and a finalizer of its own for a profile. The main one writes its status. */
export function reconcileProfile(name: string, environment: Environment, tools: ProfileTools): Actions {
  const { snapshot, now, refusal } = environment;
  const { shard = {} } = environment.settings;
  const inUse = ownName(HAND_BACK, shard);
  const profile = snapshot.get<WorkloadProfile>({ ...WORKLOAD_PROFILE, name });
  if (!profile || (isDeleting(profile) && !isInUse(profile, snapshot))) {
    const finalizer = profile ? edit(profile, (draft) => setFinalizer(draft, inUse, false)) : [];
    const record = [...tools.register(name, undefined, snapshot, shard), ...finalizer];
    return { record, done: record.length === 0 };
  }
  const finalizer = isDeleting(profile) ? [] : edit(profile, (draft) => setFinalizer(draft, inUse, true));
  if (finalizer.length > 0) return { record: finalizer };

  const report = (fault?: Fault): Write[] =>
    shard.name !== undefined
      ? []
      : editStatus(profile, {
          observedGeneration: profile.metadata.generation,
          conditions: stamp([readiness(profile, fault)], profile.status?.conditions, now),
        });
  const fault = faultOf(profile, snapshot, tools.missingVerbs);
  if (fault === "pending") return {};
  // The webhooks of an earlier, sound spec stay, so that a slip lets no update through.
  if (fault) return { writes: report(fault) };
  const record = tools.register(name, profileOf(profile), snapshot, shard);
  if (record.length === 0) return { writes: report() };
  const refused = refusal
    ? report({ reason: "NotHeld", message: `Its webhooks are refused: ${refusal}` })
    : [];
  return refused.length > 0 ? { writes: refused, reportsRefusal: true } : { record };
}

/** Admission needs the profile for as long as a release runs. */
function isInUse({ spec }: WorkloadProfile, snapshot: Snapshot): boolean {
  return snapshot
    .list<Release>(RELEASE)
    .some((release) => isOpen(release) && release.spec.targets.some((target) => sameKind(target, spec)));
}

function readiness(profile: WorkloadProfile, fault: Fault | undefined): Unstamped {
  if (fault) return { type: "Ready", status: "False", ...fault };
  const { kind, partition } = profile.spec;
  const able = partition
    ? `A ${kind} can be released in steps`
    : `A ${kind} can be handed over; a Rollout would need a partition`;
  const message = isDeleting(profile) ? "It stays until the releases of its kind have ended" : able;
  return { type: "Ready", status: "True", reason: "Usable", message };
}
