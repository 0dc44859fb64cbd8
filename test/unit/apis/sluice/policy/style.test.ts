import { expect, test } from "vitest";
import { DEFAULT_POLICY } from "../../../../../src/apis/sluice/policy/lookup.ts";
import { mechanismIn, styleFor } from "../../../../../src/apis/sluice/policy/style.ts";
import { DEPLOYMENT } from "../../../../../src/core/kinds.ts";

const limits = (maxSurge) => ({ type: "RollingUpdate", rollingUpdate: { maxSurge, maxUnavailable: 1 } });
const workload = (spec, kind = "Deployment") => ({
  ...DEPLOYMENT,
  kind,
  metadata: { name: "web" },
  spec: { replicas: 4, strategy: limits("25%"), ...spec },
});
const recreating = workload({ strategy: { type: "Recreate" } });

test.each([
  ["a Deployment behind a route", workload({}), true, "copy"],
  ["a Deployment with no route", workload({}), false, "batches"],
  ["a single pod", workload({ replicas: 1 }), false, "copy"],
  ["a Deployment that may not surge", workload({ strategy: limits(0) }), true, "batches"],
  ["a Deployment that recreates its pods", recreating, true, "recreate"],
  ["a StatefulSet", workload({}, "StatefulSet"), true, "partition"],
  ["a DaemonSet", workload({}, "DaemonSet"), false, "eviction"],
])("with no style named, %s gets a safe one", (_title, object, hasRoute, mechanism) => {
  expect(mechanismIn(styleFor(DEFAULT_POLICY, object, hasRoute).style, object)).toBe(mechanism);
});

test.each([
  ["Canary", workload({}, "StatefulSet"), "a StatefulSet has no such way"],
  ["BlueGreen", workload({}, "DaemonSet"), "a DaemonSet has no such way"],
  ["Canary", recreating, "Recreate lets no two versions run together"],
  ["BlueGreen", recreating, "Recreate lets no two versions run together"],
] as const)("style %s is refused where it cannot be kept", (style, object, cause) => {
  expect(() => mechanismIn(style, object)).toThrow(cause);
});
