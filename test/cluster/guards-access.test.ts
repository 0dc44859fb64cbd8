import { CLUSTER_ROLLOUT_GUARD, NAMESPACE, RELEASE, ROLLOUT_GUARD } from "../../src/core/kinds.ts";
import { reservePort } from "../../src/playground/ports.ts";
import { consistently, eventually, expect, test, type Workspace } from "../support/cluster/fixtures.ts";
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

/** Gives a user these rules in the namespace, and returns kubectl as that user. */
async function userWith({ app, kubectl }: Workspace, name: string, rules: object[]) {
  const apiGroup = "rbac.authorization.k8s.io";
  const object = (kind: string, more: object) => ({
    apiVersion: `${apiGroup}/v1`,
    kind,
    metadata: { name },
    ...more,
  });
  const sign = { apiGroups: [""], resources: ["configmaps"], verbs: ["list"] };
  await app.apply(
    object("Role", { rules: [...rules, sign] }),
    object("RoleBinding", {
      roleRef: { apiGroup, kind: "Role", name },
      subjects: [{ apiGroup, kind: "User", name }],
    }),
  );
  const run = (args: string[], input?: object) => kubectl.run([`--as=${name}`, ...args], input);
  await eventually(async () => (await run(["get", "configmaps"])).code === 0);
  return run;
}

const patch = (body: object) => [
  "patch",
  "releases.sluice.dev",
  "shop-1",
  "--type=merge",
  "-p",
  JSON.stringify(body),
];

test("each command needs its verb, is signed by the caller, and nothing else can be written", async ({
  workspace,
  app,
  client,
}) => {
  await install(app);
  await app.setVersion("v2");
  await app.step(1);
  const rule = { apiGroups: ["sluice.dev"], resources: ["releases"], verbs: ["get", "patch", "abort"] };
  const onCall = await userWith(workspace, "on-call", [rule]);
  const refusal = async (body: object) => (await onCall(patch(body))).stderr;

  expect(await refusal({ spec: { commands: { approve: { step: 1 } } } })).toContain("needs the verb approve");
  expect(await refusal({ spec: { commands: { promote: {} } } })).toContain("needs the verb override");
  expect(await refusal({ metadata: { finalizers: null } })).toContain("needs the verb delete");
  const owner = { apiVersion: "v1", kind: "ConfigMap", name: "none", uid: "none" };
  for (const body of [
    { status: { progress: { step: 2 } } },
    { spec: { id: "x" } },
    { metadata: { ownerReferences: [owner] } },
  ]) {
    const written = client.patch(app.ref(RELEASE, "shop-1"), body, { type: "merge", fieldManager: "sluice" });
    await expect(written).rejects.toThrow("write only spec.commands");
  }
  const copy = {
    ...(await app.get(RELEASE, "shop-1")),
    metadata: { namespace: app.namespace, name: "shop-2" },
  };
  await expect(client.create(copy)).rejects.toThrow("Only Sluice creates Releases");

  expect(await refusal({ spec: { commands: { abort: { by: "admin", reason: "it is slow" } } } })).toBe("");
  expect(await aborted(app)).toBe("requested by on-call: it is slow");

  // In the foreground, the garbage collector has to write the Release.
  const { uid } = (await app.get(RELEASE, "shop-1")).metadata;
  await client.delete(app.ref(RELEASE, "shop-1"), { propagationPolicy: "Foreground" });
  await eventually(async () => (await app.find(RELEASE, "shop-1"))?.metadata.uid !== uid);
  await consistently(async () => expect(await app.versions()).toEqual({ v1: 2 }));
});

test("a guard is refused if it is invalid, or uses what its author may not", async ({ workspace, app }) => {
  const author = await userWith(workspace, "author", [
    { apiGroups: ["sluice.dev"], resources: ["rolloutguards"], verbs: ["create"] },
    { apiGroups: [""], resources: ["secrets"], resourceNames: ["mine"], verbs: ["get"] },
    { apiGroups: ["batch"], resources: ["jobs"], verbs: ["create"] },
    { apiGroups: [""], resources: ["serviceaccounts"], resourceNames: ["mine"], verbs: ["impersonate"] },
  ]);
  const using = (name: string) =>
    guard({
      notifications: [{ name: "chat", type: "Slack", urlFrom: { name, key: "url" } }],
      hooks: [
        {
          name: "smoke",
          when: "AfterStep",
          job: { serviceAccountName: name, pod: { containers: [{ name: "a" }] } },
        },
      ],
    });
  const { stderr } = await author(["create", "-f", "-"], using("theirs"));
  expect(stderr).toContain(`get secrets theirs in namespace ${app.namespace}, and author is not`);
  expect(stderr).toContain("impersonate serviceaccounts theirs");
  expect(await author(["create", "-f", "-"], using("mine"))).toMatchObject({ code: 0 });

  await expect(app.apply(guard({ schedule: { timeZone: "Berlin" } }, "bad"))).rejects.toThrow(
    "spec.schedule.timeZone",
  );
  const errors = {
    name: "errors",
    interval: "30s",
    prometheus: { address: "http://prometheus.monitoring:9090" },
    compare: {
      events: 'http_requests_total{namespace="${namespace}",pod=~"${pods}",code=~"5.."}',
      total: 'http_requests_total{namespace="${namespace}",pod=~"${pods}"}',
    },
  };
  const status = await applyGuard(
    app,
    guard({ progressDeadline: "10m", onFailure: "Abort", checks: [errors] }, "example"),
  );
  expect(status.conditions).toMatchObject([
    {
      status: "False",
      message: "spec.rollouts: there is no Rollout shop, and no such workload under a policy",
    },
  ]);
});

test("a ClusterRolloutGuard exports its evidence, and commands and deletions work with the controller down", async ({
  ownCluster,
  defer,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const { app, client, namespace, sandbox } = cluster;
  const port = await reservePort(sandbox);
  const start = () =>
    cluster.startController({ args: [`--metrics-bind-address=:${port}`], env: { POD_NAMESPACE: "default" } });
  const metrics = async () => (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const { child } = await start();
  const server = await receiver(defer);
  server.answers["/health"] = { healthy: true };
  await install(app);
  await client.patch(
    { ...NAMESPACE, name: namespace },
    { metadata: { labels: { tier: "live" } } },
    { type: "merge" },
  );
  await app.apply(
    secret("fleet", { token: "the operator's" }, "default"),
    secret("fleet", { token: "the team's" }),
  );
  const check = healthCheck("", {
    http: { url: server.url("/health"), bearer: { name: "fleet", key: "token" } },
  });
  const fleet = { ...CLUSTER_ROLLOUT_GUARD, name: "fleet" };
  const spec = { namespaceSelector: { matchLabels: { tier: "live" } }, checks: [check] };
  await client.create({ ...CLUSTER_ROLLOUT_GUARD, metadata: { name: "fleet" }, spec });
  await eventually(async () =>
    expect((await client.get(fleet)).status).toMatchObject({ rollouts: [`${namespace}/shop`] }),
  );
  await applyGuard(app, guard({}));

  await app.setVersion("v2");
  await eventually(async () =>
    expect(await metrics()).toMatch(
      /^sluice_check_verdict\{.*guard="ClusterRolloutGuard\/fleet",check="health",verdict="Passed"\} 1$/m,
    ),
  );
  expect(server.at("/health")[0].headers.authorization).toBe("Bearer the operator's");

  await child.kill("SIGKILL");
  await expect(command(app, { approve: { step: 1, by: "sluice" } })).rejects.toThrow("add by: admin");
  await command(app, { approve: { step: 1, by: "admin" } });
  await app.delete(ROLLOUT_GUARD);
  const second = await start();
  await says(app, /passed every step/);
  expect(await metrics()).not.toMatch(/^sluice_check_/m);
  expect((await app.get(RELEASE, "shop-1")).status.guarding.guards).toHaveLength(2);

  await second.child.kill("SIGKILL");
  await app.delete(RELEASE, "shop-1");
  expect(await app.find(RELEASE, "shop-1")).toBeUndefined();
});
