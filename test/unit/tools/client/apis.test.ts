// Every command's decisions on every API but Kruise's Rollout, with the real reconcilers in memory.

import { describe as group, expect, test } from "vitest";
import { findOwner, listOwners, openRelease, ownerAt, workloadRefs } from "../../../../src/apis/owners.ts";
import { parseSubject } from "../../../../src/apis/subject.ts";
import { summarize } from "../../../../src/apis/summary.ts";
import { HTTP_ROUTE, RELEASE, SERVICE } from "../../../../src/core/kinds.ts";
import { mark, refOf } from "../../../../src/core/objects.ts";
import { executeOn } from "../../../../src/rehearsal/controller.ts";
import { render } from "../../../../src/tools/cli/terminal.ts";
import { detailLines } from "../../../../src/tools/cli/views/detail.ts";
import { type Change, pausing } from "../../../../src/tools/client/changes.ts";
import { undoing } from "../../../../src/tools/client/undo.ts";
import type { UserCommand } from "../../../../src/tools/client/commands.ts";
import { detachRound } from "../../../../src/tools/client/detach-round.ts";
import { describe, historyOf } from "../../../../src/tools/client/detail.ts";
import { resultOf } from "../../../../src/tools/client/result.ts";
import { commandsFor, requireSeen } from "../../../../src/tools/client/seen.ts";
import { ownerPageOf } from "../../../../src/tools/dashboard/owner-page.ts";
import { API_TEXTS, rehearsalOf } from "../../../support/manifests/other-apis.ts";
import { TOOLS } from "../../../support/manifests/shop.ts";

function started(api: string) {
  const { rehearsal } = rehearsalOf(api);
  const { cluster } = rehearsal;
  const network = () => [...cluster.list(SERVICE), ...cluster.list(HTTP_ROUTE)].map(({ spec }) => spec);
  const routes = network();
  rehearsal.start();
  const owner = (name = "shop") => findOwner(cluster, parseSubject(name, "default"));
  return {
    rehearsal,
    cluster,
    owner,
    expectRoutesBack: () => expect(network()).toEqual(routes),
    summary: () => summarize(owner()),
    result: (asked?) => resultOf(cluster, owner(), asked),
    give: (command: UserCommand) => rehearsal.command(commandsFor(requireSeen(owner(), command), command)),
    change: ({ writes }: Change) => {
      for (const write of writes) cluster.apply(write);
      rehearsal.rest();
    },
  };
}

const APIS = Object.keys(API_TEXTS);
const RESIZING = ["a ScaleRun", "a Handover"];
const TEMPLATED = APIS.filter((api) => !RESIZING.includes(api));

test.each([
  [
    "a KusionStack Rollout",
    "ro/shop",
    "shop-east new 1, shop-east stable 2, shop-west new 1, shop-west stable 2",
  ],
  ["a RolloutRun", "rolloutrun/shop", "shop new 1, shop stable 3"],
  ["a ScaleRun", "scalerun/shop", "shop - 6"],
  ["a BatchRelease", "batchrelease/shop", "shop new 1, shop stable 3"],
  ["a Handover", "handover/shop", "shop-v3 new 1, shop-v2 stable 3"],
  ["a Handover in place", "handover/shop", "shop new 1, shop stable 3"],
])("%s says what it waits for, and is approved to its end", (api, handle, pods) => {
  const { cluster, owner, give, summary, result } = started(api);
  const detail = describe(cluster, owner(handle));
  expect(listOwners(cluster, undefined).map(summarize)).toEqual([summary()]);
  expect(detail).toMatchObject({
    phase: "AwaitingApproval",
    message: expect.stringContaining("waiting for approval"),
  });
  expect(
    detail.revisions.map((each) => `${each.workload} ${each.role ?? "-"} ${each.pods.length}`).join(", "),
  ).toBe(pods);
  expect(render(detailLines(detail, {}, 0)[2])).toContain(`Next: sluice approve ${handle} -n default`);
  expect(ownerPageOf(cluster, owner()).changes.length > 0).toBe(TEMPLATED.includes(api));

  const { templates } = result();
  while (summary().phase === "AwaitingApproval") {
    expect(result(templates).result).toBe("Pending");
    give({ action: "approve" });
  }
  expect(result(templates).result).toBe("Succeeded");
  expect(historyOf(owner())).toMatchObject([{ phase: "Promoted", images: ["shop:v1"] }]);
});

test("a KusionStack Rollout is found by its run's name and by its workloads'", () => {
  const { owner } = started("a KusionStack Rollout");
  for (const name of [`ror/${owner().run.metadata.name}`, "sts/shop-west"])
    expect(owner(name).ref).toEqual(owner().ref);
});

test.each(APIS.filter((api) => api !== "a BatchRelease"))("resuming %s approves nothing", (api) => {
  const { owner, change, summary } = started(api);
  const before = summary();
  change(pausing(owner(), true, {}));
  expect(summary()).toMatchObject({ phase: "Paused", actions: ["resume", "abort"] });
  expect(pausing(owner(), true, {}).writes).toEqual([]);
  change(pausing(owner(), false, {}));
  expect(summary()).toEqual({ ...before, release: { ...before.release, state: expect.any(String) } });
});

test.each(APIS)("%s is aborted, retried and undone", (api) => {
  const { cluster, owner, give, change, summary, result, rehearsal } = started(api);
  give({ action: "abort", reason: "slow" });
  expect(result()).toMatchObject({ result: "Failed", message: expect.stringContaining("slow") });
  give({ action: "retry" });
  expect(summary().phase).toBe("AwaitingApproval");
  give({ action: "abort" });
  expect(rehearsal.standing).toEqual({ newPods: 0, stablePods: 4 });
  if (RESIZING.includes(api)) {
    expect(summary().actions).toEqual(["retry"]);
    expect(() => undoing(owner(), cluster, {})).toThrow("changes no template");
    return;
  }
  change(undoing(owner(), cluster, {}));
  expect(historyOf(owner()).at(-1)).toMatchObject({ phase: "Aborted", undone: true });
  expect(result().result).toBe("Succeeded");
});

test("a Handover that the controller has yet to see has not succeeded", () => {
  const { cluster, owner, give, result } = started("a Handover");
  give({ action: "approve" });
  cluster.update<any>(owner().ref, ({ spec }) => (spec.targetSize = 6));
  expect(result().result).toBe("Pending");
});

test("a cancelled run has failed, and detach ships what it left only if told to", () => {
  const { cluster, owner, give, rehearsal, result } = started("a KusionStack Rollout");
  give({ action: "approve" });
  cluster.delete(refOf(owner().run));
  rehearsal.rest();
  expect(result()).toMatchObject({ result: "Failed", message: expect.stringContaining("let go") });
  const environment = { ...TOOLS, snapshot: cluster, now: 0 };
  expect(() => detachRound(owner(), workloadRefs(owner()), {}, environment)).toThrow("--finish");
});

group.each([true, false])("detach, with a controller: %s,", (withController) => {
  const cases = [
    ...TEMPLATED.flatMap((api) => [
      [api, "finish", { newPods: 4, stablePods: 0 }],
      [api, "revert", { newPods: 0, stablePods: 4 }],
    ]),
    ["a Handover", undefined, { newPods: 1, stablePods: 3 }],
    ["a ScaleRun", undefined, { newPods: 0, stablePods: 6 }],
  ];
  test.each<any>(cases)("hands back %s with --%s", (api, way, standing) => {
    const { cluster, owner, rehearsal, expectRoutesBack } = started(api);
    const [{ ref }, refs] = [owner(), workloadRefs(owner())];
    const { uid } = rehearsal.release.metadata;
    let waiting: string | undefined = "not begun";
    const round = (environment) => {
      const actions = detachRound(ownerAt(cluster, ref), refs, { way }, environment);
      waiting = actions.waiting;
      return actions;
    };
    if (withController) {
      for (let rounds = 1; waiting && rounds < 40; rounds++) {
        expect(executeOn(cluster, round({ ...TOOLS, snapshot: cluster, now: cluster.now() }))).not.toBe(
          "failed",
        );
        // The client may be several moves ahead of the controller.
        if (rounds % 4 === 0 || !waiting) rehearsal.rest();
      }
    } else {
      rehearsal.reconcile = round;
      cluster.update(ref, (draft) => mark(draft, "labels", { wake: "up" }));
      rehearsal.rest();
    }
    expect(waiting).toBeUndefined();
    // Where only sizes change there is nothing to wait for, so the client may be done before the controller looks.
    if (way)
      expect(cluster.list(RELEASE).map(({ metadata }) => metadata.uid)).toEqual(withController ? [uid] : []);
    expect(rehearsal.standing).toEqual(standing);
    expect(openRelease(ownerAt(cluster, ref))).toBeUndefined();
    expectRoutesBack();
  });
});
