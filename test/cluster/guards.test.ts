import { createHmac } from "node:crypto";
import { HOTFIX, HOTFIX_REASON } from "../../src/core/keys.ts";
import { DEPLOYMENT, JOB, POD, RELEASE, ROLLOUT_GUARD } from "../../src/core/kinds.ts";
import { timestampOf } from "../../src/core/time.ts";
import { consistently, eventually, expect, test } from "../support/cluster/fixtures.ts";
import {
  aborted,
  applyGuard,
  guard,
  healthCheck,
  install,
  receiver,
  secret,
} from "../support/manifests/guards.ts";
import { command, says } from "../support/cluster/releases.ts";

test("an image that cannot be pulled is aborted at the deadline, though the guard is gone", async ({
  app,
}) => {
  await install(app, { style: "canary" });
  const status = await applyGuard(app, guard({ progressDeadline: "12s" }));
  expect(status).toMatchObject({
    covered: 1,
    rollouts: ["shop"],
    conditions: [{ type: "Ready", status: "True" }],
  });
  await app.setVersion("v2-missing");
  await eventually(async () =>
    expect((await app.get(RELEASE, "shop-1")).status.guarding.guards).toHaveLength(1),
  );
  await app.delete(ROLLOUT_GUARD);

  expect(await aborted(app)).toMatch(/^RolloutGuard\/shop: no progress for 12s: .*ImagePullBackOff/);
  await eventually(async () => expect(await app.versions()).toEqual({ v1: 2 }));
});

test("pods that flap run the deadline down", async ({ app }) => {
  await install(app);
  await app.setVersion("v2");
  await app.step(1);
  await applyGuard(app, guard({ progressDeadline: "8s" }));
  const { metadata } = (await app.pods()).find(({ spec }) => spec.containers[0].image === "shop:v2");
  const annotations = { "playground.sluice.dev/flap-seconds": "3" };
  await app.patch(POD, { metadata: { annotations } }, { name: metadata.name });
  // The pod may have just turned ready again, ahead of its ReplicaSet's count, and then has no cause to quote.
  expect(await aborted(app)).toMatch(/no progress for 8s: waiting for new pods, 0 of 1 ready/);
});

test("the deadline passes though every route write is refused", async ({
  app,
  client,
  namespace,
  defer,
  kubectl,
}) => {
  await install(app, { traffic: "ingress" });
  const rule = {
    apiGroups: ["networking.k8s.io"],
    apiVersions: ["v1"],
    resources: ["ingresses"],
    operations: ["CREATE"],
  };
  const policy = {
    ValidatingAdmissionPolicy: {
      matchConstraints: {
        resourceRules: [rule],
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
      },
      validations: [{ expression: "false", message: "no more Ingresses here" }],
    },
    ValidatingAdmissionPolicyBinding: { policyName: namespace, validationActions: ["Deny"] },
  };
  for (const [kind, spec] of Object.entries(policy)) {
    const type = { apiVersion: "admissionregistration.k8s.io/v1", kind };
    await client.create({ ...type, metadata: { name: namespace }, spec });
    defer(() => client.delete({ ...type, name: namespace }));
  }
  const trial = () => kubectl.run(["create", "--dry-run=server", "-f", "-"], app.sibling("other").ingress());
  await eventually(async () => (await trial()).code !== 0);

  await applyGuard(app, guard({ progressDeadline: "12s" }));
  await app.setVersion("v2");
  expect(await aborted(app)).toMatch(/no progress for 12s: .*no more Ingresses here/);
  await eventually(async () => expect(await app.versions()).toEqual({ v1: 2 }));
});

test("a canary that fails while it waits for approval is aborted, and people are told", async ({
  app,
  defer,
}) => {
  const server = await receiver(defer);
  Object.assign(server.answers, { "/health": { healthy: true }, "/teams": "never" });
  await install(app);
  await app.apply(
    secret("keys", { token: "s3cret", slack: server.url("/slack"), teams: server.url("/teams") }),
  );
  const key = (name: string) => ({ name: "keys", key: name });
  await applyGuard(
    app,
    guard({
      checks: [healthCheck("", { http: { url: server.url("/health"), bearer: key("token") } })],
      notifications: [
        { name: "dead", type: "Teams", urlFrom: key("teams") },
        { name: "chat", type: "Slack", urlFrom: key("slack"), events: ["Aborted"] },
        { name: "bot", type: "Webhook", url: server.url("/bot"), signingKey: key("token") },
      ],
    }),
  );
  await app.setVersion("v2");
  await eventually(() => server.at("/bot").length === 2);
  await app.step(1);
  server.answers["/health"] = { healthy: false };

  expect(await aborted(app)).toMatch(/^RolloutGuard\/shop: check health failed/);
  await eventually(() => server.at("/bot").length === 3 && server.at("/slack").length === 1);
  expect(server.bodies("/bot")).toMatchObject([
    { event: "Started", rollout: "shop", release: "shop-1" },
    { event: "Waiting", evidence: [{ name: "health", verdict: "Passed" }] },
    { event: "Aborted", evidence: [{ name: "health", verdict: "Failed" }] },
  ]);
  for (const { headers, body } of server.at("/bot")) {
    expect(headers["x-sluice-signature-256"]).toBe(
      `sha256=${createHmac("sha256", "s3cret").update(body).digest("hex")}`,
    );
  }
  expect(server.bodies("/slack")[0].text).toMatch(/was aborted: .*check health failed/);
  expect(server.at("/health")[0].headers.authorization).toBe("Bearer s3cret");
  expect(JSON.stringify(await app.get(RELEASE, "shop-1"))).not.toMatch(/s3cret|\/slack/);
});

test("with onFailure: Pause, an approval does not pass a failed check, and a retry or an override does", async ({
  app,
  defer,
}) => {
  const server = await receiver(defer);
  server.answers["/health"] = { healthy: false };
  await install(app);
  const health = healthCheck(server.url("/health"));
  await applyGuard(app, guard({ onFailure: "Pause", checks: [health] }));
  await app.setVersion("v2");
  await says(app, /Step 1 of 2: held by a failure/);
  await command(app, { approve: { step: 1 } });
  await eventually(async () => expect((await app.get(RELEASE, "shop-1")).status.log).toHaveLength(1));
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 1, v2: 1 }), { duration: 1500 });

  server.answers["/health"] = { healthy: true };
  server.answers["/down"] = 503;
  const late = healthCheck(server.url("/down"), { name: "late", steps: [2] });
  await applyGuard(app, guard({ onFailure: "Pause", checks: [health, late] }));
  await command(app, { retry: {} });
  await says(app, /Step 2 of 2: check late is running: .*503/);
  await command(app, { override: { step: 2, reason: "the probe is down" } });
  await says(app, /was promoted, but step 2 was overridden by admin \(the probe is down\)/);
  expect((await app.get(RELEASE, "shop-1")).status.log).toMatchObject([
    { command: "approve", by: "admin" },
    { command: "retry" },
    { command: "override", by: "admin", reason: "the probe is down" },
  ]);
});

test("hooks block a release until they pass, and a failed Job aborts it", async ({ app, defer }) => {
  const server = await receiver(defer);
  server.answers["/may-i"] = 202;
  await install(app);
  const job = { serviceAccountName: "tester", pod: { containers: [{ name: "test", image: "smoke:1" }] } };
  await applyGuard(
    app,
    guard({
      hooks: [
        { name: "ticket", when: "BeforeRelease", http: { url: server.url("/may-i") } },
        { name: "smoke", when: "AfterStep", job },
      ],
    }),
  );
  await app.setVersion("v2");
  await says(app, /waiting for hook ticket: it answered 202/);
  expect(await app.versions()).toEqual({ v1: 2 });
  server.answers["/may-i"] = 200;

  // This cluster has no Job controller, so the test reports the results.
  const jobOf = (step: string) =>
    eventually(async () => {
      const jobs = await app.list(JOB);
      return jobs.find(({ spec }) => spec.template.spec.containers[0].env.at(-1).value === step) ?? false;
    });
  const finish = ({ metadata }, types: string[], more = {}) => {
    const conditions = types.map((type) => ({ type, status: "True", reason: "BackoffLimitExceeded" }));
    const status = { startTime: metadata.creationTimestamp, conditions, ...more };
    return app.patch(JOB, { status }, { name: metadata.name, subresource: "status" });
  };
  const first = await jobOf("1");
  expect(first.spec.template.spec.serviceAccountName).toBe("tester");
  await app.approve();
  await says(app, /Step 1 of 2: waiting for hook smoke/);
  await finish(first, ["SuccessCriteriaMet", "Complete"], {
    completionTime: first.metadata.creationTimestamp,
  });
  await finish(await jobOf("2"), ["FailureTarget", "Failed"]);

  expect(await aborted(app)).toMatch(/hook smoke failed: Job shop-smoke-\w+: BackoffLimitExceeded/);
  expect(await app.list(JOB)).toHaveLength(2);
  expect(new Set(server.bodies("/may-i").map(({ id }) => id)).size).toBe(1);
  await eventually(async () => expect(await app.versions()).toEqual({ v1: 2 }));
});

test("a freeze holds all but a hotfix and a return to the revision before", async ({ app }) => {
  await install(app, { steps: [{ replicas: "100%" }] });
  const freeze = {
    from: timestampOf(Date.now() - 3_600_000),
    to: timestampOf(Date.now() + 3_600_000),
    reason: "sale",
  };
  const promoted = async (name: string) => {
    await eventually(async () => (await app.find(RELEASE, name))?.status.progress.endedAt !== undefined);
    const { status } = await app.get(RELEASE, name);
    expect(status.progress.outcome).toBe("Promoted");
    return status;
  };
  await app.setVersion("v2");
  expect(await promoted("shop-1")).not.toHaveProperty("guarding");

  await applyGuard(app, guard({ allowHotfix: true, schedule: { freezes: [freeze] } }));
  await app.setVersion("v1");
  expect((await promoted("shop-2")).guarding.guards[0].waiver).toMatch(/was the stable one until/);

  await app.setVersion("v3");
  await says(app, /releases are frozen until .* \(sale\)/);
  expect(await app.versions()).toEqual({ v1: 2 });
  await app.patch(DEPLOYMENT, {
    metadata: { annotations: { [HOTFIX]: "shop:v3", [HOTFIX_REASON]: "checkout is down" } },
  });
  expect((await promoted("shop-3")).guarding.guards[0].waiver).toMatch(/hotfix: checkout is down/);
});
