import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { ApiError, ConnectionError } from "../../../../src/runtime/kube/errors.ts";
import { clusterSource } from "../../../../src/tools/dashboard/source.ts";

const ROLLOUT = {
  apiVersion: "rollouts.kruise.io/v1beta1",
  kind: "Rollout",
  metadata: { namespace: "shop", name: "web", uid: "1", resourceVersion: "1" },
};

const forbidden = (resource) =>
  new ApiError(403, { message: `${resource} is forbidden: User "dev" cannot list it` });

/** Follows a cluster that holds one Rollout, and fails to list the given kinds. */
function follow(failures) {
  const client = {
    async *pages({ kind }) {
      if (failures[kind]) throw failures[kind];
      yield { items: kind === "Rollout" ? [ROLLOUT] : [], resourceVersion: "1" };
    },
    async *watch(_query, _version, signal) {
      await once(signal, "abort");
      yield* [];
    },
  };
  const done = new AbortController();
  onTestFinished(() => done.abort());
  return {
    source: clusterSource(client, "test", undefined),
    options: { signal: done.signal, onTrouble: vi.fn() },
  };
}

test("a user who may not list Events sees the rest, and no outage", async () => {
  const { source, options } = follow({ Event: forbidden("events") });
  const { value: frame } = await source.page({ namespace: "shop", name: "web" }, options).next();
  expect(frame.value).toMatchObject({ name: "web", phase: "Idle", events: [] });
  expect(options.onTrouble).not.toHaveBeenCalled();
});

test("a user who may not list every namespace is told of -n", async () => {
  const { source, options } = follow({ Release: forbidden("releases.sluice.dev") });
  const { value: frame } = await source.overview(options).next();
  expect(frame.problem).toMatch(/is forbidden.* with -n$/);
  expect(options.onTrouble).not.toHaveBeenCalled();
});

test("a lost connection is an outage", async () => {
  const { source, options } = follow({ Release: new ConnectionError("no answer", { unprocessed: true }) });
  await expect(source.overview(options).next()).rejects.toThrow("no answer");
  expect(options.onTrouble).toHaveBeenCalledWith("cannot list Release: no answer");
});
