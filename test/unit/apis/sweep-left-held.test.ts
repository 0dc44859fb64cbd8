import { expect, test } from "vitest";
import { needsSweep, sweepWorkload } from "../../../src/apis/sweep.ts";
import { refOf, sameKind } from "../../../src/core/objects.ts";
import { remember } from "../../../src/release/remember.ts";
import { POLICY_RULES } from "../../../src/runtime/admission/workloads/hold-policy/rules.ts";
import { trimToMarks } from "../../../src/runtime/kube/cache/trim.ts";
import { isWatchedAlone } from "../../../src/workloads/holding/left-held.ts";
import { CLONE_SET, DAEMON_SET, PROFILES } from "../../../src/workloads/profiles/built-in.ts";
import { scene } from "../../support/memory/held-workload.ts";

const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };

/** Whether the sweeper takes away the template of a workload that a release of v2 has left held. */
function restores(kind, status: object, { target = {}, spec = {} } = {}): boolean {
  const { cluster, live } = scene(kind, ["v1", "v1"], { status, spec });
  const { template } = live().spec;
  const stableTemplate = { spec: { containers: [{ name: "app", image: "stable" }] } };
  const released: any = { revision: "v2", stableRevision: "v1", stableTemplate, ...target };
  for (const write of remember(live(), { target: released, leaves: true })) cluster.apply(write);
  // Only its status has changed, and the watch does not show that.
  const seen = trimToMarks(live());
  expect(needsSweep(seen, seen)).toBe(!("rollback" in target));
  const environment: any = { snapshot: cluster, settings: { keepPausedOnDeletion: true } };
  for (const write of sweepWorkload(refOf(live()), environment).writes ?? []) cluster.apply(write);
  return JSON.stringify(live().spec.template) !== JSON.stringify(template);
}

test("a workload that is left held keeps its template while the hold works", () => {
  expect(restores(STATEFUL_SET, {})).toBe(false);
  expect(restores(DAEMON_SET, {})).toBe(false);
});

test.for([
  ["has become the current revision", STATEFUL_SET, { currentRevision: "v2" }],
  ["has a pod", CLONE_SET, { updatedReplicas: 1 }],
  ["has a node", DAEMON_SET, { updatedNumberScheduled: 1 }],
] as const)("the stable template comes back once the unapproved one %s", ([, kind, status]) => {
  expect(restores(kind, status)).toBe(true);
});

test("a sweep waits until it reads the status that called for it", () => {
  const { cluster, live } = scene(STATEFUL_SET, ["v1"]);
  const { uid, resourceVersion } = live().metadata;
  const news = { uid, resourceVersion: String(Number(resourceVersion) + 1) };
  expect(sweepWorkload({ ...refOf(live()), news }, { snapshot: cluster, settings: {} } as any)).toEqual({});
});

test("the pods that a cancelled run has released stay, but no more", () => {
  const spec = { updateStrategy: { rollingUpdate: { partition: 1 } } };
  expect(restores(STATEFUL_SET, { updatedReplicas: 1 }, { spec })).toBe(false);
  expect(restores({ apiVersion: "example.com/v1", kind: "Flock" }, { updatedReplicas: 1 }, { spec })).toBe(
    false,
  );
  expect(restores(STATEFUL_SET, { updatedReplicas: 2 }, { spec })).toBe(true);
});

test("a kind that nothing watches without a Rollout gets the stable template at once", () => {
  expect(restores({ apiVersion: "example.com/v1", kind: "Flock" }, {})).toBe(true);
  const kinds = [...POLICY_RULES.map(({ kind }) => kind), ...PROFILES];
  const swept = (kind) => POLICY_RULES.some((rule) => sameKind(rule.kind, kind));
  expect(kinds.map(isWatchedAlone)).toEqual(kinds.map(swept));
});

test("the unfinished revision that a rollback in batches went from is never put back", () => {
  expect(restores(STATEFUL_SET, { updatedReplicas: 1 }, { target: { rollback: true } })).toBe(false);
});
