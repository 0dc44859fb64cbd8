// The client's decisions, on releases that the real reconciler runs in memory.

import { describe as group, expect, test } from "vitest";
import { FLOCK } from "../../test/support/api-manifests.ts";
import { type Swap, stageWith, TOOLS } from "../../test/support/shop-manifests.ts";
import { DEPLOYMENT, HTTP_ROUTE, ROLLOUT, SERVICE } from "../api/kinds.ts";
import { groupOf, mark, refOf } from "../api/objects.ts";
import { lint } from "../lint/lint.ts";
import { stageOf } from "../lint/stage.ts";
import { parseManifests } from "../manifests/parse.ts";
import { toYaml } from "../manifests/write.ts";
import { Rehearsal } from "../preview/rehearsal.ts";
import { holdUpdate } from "../workloads/hold.ts";
import { PROFILES } from "../workloads/profiles.ts";
import { pausing, undoing } from "./changes.ts";
import { detachRound } from "./detach-round.ts";
import { describe } from "./detail.ts";
import { leftovers } from "./leftovers.ts";
import { commandsFor, type Order, requireSeen } from "./orders.ts";
import { resultOf } from "./result.ts";
import { scaffold } from "./scaffold.ts";
import { findOwner, ownerAt, workloadRefs } from "./owners.ts";
import { parseSubject } from "./subject.ts";
import { headline } from "./wording.ts";

const AT = { namespace: "default", name: "shop" };

function scene(...swaps: Swap[]) {
  const { objects } = stageWith(...swaps);
  const [workload, ...others] = objects.all().filter(({ kind }) => kind !== "Rollout");
  const rehearsal = new Rehearsal({ workloads: [workload], others, owner: objects.list(ROLLOUT)[0] }, TOOLS);
  const { cluster } = rehearsal;
  const owner = (name = "shop") => findOwner(cluster, parseSubject(name, "default"));
  const commands = (order: Order) => commandsFor(requireSeen(owner(), order), order);
  return {
    rehearsal,
    cluster,
    owner,
    commands,
    result: (asked?) => resultOf(cluster, owner(), asked),
    give: (order: Order) => {
      const written = commands(order);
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
  delete early.status.progress.reachedAt;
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

test("detach needs a way in mid-release, and never ships a rejected revision", () => {
  const { cluster, owner, give } = started();
  const round = (way) =>
    detachRound(owner(), [{ ...DEPLOYMENT, ...AT }], way, { ...TOOLS, snapshot: cluster, now: 0 });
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
  ])("%s", (_, ...swaps) => {
    const { cluster, owner, rehearsal } = scene(...swaps);
    const [{ ref }, refs] = [owner(), workloadRefs(owner())];
    const network = () => [...cluster.list(SERVICE), ...cluster.list(HTTP_ROUTE)].map(({ spec }) => spec);
    const [routes, { spec }] = [network(), cluster.get(refs[0])];
    rehearsal.deploy("next");
    let waiting: string | undefined;
    rehearsal.reconcile = (environment) => {
      const round = detachRound(ownerAt(cluster, ref), refs, way, environment);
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
    expect(leftovers(cluster, undefined)).toMatchObject([
      { message: expect.stringContaining("a detached workload") },
    ]);
    expect(rehearsal.release).toBeUndefined();
  });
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

test.each(["partition", "canary", "blue-green"] as const)(
  "a scaffold in %s style finds the route, and passes lint",
  (style) => {
    const { objects } = stageWith([/^apiVersion: rollouts[^]*/g, ""]);
    const made = scaffold(objects, AT, { style, prometheus: "http://prometheus:9090" }).objects;
    expect(Object.values(made[0].spec.strategy)[0].trafficRoutings).toEqual([
      { service: "shop", gateway: { httpRouteName: "shop" } },
    ]);
    const text = [...objects.all(), ...made].map(toYaml).join("---\n");
    expect(lint(stageOf(parseManifests(text, "all"), undefined), TOOLS)).toEqual([]);
  },
);

test.each<[string, ...Swap[]]>([
  ...PROFILES.map(({ apiVersion, kind }): [string, ...Swap[]] => [
    `${kind.toLowerCase()}.${groupOf({ apiVersion })}`,
    ["apps/v1", apiVersion],
    ["Deployment", kind],
  ]),
  ["flock", ...FLOCK],
])("a scaffold for a %s passes lint", (kind, ...swaps) => {
  const { objects } = stageWith([/^apiVersion: rollouts[^]*/g, ""], ...swaps);
  const made = scaffold(objects, { ...AT, kind }, {}).objects;
  expect(made[0].spec.strategy.canary.trafficRoutings?.length).toBe(
    kind.startsWith("poddecoration") ? undefined : 1,
  );
  const text = [...objects.all(), ...made].map(toYaml).join("---\n");
  expect(lint(stageOf(parseManifests(text, "all"), undefined), TOOLS)).toEqual([]);
});
