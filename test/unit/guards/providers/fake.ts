import type { Ask } from "../../../../src/guards/calls/request.ts";
import type { Sides } from "../../../../src/guards/checks/context.ts";
import type { Compare } from "../../../../src/guards/schema/check.ts";

/** What `contract.test.ts` needs of a provider. Each has a `NAME/fake.ts` that exports one as `fake`. */
export interface Fake {
  /** The check's settings. Each part that could be a credential has `hunter2` in it, and a Secret is used. */
  settings: object;
  /** Settings that pass the schema, and still cannot work. */
  invalid: object;
  /** Compares the errors of `${pods}`. */
  compare: Compare;
  /** A query that has `${revision}` in a string, and how to get that string back. */
  query: string;
  revisionIn(query: string): string;
  /** A store in which each side serves 100 requests a second, of which this share fails. */
  counting(failing: Sides<number>): Ask;
  /** A store that gives these values for every query. */
  answering(values: number[]): Ask;
}
