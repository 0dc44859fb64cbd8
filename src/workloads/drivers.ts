// Which driver moves the pods of a kind, in each style.

import { DEPLOYMENT, REPLICA_SET } from "../core/kinds.ts";
import { type Kind, type KubeObject, ownerReference, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import type { Snapshot } from "../core/snapshot.ts";
import { deploymentDriver } from "./deployment/driver.ts";
import type { Driver, DriverContext, Observed } from "./driver.ts";
import { batchesDriver } from "./drivers/batches/driver.ts";
import { stableDeployment } from "./drivers/copy/deployment.ts";
import { copyDriver } from "./drivers/copy/driver.ts";
import { stableBehindPartition } from "./drivers/copy/partitioned.ts";
import { evictionDriver } from "./drivers/eviction/driver.ts";
import { handoverDriver } from "./drivers/handover/driver.ts";
import { partitionDriver } from "./drivers/partition/driver.ts";
import { recreateDriver } from "./drivers/recreate/driver.ts";
import { surgeDriver } from "./drivers/surge/driver.ts";
import { respectingPause } from "./holding/pause.ts";
import { COLLA_SET, profileFor } from "./profiles/built-in.ts";
import { hasPartition, type Profile } from "./profiles/profile.ts";
import type { Mechanism, Style, Target } from "./target.ts";

/** How a kind is released in a style. Undefined for a kind that we leave alone. */
export function mechanismFor(kind: Kind, style: Style): Mechanism | undefined {
  if (sameKind(kind, REPLICA_SET)) return undefined;
  if (style === "blueGreen") return "surge";
  if (sameKind(kind, DEPLOYMENT)) return style === "canary" ? "copy" : "batches";
  if (style === "canary" && sameKind(kind, COLLA_SET)) return "copy";
  return hasPartition(profileFor(kind)) ? "partition" : "eviction";
}

export function driverFor(kind: Kind, mechanism: Mechanism, profile: Profile = profileFor(kind)): Driver {
  return respectingPause(mechanismDriver(kind, mechanism, profile), profile);
}

/** For a canary whose promotion the guards watch: the workload itself gets the new pods, as it would in batches. */
export function promotingBesideCopy(kind: Kind): Driver {
  const profile = profileFor(kind);
  const roller = mechanismDriver(kind, sameKind(kind, DEPLOYMENT) ? "batches" : "partition", profile);
  return respectingPause(copyDriver(roller), profile);
}

function mechanismDriver(kind: Kind, mechanism: Mechanism, profile: Profile): Driver {
  if (mechanism === "handover") return handoverDriver(profile);
  if (mechanism === "surge") return surgeDriver(kind);
  if (mechanism === "batches") return batchesDriver;
  if (mechanism === "recreate") return recreateDriver;
  if (mechanism === "eviction") return evictionDriver;
  if (sameKind(kind, DEPLOYMENT)) return deploymentDriver(copyDriver(stableDeployment));
  if (!hasPartition(profile) || !profile.revisions)
    throw new Problem(
      `A ${kind.kind} cannot be released in steps: its profile needs a partition and revisions`,
    );
  if (mechanism === "partition") return partitionDriver(profile);
  if (profile.podOwner)
    throw new Problem(`A ${kind.kind} has no pods of its own, so it can have no canary copy`);
  return copyDriver(stableBehindPartition(profile));
}

/** Observes a workload that has no Release. Nothing may be claimed or created through the result. */
export function observeUnrecorded(
  workload: KubeObject,
  target: Target,
  snapshot: Snapshot,
  how: Pick<DriverContext, "abandoned" | "unreleased"> = {},
): Observed {
  const { namespace = "" } = workload.metadata;
  const claimant = ownerReference(workload);
  const context = { snapshot, namespace, target, releaseId: "", claimant, owners: [], ...how };
  return driverFor(target, target.mechanism).observe(workload, context);
}
