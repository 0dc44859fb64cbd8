// The checks can fail. Each case misleads the real reconcilers in one way, and the right check has to notice.

import { expect, test } from "vitest";
import type { Family } from "../family.ts";
import { allReady, fastClock, misread, miswrite, noAlarm } from "./misleading.ts";
import { simulate } from "../simulate.ts";
import type { Wrap } from "../controller/sluice.ts";
import { batchRelease } from "../families/batch-release/family.ts";
import { handover } from "../families/handover/family.ts";
import { handoverInPlace } from "../families/handover/in-place.ts";
import { kusionStack } from "../families/kusionstack/family.ts";
import { trafficRouting } from "../families/traffic-routing/family.ts";

/** The reconciler makes none of the writes that match. */
const dropping =
  (pattern: RegExp): Wrap =>
  (reconcile) =>
  (environment) => {
    const { record, writes, ...actions } = reconcile(environment);
    const isKept = (write) => !pattern.test(JSON.stringify(write));
    return { ...actions, record: record?.filter(isKept), writes: writes?.filter(isKept) };
  };

const gated = { batches: [{ replicas: 1 }, { replicas: "100%", breakpoint: true }] };
const routed = { canary: { replicas: 1, weight: 20 } };
const aborted = { events: [["rest", "abort"]] };
const continued = { events: [["rest", "command", "continue", "run"]] };
const allowed = { events: [["rest", "ask", { batchPartition: 1 }]] };
const wholeBatch = misread('"batchPartition":0', '"batchPartition":1');
const firstBatch = misread('"batchPartition":1', '"batchPartition":0');

/** Once the split is in force, the TrafficRouting seems to have a member that never leaves. */
const ghostMember = misread(
  /"finalizers":\["rollouts.kruise.io\/trafficrouting"(?=\].*"Progressing")/g,
  '$&,"progressing.rollouts.kruise.io/c"',
);

test.for<[string, Family, Wrap, object]>([
  ["Exposure: a has 2 pods of v2", kusionStack, misread('"breakpoint":true', '"breakpoint":false'), gated],
  [
    "Exposure: the canary of a has 2 pods",
    kusionStack,
    misread('"name":"a","replicas":1', '"name":"a","replicas":2'),
    routed,
  ],
  ["Exposure: the canary gets 90%", kusionStack, misread('"weight":20', '"weight":90'), routed],
  [
    "Exposure: a keeps a pod of v2 after an abort",
    kusionStack,
    dropping(/"evict"/),
    { ...gated, ...aborted, kind: "StatefulSet" },
  ],
  [
    "No dropped request: a route leads to Service web-canary, which has no ready pod",
    kusionStack,
    fastClock,
    { canary: { replicas: 1, weight: 100 } },
  ],
  ["Capacity: a ready pod of a went", kusionStack, allReady, {}],
  ["Capacity: a asks for 6 pods", kusionStack, misread('"maxSurge":1', '"maxSurge":3'), {}],
  [
    "Capacity: a rests with 3 of 6 pods",
    kusionStack,
    misread('"replicas":6', '"replicas":3'),
    { ...gated, events: [["rest", "scale", 6]] },
  ],
  [
    "Hand-back: Deployment a has rollout.kusionstack.io/progressing-info",
    kusionStack,
    dropping(/"remove","path":"[^"]*progressing-info/),
    {},
  ],
  [
    "Hand-back: Release web-batchrelease-1 is left over",
    batchRelease,
    dropping(/"delete"/),
    { events: [["rest", "remove", "batchRelease", "force"]] },
  ],
  [
    "Crash-only: the command continue was lost",
    kusionStack,
    (reconcile) => miswrite('"retry"', '"continue"')(misread('"continue"', '"retry"')(reconcile)),
    { ...gated, ...continued },
  ],
  ["Every release ends: it is stuck", kusionStack, noAlarm, routed],
  ["Exposure: web-v2 is scaled to 5", handover, wholeBatch, { batches: 2 }],
  [
    "Exposure: web-v2 keeps pods after an abort",
    handover,
    dropping(/"web-v2".*"value":0/),
    { batches: 2, ...aborted },
  ],
  [
    "Capacity: web-v1 is scaled down",
    handover,
    miswrite('"IncreaseFirst"', '"DecreaseFirst"'),
    { batches: 2 },
  ],
  [
    "Capacity: the instances have 8 pods",
    handover,
    miswrite('"DecreaseFirst"', '"IncreaseFirst"'),
    { order: "DecreaseFirst", batches: 2, ...allowed },
  ],
  ["Crash-only: batch 1 is allowed", handover, firstBatch, { batches: 2, ...allowed }],
  ["Exposure: web has 3 pods of v2", handoverInPlace, wholeBatch, { batches: 2 }],
  ["Exposure: web has 2 pods of v2", batchRelease, wholeBatch, { batches: [1, 2] }],
  [
    "Crash-only: batch 1 is allowed",
    batchRelease,
    firstBatch,
    { batches: [1, 2], events: [["rest", "allow", 1]] },
  ],
  ["Crash-only: the command abort was lost", batchRelease, misread('"abort":{', '"other":{'), aborted],
  [
    "Safe without us: web has 2 pods of v2",
    batchRelease,
    (reconcile) =>
      miswrite(
        '"value":2147483646',
        '"value":17',
      )(misread('"minReadySeconds":17', '"minReadySeconds":2147483646')(reconcile)),
    { style: "BlueGreen", events: [[3000, "outage", 30]] },
  ],
  ["Crash-only: a Rollout waits at a step", trafficRouting, misread('"value":"yes"', '"value":"no"'), {}],
  ["Exposure: the split is in force with no release", trafficRouting, ghostMember, {}],
  [
    "No dropped request: the last new pod went",
    trafficRouting,
    ghostMember,
    { events: [["rest", "rollBack"]] },
  ],
])("%s", ([violation, family, wrap, parts]) => {
  expect(simulate(family, { ...family.plain, ...parts }, wrap)?.error.message).toContain(violation);
});
