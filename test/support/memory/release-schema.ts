import { expect } from "vitest";
import type { KubeObject } from "../../../src/core/objects.ts";
import { copyJson } from "../../../src/core/values.ts";
import { releaseSchema } from "../../../src/release/schema.ts";

/** Parsing drops what the schema does not know, so an unknown field fails too. */
export function expectValidRelease({ metadata, spec, status }: KubeObject): void {
  const stored = copyJson({ spec, status });
  const { data, error } = releaseSchema.safeParse(stored);
  expect(error?.issues, `Release ${metadata.name}`).toBeUndefined();
  expect(data, `Release ${metadata.name}`).toEqual(stored);
}
