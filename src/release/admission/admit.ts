// What admission makes of a write to a workload, given the object as every other webhook has left it.

import { HELD_FROM, UNAPPROVED } from "../../core/keys.ts";
import { type Deployment, ROLLOUT } from "../../core/kinds.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { type KubeObject, mark, nameOf, sameKind } from "../../core/objects.ts";
import { sameJson } from "../../core/values.ts";
import { isOwnerlessCopy } from "../../workloads/drivers/copy/leftovers.ts";
import { hasPolicy, isDetached, isHeld } from "../../workloads/holding/claim.ts";
import { BY_POLICY, unapprovedOf } from "../../workloads/holding/note.ts";
import type { Update } from "../../workloads/holding/rule.ts";
import { type Held, holdUpdate } from "../../workloads/holding/update.ts";
import type { Remains } from "../../workloads/pods/remains.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { type Profile, readField, writeField } from "../../workloads/profiles/profile.ts";
import { sameTemplate } from "../../workloads/template.ts";
import type { Release } from "../schema.ts";
import { holdCreation } from "./creation.ts";

interface Setting {
  /** What holds the workload's new revisions: a Rollout of either API or, under a policy, the workload itself. */
  holder?: KubeObject;
  /** For a kind whose profile the cluster has a say in. */
  profile?: Profile;
  /** Sluice itself is the writer. */
  own?: boolean;
}

/** The `Remains` are looked up only for a workload that `hasPast`. */
export interface CreationSetting extends Setting, Remains {
  /** Those of the namespace. */
  releases: Release[];
  /** The member cluster that the workload is created in. */
  cluster?: string;
}

/** It is called again, on its own result, if a later webhook changes anything. */
export function admitCreation(created: KubeObject, setting: CreationSetting): Held {
  if (isOwnerlessCopy(created))
    return { object: setting.own ? created : paused(created as Deployment), warnings: [] };
  const holder = setting.holder ?? (setting.cluster ? undefined : lastHolder(created, setting.releases));
  // Under a policy, only a workload that is held gets the label.
  if (holder !== created) return holdCreation(adopt(created, setting), { ...setting, holder });
  const held = holdCreation(created, setting);
  if (held.object !== created && created.metadata.labels?.[WORKLOAD_TYPE] === undefined)
    mark(held.object, "labels", { [WORKLOAD_TYPE]: BY_POLICY });
  return held;
}

/** A restored canary copy may lose its ReplicaSet to the user's Deployment. Unless paused, it would start another. */
function paused(copy: Deployment): Deployment {
  return { ...copy, spec: { ...copy.spec, paused: true } };
}

/** Whether a workload that is being created may be one that we knew, so that its pods are worth listing. */
export function hasPast(
  created: KubeObject,
  { holder, releases, cluster }: Omit<CreationSetting, keyof Remains>,
): boolean {
  const { name, annotations = {} } = created.metadata;
  return (
    holder !== undefined ||
    UNAPPROVED in annotations ||
    HELD_FROM in annotations ||
    releases.some(({ spec }) =>
      spec.targets.some((each) => each.name === name && each.cluster === cluster && sameKind(each, created)),
    )
  );
}

/**
 * A release outlasts a Rollout that is deleted or disabled. While its routes may still lead to the canary, it holds
 * updates in the Rollout's place, or they could take the canary's last pod. They go through once it has ended.
 */
export function lastHolder(workload: KubeObject, releases: Release[]): KubeObject | undefined {
  const release = releases.find(
    ({ spec, status }) =>
      (sameKind(spec.owner, ROLLOUT) || spec.policy) &&
      sameKind(spec.targets[0], workload) &&
      spec.targets[0].name === workload.metadata.name &&
      (spec.routing ?? spec.sharedRouting) !== undefined &&
      status.progress?.endedAt === undefined,
  );
  if (!release) return undefined;
  const { apiVersion, kind, name } = release.spec.owner;
  return { apiVersion, kind, metadata: { name } };
}

/** Gives a workload that has a holder the label by which its updates are held. A policy's own label does for that. */
export function adopt(workload: KubeObject, { holder, profile }: Setting): KubeObject {
  const isOwnHolder = holder !== undefined && sameKind(holder, workload);
  if (!holder || (isOwnHolder && hasPolicy(workload))) return workload;
  if (isDetached(workload) || workload.metadata.labels?.[WORKLOAD_TYPE] !== undefined) return workload;
  const object = structuredClone(workload);
  const type = isOwnHolder ? BY_POLICY : (profile ?? profileFor(workload)).workloadType;
  mark(object, "labels", { [WORKLOAD_TYPE]: type });
  return object;
}

export function admitUpdate(update: Update<KubeObject>, setting: Setting): Held {
  const { old, updated } = update;
  const { holder, profile = profileFor(updated), own } = setting;
  // A policy's workload is idle without the label, so an update that brings nothing new must not get it back.
  const isIdle = holder && sameKind(holder, updated) && !bringsTemplate(update, profile);
  if (!own) return holdUpdate({ old, updated: isIdle ? updated : adopt(updated, setting) }, holder, profile);
  if (!bringsTemplate(update, profile) || restoresStable(update, profile))
    return { object: updated, warnings: [] };
  // Another webhook has put a template into our write. That is an update like any other, and our change has to wait.
  const asked = structuredClone(old);
  writeField(asked, profile.template, readField(updated, profile.template));
  const held = holdUpdate({ old, updated: adopt(asked, setting) }, holder, profile);
  return isHeld(held.object) ? held : { object: updated, warnings: held.warnings };
}

/** Why an update may not be stored as it is, after every mutation: it has a new template, and nothing holds that. */
export function refusalOfUnheld(update: Update<KubeObject>, setting: Setting): string | undefined {
  const { updated } = update;
  const profile = setting.profile ?? profileFor(updated);
  if (!bringsTemplate(update, profile)) return undefined;
  const { object } = admitUpdate(update, setting);
  if (isHeld(object) === isHeld(updated) && sameJson(object.spec, updated.spec)) return undefined;
  return `the template of ${nameOf(updated)} changed, or its hold was undone, after Sluice's webhook had seen the update, so it would get no steps. Try again. If this persists, another mutating webhook does so each time it is called: exempt the workload from that one`;
}

export function bringsTemplate({ old, updated }: Update<KubeObject>, { template }: Profile): boolean {
  return !sameTemplate(readField(old, template), readField(updated, template));
}

/** The one template that Sluice ever writes. */
function restoresStable({ old, updated }: Update<KubeObject>, { template }: Profile): boolean {
  const stable = unapprovedOf(old)?.stableTemplate;
  if (stable) return sameTemplate(stable, readField(updated, template));
  return [IN_PROGRESSING, UNAPPROVED].some((key) => old.metadata.annotations?.[key] !== undefined);
}
