// Clients built on the types of Kruise Rollouts 0.3 read a Rollout and write all of it back, less the fields
// that they have never heard of. Conversion sees one object, so only admission can tell what went missing.

import { isDeepStrictEqual } from "node:util";
import { copyJson } from "../../../core/values.ts";
import type { CanaryStrategy, Rollout, RolloutSpec } from "./rollout.ts";
import { restore, sameMeaning } from "./v1alpha1/merge.ts";

interface AlphaUpdate {
  /** Both in v1beta1 form. */
  rollout: Rollout;
  old: Rollout;
  /** From the request's options. kubectl, Helm and every server-side apply name one. */
  fieldManager?: string;
}

const NEWER_FIELDS: Record<string, (spec: RolloutSpec) => boolean | undefined> = {
  disabled: (spec) => spec.disabled,
  patchPodTemplateMetadata: ({ strategy }) => strategy.canary?.patchPodTemplateMetadata !== undefined,
  disableGenerateCanaryService: ({ strategy }) => strategy.canary?.disableGenerateCanaryService,
  requestHeaderModifier: ({ strategy }) => strategy.canary?.steps?.some((step) => step.requestHeaderModifier),
  customNetworkRefs: ({ strategy }) =>
    strategy.canary?.trafficRoutings?.some((routing) => routing.customNetworkRefs?.length),
};

/** What an update of a Rollout through v1alpha1 should store, with a warning if fields were put back. */
export function keepUnseenFields(update: AlphaUpdate): { rollout: Rollout; warnings: string[] } {
  const { old } = update;
  // Part of the status travels in an annotation, which the client may have dropped or may have an old copy of.
  const rollout = copyJson({ ...update.rollout, status: old.status });
  const dropped = newerFieldsOf(old.spec);
  if (dropped.length === 0 || !isOldClient(update)) return { rollout, warnings: [] };
  const spec = restore({ whole: old.spec, seen: withoutNewerFields(old.spec) }, rollout.spec) as RolloutSpec;
  const kept = newerFieldsOf(spec);
  const warning = `kept ${kept.join(", ")}, which this client seems not to know; to remove a field, use v1beta1 or kubectl`;
  return { rollout: { ...rollout, spec }, warnings: kept.length > 0 ? [warning] : [] };
}

/**
 * An old client drops every newer field at once, while changing something else. The removal is taken as intended if
 * the writer applies manifests, still sends some newer field, or changes nothing but that one field.
 */
function isOldClient({ rollout, old, fieldManager }: AlphaUpdate): boolean {
  if (fieldManager || !isDeepStrictEqual(appliedManifests(rollout), appliedManifests(old))) return false;
  // Mutating admission comes before the schema is checked.
  if (!rollout.spec?.strategy || newerFieldsOf(rollout.spec).length > 0) return false;
  return newerFieldsOf(old.spec).length > 1 || !sameMeaning(withoutNewerFields(old.spec), rollout.spec);
}

/** The records that client-side apply keeps, in kubectl and in KubeVela. */
function appliedManifests({ metadata }: Rollout): (string | undefined)[] {
  return ["kubectl.kubernetes.io", "app.oam.dev"].map(
    (tool) => metadata.annotations?.[`${tool}/last-applied-configuration`],
  );
}

function newerFieldsOf(spec: RolloutSpec): string[] {
  return Object.entries(NEWER_FIELDS).flatMap(([name, isSet]) => (isSet(spec) ? [name] : []));
}

function withoutNewerFields({ strategy, ...spec }: RolloutSpec): RolloutSpec {
  const canary: CanaryStrategy | undefined = strategy.canary && {
    ...strategy.canary,
    patchPodTemplateMetadata: undefined,
    disableGenerateCanaryService: undefined,
    steps: strategy.canary.steps?.map((step) => ({ ...step, requestHeaderModifier: undefined })),
    trafficRoutings: strategy.canary.trafficRoutings?.map((routing) => ({
      ...routing,
      customNetworkRefs: undefined,
    })),
  };
  return copyJson({ ...spec, disabled: false, strategy: { ...strategy, canary } });
}
