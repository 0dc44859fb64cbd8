import { expect, test } from "vitest";
import { firstProgress, type Progress } from "../../../src/engine/progress.ts";
import { obeyAll } from "../../../src/release/obeying.ts";

test("an abort outranks a retry that was sent with it", () => {
  const aborted: Progress = { ...firstProgress(), outcome: "Aborted", rejection: "it failed" };
  const release: any = {
    spec: { plan: { steps: [] }, commands: { retry: {}, abort: {} } },
    status: { progress: aborted },
  };
  const { progress, log } = obeyAll(
    release,
    { plan: { steps: [], paused: false }, commands: [] },
    aborted,
    0,
  );
  expect(progress.rejection).toBe("it failed");
  expect(log[0]).toMatchObject({ command: "retry", void: true });
});
