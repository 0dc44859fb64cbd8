import { expect, test } from "vitest";
import { ENDPOINT_SLICE, POD, SERVICE } from "../../../../../src/core/kinds.ts";
import { disown } from "../../../../../src/core/writes.ts";
import { trim } from "../../../../../src/runtime/kube/cache/trim.ts";

const metadata = { name: "a", labels: { app: "shop" } };

test("drops others' field sets, and `disown` still finds ours", () => {
  const fieldsV1 = { "f:spec": {} };
  const managedFields = [
    { manager: "helm", fieldsV1 },
    { manager: "sluice", fieldsV1 },
  ];
  const service = { ...SERVICE, metadata: { ...metadata, managedFields }, spec: { unknown: 1 } };
  const trimmed = trim(service);
  expect(trimmed.metadata.managedFields).toEqual([{ manager: "helm" }, { manager: "sluice", fieldsV1 }]);
  expect(trimmed.spec).toEqual({ unknown: 1 });
  expect(disown(trimmed, "spec")).toEqual(disown(service, "spec"));
  expect(managedFields[0].fieldsV1).toBe(fieldsV1);
});

test("keeps a pod's placement and health", () => {
  const container = { name: "app", ready: false, restartCount: 2, state: { waiting: {} }, lastState: {} };
  const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: {} };
  const pod = {
    ...POD,
    metadata,
    spec: { nodeName: "n", containers: [{ name: "app" }], affinity: { nodeAffinity, podAffinity: {} } },
    status: { phase: "Running", qosClass: "BestEffort", containerStatuses: [{ ...container, imageID: "x" }] },
  };
  expect(trim(pod)).toStrictEqual({
    ...POD,
    metadata,
    spec: { nodeName: "n", affinity: { nodeAffinity } },
    status: { phase: "Running", containerStatuses: [container] },
  });
});

test("keeps endpoints' conditions and targets", () => {
  const endpoint = { conditions: { ready: true }, targetRef: { name: "p" } };
  const slice = (endpoints: unknown) => ({ ...ENDPOINT_SLICE, metadata, endpoints });
  expect(trim(slice([{ ...endpoint, addresses: ["198.18.0.1"] }]))).toEqual(slice([endpoint]));
  expect(trim(slice(null))).toEqual(slice([]));
});
