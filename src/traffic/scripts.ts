import { isObject } from "../api/json.ts";
import { CONFIG_MAP, type ConfigMap } from "../api/kinds.ts";
import { Problem } from "../api/problem.ts";
import type { RouteContext } from "./router.ts";

const CONFIGURATION = "kruise-rollout-configuration";

export interface Script {
  key: string;
  source: string;
}

export function findScript(key: string, { snapshot, scripts }: RouteContext): Script | undefined {
  const ref = { ...CONFIG_MAP, namespace: scripts.namespace, name: CONFIGURATION };
  const source = snapshot.get<ConfigMap>(ref)?.data?.[key];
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
