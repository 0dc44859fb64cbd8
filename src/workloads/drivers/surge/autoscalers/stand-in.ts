// While the user's autoscaler is suspended, a copy that only scales up lets the workload grow.

import type {
  HorizontalPodAutoscalerSpec,
  HorizontalPodAutoscalerStatus,
  MetricSpec,
} from "kubernetes-types/autoscaling/v2.d.ts";
import { canonical } from "../../../../core/json.ts";
import { type Deployment, DEPLOYMENT, type WithSpec } from "../../../../core/kinds.ts";
import { derivedName, labelValue, safeHash } from "../../../../core/names.ts";
import { type Kind, type KubeObject, mark } from "../../../../core/objects.ts";
import { create, edit, type Write } from "../../../../core/writes.ts";
import type { DriverContext } from "../../../driver.ts";

export type Autoscaler = WithSpec<HorizontalPodAutoscalerSpec, HorizontalPodAutoscalerStatus>;

export const AUTOSCALER: Kind = { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler" };

/** Label on a stand-in and on a decoy: the name of the workload. */
const STANDS_IN = "sluice.dev/stands-in-for";
/** Annotation on a stand-in: a hash of its spec without the API server's defaults. */
const SPEC_HASH = "sluice.dev/spec-hash";

export function isStandIn({ metadata }: KubeObject): boolean {
  return metadata.labels?.[STANDS_IN] !== undefined;
}

/** Undefined if none of its metrics stays true while the workload has twice its pods. */
export function standInSpec({ spec }: Autoscaler, { target }: DriverContext): Autoscaler["spec"] | undefined {
  const metrics = spec.metrics?.filter(isLoad);
  if (metrics?.length === 0) return undefined;
  const { apiVersion, kind, name } = target;
  const behavior = { ...spec.behavior, scaleDown: { selectPolicy: "Disabled" } };
  return { ...spec, scaleTargetRef: { apiVersion, kind, name }, metrics, behavior };
}

export function provideStandIn(
  standIn: Autoscaler | undefined,
  original: Autoscaler,
  spec: Autoscaler["spec"],
  context: DriverContext,
): Write[] {
  const annotations = { [SPEC_HASH]: safeHash(canonical(spec)).slice(0, 16) };
  if (!standIn) {
    const metadata = { ...metadataOf(derivedName(original.metadata.name, "scale-up"), context), annotations };
    return [create({ ...AUTOSCALER, metadata, spec })];
  }
  if (standIn.metadata.annotations?.[SPEC_HASH] === annotations[SPEC_HASH]) return [];
  return edit(standIn, (draft) => {
    draft.spec = spec;
    mark(draft, "annotations", annotations);
  });
}

/**
 * Kubernetes runs no autoscaler whose pods another one has. It remembers the pods of a suspended one until that has
 * been given a target that exists.
 */
export function isShadowed(standIn: Autoscaler | undefined): boolean {
  return standIn?.status?.conditions?.some(({ reason }) => reason === "AmbiguousSelector") ?? false;
}

export function decoyName({ target }: DriverContext): string {
  return derivedName(target.name, "no-pods");
}

/**
 * A target that makes Kubernetes forget those pods. It is paused, so it gets none of its own. It asks for
 * `minReplicas`, since Kubernetes does not look at the selector of a smaller one.
 */
export function newDecoy({ spec: { minReplicas } }: Autoscaler, context: DriverContext): Deployment {
  const metadata = metadataOf(decoyName(context), context);
  const { labels } = metadata;
  // A cluster's policies may refuse a made-up pod.
  const pod = context.target.stableTemplate?.spec ?? { containers: [{ name: "none", image: "none" }] };
  const template = { metadata: { labels }, spec: pod };
  const spec = { paused: true, replicas: minReplicas || 1, selector: { matchLabels: labels }, template };
  return { ...DEPLOYMENT, metadata, spec };
}

function metadataOf(name: string, { namespace, target, owners }: DriverContext): KubeObject["metadata"] {
  return { namespace, name, labels: { [STANDS_IN]: labelValue(target.name) }, ownerReferences: owners };
}

/**
 * Kubernetes multiplies a metric's ratio by the number of pods, which the surge doubles. Load that is shared out
 * still gives the right size. Memory, which an idle pod takes too, and a plain value would ask for ever more.
 */
function isLoad({ resource, containerResource, object, external }: MetricSpec): boolean {
  const used = resource ?? containerResource;
  return used ? used.name === "cpu" : (object ?? external)?.target.type !== "Value";
}
