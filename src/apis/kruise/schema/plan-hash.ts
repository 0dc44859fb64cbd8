import { safeHash } from "../../../core/names.ts";
import { oncePerObject } from "../../../core/values.ts";
import type { CanaryStrategy, Rollout, RolloutStep, TrafficRoutingRef } from "./rollout.ts";
import { strategyOf } from "./style.ts";

/**
 * The fingerprint of the steps and routes, without pauses and the failure threshold. It equals the one of
 * Kruise Rollouts, so that a release which we take over does not look edited. That one is a hash of Go's
 * JSON, which is why the order of fields below and the empty values left out are significant.
 */
export function planHash(rollout: Rollout): string {
  return hashOnce(strategyOf(rollout));
}

const hashOnce = oncePerObject((strategy: CanaryStrategy) => safeHash(goJson(hashedStrategy(strategy))));

/** A JavaScript object sorts the keys "9" and "10" as numbers, and Go sorts them as text. So maps are `Map`s here. */
function goJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(goJson).join(",")}]`;
  if (typeof value !== "object" || value === null) {
    const unicodeEscape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
  }
  const entries: [unknown, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  const present = entries.filter(([, field]) => field !== undefined);
  return `{${present.map(([key, field]) => `${goJson(key)}:${goJson(field)}`).join(",")}}`;
}

function hashedStrategy(strategy: CanaryStrategy): object {
  const patch = strategy.patchPodTemplateMetadata;
  return {
    steps: list(strategy.steps, hashedStep),
    trafficRoutings: list(strategy.trafficRoutings, hashedRouting),
    patchPodTemplateMetadata: patch && {
      annotations: sorted(patch.annotations),
      labels: sorted(patch.labels),
    },
    enableExtraWorkloadForCanary: strategy.enableExtraWorkloadForCanary || undefined,
    trafficRoutingRef: strategy.trafficRoutingRef || undefined,
    disableGenerateCanaryService: strategy.disableGenerateCanaryService || undefined,
  };
}

function hashedStep({ traffic, requestHeaderModifier: modifier, matches, replicas }: RolloutStep): object {
  return {
    traffic,
    requestHeaderModifier: modifier && {
      set: list(modifier.set, ({ name, value }) => ({ name, value })),
      add: list(modifier.add, ({ name, value }) => ({ name, value })),
      remove: list(modifier.remove, (name) => name),
    },
    matches: list(matches, ({ path, headers, queryParams }) => ({
      path: path && { type: path.type, value: path.value },
      headers: list(headers, ({ type, name, value }) => ({ type, name, value })),
      queryParams: list(queryParams, ({ type, name, value }) => ({ type, name, value })),
    })),
    replicas,
    pause: {},
  };
}

function hashedRouting(routing: TrafficRoutingRef): object {
  const { service, gracePeriodSeconds, ingress, gateway, customNetworkRefs } = routing;
  return {
    service,
    gracePeriodSeconds: gracePeriodSeconds || undefined,
    ingress: ingress && { classType: ingress.classType || undefined, name: ingress.name },
    gateway: gateway && { httpRouteName: gateway.httpRouteName },
    customNetworkRefs: list(customNetworkRefs, ({ apiVersion, kind, name }) => ({ apiVersion, kind, name })),
  };
}

function list<T>(items: T[] | undefined, hashed: (item: T) => unknown): unknown[] | undefined {
  return items?.length ? items.map(hashed) : undefined;
}

function sorted(map: Record<string, string> = {}): Map<string, string> | undefined {
  const entries = Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.length > 0 ? new Map(entries) : undefined;
}
