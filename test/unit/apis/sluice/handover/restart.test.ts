// A release that gives way to another between the same instances.

import { expect, test } from "vitest";
import { DEPLOYMENT } from "../../../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../../../src/core/writes.ts";
import { runGarbageCollector } from "../../../../../src/rehearsal/cluster/controllers.ts";
import { HandoverWorld, namespace, web } from "../../../../support/memory/handover-world.ts";

const move = { sourceName: "web-v2", target: "web-v3", batches: [{ replicas: 4 }, {}], batchPartition: 0 };
const tooLarge = { batches: [{ replicas: 10 }, {}] };

function withoutSource(spec = {}) {
  const it = HandoverWorld.atV2().ask({ ...move, ...spec });
  runGarbageCollector(it.world);
  return it.delete(DEPLOYMENT, "web-v2");
}

function makeSource(it: HandoverWorld) {
  it.cluster.add({ ...web("v2"), metadata: { namespace, name: "web-v2" } });
  return it.rest();
}

test("a retry with batches that cannot be carried out begins paused, and can be aborted", () => {
  const it = HandoverWorld.atV2().ask(move).command({ abort: {} }).ask(tooLarge).command({ retry: {} });
  expect(it.status()).toMatchObject({ phase: "Paused", message: expect.stringContaining("must leave some") });
  expect(it.versions).toEqual({ v2: 10 });
  expect(it.command({ abort: {} }).status().phase).toBe("Aborted");
  expect(it.command({ retry: {} }).ask(move).versions).toEqual({ v2: 6, v3: 4 });
});

test.each(["IncreaseFirst", "DecreaseFirst"])(
  "%s takes the pods of a source that was made again",
  (strategy) => {
    const it = makeSource(withoutSource({ strategy }));
    expect(it.versions).toEqual({ v2: 6, v3: 4 });
    expect(it.ask({ batchPartition: 1 }).versions).toEqual({ v3: 10 });
  },
);

test("an abort goes on, and stays in force, once its deleted source is made again", () => {
  const it = withoutSource().command({ abort: {} });
  expect(it.versions).toEqual({ v3: 4 });
  expect([makeSource(it).versions, it.status().phase]).toEqual([{ v2: 10 }, "Aborted"]);
});

test("a release that has no pod to move still hands its instance back", () => {
  const it = HandoverWorld.atV2();
  const ref = { ...DEPLOYMENT, namespace, name: "web-v2" };
  const managers = () => it.cluster.get(ref).metadata.managedFields?.map(({ manager }) => manager) ?? [];
  it.cluster.update(ref, ({ spec }: any) => (spec.replicas = 9), FIELD_MANAGER);
  expect(managers()).toContain(FIELD_MANAGER);
  expect(it.ask({ target: "web-v2", targetSize: 9 }).status().message).toContain("skipped its steps");
  expect(managers()).not.toContain(FIELD_MANAGER);
});
