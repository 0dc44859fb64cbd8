import { COPY_OF, DETACH, HELD_FROM, POLICY, UNAPPROVED } from "../../src/core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY, DEPLOYMENT, NAMESPACE, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../src/core/kruise-keys.ts";
import { refOf } from "../../src/core/objects.ts";
import { CLASS } from "../../src/core/shard.ts";
import { roles } from "../../src/tools/install/roles.ts";
import { loginAs } from "../support/cluster/accounts.ts";
import { type Command, command as program } from "../support/cluster/commands.ts";
import { eventually, expect, test, type Workspace } from "../support/cluster/fixtures.ts";
import { awaitsApproval, policy, releaseIs, untouched } from "../support/cluster/policies.ts";
import { command, NO_DRAIN, runs, says } from "../support/cluster/releases.ts";

const quiet = { podAnnotations: NO_DRAIN };
const RBAC = "rbac.authorization.k8s.io";
const NEEDS_OVERRIDE = /needs the verb override/;

/** The ServiceAccount `team` may do anything to its workloads and its namespace, and all of Sluice's but override. */
async function addTeam({ app }: Workspace) {
  const { author, approver } = roles().users;
  const own = {
    apiGroups: ["", "apps"],
    resources: ["deployments", "deployments/scale", "replicasets", "namespaces"],
    verbs: ["*"],
  };
  const metadata = { name: "team" };
  await app.apply(
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    { apiVersion: `${RBAC}/v1`, kind: "Role", metadata, rules: [...author, ...approver, own] },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "RoleBinding",
      metadata,
      roleRef: { apiGroup: RBAC, kind: "Role", ...metadata },
      subjects: [{ kind: "ServiceAccount", namespace: app.namespace, ...metadata }],
    },
  );
}

function asTeam({ kubectl, namespace }: Workspace): Command {
  const as = `--as=system:serviceaccount:${namespace}:team`;
  const run: Command["run"] = (args, input) => kubectl.run([as, ...args], input);
  return Object.assign((...args: string[]) => kubectl(as, ...args), { run });
}

/** A policy that selects the Deployment, which runs. It is in force once the API server has loaded it. */
async function enforce(workspace: Workspace, team: Command, steps: object[]) {
  const { client, app, namespace } = workspace;
  await addTeam(workspace);
  await client.patch(
    { ...NAMESPACE, name: namespace },
    { metadata: { labels: { stage: namespace } } },
    { type: "merge" },
  );
  const deployment = app.deployment(quiet);
  await app.apply({ ...deployment, metadata: { ...deployment.metadata, labels: { tier: "web" } } });
  const selectors = {
    namespaceSelector: { matchLabels: { stage: namespace } },
    selector: { matchExpressions: [{ key: "tier", operator: "NotIn", values: ["batch"] }] },
  };
  await client.apply({ ...policy({ steps, ...selectors }, namespace), ...CLUSTER_ROLLOUT_POLICY });
  await app.available();
  for (const change of [
    ["deployment", "shop", "tier=batch"],
    ["namespace", namespace, "stage-"],
  ])
    await eventually(() =>
      expect(team("label", ...change, "--overwrite", "--dry-run=server")).rejects.toThrow(NEEDS_OVERRIDE),
    );
  return () => client.delete({ ...CLUSTER_ROLLOUT_POLICY, name: namespace });
}

const setImage = (team: Command, version: string, name = "shop") =>
  team("set", "image", `deployment/${name}`, `app=shop:${version}`);
const patch = (team: Command, what: string, body: object, ...more: string[]) =>
  team("patch", what, "--type=merge", `--patch=${JSON.stringify(body)}`, ...more);

test("a selected workload takes the cluster's steps, whatever its team writes beside it", async ({
  workspace,
  app,
  namespace,
  defer,
}) => {
  const team = asTeam(workspace);
  defer(
    await enforce(workspace, team, [
      { pods: 1, approval: true },
      { pods: 2, pause: "1h" },
    ]),
  );
  await app.apply(
    policy({ steps: [{ pods: "100%" }] }, namespace),
    app.rollout({ steps: [{ replicas: "100%" }] }),
  );
  await team("label", "deployment/shop", `${POLICY}=${namespace}`);
  await says(app, /ClusterRolloutPolicy \S+ selects Deployment shop, and nothing else may release it/);

  await setImage(team, "v2");
  const { metadata, spec } = await awaitsApproval(app, 1);
  expect(spec.policy).toMatchObject({ kind: "ClusterRolloutPolicy", enforced: true });
  const send = (commands: object) =>
    patch(team, `releases.sluice.dev/${metadata.name}`, { spec: { commands } });
  await expect(send({ jump: { step: 1, to: 2 } })).rejects.toThrow(/a jump forwards needs the verb override/);
  await send({ approve: { step: 1 } });
  await runs(app, { v1: 2, v2: 2 });
  await expect(send({ approve: { step: 2 } })).rejects.toThrow(/ending a timed pause early needs/);

  await app.patch(RELEASE, { spec: { commands: { approve: { step: 2 } } } }, { name: metadata.name });
  await releaseIs(app, { phase: "Promoted" });
  await runs(app, { v2: 4 });
  await untouched(app);
  expect((await app.get(ROLLOUT)).status.phase).toBe("Initial");

  // It brings back the annotations that the ReplicaSet has copied, ours among them.
  await team("rollout", "undo", "deployment/shop");
  await eventually(async () => expect(await app.list(RELEASE)).toHaveLength(2));
});

test("only someone who may override takes a workload out of its policy", async ({
  workspace,
  app,
  kubectl,
  defer,
}) => {
  const team = asTeam(workspace);
  defer(await enforce(workspace, team, [{ pods: 1, approval: true }]));
  const v2 = app.deployment({ version: "v2" }).spec.template;
  const changes = [
    { metadata: { labels: { [COPY_OF]: "shop" } } },
    { metadata: { labels: { [CLASS]: "nobody" } } },
    { metadata: { annotations: { [DETACH]: "true" } } },
    ...[IN_PROGRESSING, HELD_FROM, UNAPPROVED].map((key) => ({ metadata: { annotations: { [key]: "{}" } } })),
    { spec: { replicas: 0, template: v2 } },
  ];
  for (const change of changes) {
    const attempt = (who: Command) => patch(who, "deployment/shop", change, "--dry-run=server");
    await expect(attempt(team), JSON.stringify(change)).rejects.toThrow(NEEDS_OVERRIDE);
    await attempt(kubectl);
  }
  const create = async (metadata: object) =>
    (
      await team.run(["create", "--dry-run=server", "-f", "-"], {
        ...app.deployment(),
        metadata: { name: "cart", ...metadata },
      })
    ).stderr;
  for (const { metadata } of changes.slice(0, 4)) expect(await create(metadata)).toMatch(NEEDS_OVERRIDE);
  expect(await create({})).toBe("");

  await team("scale", "deployment/shop", "--replicas=0");
  await expect(setImage(team, "v2")).rejects.toThrow(/a new template that gets no steps needs/);
});

test("an outage lets no selected update through, and a deleted policy leaves no mark", async ({
  ownCluster,
  shared,
}) => {
  const cluster = await ownCluster({ gateway: false, mutatingAdmissionPolicy: true });
  const { app, namespace, kubectl } = cluster;
  const { child } = await cluster.startController();
  await addTeam(cluster);
  const team = program(shared.programs.kubectl, await loginAs(cluster, namespace, "team"), namespace);
  const deletePolicy = await enforce(cluster, team, [{ pods: 1, approval: true }]);
  await child.kill("SIGKILL");
  // The API server loads its mutating policies apart from the validating ones.
  await eventually(() => team("set", "image", "deployment/shop", "app=shop:v2", "--dry-run=server"));

  const [cart, job] = [
    app.sibling("cart").deployment({ ...quiet, replicas: 0 }),
    app.sibling("job").deployment(quiet),
  ];
  job.metadata.labels = { tier: "batch" };
  for (const each of [cart, job])
    expect(await team.run(["create", "-f", "-"], each)).toMatchObject({ code: 0 });
  // The API server holds what it can, and refuses the rest, also to someone who may override.
  for (const who of [team, kubectl])
    await expect(setImage(who, "v2", "cart")).rejects.toThrow(/Sluice did not answer to hold/);
  for (const name of ["job", "shop"]) await setImage(team, "v2", name);
  const paused = async (name: string) => (await app.get(DEPLOYMENT, name)).spec.paused;
  expect([await paused("job"), await paused("shop")]).toEqual([undefined, true]);
  const outside = (await cluster.workspace()).app;
  await outside.apply(outside.deployment({ ...quiet, replicas: 1 }));
  await outside.setVersion("v2");
  expect((await outside.get(DEPLOYMENT)).spec.paused).toBeUndefined();
  await team("delete", "deployment", "cart", "job");

  await cluster.startController();
  await awaitsApproval(app, 1);
  await deletePolicy();
  await releaseIs(app, {
    progress: { rejection: expect.stringMatching(/no longer selects it/), endedAt: expect.any(Number) },
  });
  expect((await app.get(DEPLOYMENT)).spec.paused).toBe(true);
  await setImage(team, "v3");
  await eventually(async () => expect(await app.versions()).toEqual({ v3: 4 }));
  await untouched(app, [app.name], [DEPLOYMENT]);
});

test("a policy takes over an update that a Rollout has left held, and its Releases go with it", async ({
  app,
  client,
  namespace,
}) => {
  await app.apply(app.deployment(quiet), app.rollout({ steps: [{ replicas: 1 }] }));
  await Promise.all([app.phase("Healthy"), app.available()]);
  await app.setVersion("v2");
  await app.step(1);
  await app.delete(ROLLOUT);
  await eventually(async () => expect(await app.list(RELEASE)).toEqual([]));

  const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": namespace } };
  const company = {
    ...policy({ steps: [{ pods: 2 }], namespaceSelector }, namespace),
    ...CLUSTER_ROLLOUT_POLICY,
  };
  await client.apply(company);
  await releaseIs(app, { phase: "Aborted" });
  await command(app, { retry: {} });
  await releaseIs(app, { phase: "Promoted" });
  await runs(app, { v2: 4 });
  await client.delete(refOf(company));
  await eventually(async () => expect(await app.list(RELEASE)).toEqual([]));
});
