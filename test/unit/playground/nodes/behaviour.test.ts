import { expect, test } from "vitest";
import {
  BEHAVIOUR,
  behaviourOf,
  cannotBePulled,
  drainEnd,
  tagOf,
} from "../../../../src/playground/nodes/behaviour.ts";

const STEADY = { startDelayMs: 0, drainMs: 2000, crashes: false, unready: false, flapMs: 0, errorShare: 0 };

test.for([
  ["crash/slow:v2", {}, {}],
  ["shop:v2-crash", {}, { crashes: true }],
  ["shop:v2-crash", { crash: "false" }, {}],
  ["shop:v2-slow.errors", {}, { startDelayMs: 5000, errorShare: 0.5 }],
  ["shop:flap_unready", {}, { flapMs: 3000, unready: true }],
  ["shop:v2", { "drain-seconds": "0", "error-share": "7" }, { drainMs: 0, errorShare: 1 }],
  ["shop:v2", { "drain-seconds": "soon", "start-seconds": "-1" }, {}],
])("a pod of %s with %j", ([image, settings, differences]) => {
  const annotations = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [BEHAVIOUR + name, value]),
  );
  const pod = { metadata: { annotations }, spec: { containers: [{ image }] } };
  expect(behaviourOf(pod, 2)).toEqual({ ...STEADY, ...differences });
});

test("a pod drains no longer than its grace period", () => {
  expect(behaviourOf({ metadata: { deletionGracePeriodSeconds: 1 } }, 2).drainMs).toBe(1000);
});

test.for([
  [undefined, 102_000],
  [99_000, 102_000],
  [105_000, 107_000],
  [129_000, 130_000],
])("a drain from 100 s, with the last request at %s ms, ends at %s ms", ([lastRequestAt, end]) => {
  const pod = { metadata: { deletionGracePeriodSeconds: 30 } };
  expect(drainEnd(pod, STEADY, 100_000, lastRequestAt)).toBe(end);
});

test("only an image's tag counts", () => {
  expect(["localhost:5000/shop", "localhost:5000/shop:v2@sha256:abc"].map((image) => tagOf(image))).toEqual([
    "latest",
    "v2",
  ]);
  expect(["shop:v2-missing", "missing:v2"].map((image) => cannotBePulled(image))).toEqual([true, false]);
});
