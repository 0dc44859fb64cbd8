import { expect, test } from "vitest";
import { DEPLOYMENT, POD, REPLICA_SET } from "../../../../src/core/kinds.ts";
import { isMinorNews } from "../../../../src/workloads/deployment/minor-news.ts";

function pod(status = {}, metadata = {}): any {
  const ownerReferences = [{ kind: "ReplicaSet", controller: true }];
  return { ...POD, metadata: { name: "a", ownerReferences, ...metadata }, status };
}

const READY = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
const STARTING = { phase: "Pending", conditions: [{ type: "PodScheduled", status: "True" }] };
const FAILING = { containerStatuses: [{ state: { waiting: { reason: "ErrImagePull" } } }] };
const LEAVING = { deletionTimestamp: "2026-01-01T00:00:00Z" };

function set(status, generation = 1): any {
  return { ...REPLICA_SET, metadata: { name: "a", generation }, spec: { replicas: 2 }, status };
}

function deployment(replicas, metadata = {}, paused = true): any {
  const spec = { paused, strategy: { type: "Recreate" } };
  return { ...DEPLOYMENT, metadata: { name: "a", generation: 1, ...metadata }, spec, status: { replicas } };
}

test.for([
  ["a pod is made", undefined, pod()],
  ["a pod is scheduled", pod(), pod(STARTING)],
  ["a leaving pod's containers end", pod({}, LEAVING), pod({ phase: "Succeeded" }, LEAVING)],
  ["a ReplicaSet has made its pods", set({ replicas: 0 }), set({ replicas: 2 })],
  ["a Deployment in batches counts its pods", deployment(4), deployment(5)],
])("it is minor news that %s", ([, before, after]) => {
  expect(isMinorNews(after, before)).toBe(true);
});

test.for([
  ["a pod is ready", pod(STARTING), pod(READY)],
  ["a pod is ready no more", pod(READY), pod(STARTING)],
  ["a pod fails to start", pod(STARTING), pod(FAILING)],
  ["a pod is evicted by its node", pod(STARTING), pod({ phase: "Failed" })],
  ["a pod is told to leave", pod(STARTING), pod(STARTING, LEAVING)],
  ["a leaving pod stops serving", pod(READY, LEAVING), pod({}, LEAVING)],
  ["a pod has no ReplicaSet", undefined, pod({}, { ownerReferences: [] })],
  ["a ReplicaSet is scaled", set({}), set({}, 2)],
  ["a ReplicaSet has a ready pod", set({ replicas: 2 }), set({ replicas: 2, readyReplicas: 1 })],
  ["a ReplicaSet has shed a pod", set({ replicas: 3 }), set({ replicas: 2 })],
  ["a ReplicaSet cannot make pods", set({}), set({ conditions: [{ type: "ReplicaFailure" }] })],
  ["a Deployment is edited", deployment(4), deployment(4, { generation: 2 })],
  ["a Deployment is labelled", deployment(4), deployment(4, { labels: { a: "b" } })],
  ["a running Deployment counts its pods", deployment(4, {}, false), deployment(5, {}, false)],
])("a pass follows at once when %s", ([, before, after]) => {
  expect(isMinorNews(after, before)).toBe(false);
});
