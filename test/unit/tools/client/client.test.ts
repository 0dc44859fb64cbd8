// The client's decisions, on releases that the real reconciler runs in memory.

import { describe as group, expect, test } from "vitest";
import { findOwner, ownerAt, workloadRefs } from "../../../../src/apis/owners.ts";
import { parseSubject } from "../../../../src/apis/subject.ts";
import { DETACH } from "../../../../src/core/keys.ts";
import { DEPLOYMENT, HTTP_ROUTE, ROLLOUT, SERVICE } from "../../../../src/core/kinds.ts";
import { mark, refOf } from "../../../../src/core/objects.ts";
import { MOVING } from "../../../../src/engine/progress.ts";
import { Rehearsal } from "../../../../src/rehearsal/rehearsal.ts";
import { setupOf } from "../../../../src/rehearsal/setup.ts";
import { pausing } from "../../../../src/tools/client/changes.ts";
import { undoing } from "../../../../src/tools/client/undo.ts";
import type { UserCommand } from "../../../../src/tools/client/commands.ts";
import { detachRound, toDetach } from "../../../../src/tools/client/detach-round.ts";
import { describe } from "../../../../src/tools/client/detail.ts";
import { leftovers } from "../../../../src/tools/client/leftovers.ts";
import { resultOf } from "../../../../src/tools/client/result.ts";
import { revisionsOf } from "../../../../src/tools/client/revisions.ts";
import { commandsFor, requireSeen } from "../../../../src/tools/client/seen.ts";
import { headline } from "../../../../src/tools/client/wording.ts";
import { ownerPageOf } from "../../../../src/tools/dashboard/owner-page.ts";
import { holdUpdate } from "../../../../src/workloads/holding/update.ts";
import { FLOCK } from "../../../support/manifests/other-apis.ts";
import { stageWith, type Swap, TOOLS } from "../../../support/manifests/shop.ts";

const AT = { namespace: "default", name: "shop" };

function scene(...swaps: Swap[]) {
  const { objects } = stageWith(...swaps);
  const cast = setupOf(objects, objects.list(ROLLOUT)[0], undefined);
  const [workload] = cast.workloads;
  const rehearsal = new Rehearsal(cast, TOOLS);
  const { cluster } = rehearsal;
  const owner = (name = "shop") => findOwner(cluster, parseSubject(name, "default"));
  const commands = (command: UserCommand) => commandsFor(requireSeen(owner(), command), command);
  return {
    rehearsal,
    cluster,
    owner,
    commands,
    result: (asked?) => resultOf(cluster, owner(), asked),
    give: (command: UserCommand) => {
      const written = commands(command);
      cluster.update(refOf(rehearsal.release), ({ spec }) => Object.assign(spec, { commands: written }));
      rehearsal.rest();
    },
    /** An update that admission has seen, and the controller has not. */
    applyUnseen: (image: string) =>
      cluster.update(refOf(workload), (updated) => {
        const old = structuredClone(updated);
        updated.spec.template.spec.containers[0].image = image;
        Object.assign(updated, holdUpdate({ old, updated }, cluster.list(ROLLOUT)[0]).object);
      }),
  };
}

function started(...swaps: Swap[]) {
  const made = scene(...swaps);
  made.rehearsal.deploy("next");
  return made;
}

const COPY: Swap = ["canary:", "canary:\n      enableExtraWorkloadForCanary: true"];

test("finds an owner by its name or its workload's, and not its BatchRelease", () => {
  const { owner } = started(["Rollout\nmetadata: {name: shop}", "Rollout\nmetadata: {name: front}"]);
  for (const name of ["front", "Rollouts.rollouts.kruise.io/front", "deploy/shop", "shop"])
    expect(owner(name).ref).toMatchObject({ kind: "Rollout", name: "front" });
  expect(() => owner("batchrelease/front")).toThrow("nothing in namespace default");
  expect(() => owner("../x")).toThrow("is not a name");
});

test.each([[3], [4, COPY]])("describes a step that waits, beside %i stable pods", (stable, ...swaps) => {
  const { cluster, owner } = started(...swaps);
  const detail = describe(cluster, owner());
  expect(detail).toMatchObject({
    phase: "AwaitingApproval",
    actions: ["approve", "abort"],
    release: { step: 1, split: { weight: 20 } },
  });
  expect(detail.steps.map(({ state }) => state)).toEqual(["current", "pending", "pending"]);
  expect(detail.revisions.map(({ role, pods }) => [role, pods.length])).toEqual([
    ["new", 1],
    ["stable", stable],
  ]);
});

test("a kind with a WorkloadProfile shows its pods and what changes, and is undone", () => {
  const { cluster, owner, rehearsal, result } = started(...FLOCK);
  const { revisions, changes } = ownerPageOf(cluster, owner("flock/shop"));
  expect(revisions.map(({ role, images, pods }) => [role, images, pods.length])).toEqual([
    ["new", ["shop:v1"], 1],
    ["stable", ["shop:v1"], 3],
  ]);
  const changed = changes.flatMap(({ hunks }) => hunks.flat()).filter((line) => !line.startsWith(" "));
  expect(changed).toEqual(["+  annotations:", '+    sluice.dev/next: "true"']);

  for (const write of undoing(owner(), cluster, {}).writes) cluster.apply(write);
  rehearsal.rest();
  expect(result().result).toBe("Succeeded");
  expect(describe(cluster, owner()).revisions.map(({ role, pods }) => [role, pods.length])).toEqual([
    [undefined, 4],
  ]);
});

test("a headline leaves the evidence to the table of checks", () => {
  const evidence = "the canary is worse: 17 of 35 failed";
  const message = `Aborted (check errors failed: ${evidence}): waiting for a retry`;
  expect(headline({ message, checks: [{ message: evidence }, { message: "" }], hooks: [] })).toBe(
    "Aborted (check errors failed): waiting for a retry",
  );
});

test("ties an order to the step, and refuses one with nothing to act on", () => {
  const { commands, give, owner, rehearsal } = started();
  expect(commands({ action: "promote", skipChecks: true })).toEqual({
    override: { step: 1 },
    approve: { step: 1 },
  });
  expect(commands({ action: "promote", full: true })).toEqual({ promote: {} });
  expect(commands({ action: "jump", to: 3 })).toEqual({ jump: { step: 1, to: 3 } });
  expect(() => commands({ action: "approve", step: 2 })).toThrow("is at step 1, not 2");
  expect(() => commands({ action: "abort", revision: "x" })).toThrow("not x");
  expect(() => commands({ action: "jump", to: 4 })).toThrow("has steps 1 to 3");
  expect(() => commands({ action: "retry" })).toThrow("is not aborted");
  const early = structuredClone(rehearsal.release);
  early.status.progress.stepState = MOVING;
  expect(() => commandsFor(early, { action: "approve" })).toThrow("still putting step 1 in place");
  give({ action: "abort" });
  expect(() => commands({ action: "approve" })).toThrow("is aborted");
  give({ action: "retry" });
  const [aborted, retried] = owner().releases;
  expect(aborted.status.log.map((entry) => [entry.command, entry.void])).toEqual([
    ["abort", undefined],
    ["retry", undefined],
  ]);
  expect(retried.status.progress.step).toBe(1);
});

group("the result", () => {
  test("is not that of the release before, though the controller has yet to see the new one", () => {
    const { give, result, applyUnseen } = started();
    const { templates } = result();
    expect(result().result).toBe("Pending");
    give({ action: "approve" });
    expect(result(templates).result).toBe("Succeeded");
    applyUnseen("shop:v3");
    expect(result().result).toBe("Pending");
    expect(result(templates)).toMatchObject({
      result: "Failed",
      message: expect.stringContaining("replaced"),
    });
  });

  test.each(["Deployment", "StatefulSet"])("waits for a %s's ready pods to become available", (kind) => {
    const { cluster, owner, result } = scene(["Deployment", kind]);
    const workload = structuredClone(cluster.get(workloadRefs(owner())[0]));
    workload.spec.minReadySeconds = 60;
    Object.assign(workload.status, { readyReplicas: 4, availableReplicas: 0 });
    cluster.put({ object: workload, gone: false });
    expect(result()).toMatchObject({ result: "Pending", message: expect.stringContaining("0 available") });
  });

  test.each(["Deployment", "StatefulSet", "DaemonSet"])(
    "of an aborted %s is a failure, until a new revision comes",
    (kind) => {
      const { give, result, applyUnseen } = started(["Deployment", kind]);
      const { templates } = result();
      give({ action: "abort", reason: "slow" });
      for (const asked of [templates, undefined])
        expect(result(asked)).toMatchObject({ result: "Failed", message: expect.stringContaining("slow") });
      applyUnseen("shop:v3");
      expect(result().result).toBe("Pending");
    },
  );

  test("of a StatefulSet that is aborted once every pod is new is a failure, though its template is put back", () => {
    const { give, rehearsal, result } = started(
      ["Deployment", "StatefulSet"],
      ["{replicas: 100%}", "{replicas: 100%}\n        - {replicas: 100%}"],
    );
    rehearsal.reach(3);
    rehearsal.stopsAt = undefined;
    expect(rehearsal.standing).toEqual({ newPods: 4, stablePods: 0 });
    give({ action: "abort", reason: "slow" });
    expect(rehearsal.standing).toEqual({ newPods: 0, stablePods: 4 });
    expect(result()).toMatchObject({ result: "Failed", message: expect.stringContaining("slow") });
  });
});

test("undo puts back the template as its user wrote it, and pause is idempotent", () => {
  const { cluster, owner, rehearsal, result } = scene();
  const { template } = cluster.get({ ...DEPLOYMENT, ...AT }).spec;
  expect(() => undoing(owner(), cluster, {})).toThrow("has no release");
  rehearsal.deploy("next");
  for (const write of undoing(owner(), cluster, {}).writes) cluster.apply(write);
  expect(cluster.get({ ...DEPLOYMENT, ...AT }).spec.template).toEqual(template);
  rehearsal.rest();
  expect(result().result).toBe("Succeeded");
  expect(() => undoing(owner(), cluster, { release: 1 })).toThrow("already");
  for (const write of pausing(owner(), true, {}).writes) cluster.apply(write);
  expect(pausing(owner(), true, {})).toEqual({ writes: [], message: "rollout/shop is paused already" });
});

test("undo says so if its update will skip the steps", () => {
  const { cluster, owner, give } = started();
  expect(undoing(owner(), cluster, {}).message).not.toContain("skips");
  give({ action: "approve" });
  cluster.update(workloadRefs(owner())[0], (draft) => mark(draft, "annotations", { [DETACH]: "true" }));
  expect(undoing(owner(), cluster, {}).message).toMatch(/skips its steps .*detach$/);
});

test("undo and detach leave a Release of a newer format alone", () => {
  const { cluster, owner, rehearsal } = started();
  const release = structuredClone(rehearsal.release);
  release.status.stateVersion++;
  cluster.put({ object: release, gone: false });
  const environment = { ...TOOLS, snapshot: cluster, now: 0 };
  expect(() => undoing(owner(), cluster, {})).toThrow("use a newer sluice");
  expect(() => detachRound(owner(), workloadRefs(owner()), { way: "finish" }, environment)).toThrow(
    "use a newer sluice",
  );
});

test("detach needs a way in mid-release, and never ships a rejected revision", () => {
  const { cluster, owner, give } = started();
  const round = (way) =>
    detachRound(owner(), [{ ...DEPLOYMENT, ...AT }], { way }, { ...TOOLS, snapshot: cluster, now: 0 });
  expect(() => round(undefined)).toThrow("choose --finish or --revert");
  give({ action: "abort" });
  expect(() => round("finish")).toThrow("use --revert");
});

group.each(["finish", "revert"] as const)("with no controller, detach --%s hands back", (way) => {
  test.each<[string, ...Swap[]]>([
    ["batches"],
    ["a canary copy", COPY],
    ["blue-green", ["canary:", "blueGreen:"]],
    ["a StatefulSet", ["Deployment", "StatefulSet"]],
    ["a DaemonSet", ["Deployment", "DaemonSet"]],
    ["a kind with a WorkloadProfile", ...FLOCK],
  ])("%s", (_, ...swaps) => {
    const { cluster, owner, rehearsal } = scene(...swaps);
    const [{ ref }, refs] = [owner(), workloadRefs(owner())];
    const network = () => [...cluster.list(SERVICE), ...cluster.list(HTTP_ROUTE)].map(({ spec }) => spec);
    const [routes, { spec }] = [network(), cluster.get(refs[0])];
    rehearsal.deploy("next");
    let waiting: string | undefined;
    rehearsal.reconcile = (environment) => {
      const round = detachRound(ownerAt(cluster, ref), refs, { way }, environment);
      waiting = round.waiting;
      return round;
    };
    cluster.update(ref, (draft) => mark(draft, "labels", { wake: "up" }));
    rehearsal.rest();
    expect(waiting).toBeUndefined();
    expect(rehearsal.standing).toEqual(
      way === "finish" ? { newPods: 4, stablePods: 0 } : { newPods: 0, stablePods: 4 },
    );
    expect(network()).toEqual(routes);
    expect(cluster.get(refs[0]).spec).toMatchObject(spec);
    // That is where the kind with a WorkloadProfile is held.
    expect(cluster.get(refs[0]).spec).not.toHaveProperty("upgrade");
    expect(leftovers(cluster, undefined)).toMatchObject([
      { message: expect.stringContaining("a detached workload") },
    ]);
    expect(rehearsal.release).toBeUndefined();
  });
});

test.each([
  ["Deployment", "no Release", false],
  ["Deployment", "a past Release", true],
  ["StatefulSet", "no Release", false],
])("detach frees a held %s whose Rollout is gone, with %s", (kind, _, released) => {
  const { cluster, rehearsal, give, applyUnseen } = scene(["Deployment", kind]);
  if (released) {
    rehearsal.deploy("next");
    give({ action: "approve" });
  }
  rehearsal.reconcile = () => ({});
  applyUnseen("shop:v3");
  cluster.put({ object: cluster.list(ROLLOUT)[0], gone: true });
  rehearsal.rest();
  const [, advised] = /sluice detach (\S+)/.exec(leftovers(cluster, undefined)[0].message);
  const { owner, workloads } = toDetach(cluster, parseSubject(advised, "default"));
  const round = (way) =>
    detachRound(ownerAt(cluster, owner.ref), workloads, { way }, { ...TOOLS, snapshot: cluster, now: 0 });
  expect(() => round(undefined)).toThrow("give --finish to ship it");

  rehearsal.reconcile = () => round("finish");
  cluster.update(workloads[0], (draft) => mark(draft, "labels", { wake: "up" }));
  rehearsal.rest();
  expect(round("finish").waiting).toBeUndefined();
  expect(revisionsOf(cluster, workloads[0], undefined)).toMatchObject([{ images: ["shop:v3"] }]);
});

test("detach takes no workload that Sluice has not marked", () => {
  const { objects } = stageWith([/^apiVersion: rollouts[^]*/g, ""]);
  expect(() => toDetach(objects, AT)).toThrow("nothing in namespace default is released");
});

test("kubectl is told the group of a kind that shares its name with one of Kubernetes", () => {
  const { cluster, owner } = scene(["apps/v1", "apps.kruise.io/v1beta1"], ["Deployment", "StatefulSet"]);
  cluster.update(workloadRefs(owner())[0], (draft) => mark(draft, "annotations", { [DETACH]: "true" }));
  expect(leftovers(cluster, undefined)[0].message).toContain("annotate statefulset.apps.kruise.io/shop ");
});

test("what a lost Release leaves held and pinned is found", () => {
  const { cluster, rehearsal } = started();
  expect(leftovers(cluster, undefined)).toMatchObject([{ result: "ok" }]);
  cluster.put({ object: rehearsal.release, gone: true });
  expect(leftovers(cluster, undefined).map(({ message }) => message)).toEqual([
    expect.stringContaining("sluice detach deployment/shop -n default"),
    expect.stringContaining("service/shop -n default is pinned"),
  ]);
});
