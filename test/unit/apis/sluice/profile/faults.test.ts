import { expect, test } from "vitest";
import { faultOf } from "../../../../../src/apis/sluice/profile/faults.ts";
import { WORKLOAD_PROFILE } from "../../../../../src/core/kinds.ts";
import { MemoryCluster } from "../../../../../src/rehearsal/cluster/memory-cluster.ts";
import { profileSpec } from "../../../../../src/workloads/profiles/schema.ts";
import { crdFor, open } from "../../../../support/cluster/open-crds.ts";

const HERD = { apiVersion: "example.com/v1", kind: "Herd" };
const partition = { path: "spec.keep", counts: "oldPods", hold: 9999 };
const herd = {
  ...HERD,
  metadata: { namespace: "farm", name: "cows" },
  spec: { selector: {}, template: {} },
  status: { observedGeneration: 1, revision: "a" },
};

function faultWith(change: object, missingVerbs = (): string[] | undefined => []) {
  const spec = profileSpec.parse({ ...HERD, revisions: { latest: "status.revision" }, partition, ...change });
  const profile = { ...WORKLOAD_PROFILE, metadata: { name: "herds.example.com" }, spec };
  return faultOf(profile, new MemoryCluster([crdFor(HERD, open()), herd]), missingVerbs);
}

test("a sound profile has no fault, once the permissions are known", () => {
  expect(faultWith({})).toBeUndefined();
  expect(faultWith({}, () => undefined)).toBe("pending");
  expect(faultWith({}, () => ["patch"])).toMatchObject({ reason: "Forbidden" });
});

test.each([
  [{ apiVersion: "apps/v1", kind: "Deployment" }, "Invalid", "built in"],
  [{ apiVersion: "example.com/v2" }, "NotServed", "serves Herd in example.com/v2"],
  [{ template: "spec.pod" }, "WrongPath", "spec.template: no Herd has spec.pod"],
  [{ revisions: undefined }, "WrongPath", "has to name its revisions"],
  [{ partition: { ...partition, hold: 0 } }, "WrongPath", "0 does not hold a partition that counts oldPods"],
  [{ partition: { ...partition, counts: "newPods" } }, "WrongPath", "9999 does not hold"],
])("%j is %s", (change, reason, message) => {
  expect(faultWith(change)).toEqual({ reason, message: expect.stringContaining(message) });
});
