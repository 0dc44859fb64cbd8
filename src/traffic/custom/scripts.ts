import { isObject } from "../../core/json.ts";
import { CONFIG_MAP, type ConfigMap } from "../../core/kinds.ts";
import { type ObjectRef, sameKind } from "../../core/objects.ts";
import { Problem } from "../../core/problem.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { RouteContext } from "../router.ts";

const CONFIGURATION = "kruise-rollout-configuration";

export interface Script {
  key: string;
  source: string;
}

/** The ConfigMap that holds the users' scripts. */
export function scriptsIn(namespace: string): ObjectRef {
  return { ...CONFIG_MAP, namespace, name: CONFIGURATION };
}

/** A snapshot that has nothing but that ConfigMap. */
export function onlyScripts(configuration: ConfigMap | undefined): Snapshot {
  return {
    get: <T>(ref: ObjectRef) =>
      sameKind(ref, CONFIG_MAP) && ref.name === CONFIGURATION ? (configuration as T) : undefined,
    list: () => [],
  };
}

export function findScript(key: string, { snapshot, scripts }: RouteContext): Script | undefined {
  const source = snapshot.get<ConfigMap>(scriptsIn(scripts.namespace))?.data?.[key];
  return source ? { key, source } : undefined;
}

/** Where a user has to put a script, for messages. */
export function scriptLocation(key: string, { scripts }: RouteContext): string {
  return `the key ${key} of ConfigMap ${scripts.namespace}/${CONFIGURATION}`;
}

/** Checks labels or annotations that a script returned. An empty table arrives as null. */
export function returnedStrings(value: unknown, what: string, { key }: Script): Record<string, string> {
  if (value === null || value === undefined) return {};
  if (!isObject(value)) throw new Problem(`Script ${key} must return ${what} as a table of names to strings`);
  const wrong = Object.keys(value).find((name) => typeof value[name] !== "string");
  if (wrong !== undefined) {
    throw new Problem(`Script ${key} returned ${what} in which "${wrong}" is not a string: use tostring()`);
  }
  return value as Record<string, string>;
}
