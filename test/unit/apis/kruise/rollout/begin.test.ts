import { expect, test } from "vitest";
import { releaseIdOf } from "../../../../../src/release/lifecycle/begin.ts";

const idOf = (revision: string) => releaseIdOf({ metadata: {} } as any, { revision, rollback: true } as any);

test("the id of a rollback in batches fits a label, however long the revision's name", () => {
  const [first, second] = ["5c7d8f9b64", "7b6f4d5c99"].map((hash) => idOf(`${"a".repeat(52)}-${hash}`));
  expect(first).toHaveLength(63);
  expect(first).not.toBe(second);
  expect(idOf("web-5c7d8f9b64")).toBe("rollback-web-5c7d8f9b64");
});
