import jsonPatch from "fast-json-patch";
import { expect, test } from "vitest";
import { bearsOut, edit } from "../../../src/core/writes.ts";

const COMMAND = "example.com/command";

const run = (annotations: Record<string, string>) => ({
  apiVersion: "example.com/v1",
  kind: "Run",
  metadata: { name: "run", uid: "1", generation: 1, annotations: { kept: "", ...annotations } },
});

test.for([
  ["removed", ({ metadata }) => delete metadata.annotations[COMMAND]],
  ["replaced", ({ metadata }) => void (metadata.annotations[COMMAND] = "done")],
] as const)("an annotation is not %s once somebody has changed it", ([, change]) => {
  const [{ operations }]: any = edit(run({ [COMMAND]: "continue" }), change);
  const applyTo = (annotations) => () => jsonPatch.applyPatch(run(annotations), operations);
  expect(applyTo({ [COMMAND]: "cancel" })).toThrow("Test operation failed");
  expect(applyTo({ [COMMAND]: "continue", other: "new" })).not.toThrow();
});

test.for(["a&b", "<a>", "a\u2028b"])("the version stands in for the old value %j", (value) => {
  const [{ operations }]: any = edit(
    run({ [COMMAND]: value }),
    ({ metadata }) => delete metadata.annotations[COMMAND],
  );
  expect(operations.slice(2, -1)).toMatchObject([{ op: "replace", path: "/metadata/resourceVersion" }]);
});

test("an assumption fails on a pod that is new or being deleted, though pods may have no generation", () => {
  const pod = (uid: string, deletionTimestamp?: string) => ({ metadata: { uid, deletionTimestamp } }) as any;
  const assumption: any = { objects: [pod("a"), pod("b")] };
  const lists = [[pod("a")], [pod("a"), pod("c")], [pod("a", "2026-01-01T00:00:00Z")]];
  expect(lists.map((listed) => bearsOut(listed, assumption))).toEqual([true, false, false]);
});
