import type { KubeObject } from "../../core/objects.ts";

/** What the API server takes as the name of most kinds. */
export const OBJECT_NAME = /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/;

export type Path = readonly (string | number)[];

export interface FilePosition {
  file: string;
  line: number;
  /** In Helm's output, the template that the document came from. */
  template?: string;
}

/** An object from a file, as the API server would read it: aliases are expanded, and null fields left out. */
export interface Manifest {
  object: KubeObject;
  /** Where the field is written or, if it is absent, the nearest of its parents. */
  locate: (path?: Path) => FilePosition;
}

export function placeText({ file, line, template }: FilePosition): string {
  return `${file}:${line}${template ? ` (${template})` : ""}`;
}

/** Input that cannot be read as manifests. */
export class ManifestError extends Error {
  override readonly name = "ManifestError";

  constructor(where: FilePosition | string, reason: string) {
    super(`${typeof where === "string" ? where : placeText(where)}: ${reason}`);
  }
}
