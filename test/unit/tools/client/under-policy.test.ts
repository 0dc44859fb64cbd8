// The commands on a workload that has a policy, with the real reconcilers in memory.

import { expect, test } from "vitest";
import { listOwners, ownerAt } from "../../../../src/apis/owners.ts";
import { fullTitleOf } from "../../../../src/apis/subject.ts";
import { summarize } from "../../../../src/apis/summary.ts";
import { DETACH, POLICY, PROBLEM } from "../../../../src/core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY, CRD, DEPLOYMENT, POD, SERVICE } from "../../../../src/core/kinds.ts";
import { refOf } from "../../../../src/core/objects.ts";
import { STATEFUL_SET } from "../../../../src/rehearsal/cluster/stateful-sets.ts";
import { executeOn } from "../../../../src/rehearsal/controller.ts";
import { render } from "../../../../src/tools/cli/terminal.ts";
import { detailLines } from "../../../../src/tools/cli/views/detail.ts";
import { pausing } from "../../../../src/tools/client/changes.ts";
import { type Setting, settingsOf } from "../../../../src/tools/client/check/setting.ts";
import { detachRound, toDetach } from "../../../../src/tools/client/detach-round.ts";
import { describe } from "../../../../src/tools/client/detail.ts";
import { diagnoseUnknownKinds, policyFindings } from "../../../../src/tools/client/policy-findings.ts";
import { receiptOf } from "../../../../src/tools/client/receipts.ts";
import { resultOf } from "../../../../src/tools/client/result.ts";
import { TOOLS } from "../../../support/manifests/shop.ts";
import { PROMETHEUS } from "../../../support/memory/check-runs.ts";
import {
  namespace,
  policy,
  rolloutFor,
  settledChart,
  workload,
} from "../../../support/memory/chart-world.ts";

const shop = workload("shop");
const titles = (snapshot) => listOwners(snapshot, namespace).map(({ ref }) => fullTitleOf(ref));

const service = {
  ...SERVICE,
  metadata: { namespace, name: "shop" },
  spec: { selector: { app: "shop" }, ports: [{ port: 80 }] },
};
const clusterPolicy = (spec = {}) => ({
  ...policy(spec),
  ...CLUSTER_ROLLOUT_POLICY,
  metadata: { name: "standard" },
});
const images = (cluster) =>
  cluster
    .list(POD)
    .map(({ spec }) => spec.containers[0].image)
    .toSorted()
    .join(" ");
const got = ({ owner }, snapshot) =>
  detailLines(describe(snapshot, owner("shop", snapshot)), {}, 0)
    .map((line) => render(line))
    .join("\n");

function inRelease(spec = {}) {
  const world = settledChart(policy(spec), shop);
  world.deploy(shop, "v2");
  world.pass();
  const say = (command) => {
    const { seen, release } = world.give("shop", command);
    const log = release.status.log.slice(seen.status.log?.length ?? 0);
    return receiptOf({ command, seen, release, log, kept: false, now: world.cluster.now() }).message;
  };
  const pause = (paused) => {
    for (const write of pausing(world.owner("shop"), paused, { by: "alice" }).writes)
      world.cluster.apply(write);
    world.pass();
  };
  return { ...world, say, pause, summary: () => summarize(world.owner("shop")) };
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
  expect(got({ owner }, cluster)).toContain(`does nothing while Rollout ${name} names it`);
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

test("a pause holds the step and a newer template until the resume, and both are logged", () => {
  const { cluster, owner, deploy, pass, pause, summary } = inRelease({ steps: [{ pods: 1, pause: "5m" }] });
  pause(true);
  pass(900_000);
  expect(summary()).toMatchObject({ phase: "Paused", actions: ["resume", "abort"] });
  deploy(shop, "v3");
  pass();
  expect(images(cluster)).toBe("v1 v1 v1 v2");
  pause(false);
  expect(summary()).toMatchObject({ phase: "Progressing", release: { sequence: 2 } });
  const log = owner("shop").releases[0].status.log.map((entry) => [entry.command, entry.by, entry.void]);
  expect(log).toEqual([
    ["pause", "alice", undefined],
    ["resume", "alice", undefined],
  ]);
});

test.each([
  ["a return to the stable template", ({ deploy }) => deploy(shop, "v1")],
  ["an abort", ({ give }) => give("shop", { action: "abort" })],
])("a pause does not hold up %s", (_what, goBack) => {
  const world = inRelease();
  world.pause(true);
  goBack(world);
  world.pass();
  expect(images(world.cluster)).toBe("v1 v1 v1 v1");
  expect(() => world.pause(true)).toThrow(/has no release running|is aborted/);
});

test("a pause that is written before the first step begins outlasts the plan's being made again", () => {
  const { cluster, pass, pause, summary } = inRelease({ requiredGuards: ["slo"] });
  pause(true);
  cluster.update(refOf(policy()), ({ spec }: any) => void (spec.requiredGuards = undefined));
  pass();
  expect([summary().phase, images(cluster)]).toEqual(["Paused", "v1 v1 v1 v1"]);
});

test("a Rollout's Release takes no pause as a command", () => {
  const { cluster, owner, deploy, pass } = settledChart(shop, rolloutFor(shop));
  deploy(shop, "v2");
  pass();
  cluster.update(refOf(owner("shop").releases[0]), ({ spec }: any) => void (spec.commands = { pause: {} }));
  pass();
  expect(owner("shop").releases[0].status).toMatchObject({
    phase: "AwaitingApproval",
    log: [{ command: "pause", void: true }],
  });
});

test("get shows the policy, the style, what was found and the steps, before any release", () => {
  const world = settledChart(clusterPolicy(), shop, service);
  expect(got(world, world.cluster)).toMatch(
    /ClusterRolloutPolicy standard, in style Partition\n +Service shop[^]*next release\n.*25% of pods +approval/,
  );
});

test("a user who may not read the policy is told so, and not that it is missing", () => {
  const world = settledChart(clusterPolicy(), shop, service);
  const tenant = world.without("ClusterRolloutPolicy");
  expect(got(world, tenant)).toMatch(/Policy standard\n +Service shop.*\n +You may not read the policy/);
  world.deploy(shop, "v2");
  world.pass();
  expect(got(world, tenant)).toContain("ClusterRolloutPolicy standard, in style Partition");
});

test("a workload that a policy selects is an owner, and for a tenant from its first update on", () => {
  const plain = workload("shop", {});
  const world = settledChart(clusterPolicy({ selector: {} }), plain);
  const tenant = world.without("ClusterRolloutPolicy");
  expect(listOwners(world.cluster, undefined).map(summarize)).toMatchObject([{ policy: "standard" }]);
  expect(got(world, world.cluster)).toContain("ClusterRolloutPolicy standard (enforced)");
  expect(titles(tenant)).toEqual([]);
  expect(() => world.owner("shop", tenant)).toThrow("could still select it");
  world.deploy(plain, "v2");
  expect(titles(tenant)).toEqual(["deployment/shop"]);
  expect(resultOf(tenant, world.owner("shop", tenant)).result).toBe("Pending");
});

const DETACHES = [true, false].flatMap((isUp) =>
  ["Partition", "Canary", "missing"].flatMap((style) =>
    ["finish", "revert"].map((way) => ({ isUp, style, way })),
  ),
);

test.each(DETACHES)(
  "detach --$way of a $style policy (controller up: $isUp)",
  ({ isUp, style, way }: any) => {
    const world = settledChart(shop, ...(style === "missing" ? [] : [policy({ style })]));
    const { cluster, deploy, pass, environment } = world;
    deploy(shop, "v2");
    pass();
    world.setController(isUp);
    const { owner, workloads } = toDetach(cluster, { namespace, name: "shop" });
    const round = () =>
      detachRound(ownerAt(cluster, owner.ref), workloads, { way, by: "alice" }, environment());
    for (let rounds = 0; round().waiting; rounds++) {
      expect(rounds).toBeLessThan(40);
      executeOn(cluster, round());
      pass(5000);
    }
    pass();
    expect(images(cluster)).toBe(way === "finish" ? "v2 v2 v2 v2" : "v1 v1 v1 v1");
    const [{ metadata, spec }, copy] = cluster.list<any>(DEPLOYMENT);
    expect([metadata.labels, spec.paused, copy]).toEqual([shop.metadata.labels, undefined, undefined]);
    expect(metadata.annotations).toHaveProperty([DETACH]);
    expect(metadata.annotations).not.toHaveProperty([PROBLEM]);
    expect(summarize(world.owner("shop"))).toMatchObject({ phase: "Detached" });
  },
);

test("check tries a policy's own checks, on the steps of the next release", () => {
  const checks = [{ name: "errors", prometheus: PROMETHEUS, compare: { preset: "http/errors" } }];
  const { cluster } = settledChart(policy({ guard: { checks } }), shop);
  const [setting] = settingsOf(cluster, { namespace, tools: TOOLS }) as Setting[];
  expect(setting).toMatchObject({
    guards: [{ id: "RolloutPolicy/standard" }],
    plan: { steps: [{ pods: { shop: "25%" } }] },
    workloads: [{ replicas: 4, stable: { pods: { length: 4 } } }],
  });
});

test("doctor names what would hold each workload's next update", () => {
  const under = (name, policy, kind?) => workload(name, { [POLICY]: policy }, kind);
  const workloads = [
    under("fine", "standard"),
    under("lost", "none"),
    under("astray", "none"),
    under("guarded", "strict"),
    under("db", "green", STATEFUL_SET),
    under("both", "standard"),
  ];
  const policies = [
    policy(),
    policy({ requiredGuards: ["slo"] }, "strict"),
    policy({ style: "BlueGreen" }, "green"),
  ];
  const { cluster, without } = settledChart(...policies, ...workloads, rolloutFor(workloads[5]));
  const stored = workloads.map((each) => cluster.get(refOf(each)));
  const said = (snapshot) =>
    policyFindings(snapshot, stored).map(({ result, message }) => `${result} ${message}`);
  const expected = [
    /^failed deployment.lost, deployment.astray -n default: .*no RolloutPolicy none/,
    /^failed deployment.guarded .* requires guard slo/,
    /^failed statefulset.db .* cannot be released in style BlueGreen/,
    /^warning deployment.both .* Rollout both releases it/,
  ].map((pattern) => expect.stringMatching(pattern));
  expect(said(cluster)).toEqual(expected);
  expect(said(without("ClusterRolloutPolicy"))).toEqual(expected);
});

test("doctor names a labelled workload whose kind has no profile, and no other labelled object", async () => {
  const definition = (kind) => ({
    ...CRD,
    metadata: { name: kind },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind },
      versions: [{ name: "v1", served: true, schema: { "x-kubernetes-preserve-unknown-fields": true } }],
    },
  });
  const custom = (kind) => workload("shop", undefined, { apiVersion: "example.com/v1", kind });
  const monitor = { ...custom("Monitor"), spec: { endpoints: [] } };
  const { client } = settledChart(shop, definition("Fleet"), definition("Monitor"), custom("Fleet"), monitor);
  expect(await diagnoseUnknownKinds(client as any, undefined)).toEqual([
    {
      result: "failed",
      message: expect.stringMatching(/^fleet.example.com.shop .* give Fleet a WorkloadProfile/),
    },
  ]);
});

test("promote, override and jump end a policy's steps as they do a Rollout's", () => {
  const { say } = inRelease({ steps: [1, 2, 3, 4].map((pods) => ({ pods, approval: true })) });
  expect(say({ action: "jump", to: 2 })).toBe("deployment/shop jumped at step 1: now at step 2 of 4");
  expect(say({ action: "override" })).toContain("past its guards: now at step 3 of 4");
  expect(say({ action: "promote", full: true, skipChecks: true })).toContain("no step is left");
});

test("a StatefulSet with a Deployment's name and selector shows only its own pods", () => {
  const twin = workload("shop", undefined, STATEFUL_SET);
  const { cluster, owner } = settledChart(policy(), shop, { ...twin, spec: { ...shop.spec, replicas: 1 } });
  const pods = (name) => describe(cluster, owner(name)).revisions.flatMap(({ pods }) => pods).length;
  expect([pods("deploy/shop"), pods("sts/shop")]).toEqual([4, 1]);
});
