// A release that its Rollout no longer steers: it goes back to the stable pods, unless there is an order to finish.

import { ROLLOUT } from "../../../core/kinds.ts";
import { isDeleting, type KubeObject } from "../../../core/objects.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { assuming, type Assumption, confirm, type Write } from "../../../core/writes.ts";
import { withEndings } from "../../../engine/plan.ts";
import { applyingGuards } from "../../../guards/coverage/matching.ts";
import type { Environment } from "../../../release/environment.ts";
import type { Mandate } from "../../../release/mandate.ts";
import type { RunningPass } from "../../../release/pass.ts";
import { withProgress } from "../../../release/records.ts";
import type { Release } from "../../../release/schema.ts";
import { isHeld } from "../../../workloads/holding/claim.ts";
import { driverFor, findWorkload, templateOf } from "../../../workloads/drivers.ts";
import { sameTemplate } from "../../../workloads/template.ts";
import type { Rollout } from "../schema/rollout.ts";
import { holderOf } from "./holder.ts";

export interface Heir {
  exists: boolean;
  /** Admission may have held an update for a Rollout that the cache shows as disabled, or not at all. */
  assumes?: Assumption;
}

/** `namesake` is the Rollout that has the owner's name now. Undefined unless the workload is still held. */
export function heirOf(
  release: Release,
  namesake: Rollout | undefined,
  snapshot: Snapshot,
): Heir | undefined {
  const { namespace } = release.metadata;
  const [target] = release.spec.targets;
  const { apiVersion, kind, name } = target;
  const workload = findWorkload(snapshot, { apiVersion, kind, namespace, name });
  if (!workload || !isHeld(workload)) return undefined;
  if (namesake && holderOf(workload, [namesake])) return { exists: true };
  // Reading every Rollout means being woken by each, which only a later update is worth.
  if (driverFor(target, target.mechanism).isAt(workload, target.revision)) return { exists: false };
  const query = { ...ROLLOUT, namespace };
  const rollouts = snapshot.list<Rollout>(query);
  return holderOf(workload, rollouts)
    ? { exists: true }
    : { exists: false, assumes: { query, objects: rollouts } };
}

type Orders = Omit<Mandate, "claimant" | "isHeld">;

/**
 * For a release whose Rollout is gone, or has another workload. Only the operator's gate lets it finish, and then
 * an heir still gets the workload held. Should the heir go too, the sweeper finds the workload marked.
 */
export function lettingGo(
  release: Release,
  rollout: Rollout | undefined,
  heir: Heir | undefined,
  { settings, snapshot }: Environment,
): Orders {
  const { plan, id } = release.spec;
  const cause = `its Rollout was ${rollout && !isDeleting(rollout) ? "given another workload" : "deleted"}`;
  const orders = { id, commands: [], abandoned: true };
  if (settings.keepPausedOnDeletion || applyingGuards(release, snapshot, settings.namespace).length > 0)
    return { ...orders, plan, goesBack: cause };
  return { ...orders, plan: withEndings(plan, { letGo: heir?.exists ? "holds" : "resumes" }) };
}

/** Disabling is an order to finish, which the guards must allow. A rejected revision is left held. */
export function finishing(
  steered: Orders,
  { spec, status }: Release,
  workload: KubeObject | undefined,
): Orders {
  const { outcome, handBack, rejection } = status.progress;
  const [target] = spec.targets;
  // A template that follows a rollback is finished by a release of its own.
  const isBack =
    outcome === "RolledBack" &&
    (!workload || sameTemplate(templateOf(workload, target.profile), target.stableTemplate));
  if (outcome === "Aborted" && rejection !== undefined)
    return { ...steered, commands: [], goesBack: rejection };
  return {
    ...steered,
    plan: withEndings({ ...steered.plan, paused: false }, { newerRevision: "supersedes" }),
    commands: [{ type: "promote" }],
    // It must not wait for pods that may never be ready.
    abandoned: handBack !== undefined || isBack,
  };
}

/** That order stands only while the Rollout is disabled, so a release that has to wait does not store it. */
export function withoutOrder(next: Release, stored: Release): Release {
  const { progress } = next.status;
  if (progress.outcome || progress.step !== stored.status.progress.step) return next;
  const { approved, approvedBy, next: leadsTo } = stored.status.progress;
  return withProgress(next, { ...progress, approved, approvedBy, next: leadsTo });
}

/** The writes of the record, made to stop the pass if there is an heir after all. */
export function unlessInherited(
  heir: Heir | undefined,
  { release, moves }: RunningPass,
  recorded: Write[],
): Write[] {
  if (!heir?.assumes || moves.length === 0) return recorded;
  return assuming(heir.assumes, recorded.length > 0 ? recorded : [confirm(release)]);
}
