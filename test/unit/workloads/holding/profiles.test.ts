import { describe, expect, test } from "vitest";
import * as keys from "../../../../src/core/kruise-keys.ts";
import { restoreRolling } from "../../../../src/workloads/drivers/eviction/hold.ts";
import { holdUpdate } from "../../../../src/workloads/holding/update.ts";
import { restoreSettings } from "../../../../src/workloads/drivers/partition/settings.ts";
import { DAEMON_SET, profileFor, PROFILES } from "../../../../src/workloads/profiles/built-in.ts";
import { readField, writeField } from "../../../../src/workloads/profiles/profile.ts";

const CUSTOM = { apiVersion: "example.com/v1", kind: "Arena" };
const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
const PARTITIONED = [...PROFILES.filter(({ partition }) => partition), CUSTOM];

const workload = ({ apiVersion, kind }, image, spec = {}) => ({
  apiVersion,
  kind,
  metadata: { name: "web" },
  spec: { replicas: 3, template: { spec: { containers: [{ image }] } }, ...spec },
});
const admit = (old, updated) => holdUpdate({ old, updated }, { metadata: { name: "plan" } });
const hold = (kind, spec = {}) => admit(workload(kind, "v1", spec), workload(kind, "v2", spec)).object;

describe.each(PARTITIONED)("$kind of $apiVersion", (kind) => {
  const profile = profileFor(kind);
  const { path, hold: full } = profile.partition;
  const withPartition = (object, partition) => (writeField(object, path, partition), object);
  const inStep = withPartition(hold(kind), 2);

  test("is held in full, also for a newer revision in mid-release", () => {
    expect(readField(hold(kind), path)).toBe(full);
    expect(hold(kind).metadata.annotations).toHaveProperty([keys.IN_PROGRESSING]);
    expect(readField(admit(inStep, workload(kind, "v3")).object, path)).toBe(full);
  });

  test("keeps its step through a replace", () => {
    expect(admit(inStep, workload(kind, "v2")).object).toEqual(inStep);
  });

  test("saves the user's partition for hand-back", () => {
    const { object } = admit(inStep, withPartition(structuredClone(inStep), 1));
    expect(readField(object, path)).toBe(2);
    restoreSettings(profile, object);
    expect(readField(object, path)).toBe(1);
  });
});

test("a StatefulSet gets OnDelete only after its release", () => {
  const onDelete = { updateStrategy: { type: "OnDelete" } };
  const old = hold(STATEFUL_SET, { updateStrategy: { type: "RollingUpdate" } });
  const { object } = admit(old, workload(STATEFUL_SET, "v2", onDelete));
  expect(object.spec).toEqual(old.spec);
  restoreSettings(profileFor(STATEFUL_SET), object);
  expect(object.spec.updateStrategy).toEqual(onDelete.updateStrategy);
});

test.each([
  ["0 replicas", { replicas: 0 }, {}],
  ["no pods", {}, { spec: { replicas: 0 } }],
  ["does not roll", { updateStrategy: { type: "OnDelete" } }, {}],
  ["no spec.template", { template: undefined }, {}],
])("an update is let through with a warning: %s", (reason, spec, old) => {
  const updated = workload(CUSTOM, "v2", spec);
  const verdict = admit({ ...workload(CUSTOM, "v1"), ...old }, updated);
  expect(verdict).toEqual({ object: updated, warnings: [expect.stringContaining(reason)] });
});

test.each(["RollingUpdate", "OnDelete"])("a DaemonSet on %s gets it back after two edits", (type) => {
  const old = hold(DAEMON_SET, { updateStrategy: { type } });
  const edited = { ...old, spec: { ...old.spec, template: workload(DAEMON_SET, "v3").spec.template } };
  const { object } = admit(old, edited);
  expect(object.spec.updateStrategy.type).toBe("OnDelete");
  restoreRolling(object);
  expect(object.spec.updateStrategy.type).toBe(type);
});

test("a DaemonSet is let through only once its controller has found no node for it", () => {
  const admitAt = (observedGeneration) => {
    const old = { ...workload(DAEMON_SET, "v1"), status: { observedGeneration, desiredNumberScheduled: 0 } };
    return admit(old, workload(DAEMON_SET, "v2")).warnings;
  };
  expect(admitAt(undefined)).toEqual([]);
  expect(admitAt(1)).toEqual([expect.stringContaining("no pods")]);
});
