import { expect, test } from "vitest";
import { targetOf } from "../../../../src/release/lifecycle/start.ts";
import { CLONE_SET } from "../../../../src/workloads/profiles/built-in.ts";
import { scene } from "../../../support/memory/held-workload.ts";

test.each([
  ["applied again", { outcome: "RolledBack", rejection: "bad" }, "v1", false],
  ["retried", { outcome: "Aborted" }, "v1", false],
  ["never rejected", {}, "v2", true],
])("a revision that has every pod, and is %s", (_, progress, stableRevision, settled) => {
  const { cluster, live } = scene(CLONE_SET, ["v2", "v2"], { status: { currentRevision: "v2" } });
  const targets = [{ uid: live().metadata.uid, revision: "v2", stableRevision: "v1" }];
  const interrupted: any = {
    spec: { targets, plan: { endings: {} } },
    status: { progress: { ...progress, pin: {} } },
  };
  expect(targetOf({ workload: live(), mechanism: "partition", interrupted }, cluster)).toMatchObject({
    target: { stableRevision },
    settled,
  });
});
