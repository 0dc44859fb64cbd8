import { z } from "zod";
import { readJson } from "../../../core/json.ts";
import { BATCH_RELEASE, ROLLOUT } from "../../../core/kinds.ts";
import { BETA_FIELDS } from "../../../core/kruise-keys.ts";
import { annotationsFit, type KubeObject } from "../../../core/objects.ts";
import { copyJson } from "../../../core/values.ts";
import { batchReleaseMapping } from "./v1alpha1/batch-release-mapping.ts";
import type { Convertible, Mapping } from "./v1alpha1/mapping.ts";
import { narrow, restore } from "./v1alpha1/merge.ts";
import { rolloutMapping } from "./v1alpha1/rollout-mapping.ts";

export const V1ALPHA1 = "rollouts.kruise.io/v1alpha1";
export const V1BETA1 = "rollouts.kruise.io/v1beta1";

const MAPPINGS = new Map<string, Mapping>([
  [ROLLOUT.kind, rolloutMapping],
  [BATCH_RELEASE.kind, batchReleaseMapping],
]);

const stashedLoss = z.object({ whole: z.looseObject({}), seen: z.looseObject({}) });

/**
 * A Rollout or BatchRelease in the other version. Whatever v1alpha1 cannot show travels in an annotation
 * and is merged back when the object returns, so a round trip loses nothing and an edit on the way is kept.
 */
export function convert(object: KubeObject, toApiVersion: string): KubeObject {
  if (object.apiVersion === toApiVersion) return object;
  const mapping = MAPPINGS.get(object.kind);
  const versions = [object.apiVersion, toApiVersion];
  if (!mapping || !versions.includes(V1ALPHA1) || !versions.includes(V1BETA1)) {
    throw new Error(
      `cannot convert ${object.kind} from ${object.apiVersion} to ${toApiVersion}: only Rollout and BatchRelease convert, between ${V1ALPHA1} and ${V1BETA1}`,
    );
  }
  const { annotations, spec, status } =
    toApiVersion === V1BETA1 ? toBeta(object, mapping) : toAlpha(object, mapping);
  const metadata = {
    ...object.metadata,
    annotations: Object.keys(annotations).length > 0 ? annotations : undefined,
  };
  return copyJson({ ...object, apiVersion: toApiVersion, metadata, spec, status }) as KubeObject;
}

/** Whether the annotation has room for everything in this v1beta1 Rollout that v1alpha1 cannot show. */
export function fitsInAlpha(rollout: KubeObject): boolean {
  return annotationsFit(withStash(contentOf(rollout), rolloutMapping).annotations);
}

function toAlpha(object: KubeObject, mapping: Mapping): Convertible {
  const beta = contentOf(object);
  const alpha = withStash(beta, mapping);
  // The API server fails a conversion, and with it a whole list, if one object's annotations are too large.
  return annotationsFit(alpha.annotations) ? alpha : copyJson(mapping.down(beta));
}

function withStash(beta: Convertible, mapping: Mapping): Convertible {
  const alpha = copyJson(mapping.down(beta));
  const loss = narrow({ whole: beta, seen: copyJson(mapping.up(alpha)) });
  if (loss) alpha.annotations[BETA_FIELDS] = JSON.stringify(loss);
  return alpha;
}

function toBeta(object: KubeObject, mapping: Mapping): Convertible {
  const written = copyJson(mapping.up(contentOf(object)));
  const loss = readJson(object.metadata.annotations?.[BETA_FIELDS], stashedLoss);
  if (!loss) return written;
  const merged = { annotations: {}, ...(restore(loss, written) as Partial<Convertible>) };
  // The API server does not validate what conversion returns, and someone may have edited the annotation.
  if (hasWrongTypes(merged, mapping)) return written;
  return mapping.settle?.(merged) ?? merged;
}

function hasWrongTypes(content: Convertible, { schema }: Mapping): boolean {
  const issues = schema.safeParse(content, { reportInput: true }).error?.issues ?? [];
  return issues.some(
    ({ code, input }) => ["invalid_type", "invalid_union"].includes(code) && input !== undefined,
  );
}

function contentOf({ metadata, spec, status }: KubeObject): Convertible {
  const annotations = { ...metadata.annotations, [BETA_FIELDS]: undefined };
  return copyJson({ annotations, spec, status }) as Convertible;
}
