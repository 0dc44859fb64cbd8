import { canonical } from "../core/json.ts";
import type { PodTemplate } from "../core/kinds.ts";
import { safeHash } from "../core/names.ts";
import { oncePerObject, sameJson } from "../core/values.ts";

export const POD_TEMPLATE_HASH = "pod-template-hash";
export const CONTROLLER_REVISION_HASH = "controller-revision-hash";

export function sameTemplate(a: PodTemplate | undefined, b: PodTemplate | undefined): boolean {
  return sameJson(a?.spec, b?.spec) && sameJson(comparable(a), comparable(b));
}

/** A name for a template. It is not the hash that Kubernetes gives the same template. */
export function templateHash(template: PodTemplate): string {
  return hashOnce(template);
}

const hashOnce = oncePerObject((template: PodTemplate) => safeHash(canonicalJson(template)).slice(0, 10));

/** The same text for templates that are the same. */
export function canonicalJson(template: PodTemplate | undefined): string {
  return canonical(comparable(template));
}

/** Kubernetes sets the hash label itself, and some of its versions write a null `creationTimestamp`. */
function comparable({ metadata = {}, spec, ...others }: PodTemplate = {}): unknown {
  const { [POD_TEMPLATE_HASH]: _hash, ...labels } = metadata.labels ?? {};
  const { creationTimestamp: _time, ...rest } = metadata;
  return { metadata: { ...rest, labels }, spec, ...others };
}

/** Of templates or of pods, each once. */
export function imagesOf(templates: (PodTemplate | undefined)[]): string[] {
  const containers = templates.flatMap((template) => template?.spec?.containers ?? []);
  return [...new Set(containers.flatMap(({ image }) => image ?? []))];
}
