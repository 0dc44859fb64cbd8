import { expect, test } from "vitest";
import { podProblem } from "../../../../src/workloads/pods/readiness.ts";

const message = "cannot reach postgres://shop:hunter2@db";

test.each([
  [{ terminated: { reason: "Error", exitCode: 3, message } }, "Error: exit code 3"],
  [{ waiting: { reason: "PostStartHookError", message } }, "PostStartHookError"],
])("a container's own output is no part of its problem: case %#", (state, words) => {
  const pod: any = { metadata: { name: "a" }, status: { phase: "Running", containerStatuses: [{ state }] } };
  expect(podProblem([pod])).toBe(`pod a: ${words}`);
});
