// What a Rollout asks of its open release.

import { ROLLOUT } from "../../../core/kinds.ts";
import { controllerReference, isDeleting, type KubeObject } from "../../../core/objects.ts";
import { returnSignedOn } from "../../../core/signature.ts";
import type { Assumption } from "../../../core/writes.ts";
import { type Plan, withEndings } from "../../../engine/plan.ts";
import { applyingGuards } from "../../../guards/coverage/matching.ts";
import type { Context, Directions } from "../../../release/lifecycle/adapter.ts";
import { releaseIdOf } from "../../../release/lifecycle/begin.ts";
import { routedBy } from "../../../release/lifecycle/network-found.ts";
import { withoutNewApproval } from "../../../release/obeying.ts";
import type { Release } from "../../../release/schema.ts";
import { viewOf } from "../../../release/view.ts";
import { driverFor } from "../../../workloads/drivers.ts";
import { isHeld } from "../../../workloads/holding/claim.ts";
import { findNamesake, templateOf } from "../../../workloads/lookup.ts";
import { sameTemplate } from "../../../workloads/template.ts";
import type { Rollout } from "../schema/rollout.ts";
import { findView } from "./batch-view.ts";
import { commandsOf } from "./commands.ts";
import { stepAfterEdit } from "./edited-steps.ts";
import { holderOf, steers, workloadOf } from "./holder.ts";
import { planOf, routedOf } from "./plan.ts";

export function direct(rollout: Rollout | undefined, release: Release, context: Context): Directions {
  const view = findView(context.key, context.snapshot);
  return {
    ...(rollout && steers(rollout, release)
      ? following(rollout, release, context)
      : lettingGo(rollout, release, context)),
    claimant: view ? controllerReference(view) : { ...release.spec.owner, controller: true },
    keepsMark: true,
  };
}

function following(rollout: Rollout, release: Release, { snapshot }: Context): Directions {
  const [target] = release.spec.targets;
  const workload = workloadOf(rollout, snapshot);
  // An id that comes with another template belongs to the next release.
  const current = workload && driverFor(target, target.mechanism).isAt(workload, target.revision);
  const routed = routedBy(release, routedOf(rollout));
  const plan = planOf(rollout, target, routed);
  // Kruise's clients expect the steps whenever they apply an earlier template, so only `sluice undo` skips them.
  const returns = returnSignedOn(workload) !== undefined;
  return {
    routed,
    plan: returns && !current ? withEndings(plan, { newerRevision: "supersedes" }) : plan,
    waives: returns ? ["return"] : [],
    stepAfterEdit,
    id: current ? releaseIdOf(workload, target) : release.spec.id,
    ...(rollout.spec.disabled
      ? finishing(release, plan, workload)
      : { commands: commandsOf(rollout, release, plan.steps.length) }),
  };
}

/** An order to finish, such as disabling, which the guards must allow. A rejected revision is left held. */
function finishing(release: Release, plan: Plan, workload: KubeObject | undefined): Directions {
  const { outcome, handBack, rejection } = viewOf(release);
  if (outcome === "Aborted" && rejection !== undefined) return { goesBack: rejection };
  const [target] = release.spec.targets;
  // A template that follows a rollback is finished by a release of its own.
  const isBack =
    outcome === "RolledBack" &&
    (!workload || sameTemplate(templateOf(workload, target.profile), target.stableTemplate));
  return {
    plan: withEndings({ ...plan, paused: false }, { newerRevision: "supersedes" }),
    commands: [{ type: "promote" }],
    // It must not wait for pods that may never be ready.
    abandoned: handBack !== undefined || isBack,
    // That order stands only while the Rollout is disabled, so a release that has to wait does not store it.
    amend: (pass) => ({ ...pass, release: withoutNewApproval(pass.release, release) }),
  };
}

/**
 * The release goes back to the stable pods. Only the operator's gate lets it finish, and even then another Rollout of
 * the workload gets it held. Should that one go too, the sweeper finds the workload marked. A pinned release goes back
 * for that Rollout, since unpinning would give its pods requests by their count.
 */
function lettingGo(rollout: Rollout | undefined, release: Release, context: Context): Directions {
  const { snapshot, settings } = context;
  const { exists, assumes } = nextHolder(release, context);
  const cause = `its Rollout was ${rollout && !isDeleting(rollout) ? "given another workload" : "deleted"}`;
  const isGuarded = (): boolean => applyingGuards(release, snapshot, settings.namespace).length > 0;
  const { isPinned } = viewOf(release);
  if (settings.keepPausedOnDeletion || (exists && isPinned) || isGuarded())
    return { abandoned: true, assumes, goesBack: cause };
  const plan = withEndings(release.spec.plan, { letGo: exists ? "holds" : "resumes" });
  const workload = findNamesake(release.spec.targets[0], context.key.namespace, snapshot);
  // The pin may keep requests from an interrupted revision's pods. A promotion takes those back before it unpins.
  const promotion = isPinned && workload && { ...finishing(release, plan, workload), isOwnerless: true };
  return { abandoned: true, assumes, goesBack: undefined, plan, ...promotion };
}

/** Whether the workload is held for another Rollout. Admission may know of one that the cache shows as disabled, or not at all. */
function nextHolder(release: Release, { snapshot, key }: Context): { exists: boolean; assumes?: Assumption } {
  const [target] = release.spec.targets;
  const workload = findNamesake(target, key.namespace, snapshot);
  if (!workload || !isHeld(workload)) return { exists: false };
  const namesake = snapshot.get<Rollout>({ ...ROLLOUT, ...key });
  if (namesake && holderOf(workload, [namesake])) return { exists: true };
  // Reading every Rollout means being woken by each, which only a later update is worth.
  if (driverFor(target, target.mechanism).isAt(workload, target.revision)) return { exists: false };
  const query = { ...ROLLOUT, namespace: key.namespace };
  const objects = snapshot.list<Rollout>(query);
  return holderOf(workload, objects) ? { exists: true } : { exists: false, assumes: { query, objects } };
}
