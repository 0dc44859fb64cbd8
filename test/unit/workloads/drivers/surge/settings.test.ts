import { expect, test } from "vitest";
import { ORIGINAL_DEPLOYMENT_STRATEGY } from "../../../../../src/core/kruise-keys.ts";
import {
  CLONE_SET_SETTINGS,
  DEPLOYMENT_SETTINGS,
  endSurge,
  keepSurge,
  NEVER,
  startSurge,
  surgeFor,
} from "../../../../../src/workloads/drivers/surge/settings.ts";

const workload = (spec: object): any => ({
  metadata: { name: "shop", annotations: {} },
  spec: structuredClone(spec),
});

test.each([
  ["a step's value is written as it is", { amount: "50%", pods: 3 }, "50%"],
  ["so is a count", { amount: 2, pods: 2 }, 2],
  ["a count stops at the replicas", { amount: 8, pods: 5 }, 5],
  ["before the first step it is the least that is valid", { amount: 0, pods: 0, current: "25%" }, 1],
  ["a jump back keeps what is out", { amount: "50%", pods: 3, released: 5, current: "100%" }, "100%"],
  ["but not room that was never used", { amount: "50%", pods: 3, released: 3, current: "100%" }, "50%"],
  [
    "pods left over from scaling down do not stay",
    { amount: "50%", pods: 3, released: 5, current: "50%" },
    "50%",
  ],
])("the surge of 5 replicas: %s", (_title, size, surge) => {
  expect(surgeFor({ replicas: 5, released: 0, current: 1, ...size })).toBe(surge);
});

test.each([
  [
    DEPLOYMENT_SETTINGS,
    { strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 0, maxUnavailable: "10%" } } },
  ],
  [DEPLOYMENT_SETTINGS, { strategy: { type: "Recreate" }, minReadySeconds: 5, progressDeadlineSeconds: 60 }],
  [CLONE_SET_SETTINGS, { updateStrategy: { type: "ReCreate", maxSurge: 2 }, minReadySeconds: 5 }],
  [CLONE_SET_SETTINGS, { replicas: 1 }],
])("settings %# come back as they were, after any number of steps", (paths, spec) => {
  const draft = workload(spec);
  startSurge(draft, paths, 1);
  startSurge(draft, paths, "100%");
  expect(draft.spec.minReadySeconds).toBe(NEVER);
  endSurge(draft, paths);
  expect(draft).toEqual(workload(spec));
});

test("a CloneSet's edit in mid-release takes effect at hand-back", () => {
  const old = workload({ updateStrategy: { maxSurge: 2, maxUnavailable: 1 } });
  startSurge(old, CLONE_SET_SETTINGS, "50%");
  const updated = structuredClone(old);
  updated.spec.minReadySeconds = 9;
  updated.spec.updateStrategy.maxSurge = 3;

  const draft = structuredClone(updated);
  keepSurge(draft, { old, updated }, CLONE_SET_SETTINGS);
  expect(draft.spec).toEqual(old.spec);
  endSurge(draft, CLONE_SET_SETTINGS);
  expect(draft.spec).toEqual({ minReadySeconds: 9, updateStrategy: { maxSurge: 3, maxUnavailable: 1 } });
});

test("saved settings that cannot be read give way to the kind's defaults", () => {
  const draft = workload({ strategy: { type: "RollingUpdate" } });
  startSurge(draft, DEPLOYMENT_SETTINGS, 1);
  draft.metadata.annotations[ORIGINAL_DEPLOYMENT_STRATEGY] = "{";
  endSurge(draft, DEPLOYMENT_SETTINGS);
  expect(draft).toEqual(workload({ strategy: { type: "RollingUpdate" } }));
});
