import { expect, test } from "vitest";
import { DEPLOYMENT_STRATEGY } from "../../../../src/core/kruise-keys.ts";
import {
  limitsOf,
  originalStrategy,
  readBatchStrategy,
  writeBatchStrategy,
} from "../../../../src/workloads/deployment/strategy.ts";

const annotated = (text?: string): any => ({ metadata: { annotations: { [DEPLOYMENT_STRATEGY]: text } } });

test.each([
  [{ maxSurge: "25%", maxUnavailable: "25%" }, 10, 3, 2],
  [{ maxSurge: "25%", maxUnavailable: "25%" }, 1, 1, 0],
  [{ maxSurge: 1, maxUnavailable: 0 }, 5, 1, 0],
  [{ maxSurge: 0, maxUnavailable: 0 }, 5, 0, 1],
  [{ maxSurge: 0, maxUnavailable: "25%" }, 3, 0, 1],
  [{ maxSurge: 2 }, 5, 2, 0],
  [undefined, 8, 0, 2],
])("%j of %i replicas is a surge of %i and %i unavailable", (rollingUpdate, replicas, surge, unavailable) => {
  expect(limitsOf(rollingUpdate, replicas)).toEqual({ surge, unavailable });
});

test.each([
  '{"rollingStyle":"Partition","rollingUpdate":{"maxUnavailable":0,"maxSurge":"25%"},"paused":true,"partition":"50%"}',
  '{"rollingStyle":"Partition","partition":0}',
  '{"rollingUpdate":{"maxUnavailable":"25%","maxSurge":"25%"}}',
])("%s is written as it was read", (text) => {
  const draft = annotated();
  writeBatchStrategy(draft, readBatchStrategy(annotated(text)) ?? {});
  expect(draft).toEqual(annotated(text));
});

test("paused is left out when it is false", () => {
  const draft = annotated();
  writeBatchStrategy(draft, { paused: false, partition: 1 });
  expect(draft).toEqual(annotated('{"partition":1}'));
});

test.each([undefined, "", "{", "null", '{"partition":"half"}', '{"partition":-1}', '{"paused":"yes"}'])(
  "%j is no strategy",
  (text) => expect(readBatchStrategy(annotated(text))).toBeUndefined(),
);

test("the user's strategy was Recreate unless limits were saved", () => {
  const rollingUpdate = { maxSurge: 1 };
  expect(originalStrategy({ rollingUpdate })).toEqual({ type: "RollingUpdate", rollingUpdate });
  expect(originalStrategy({ partition: 2 })).toEqual({ type: "Recreate" });
});
