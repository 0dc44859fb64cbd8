import { expect, test } from "vitest";
import { prepare } from "../../../../src/index.ts";

const workload = (apiVersion, kind, spec: any = { replicas: 2 }) => ({
  apiVersion,
  kind,
  metadata: { name: "web" },
  spec,
});
const deployment = workload("apps/v1", "Deployment");
const flock = workload("example.com/v1", "Flock");
const profile = {
  apiVersion: "example.com/v2",
  kind: "Flock",
  pause: { path: "spec.upgrade.mode", value: "Frozen" },
};

test.for([
  ["apps/v1", "Deployment", false, "web-v3", { paused: true }],
  ["apps/v1beta2", "Deployment", true, "web", { paused: true }],
  ["apps.kruise.io/v1alpha1", "CloneSet", false, "web", { updateStrategy: { paused: true } }],
  [
    "apps.kruise.io/v1alpha1",
    "StatefulSet",
    false,
    "web",
    { updateStrategy: { rollingUpdate: { paused: true } } },
  ],
  ["apps/v1", "StatefulSet", true, "web", { updateStrategy: { rollingUpdate: { partition: 32767 } } }],
])("%s %s, in place %s, becomes %s", ([apiVersion, kind, inPlace, name, fields]: any) => {
  const given = workload(apiVersion, kind);
  expect(prepare(given, { revision: 3, inPlace })).toEqual({
    apiVersion,
    kind,
    metadata: { name },
    spec: { replicas: 2, ...fields },
  });
  expect(given).toEqual(workload(apiVersion, kind));
});

test("a profile teaches a kind at any version, and outranks a built-in one", () => {
  expect(prepare(flock, { revision: 12, profiles: [profile] })).toMatchObject({
    metadata: { name: "web-v12" },
    spec: { upgrade: { mode: "Frozen" } },
  });
  const own = { ...profile, apiVersion: "apps/v1", kind: "Deployment", inPlace: true };
  expect(prepare(deployment, { revision: 1, profiles: [own] }).metadata.name).toBe("web");
});

test.each([
  [flock, {}, /web \(group "example.com", version "v1", kind "Flock"\).*WorkloadProfile.*--profile/],
  [workload("v1", "Service"), {}, /group "", version "v1"/],
  [workload("apps/v1", "StatefulSet"), {}, /with --in-place$/],
  [workload("apps.kusionstack.io/v1alpha1", "CollaSet"), { inPlace: true }, /--profile FILE$/],
  [
    workload("apps.kruise.io/v1alpha1", "CloneSet", { updateStrategy: [] }),
    {},
    /spec.updateStrategy is not an object/,
  ],
  [{ ...deployment, metadata: {} }, {}, /no metadata.name/],
  [{ ...deployment, metadata: { name: "a".repeat(251) } }, {}, /up to 253/],
  [{ ...deployment, metadata: { name: "My web" } }, {}, /"My web-v3" is not a valid name/],
  [deployment, { revision: 1.5 }, /whole number/],
  [flock, { profiles: [{ ...profile, inplace: true }] }, /spec.inplace: there is no such field/],
  [flock, { profiles: [{ ...profile, pause: { path: "spec.__proto__.a", value: 1 } }] }, /spec.pause.path/],
  [flock, { profiles: [{ ...profile, pause: { path: "spec.a", value: [] } }] }, /spec.pause.value/],
])("refusal %#", (given: any, options, message) => {
  expect(() => prepare(given, { revision: 3, ...options })).toThrow(message);
});

test("a path that names a property of every object stays in the workload", () => {
  const pause = { path: "spec.constructor.prototype.paused", value: true };
  const { spec } = prepare(flock, { revision: 1, profiles: [{ ...profile, pause }] });
  expect(JSON.stringify(spec)).toContain('"constructor":{"prototype":{"paused":true}}');
  expect({}).not.toHaveProperty("paused");
});
