import { expect, test } from "vitest";
import { POD } from "../../../../../src/core/kinds.ts";
import { mark } from "../../../../../src/core/objects.ts";
import { CLONE_SET } from "../../../../../src/workloads/profiles/built-in.ts";
import { scene } from "../../../../support/memory/held-workload.ts";

const keep = { stable: false, updated: false, strays: false };

test("a retry keeps the pods that the abort asked Kruise to replace, and not those that the user did", () => {
  const status = { replicas: 3, updatedReplicas: 2 };
  const { cluster, settle, changePod } = scene(CLONE_SET, ["v1", "v2", "v2"], { status });
  const labelled = () =>
    cluster
      .list(POD)
      .filter(({ metadata }) => CLONE_SET.replaceLabel in metadata.labels)
      .map(({ metadata }) => metadata.name);
  changePod(2, (draft) => mark(draft, "labels", { [CLONE_SET.replaceLabel]: "true" }));
  settle({ action: "revert", keep });
  expect(labelled().toSorted()).toEqual(["web-1", "web-2"]);
  settle({ action: "release", amount: 2, pods: 2, dropStrays: false, keep });
  expect(labelled()).toEqual(["web-2"]);
});
