import type { ObjectRef } from "../../core/objects.ts";
import type { Manifest, Path, FilePosition } from "../manifests/manifest.ts";

export interface LintFinding extends FilePosition {
  severity: "error" | "warning";
  rule: string;
  /** Such as `Rollout shop`. */
  object: string;
  field: string;
  /** What is wrong, and how to put it right. */
  message: string;
  /** The workload under a policy whose releases this would hold. */
  holds?: ObjectRef;
}

export type Remark = Pick<LintFinding, "severity" | "rule" | "message" | "holds"> & { path: Path };

export function findingAt({ object, locate }: Manifest, { path, ...remark }: Remark): LintFinding {
  const field = path
    .map((key) => (typeof key === "number" || /[./]/.test(key) ? `[${key}]` : `.${key}`))
    .join("");
  return {
    ...locate(path),
    object: `${object.kind} ${object.metadata.name}`,
    field: field.slice(1),
    ...remark,
  };
}

/** Reads a field as validation names it, such as `spec.steps[0].replicas`. */
export function pathOf(field: string): Path {
  return [...field.matchAll(/\[(\d+)\]|\[([^\]]+)\]|([^.[]+)/g)].map(([, index, key, name]) =>
    index === undefined ? (key ?? name ?? "") : Number(index),
  );
}

/** Reads `field: message`. */
export function splitRemark(text: string): Pick<Remark, "path" | "message"> {
  const colon = text.indexOf(": ");
  return { path: pathOf(text.slice(0, colon)), message: text.slice(colon + 2) };
}
