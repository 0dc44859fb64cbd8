import { ROLLING_STYLE } from "../../../../core/kruise-keys.ts";
import type { TrafficRoutingRef } from "../rollout.ts";
import { strategyOf } from "../style.ts";
import { stepErrors } from "./steps.ts";
import {
  annotationPath,
  type FieldError,
  percentOf,
  quoted,
  strategyPath,
  type ReviewedRollout,
  within,
} from "./reviewed.ts";

const NAME = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const DNS_SUBDOMAIN = /^(?=.{1,253}$)[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/;
const NAME_RULE = "at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end";

export function* strategyErrors(reviewed: ReviewedRollout): Generator<FieldError> {
  const { rollout, alpha } = reviewed;
  const { canary, blueGreen } = rollout.spec.strategy;
  if (!canary === !blueGreen) {
    yield alpha
      ? { field: "spec.strategy.canary", message: "is required; add it, with at least one step" }
      : { field: "spec.strategy", message: "set exactly one of canary and blueGreen" };
    return;
  }
  const style = rollout.metadata.annotations?.[ROLLING_STYLE] ?? "";
  if (alpha && canary && !/^(canary|partition|)$/i.test(style)) {
    const message = `${quoted(style)} is not a style; give canary or partition, or use v1beta1 for blue-green`;
    yield { field: annotationPath(ROLLING_STYLE), message };
  }
  yield* stepErrors(reviewed);
  yield* thresholdErrors(reviewed);
  yield* podMetadataErrors(reviewed);
  for (const [index, routing] of (strategyOf(rollout).trafficRoutings ?? []).entries()) {
    const field = `${strategyPath(reviewed)}.trafficRoutings[${index}]`;
    if (index === 0) yield* routingErrors(routing, field);
    else yield { field, message: "only one entry is allowed; list further routes in its customNetworkRefs" };
  }
}

function* thresholdErrors(reviewed: ReviewedRollout): Generator<FieldError> {
  const { failureThreshold: threshold = 0 } = strategyOf(reviewed.rollout);
  if (within(typeof threshold === "number" ? threshold : percentOf(threshold), 0)) return;
  yield {
    field: `${strategyPath(reviewed)}.failureThreshold`,
    message: `${quoted(threshold)} is not a number of pods; give a count of 0 or more, without quotes, or a percentage such as "20%"`,
  };
}

function* podMetadataErrors(reviewed: ReviewedRollout): Generator<FieldError> {
  const { labels = {}, annotations = {} } = strategyOf(reviewed.rollout).patchPodTemplateMetadata ?? {};
  const path = `${strategyPath(reviewed)}.patchPodTemplateMetadata`;
  const badKey = `is not a valid key; after an optional DNS prefix and '/', use ${NAME_RULE}`;
  for (const [key, value] of Object.entries(labels)) {
    const field = `${path}.labels[${key}]`;
    if (!isKey(key)) yield { field, message: badKey };
    if (value !== "" && !NAME.test(value)) {
      yield { field, message: `${quoted(value)} is not a label value; use ${NAME_RULE}` };
    }
  }
  for (const key of Object.keys(annotations)) {
    if (!isKey(key.toLowerCase())) yield { field: `${path}.annotations[${key}]`, message: badKey };
  }
}

function isKey(key: string): boolean {
  const slash = key.indexOf("/");
  return NAME.test(key.slice(slash + 1)) && (slash < 0 || DNS_SUBDOMAIN.test(key.slice(0, slash)));
}

function* routingErrors(routing: TrafficRoutingRef, path: string): Generator<FieldError> {
  const { service, gracePeriodSeconds, ingress, gateway, customNetworkRefs = [] } = routing;
  if (!service) yield { field: `${path}.service`, message: "is empty; name the workload's Service" };
  if (gracePeriodSeconds < 0) {
    const message = `${gracePeriodSeconds} is negative; give 0 or more seconds`;
    yield { field: `${path}.gracePeriodSeconds`, message };
  }
  if (!ingress && !gateway && customNetworkRefs.length === 0) {
    yield { field: path, message: "names no route; add ingress, gateway or customNetworkRefs" };
  }
  if (ingress && !ingress.name) {
    yield { field: `${path}.ingress.name`, message: "is empty; name the Ingress that points at the Service" };
  }
  if (gateway && !gateway.httpRouteName) {
    const message = "is empty; name the HTTPRoute that points at the Service";
    yield { field: `${path}.gateway.httpRouteName`, message };
  }
  for (const [index, { apiVersion, kind, name }] of customNetworkRefs.entries()) {
    if (apiVersion && kind && name) continue;
    const message = "is incomplete; give the object's apiVersion, kind and name";
    yield { field: `${path}.customNetworkRefs[${index}]`, message };
  }
}
