// Status, the log and the answers to commands say what really happened.
import { DETACH, HOTFIX, HOTFIX_REASON } from "../../src/core/keys.ts";
import { DEPLOYMENT, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { sendCommand } from "../../src/tools/client/send.ts";
import { sluiceReading } from "../support/cluster/sluice.ts";
import { eventually, expect, test, type Workspace } from "../support/cluster/fixtures.ts";
import {
  aborted,
  applyGuard,
  guard,
  healthCheck,
  install,
  receiver,
  secret,
} from "../support/manifests/guards.ts";
import {
  command,
  ended,
  install as installInStyle,
  pausedAt,
  runs,
  says,
  setSteps,
} from "../support/cluster/releases.ts";

const STEPS = [{ replicas: 1 }, { replicas: 1 }, { replicas: "100%" }];
const SIGNATURE = "sluice.dev/signature";

const sluiceAt = sluiceReading(({ stdout, stderr }) => stdout + stderr);

/** kubectl as a user who may write the app, and has these verbs on Releases. */
async function userWith({ app, kubectl }: Workspace, name: string, verbs: string[] = []) {
  const apiGroup = "rbac.authorization.k8s.io";
  const rules = [
    { apiGroups: ["apps", "rollouts.kruise.io"], resources: ["*"], verbs: ["*"] },
    { apiGroups: ["sluice.dev"], resources: ["releases"], verbs: ["get", "list", "patch", ...verbs] },
  ];
  const common = { apiVersion: `${apiGroup}/v1`, metadata: { name } };
  const subjects = [{ apiGroup, kind: "User", name }];
  await app.apply(
    { ...common, kind: "Role", rules },
    { ...common, kind: "RoleBinding", roleRef: { apiGroup, kind: "Role", name }, subjects },
  );
  const run = async (...args: string[]) => (await kubectl.run([`--as=${name}`, ...args])).stderr;
  await eventually(async () => (await run("get", "deployments")) === "");
  return run;
}

const merge = (body: object) => ["--type=merge", "-p", JSON.stringify(body)];
const approval = (more = {}) => [
  "patch",
  "rollouts.rollouts.kruise.io/shop",
  "--subresource=status",
  ...merge({ status: { canaryStatus: { currentStepState: "StepReady", ...more } } }),
];
const logOf = async (app: Workspace["app"], sequence = 1) =>
  (await app.get(RELEASE, `shop-${sequence}`)).status.log ?? [];
const succeeded = ({ conditions }) => conditions.find(({ type }) => type === "Succeeded");

test.for(["an override", "a hotfix"])("the end says what %s skipped", async (way, { app, shared, defer }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  const server = await receiver(defer);
  server.answers["/health"] = { healthy: false };
  await install(app);
  await app.apply(secret("chat", { key: "signing" }));
  const signingKey = { name: "chat", key: "key" };
  const notifications = [{ name: "chat", type: "Webhook", url: server.url("/chat"), signingKey }];
  const checks = [healthCheck(server.url("/health"))];
  await applyGuard(app, guard({ onFailure: "Pause", allowHotfix: true, checks, notifications }));
  if (way === "a hotfix")
    await app.patch(DEPLOYMENT, {
      metadata: { annotations: { [HOTFIX]: "shop:v2", [HOTFIX_REASON]: "outage" } },
    });
  await app.setVersion("v2");
  await says(app, way === "a hotfix" ? /waiting for approval/ : /held by a failure/);
  await sluice(way === "a hotfix" ? "approve shop" : "promote shop --full --skip-checks --reason=outage");

  const words =
    way === "a hotfix" ? /were waived .*hotfix: outage/ : /step 1 was overridden by admin \(outage\)/;
  const { message } = await ended(app, "Promoted");
  const letter = await eventually(() => server.bodies("/chat").find(({ event }) => event === "Succeeded"));
  for (const text of [message, letter.message, await sluice("status shop --wait")]) {
    expect(text).toMatch(words);
    expect(text).not.toContain("passed every step");
  }
});

test("every act is logged with its user and its reason", async ({ workspace, app, shared }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  await install(app, { steps: STEPS });
  const alice = await userWith(workspace, "alice");
  await app.setVersion("v2");
  await pausedAt(app, 1);
  expect(await alice(...approval({ message: "approve by bob: looks good" }))).toBe("");
  await pausedAt(app, 2);
  expect(await logOf(app)).toMatchObject([
    { command: "approve", step: 1, by: "alice", reason: "looks good" },
  ]);

  await sluice("pause shop --reason=lunch");
  const resume = {
    metadata: { annotations: { "sluice.dev/reason": "back" } },
    spec: { strategy: { paused: false } },
  };
  await alice("patch", "rollouts.rollouts.kruise.io/shop", ...merge(resume));
  await says(app, /waiting for approval/);
  await sluice("undo shop --reason=slow");
  await ended(app, "RolledBack");
  expect((await logOf(app)).slice(1)).toMatchObject([
    { command: "pause", step: 2, by: "admin", reason: "lunch" },
    { command: "resume", step: 2, by: "alice", reason: "back" },
    { command: "undo", step: 2, by: "admin", reason: "slow" },
  ]);
  expect((await app.get(DEPLOYMENT)).metadata.annotations).not.toHaveProperty([SIGNATURE]);

  await app.setVersion("v3");
  await pausedAt(app, 1, 2);
  await alice("set", "image", "deployment/shop", "*=shop:v1");
  await ended(app, "RolledBack", 2);
  expect(await logOf(app, 2)).toMatchObject([{ command: "undo", by: "alice" }]);

  // With no guard, whoever may write the workload may detach it.
  await app.setVersion("v4");
  await pausedAt(app, 1, 3);
  expect(await alice("annotate", "deployment/shop", `${DETACH}=in a hurry`)).toBe("");
  const status = await ended(app, "Abandoned", 3);
  expect(status.message).toContain("was detached at step 1 of 3 by alice: in a hurry");
  expect(succeeded(status)).toMatchObject({ status: "False", reason: "Detached" });
  await sluice("status shop", 2);
});

test("of two approvals at once, and of a late one, only the first counts", async ({
  app,
  client,
  kubectl,
}) => {
  await install(app, { steps: STEPS });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  // Neither writes before both have read.
  let arrivals = 0;
  const together = new Proxy(client, {
    get(target, key) {
      const member = target[key];
      if (key !== "patch") return typeof member === "function" ? member.bind(target) : member;
      return async (...args) => {
        arrivals++;
        await eventually(() => arrivals >= 2);
        return member.apply(target, args);
      };
    },
  });
  const approve = (reason: string) =>
    sendCommand(together, { namespace: app.namespace, name: "shop" }, { action: "approve", reason }, 120_000);
  const receipts = await Promise.all([approve("one"), approve("other")]);
  expect(receipts.map(({ result }) => result).toSorted()).toEqual(["obeyed", "void"]);
  await pausedAt(app, 2);
  await command(app, { approve: { step: 1, reason: "late" } });
  await eventually(async () => expect(await logOf(app)).toHaveLength(3));
  expect((await logOf(app)).map((entry) => [entry.step, entry.void])).toEqual([
    [1, undefined],
    [1, true],
    [1, true],
  ]);

  await app.setVersion("v3-unready");
  await says(app, /waiting for new pods/);
  expect((await kubectl.run(approval())).stderr).toContain("step 1 is not waiting for approval");
});

test("a command does nothing in a state that its giver did not see", async ({ app, shared }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  const suggested = async (action: string) =>
    new RegExp(`: sluice (${action} .*)`).exec(await sluice("get shop"))[1];
  await install(app, { steps: STEPS });
  await app.setVersion("v2");
  await pausedAt(app, 1);
  const approve = await suggested("approve");
  await setSteps(app, STEPS.with(1, { replicas: "100%" }));
  await eventually(async () => {
    const { steps } = (await app.get(RELEASE, "shop-1")).spec.plan;
    expect(steps[1].pods).toEqual({ shop: "100%" });
  });
  expect(await sluice(approve, 1)).toContain("has changed since you looked");

  await sluice("abort shop");
  await aborted(app);
  const [retry, undo] = await Promise.all([suggested("retry"), suggested("undo")]);
  await sluice("retry shop");
  await pausedAt(app, 1, 2);
  expect(await sluice(undo, 1)).toContain("has begun release 2 since you looked");
  await sluice("abort shop");
  await sluice(retry, 1);
  expect(await app.list(RELEASE)).toHaveLength(2);
});

test("the list shows that an aborted release needs a person", async ({ app, kubectl }) => {
  await install(app);
  await app.setVersion("v2");
  await pausedAt(app, 1);
  expect(await kubectl("get", "rollouts.rollouts.kruise.io")).toMatch(/NEEDS[^]* Approval /);
  await command(app, { abort: {} });
  await aborted(app);
  expect(await kubectl("get", "rollouts.rollouts.kruise.io")).toContain(" RetryOrUndo ");
});

test("an abort of a blue-green release says that the newer revision has begun", async ({ app, shared }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  await installInStyle(app, { style: "blueGreen", steps: [{ replicas: 1 }, { replicas: "100%" }] });
  await app.setVersion("v2");
  await says(app, /waiting for approval/);
  await app.setVersion("v3");
  await says(app, /newer revision/);
  expect(await sluice("abort shop --timeout=2m")).toMatch(
    /is rejected, and the newer revision \w+ has begun/,
  );
  const { status } = await app.get(RELEASE, "shop-1");
  expect(status.progress.outcome).toBe("Aborted");
  expect(status.log.map((entry) => [entry.command, entry.void])).toEqual([["abort", undefined]]);
});

test("a workload that its deleted Rollout left held is found, and reverted", async ({ app, shared }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  await install(app);
  await app.setVersion("v2");
  await pausedAt(app, 1);
  await app.delete(ROLLOUT);
  await eventually(async () => (await app.list(ROLLOUT)).length === 0);
  const [, advice] = /run: sluice (detach .*)/.exec(await sluice("doctor", 2));
  await sluice(advice);
  const { spec } = await app.get(DEPLOYMENT);
  expect([spec.paused, spec.template.spec.containers[0].image]).toEqual([undefined, "shop:v1"]);
  await runs(app, { v1: 2 });
});

test("detaching under a guard is an override, even with the controller down", async ({
  ownCluster,
  shared,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const { app, kubeconfigs, namespace } = cluster;
  const sluice = sluiceAt(shared.bundle, kubeconfigs.admin, namespace);
  const { child } = await cluster.startController();
  await install(app);
  await applyGuard(app, guard({}));
  const [dev, lead] = [
    await userWith(cluster, "dev", ["abort"]),
    await userWith(cluster, "lead", ["override"]),
  ];
  const detach = ["annotate", "deployment/shop", `${DETACH}=true`];
  await eventually(async () =>
    expect(await dev(...detach, "--dry-run=server")).toContain("needs the verb override"),
  );
  await app.setVersion("v2");
  await pausedAt(app, 1);

  await child.kill("SIGKILL");
  expect(await sluice("abort shop --timeout=0", 3)).toContain("has done nothing yet");
  const abort = merge({ spec: { commands: { abort: { by: "dev" } } } });
  expect(await dev("patch", "releases.sluice.dev/shop-1", ...abort)).toContain("Yours was not taken");
  expect(await dev(...approval({ message: "approve by lead" }))).toContain("is not yours");
  expect(await dev(...detach)).toContain("needs the verb override");
  expect(await dev("label", "deployment/shop", "sluice.dev/guarded-")).not.toBe("");
  expect(await lead(...detach)).toContain('"detach by lead: YOUR REASON"');
  expect(await lead(...detach, `${SIGNATURE}=detach by dev`)).not.toBe("");
  expect(await lead(...detach, `${SIGNATURE}=detach by lead: a false alarm`)).toBe("");

  await cluster.startController();
  const status = await ended(app, "Abandoned");
  expect(succeeded(status)).toMatchObject({ status: "False", reason: "Detached" });
  expect(await logOf(app)).toContainEqual(
    expect.objectContaining({ command: "detach", by: "lead", reason: "a false alarm" }),
  );
});
