// Blue-green runs on surge and timing values of its own. The user's wait in an annotation until hand-back.

import { isObject, parseJson } from "../../../core/json.ts";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../core/kruise-keys.ts";
import { type KubeObject, mark } from "../../../core/objects.ts";
import { type Amount, resolveAmount } from "../../../engine/amounts.ts";
import type { Update } from "../../holding/rule.ts";
import { isWished } from "../../holding/stated.ts";
import { type FieldPath, readField, writeField } from "../../profiles/profile.ts";

/** As `minReadySeconds`, it keeps pods from becoming available, so their controller removes none. */
export const NEVER = 2_147_483_646;

/** Annotation on a CloneSet: the pods that we added to its `podsToDelete`. */
export const SURGED_FOR = "sluice.dev/surged-for";

export interface Settings {
  /** Saved only when it is `Recreate`, which has no limits. */
  type?: string;
  maxUnavailable?: Amount;
  maxSurge?: Amount;
  minReadySeconds?: number;
  progressDeadlineSeconds?: number;
}

/** Where a kind keeps each setting that it has. */
export type SettingPaths = { [Name in keyof Settings]: FieldPath };

export const DEPLOYMENT_SETTINGS: SettingPaths = {
  type: "spec.strategy.type",
  maxUnavailable: "spec.strategy.rollingUpdate.maxUnavailable",
  maxSurge: "spec.strategy.rollingUpdate.maxSurge",
  minReadySeconds: "spec.minReadySeconds",
  progressDeadlineSeconds: "spec.progressDeadlineSeconds",
};

export const CLONE_SET_SETTINGS: SettingPaths = {
  maxUnavailable: "spec.updateStrategy.maxUnavailable",
  maxSurge: "spec.updateStrategy.maxSurge",
  minReadySeconds: "spec.minReadySeconds",
};

/** What the user wrote, whether or not the workload is surging. */
export function userSettings(workload: KubeObject, paths: SettingPaths): Settings {
  return savedSettings(workload) ?? liveSettings(workload, paths);
}

/** Saves the user's settings, and makes the workload add `maxSurge` new pods while it keeps every old one. */
export function startSurge(draft: KubeObject, paths: SettingPaths, maxSurge: Amount): void {
  if (!savedSettings(draft)) save(draft, liveSettings(draft, paths));
  writeSettings(draft, paths, {
    type: "RollingUpdate",
    maxUnavailable: 0,
    maxSurge,
    minReadySeconds: NEVER,
    progressDeadlineSeconds: NEVER + 1,
  });
}

export function endSurge(draft: KubeObject, paths: SettingPaths): void {
  const saved = savedSettings(draft);
  if (!saved) return;
  writeSettings(draft, paths, { type: "RollingUpdate", ...saved });
  mark(draft, "annotations", { [ORIGINAL_DEPLOYMENT_STRATEGY]: undefined });
}

/** For admission: in a surge, what the user changes is saved in place of applied. */
export function keepSurge(
  draft: KubeObject,
  { old, updated }: Update<KubeObject>,
  paths: SettingPaths,
): void {
  const saved = savedSettings(old);
  if (!saved) return;
  const changes = Object.entries(paths)
    .filter(([, path]) => isWished({ old, updated }, path))
    .map(([name, path]) => [name, readField(updated, path)]);
  const asked: Settings = { ...saved, ...Object.fromEntries(changes) };
  if (asked.type === "Recreate") {
    // The saved limits stay, in case the user goes back to rolling.
    asked.maxSurge ??= saved.maxSurge;
    asked.maxUnavailable ??= saved.maxUnavailable;
  }
  save(draft, asked);
  writeSettings(draft, paths, liveSettings(old, paths));
}

interface SurgeSize {
  replicas: number;
  /** The step's value, and the pods that it comes to. */
  amount: Amount;
  pods: number;
  /** New pods that are out already. */
  released: number;
  /** The workload's `maxSurge` as it is. */
  current: Amount | undefined;
}

export function surgePods(surge: Amount, replicas: number): number {
  return resolveAmount(surge, replicas, Math.ceil);
}

/** A step's value goes into `maxSurge` as written, so that a percentage follows scaling by itself. */
export function surgeFor({ replicas, amount, pods, released, current = 0 }: SurgeSize): Amount {
  const podsAt = (surge: Amount): number => surgePods(surge, replicas);
  // Pods already released stay.
  const surge = released > pods && podsAt(current) > pods ? current : amount;
  // With no unavailability, a surge of 0 is invalid.
  return podsAt(surge) > replicas || podsAt(surge) === 0
    ? Math.max(1, Math.min(podsAt(surge), replicas))
    : surge;
}

/** Undefined when the annotation is absent. One that cannot be read still marks a surge. */
function savedSettings({ metadata }: KubeObject): Settings | undefined {
  const text = metadata.annotations?.[ORIGINAL_DEPLOYMENT_STRATEGY];
  if (text === undefined) return undefined;
  const saved = parseJson(text);
  return isObject(saved) ? saved : {};
}

function save(draft: KubeObject, settings: Settings): void {
  const text = JSON.stringify({
    ...settings,
    type: settings.type === "Recreate" ? settings.type : undefined,
    minReadySeconds: settings.minReadySeconds || undefined,
  });
  mark(draft, "annotations", { [ORIGINAL_DEPLOYMENT_STRATEGY]: text });
}

function liveSettings(workload: KubeObject, paths: SettingPaths): Settings {
  return Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, readField(workload, path)]));
}

function writeSettings(draft: KubeObject, paths: SettingPaths, settings: Settings): void {
  for (const [name, path] of Object.entries(paths)) writeField(draft, path, settings[name as keyof Settings]);
}
