// Aborts, restarts and returns to the stable revision, with caches that are behind and pods that another release has left.

import { test } from "vitest";
import type { Family } from "../family.ts";
import { explain } from "../search.ts";
import { simulate } from "../simulate.ts";
import { batchRelease } from "./batch-release/family.ts";
import { handover } from "./handover/family.ts";
import { handoverInPlace } from "./handover/in-place.ts";
import { trafficRouting } from "./traffic-routing/family.ts";

const rest = (...acts) => acts.map((act) => ["rest", ...act]);
const hideSecondBatch = [
  ["rest", "ask", { batchPartition: 1 }],
  [3100, "silenceWatch", "Pod", 9000],
  [0, "silenceWatch", "ReplicaSet", 9000],
];
const abortOfStable = rest(["remove", "batchRelease"], ["release", "v1"], ["abort"]);

const CASES: [Family, title: string, parts: object][] = [
  [
    handover,
    "the cache still shows the source's pods that have gone",
    {
      size: 4,
      batches: [2],
      order: "DecreaseFirst",
      events: [
        ["rest", "silenceWatch", "Pod", 9000],
        [0, "silenceWatch", "ReplicaSet", 9000],
        [0, "ask", { batchPartition: 1 }],
        [3000, "abort"],
      ],
    },
  ],
  [
    handover,
    "source and target are swapped while the cache shows pods that have gone",
    {
      size: 2,
      batches: [1],
      startMs: 3000,
      events: [...hideSecondBatch, [2000, "rollBack"]],
    },
  ],
  [
    handover,
    "they are swapped while the Deployment's status counts those pods too",
    {
      size: 2,
      batches: [1],
      startMs: 3000,
      events: [
        ...hideSecondBatch,
        [0, "delayStatus", "ReplicaSet", 5000],
        [1000, "deploy", "v1"],
        [0, "ask", { batchPartition: 5 }],
      ],
    },
  ],
  [
    handoverInPlace,
    "a release of the stable revision is aborted",
    {
      batches: [2],
      events: rest(["remove", "handover"], ["deploy", "v1"], ["apply"], ["abort"]),
    },
  ],
  [batchRelease, "a Deployment's release of the stable revision is aborted", { events: abortOfStable }],
  [
    batchRelease,
    "a StatefulSet's release of the stable revision is aborted",
    { kind: "StatefulSet", events: abortOfStable },
  ],
  [
    batchRelease,
    "the cache lacks the set of a Deployment that was just made again",
    {
      events: [
        [15, "remove", "web"],
        ["rest", "silenceWatch", "ReplicaSet", 5000],
        [0, "delayStatus", "ReplicaSet", 2000],
        [0, "apply"],
      ],
    },
  ],
  [
    batchRelease,
    "a release of the stable revision is scaled down beside pods that fail",
    {
      first: "broken",
      limits: ["100%", 0],
      finalizingPolicy: "Immediate",
      events: rest(
        ["scale", 6],
        ["allow"],
        ["release", "v1"],
        ["remove", "batchRelease"],
        ["release"],
        ["scale", 4],
      ),
    },
  ],
  [
    trafficRouting,
    "the caches hide that Kubernetes has filled an interrupted update's sets",
    {
      size: 4,
      limits: ["100%", 0],
      first: "broken",
      events: [
        ...rest(["scale", 6, "a"], ["remove", "rollout-a"], ["apply"], ["silenceWatch", "ReplicaSet", 3000]),
        [0, "silenceWatch", "Pod", 3000],
        [0, "deploy", "v3", "a"],
      ],
    },
  ],
  [
    trafficRouting,
    "the cache hides that a StatefulSet is replacing a pod",
    {
      kind: "StatefulSet",
      size: 4,
      steps: [1, "50%"],
      startMs: 10,
      drainMs: 4000,
      events: [
        ...rest(["approve", "a"], ["deploy", "v3", "a"]),
        [2000, "silenceWatch", "Pod", 8000],
        [2500, "abort"],
      ],
    },
  ],
];

const runs = CASES.map(([family, title, parts]) => ({ name: family.name, family, title, parts }));

test.for(runs)("$name: $title", ({ family, parts }, { expect }) => {
  const failure = simulate(family, { ...family.plain, ...parts });
  if (failure) expect.fail(explain(failure));
});
