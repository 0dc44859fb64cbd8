import { describe, expect, test } from "vitest";
import { holderOf } from "../../../../src/apis/kruise/rollout/holder.ts";
import { DETACH, HELD_FROM } from "../../../../src/core/keys.ts";
import * as keys from "../../../../src/core/kruise-keys.ts";
import { holdUpdate } from "../../../../src/workloads/holding/update.ts";

const rollout = {
  metadata: { name: "plan" },
  spec: { workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" } },
};
const rolling = (maxSurge, maxUnavailable) => ({
  type: "RollingUpdate",
  rollingUpdate: { maxSurge, maxUnavailable },
});
const template = (image) => ({ spec: { containers: [{ name: "app", image }] } });
const deployment = (spec = {}, annotations = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", labels: { [keys.WORKLOAD_TYPE]: "deployment" }, annotations },
  spec: { replicas: 4, template: template("v1"), strategy: rolling(1, 0), ...spec },
  status: { replicas: 4 },
});
const v2 = { template: template("v2") };
const held = { [keys.IN_PROGRESSING]: '{"rolloutName":"plan"}' };
const justHeld = { ...held, [HELD_FROM]: JSON.stringify(template("v1")) };
const admit = (old, updated) => holdUpdate({ old, updated }, rollout);
const saved = ({ object }, key) => JSON.parse(object.metadata.annotations[key]);

test("only a live Rollout of the same group, kind and name holds", () => {
  const naming = (ref) => ({ ...rollout, spec: { workloadRef: { ...rollout.spec.workloadRef, ...ref } } });
  const others = [
    naming({ name: "api" }),
    naming({ apiVersion: "example.com/v1" }),
    { ...rollout, spec: { ...rollout.spec, disabled: true } },
    { ...rollout, metadata: { name: "plan", deletionTimestamp: "2030-01-01T00:00:00Z" } },
  ];
  expect(holderOf(deployment(), others)).toBeUndefined();
  expect(holderOf(deployment(), [...others, rollout])).toBe(rollout);
});

describe("an idle Deployment", () => {
  test("is held for a new template or a new id", () => {
    expect(admit(deployment(), deployment(v2))).toEqual({
      object: deployment({ ...v2, paused: true }, justHeld),
      warnings: [],
    });
    expect(admit(deployment(), deployment({}, { [keys.ROLLOUT_ID]: "2" })).object.spec.paused).toBe(true);
  });

  test("keeps a mark that is set by hand", () => {
    const updated = deployment({}, { [keys.IN_PROGRESSING]: "true" });
    expect(admit(deployment(), updated).object).toEqual(updated);
  });

  test("is left alone without a Rollout", () => {
    const updated = deployment(v2);
    expect(holdUpdate({ old: deployment(), updated }, undefined)).toEqual({ object: updated, warnings: [] });
  });

  const refused = [{ type: "ReplicaFailure", status: "True" }];
  test.each([undefined, {}, { replicas: 1, conditions: refused }])("is held with the status %j", (status) => {
    expect(admit({ ...deployment(), status }, deployment(v2)).object.spec.paused).toBe(true);
  });

  test("is held for a new template under the same id", () => {
    const id = { [keys.ROLLOUT_ID]: "1" };
    expect(admit(deployment({}, id), deployment(v2, id)).object).toEqual(
      deployment({ ...v2, paused: true }, { ...id, ...justHeld }),
    );
  });

  test.each([
    ["0 replicas", deployment(), deployment({ ...v2, replicas: 0 })],
    ["no pods", deployment({ replicas: 0 }), deployment(v2)],
    ["no pods", { ...deployment(), status: { conditions: refused } }, deployment(v2)],
    [DETACH, deployment(), deployment(v2, { [DETACH]: "true" })],
  ])("is let through with a warning: %s", (reason, old, updated) => {
    expect(admit(old, updated)).toEqual({ object: updated, warnings: [expect.stringContaining(reason)] });
  });

  test("does not get an earlier release's marks back from an undo", () => {
    const stale = {
      [keys.IN_PROGRESSING]: "old",
      [keys.DEPLOYMENT_STRATEGY]: "{}",
      [keys.CONTROL_INFO]: "{}",
    };
    expect(admit(deployment(), deployment(v2, stale)).object.metadata.annotations).toEqual(justHeld);
  });
});

test("a held Deployment stays paused even with its Rollout gone, and takes the user's strategy", () => {
  const strategy = { type: "Recreate" };
  const update = { old: deployment({ ...v2, paused: true }, held), updated: deployment({ ...v2, strategy }) };
  expect(holdUpdate(update, undefined).object).toEqual(deployment({ ...v2, strategy, paused: true }, held));
});

test("a Deployment that the controller has let go is paused again only by a new revision", () => {
  expect(admit(deployment(v2, held), deployment(v2)).object.spec.paused).toBeUndefined();
  expect(admit(deployment(v2, held), deployment({ template: template("v3") })).object.spec.paused).toBe(true);
});

describe("in batches", () => {
  const batches = {
    rollingStyle: "Partition",
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 },
    partition: 2,
  };
  const marks = { ...held, [keys.DEPLOYMENT_STRATEGY]: JSON.stringify(batches) };
  const claimed = { ...v2, paused: true, strategy: { type: "Recreate" } };
  const old = deployment(claimed, marks);

  test("a replace changes nothing", () => {
    expect(admit(old, deployment(v2)).object).toEqual(old);
  });

  test("a newer revision pauses the batches and keeps the saved limits", () => {
    const result = admit(old, deployment({ ...claimed, template: template("v3") }, marks));
    expect(saved(result, keys.DEPLOYMENT_STRATEGY)).toEqual({ ...batches, paused: true });
  });

  test("a patch of one limit keeps the other", () => {
    const strategy = { type: "Recreate", rollingUpdate: { maxSurge: 3 } };
    const result = admit(old, deployment({ ...claimed, strategy }, marks));
    expect(result.object.spec).toEqual(old.spec);
    expect(saved(result, keys.DEPLOYMENT_STRATEGY).rollingUpdate).toEqual({ maxSurge: 3, maxUnavailable: 0 });
  });

  test("applying an export of the live object does not make Recreate the user's", () => {
    const exported = { ...marks, "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(old) };
    expect(saved(admit(old, deployment(claimed, exported)), keys.DEPLOYMENT_STRATEGY)).toEqual(batches);
  });
});

describe("in blue-green", () => {
  const originals = {
    maxUnavailable: "25%",
    maxSurge: "25%",
    minReadySeconds: 5,
    progressDeadlineSeconds: 600,
  };
  const marks = { ...held, [keys.ORIGINAL_DEPLOYMENT_STRATEGY]: JSON.stringify(originals) };
  const claimed = {
    ...v2,
    strategy: rolling("50%", 0),
    minReadySeconds: 2147483646,
    progressDeadlineSeconds: 2147483647,
  };
  const old = deployment(claimed, marks);

  test.each([
    [{ minReadySeconds: 9 }, { minReadySeconds: 9 }],
    [{ minReadySeconds: undefined }, { minReadySeconds: undefined }],
    [{ strategy: rolling(2, 0) }, { maxSurge: 2 }],
    [{ strategy: { type: "Recreate" } }, { type: "Recreate" }],
  ])("%o is saved, not applied", (change, record) => {
    const result = admit(old, deployment({ ...claimed, ...change }, marks));
    expect(result.object.spec).toEqual(old.spec);
    expect(saved(result, keys.ORIGINAL_DEPLOYMENT_STRATEGY)).toEqual({ ...originals, ...record });
  });

  test("an applied value that equals ours is saved too", () => {
    const manifest = JSON.stringify({ spec: { strategy: { rollingUpdate: { maxUnavailable: 0 } } } });
    const updated = deployment(claimed, {
      ...marks,
      "kubectl.kubernetes.io/last-applied-configuration": manifest,
    });
    expect(saved(admit(old, updated), keys.ORIGINAL_DEPLOYMENT_STRATEGY)).toEqual({
      ...originals,
      maxUnavailable: 0,
    });
  });

  test("a newer revision pauses, with the surge untouched", () => {
    const v3 = { template: template("v3") };
    expect(admit(old, deployment(v3)).object.spec).toEqual({ ...old.spec, ...v3, paused: true });
  });
});
