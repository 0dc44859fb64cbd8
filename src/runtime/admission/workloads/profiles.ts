// Admission for kinds whose profile is read from the cluster: CollaSets, and kinds that have a WorkloadProfile.

import type { CustomResourceDefinition } from "../../../core/crd.ts";
import { WORKLOAD_PROFILE } from "../../../core/kinds.ts";
import { safeHash } from "../../../core/names.ts";
import { type Kind, mark, type ObjectRef, ownerReference, sameKind } from "../../../core/objects.ts";
import { attempt, Problem } from "../../../core/problem.ts";
import { ownName, type Shard } from "../../../core/shard.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { create, edit, type Write } from "../../../core/writes.ts";
import { COLLA_SET, isBuiltIn } from "../../../workloads/profiles/built-in.ts";
import { COLLA_SET_CRD, collaSetProfile, taughtProfile } from "../../../workloads/profiles/learned.ts";
import { hasPartition, type KindProfile, type Profile } from "../../../workloads/profiles/profile.ts";
import type { WorkloadProfile } from "../../../workloads/profiles/schema.ts";
import type { KubeClient } from "../../kube/client.ts";
import { withPath } from "../endpoint.ts";
import { type AdmissionObject, workloadWebhooksOf } from "../manifests.ts";
import { configurationOf } from "../shards.ts";
import { profileWebhookNames, profileWebhooks } from "./webhooks.ts";

/** The API server calls configurations in the order of their names, and this one has to come after the main one. */
export function profileConfigurationOf(shard: Shard): ObjectRef {
  return { ...configurationOf(shard), name: ownName("sluice-profiles", shard) };
}

export const PROFILE_WEBHOOKS = profileConfigurationOf({});

export type ProfileSource = (kind: Kind) => Promise<Profile | Problem | undefined>;

/**
 * Like `learnedProfile`, but asks the API server. With a stale profile, a partition meant to hold every pod could
 * release them all.
 */
export async function currentProfile(client: KubeClient, kind: Kind): ReturnType<ProfileSource> {
  if (sameKind(kind, COLLA_SET)) {
    const crd = await client.get<CustomResourceDefinition>(COLLA_SET_CRD, { urgent: true });
    return attempt(() => collaSetProfile(crd));
  }
  if (isBuiltIn(kind)) return undefined;
  const { items } = await client.list<WorkloadProfile>(WORKLOAD_PROFILE, { urgent: true });
  return attempt(() => taughtProfile(kind, items));
}

/**
 * Adds or removes the webhooks of one WorkloadProfile. All profiles have one configuration, which start-up does not
 * overwrite.
 * Its address and CA bundle are copied from the main configuration, which also owns it, so an uninstall removes both.
 */
export function registerProfile(
  name: string,
  profile: KindProfile | undefined,
  snapshot: Snapshot,
  shard: Shard,
): Write[] {
  const [mainRef, ref] = [configurationOf(shard), profileConfigurationOf(shard)];
  const stored = snapshot.get<AdmissionObject>(ref);
  const main = snapshot.get<AdmissionObject>(mainRef);
  const clientConfig = main && workloadWebhooksOf(main)[0]?.clientConfig;
  if (!main || !clientConfig) throw new Problem(`The ${mainRef.kind} ${mainRef.name} is missing`);

  const wanted = profile && hasPartition(profile) ? profileWebhooks(name, profile, shard) : [];
  const own = wanted.map(({ path, ...webhook }) => ({
    ...webhook,
    clientConfig: withPath(clientConfig, path),
  }));
  // The API server adds defaults to webhooks, so they are compared by a hash of what we wrote.
  const key = `sluice.dev/profile-${safeHash(name).slice(0, 16)}`;
  const content = own.length > 0 ? safeHash(JSON.stringify([own, main.metadata.uid])) : undefined;
  if (stored?.metadata.annotations?.[key] === content) return [];
  const fill = (draft: AdmissionObject): void => {
    const names = profileWebhookNames(name);
    mark(draft, "annotations", { [key]: content });
    draft.metadata.ownerReferences = [ownerReference(main)];
    draft.webhooks = [...(draft.webhooks ?? []).filter((webhook) => !names.includes(webhook.name)), ...own];
  };
  if (stored) return edit(stored, fill);
  const { name: configuration, ...kind } = ref;
  const fresh: AdmissionObject = { ...kind, metadata: { name: configuration } };
  fill(fresh);
  return [create(fresh)];
}
