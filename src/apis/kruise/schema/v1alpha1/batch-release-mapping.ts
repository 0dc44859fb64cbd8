import { z } from "zod";
import { readJson } from "../../../../core/json.ts";
import { ALPHA_FIELDS, ROLLING_STYLE } from "../../../../core/kruise-keys.ts";
import { batchReleaseSchema, type BatchReleaseSpec, type BatchReleaseStatus } from "../batch-release.ts";
import type { AlphaBatchRelease } from "./batch-release.ts";
import type { Convertible, Mapping } from "./mapping.ts";

type Alpha = Convertible<AlphaBatchRelease["spec"], AlphaBatchRelease["status"]>;
type Beta = Convertible<BatchReleaseSpec, BatchReleaseStatus>;

const STYLES = ["Partition", "Canary", "BlueGreen"];

/** v1alpha1 has the style both in a field and in an annotation, and either may be missing. */
const spelling = z.object({ field: z.string().optional(), annotation: z.string().optional() });
type Spelling = z.infer<typeof spelling>;

export const batchReleaseMapping: Mapping<Alpha, Beta> = { up, down, schema: batchReleaseSchema };

function up({ annotations, spec, status }: Alpha): Beta {
  const { targetReference, releasePlan } = spec ?? {};
  const written = { field: releasePlan?.rollingStyle, annotation: annotations[ROLLING_STYLE] };
  const rollingStyle = styleMeant(written);
  const usual = usualSpelling(rollingStyle);
  const isUsual = written.field === usual.field && written.annotation === usual.annotation;
  return {
    annotations: {
      ...annotations,
      [ROLLING_STYLE]: undefined,
      [ALPHA_FIELDS]: isUsual ? undefined : JSON.stringify(written),
    },
    spec: spec && {
      workloadRef: targetReference?.workloadRef,
      releasePlan: releasePlan && { ...releasePlan, rollingStyle },
    },
    status,
  };
}

function down({ annotations, spec, status }: Beta): Alpha {
  const { workloadRef, releasePlan } = spec ?? {};
  const style = releasePlan?.rollingStyle;
  const noted = readJson(annotations[ALPHA_FIELDS], spelling);
  const { field, annotation } = noted && styleMeant(noted) === style ? noted : usualSpelling(style);
  const { message: _message, ...shared } = status ?? {};
  return {
    annotations: { ...annotations, [ROLLING_STYLE]: annotation, [ALPHA_FIELDS]: undefined },
    spec: spec && {
      targetReference: { workloadRef },
      releasePlan: releasePlan && { ...releasePlan, rollingStyle: field },
    },
    status: status && shared,
  };
}

function styleMeant({ field, annotation }: Spelling): string | undefined {
  return STYLES.find((style) => style.toLowerCase() === annotation?.toLowerCase()) ?? field;
}

function usualSpelling(style: string | undefined): Spelling {
  return { field: style, annotation: STYLES.find((known) => known === style)?.toLowerCase() };
}
