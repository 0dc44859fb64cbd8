import type { Key } from "../core/actions.ts";
import type { Shard } from "../core/shard.ts";
import type { Snapshot } from "../core/snapshot.ts";
import type { BlindSpell } from "../engine/situation.ts";
import type { Ask } from "../guards/calls/request.ts";
import type { LookMemory } from "../guards/evidence/unwritten.ts";
import type { Router, RunScript } from "../traffic/router.ts";

/** What the operator has chosen. */
export interface Settings {
  /** The controller's own, where users' scripts are. */
  namespace: string;
  appendPodSelector: boolean;
  /** Without it, deleting a Rollout finishes its release, unless a guard covers that. */
  keepPausedOnDeletion: boolean;
  rolloutHistory: boolean;
  /** Encrypts what a Release must remember of a ClusterRolloutGuard, and tenants must not read. */
  sealingKey?: string;
  /** The Prometheus of the default policy, and of any policy's check that names no provider. */
  prometheusAddress?: string;
  /** How many finished Releases, and how many RolloutHistories, each owner keeps. */
  historyLimit: number;
  /** Only the KusionStack objects with this class, or like it without one, are served. */
  rolloutClass?: string;
  /** Without it, every object that has no class. */
  shard?: Shard;
}

/** All that a decision may know. */
export interface Environment {
  snapshot: Snapshot;
  now: number;
  settings: Settings;
  runScript: RunScript;
  /** The router by which an owner takes part in a TrafficRouting. The API that has those supplies it. */
  sharedRouter?(this: void, snapshot: Snapshot, key: Key, member: string): Router;
  /** Makes the calls of guards. Without it, none is ever answered. */
  ask?: Ask;
  /** Without it, every look of a check is written. */
  looks?: LookMemory;
  /** The API server's refusal of a write in the pass before. */
  refusal?: string;
  /** Its refusal of the `optional` writes of a recent pass. */
  declined?: string;
  /** After the last outage of the API server, if this process saw one. */
  blind?: BlindSpell;
}

/** What the controller's decisions need besides a cluster and the time. */
export type Tools = Pick<Environment, "settings" | "runScript">;

/** Those of a controller that is started with no flags. */
export function defaultSettings(namespace: string): Settings {
  return {
    namespace,
    appendPodSelector: false,
    keepPausedOnDeletion: true,
    rolloutHistory: false,
    historyLimit: 10,
  };
}
