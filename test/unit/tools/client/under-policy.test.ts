// The commands on a workload that has a policy, with the real reconcilers in memory.

import { expect, test } from "vitest";
import { listOwners } from "../../../../src/apis/owners.ts";
import { fullTitleOf } from "../../../../src/apis/subject.ts";
import { summarize } from "../../../../src/apis/summary.ts";
import { POLICY } from "../../../../src/core/keys.ts";
import { STATEFUL_SET } from "../../../../src/rehearsal/cluster/stateful-sets.ts";
import { receiptOf } from "../../../../src/tools/client/receipts.ts";
import { resultOf } from "../../../../src/tools/client/result.ts";
import {
  namespace,
  policy,
  rolloutFor,
  settledChart,
  workload,
} from "../../../support/memory/chart-world.ts";

const shop = workload("shop");
const titles = (snapshot) => listOwners(snapshot, namespace).map(({ ref }) => fullTitleOf(ref));

function inRelease(spec = {}) {
  const world = settledChart(policy(spec), shop);
  world.deploy(shop, "v2");
  world.pass();
  const say = (command) => {
    const { seen, release } = world.give("shop", command);
    const log = release.status.log.slice(seen.status.log?.length ?? 0);
    return receiptOf({ command, seen, release, log, kept: false, now: world.cluster.now() }).message;
  };
  return { ...world, say, summary: () => summarize(world.owner("shop")) };
}

test("a labelled workload is an owner at every stage, and others are not", () => {
  const { cluster, owner, deploy, pass } = settledChart(shop, workload("plain", {}));
  const shown = () => summarize(owner("shop"));
  expect(titles(cluster)).toEqual(["deployment/shop"]);
  expect(() => owner("plain")).toThrow(`Deployment plain has no label ${POLICY}`);
  expect(shown()).toMatchObject({
    phase: "Idle",
    problem: expect.stringMatching(/no RolloutPolicy standard/),
  });
  deploy(shop, "v2");
  pass();
  expect(shown()).toMatchObject({ phase: "Held", message: expect.stringMatching(/^An update is held: /) });
  cluster.add(policy());
  pass();
  expect(shown()).toMatchObject({ phase: "AwaitingApproval", policy: "standard", problem: undefined });
});

test("an update that the controller has yet to see is pending", () => {
  const { owner, deploy } = settledChart(policy(), shop);
  expect(summarize(owner("shop")).message).toBe("No update yet under policy standard");
  deploy(shop, "v2");
  expect(summarize(owner("shop")).phase).toBe("Pending");
});

test("a Deployment and a StatefulSet of one name are told apart", () => {
  const { owner } = settledChart(policy(), shop, workload("shop", undefined, STATEFUL_SET));
  expect(() => owner("shop")).toThrow("give deployment/shop or statefulset/shop");
  expect(owner("sts/shop").ref.kind).toBe("StatefulSet");
});

test.each(["shop", "other"])("Rollout %s comes before the label, also after releases under it", (name) => {
  const { cluster, owner, give, pass } = inRelease();
  give("shop", { action: "approve" });
  pass(300_000);
  cluster.add(rolloutFor(shop, name));
  expect(titles(cluster)).toEqual([`rollout.rollouts.kruise.io/${name}`]);
  for (const given of ["shop", "deploy/shop"]) expect(owner(given).ref.kind).toBe("Rollout");
});

test("it takes no right to read policies, profiles or Rollouts", () => {
  const { owner, without } = inRelease();
  const tenant = without("ClusterRolloutPolicy", "RolloutPolicy", "WorkloadProfile", "Rollout", "Namespace");
  expect(titles(tenant)).toEqual(["deployment/shop"]);
  expect(resultOf(tenant, owner("shop", tenant)).message).toBe("Step 1 of 1: waiting for approval");
});

test("a workload that has left its policy in mid-release has failed, and waits for no release", () => {
  const { cluster, owner, edit, pass, summary } = inRelease();
  edit(shop, ({ metadata }) => delete metadata.labels[POLICY]);
  pass();
  expect(summary().phase).not.toBe("Pending");
  expect(resultOf(cluster, owner("shop")).result).toBe("Failed");
});

test("an approval does not cut short a pause that the step asks for too, and says so", () => {
  const { say, summary, pass } = inRelease({
    steps: [{ pods: 1, approval: true, pause: "10m" }, { pods: 2 }],
  });
  expect(say({ action: "approve" })).toMatch(
    /^deployment\/shop approved at step 1: it moves on once its pause is over, in 9m/,
  );
  expect(summary().release).toMatchObject({ step: 1 });
  pass(900_000);
  expect(summary().phase).toBe("Promoted");
});
