// Kubernetes shares out the surge of a paused Deployment by itself. Sluice must not undo that again and again.

import { expect, test } from "vitest";
import { REPLICA_SET } from "../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { FAMILIES } from "./families.ts";
import { simulate } from "./simulate.ts";

test.for([
  {
    title: "a newer template waits",
    api: "rollout",
    parts: { style: "blueGreen", replicas: 5, steps: [{ replicas: 5 }] },
    events: [
      ["rest", "deploy", "v3"],
      ["rest", "scale", 6],
    ],
  },
  {
    title: "it has just been made again",
    api: "batchrelease",
    parts: { style: "BlueGreen", size: 5, batches: ["100%"] },
    events: [
      ["rest", "recreate", "web", 300, "orphan"],
      [0, "outage", 10],
      [1000, "scale", 6],
    ],
  },
])("a blue-green Deployment is scaled up while $title", ({ api, parts, events }) => {
  const family = FAMILIES.find(({ name }) => name === api);
  let [isListening, undone] = [false, 0];
  let shrunk: string | undefined;
  const onRest = (world): void => {
    if (isListening) return;
    isListening = true;
    world.listen(({ old, object, manager }) => {
      if (object.kind !== REPLICA_SET.kind || !old || old.spec.replicas === object.spec.replicas) return;
      const grew = object.spec.replicas > old.spec.replicas;
      if (grew && object.metadata.name === shrunk) undone++;
      shrunk = !grew && manager === FIELD_MANAGER ? object.metadata.name : undefined;
    });
  };
  expect(simulate(family, { ...family.plain, ...parts, events }, undefined, { onRest })).toBeUndefined();
  expect(undone).toBe(0);
});
