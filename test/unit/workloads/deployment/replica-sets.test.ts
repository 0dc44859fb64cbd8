import { expect, test } from "vitest";
import { besideStable } from "../../../../src/workloads/deployment/replica-sets.ts";

const neededOf = (set: any) => besideStable({ spec: { replicas: 8 } } as any, set).stableNeeded;
const short = { replicaSet: {}, size: 5, available: 5, pods: [] };

test("traffic goes back to a stable set that scaling has left short only once it is full", () => {
  expect(neededOf(short)).toBe(8);
});

test("pods that are starting are waited for, and those that fail are not", () => {
  const pod = (phase) => ({
    metadata: { name: phase },
    status: { phase, conditions: [{ type: "Ready", status: "False", reason: "ContainersNotReady" }] },
  });
  expect(neededOf({ ...short, pods: ["Pending", "Pending", "Running"].map(pod) })).toBe(2);
});

test("one pod has to do where no more can be made", () => {
  const conditions = [{ type: "ReplicaFailure", status: "True", reason: "FailedCreate" }];
  expect(neededOf({ ...short, replicaSet: { status: { conditions } } })).toBe(1);
  expect(neededOf(undefined)).toBe(1);
});
