// A cache that still shows pods which an instance has given up.

import { expect, test } from "vitest";
import { explain } from "../../search.ts";
import { simulate } from "../../simulate.ts";
import { handover } from "./family.ts";

test("an abort does not count on the source's pods that have gone", () => {
  const events = [
    ["rest", "silenceWatch", "Pod", 9000],
    [0, "silenceWatch", "ReplicaSet", 9000],
    [0, "ask", { batchPartition: 1 }],
    [3000, "abort"],
  ];
  const scenario: any = { ...handover.plain, size: 4, batches: [2], order: "DecreaseFirst", events };
  const failure = simulate(handover, scenario);
  expect(failure && explain(failure)).toBeUndefined();
});
