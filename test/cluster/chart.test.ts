import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { parseAllDocuments } from "yaml";
import { DEPLOYMENT, RELEASE, ROLLOUT } from "../../src/core/kinds.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { TOKEN_FOLDER } from "../../src/runtime/outbound/logins/log-in.ts";
import { RELEASES } from "../support/cluster/chart-releases.ts";
import { CHART, chartCluster, peerCrds } from "../support/cluster/chart.ts";
import { expect, test } from "../support/cluster/fixtures.ts";
import { ended, install, pausedAt, runs } from "../support/cluster/releases.ts";

const objectsIn = (text: string): any[] =>
  parseAllDocuments(text).flatMap((document) => document.toJS() ?? []);

test.for([
  ["the main controller", "{}", []],
  ["a shard", '{"class":"gold","namespaces":["a","b"]}', ["--class=gold", "--namespaces=a,b"]],
] as const)(
  "`sluice install` prints what the chart does for %s, and the API server takes it",
  async ([, shard, flags], { helm, kubectl, shared, namespace }) => {
    const flag = "--feature-gates=RolloutHistory=true";
    const chart = objectsIn(
      await helm(
        "template",
        CHART,
        "--no-hooks",
        "--set=image.repository=sluice,image.tag=v1",
        `--set=args={${flag}}`,
        `--set-json=shard=${shard}`,
      ),
    );
    for (const { metadata } of chart)
      for (const key of ["instance", "version", "managed-by"])
        delete metadata.labels[`app.kubernetes.io/${key}`];
    const args = [shared.bundle, "install", "--image=sluice:v1", "-n", namespace, "--", ...flags, flag];
    const { stdout } = await promisify(execFile)(process.execPath, args);

    const byName = (objects: any[]) =>
      Object.fromEntries(objects.map((each) => [`${each.kind}/${each.metadata.name}`, each]));
    expect(byName(objectsIn(stdout)), "if roles differ, run `npm run chart`").toEqual(byName(chart));
    expect(await kubectl.run(["apply", "--dry-run=server", "-f", "-"], stdout)).toMatchObject({
      code: 0,
      stderr: "",
    });
  },
);

test("the chart's values reach their objects, and wrong ones are refused", async ({ helm }) => {
  const rule = { apiGroups: ["example.com"], resources: ["games"], verbs: ["get"] };
  const on = { enabled: true, labels: { team: "a" } };
  const digest = `sha256:${"0".repeat(64)}`;
  const values = {
    image: { repository: "sluice", digest },
    hostNetwork: true,
    webhook: { port: 10_250 },
    tolerations: [{ operator: "Exists" }],
    env: [{ name: "ROLLOUT_CLASS", value: "1" }],
    projectedTokens: { aws: "sts.amazonaws.com" },
    rbac: { guardSecrets: false, extraRules: [rule] },
    monitoring: { serviceMonitor: on, alerts: on, dashboard: on },
  };
  const render = (given: object) => helm.run(["template", CHART, "--values=-"], given);
  const objects = objectsIn((await render(values)).stdout);
  const of = (kind: string) => objects.find((object) => object.kind === kind);
  for (const kind of ["Deployment", "Job"])
    expect(of(kind).spec.template.spec).toMatchObject({
      tolerations: values.tolerations,
      containers: [{ image: `sluice@${digest}` }],
    });
  const { hostNetwork, containers, volumes } = of("Deployment").spec.template.spec;
  expect(hostNetwork).toBe(true);
  expect(containers[0].env.slice(-2)).toEqual([{ name: "WEBHOOK_PORT", value: "10250" }, ...values.env]);
  expect(containers[0].volumeMounts).toMatchObject([{ name: volumes[0].name, mountPath: TOKEN_FOLDER }]);
  expect(volumes[0].projected.sources).toMatchObject([
    { serviceAccountToken: { path: "aws", audience: "sts.amazonaws.com" } },
  ]);
  expect(of("ClusterRole").rules).toContainEqual(rule);
  expect(of("ClusterRole").rules.flatMap(({ resources }) => resources)).not.toContain("secrets");
  expect(of("Service").metadata.labels).toMatchObject(of("ServiceMonitor").spec.selector.matchLabels);
  expect(of("PrometheusRule")).toMatchObject({
    metadata: { labels: on.labels },
    spec: { groups: [{ name: "sluice" }] },
  });
  expect(JSON.parse(of("ConfigMap").data["sluice.json"]).title).toBe("Sluice");

  expect((await render({})).stderr).toContain("image.repository is not set");
  expect((await render({ ...values, replicaCount: 3 })).stderr).toContain("replicaCount");
  // A token without an audience would be good for the API server.
  expect((await render({ ...values, projectedTokens: { aws: "" } })).stderr).toContain("projectedTokens");
  expect((await render({ ...values, prometheus: { address: "http://prometheus:9090" } })).stdout).toContain(
    "- --prometheus-address=http://prometheus:9090",
  );
  expect((await render({ ...values, replicas: 0 })).stderr).toContain("replicas");
  expect((await render({ ...values, args: ["--class=gold"] })).stderr).toContain(
    "set shard.name or shard.class",
  );
  expect((await render({ ...values, shard: { name: "east" } })).stdout).toMatch(
    /args: \[uninstall, .*, --shard=east]/,
  );
});

test("under its own roles, the chart releases, upgrades, downgrades and uninstalls", async ({
  ownCluster,
  shared,
  defer,
  expect,
}) => {
  const site = await chartCluster({ ownCluster, shared, defer });
  const { cluster, helm, kubectl, pods } = site;
  const { app } = cluster;
  // Also after a time-out, for which a missing right is the likeliest cause.
  defer(() => expect.soft(site.forbidden(), "requests that the roles forbid").toEqual([]));
  const steps = [{ replicas: 1 }, { replicas: 2 }];
  const options = { style: "partition", replicas: 3, steps } as const;

  const theirs = peerCrds();
  if (theirs) {
    await installCrds(cluster.client, theirs);
    await app.apply(app.rollout(options));
  }
  const upgrade = (tag: string) =>
    helm(
      "upgrade",
      "--install",
      "sluice",
      CHART,
      ...site.values,
      `--set=image.tag=${tag}`,
      '--set-json=args=["--apis=kruise,kusionstack","--feature-gates=RolloutHistory=true"]',
    );
  await upgrade("old");
  await pods.rolledOut("sluice:old", 2);
  if (theirs) await app.phase("Initial");
  await kubectl("get", "mutatingadmissionpolicybinding/sluice-hold");

  await Promise.all([
    install(app, options).then(() => app.setVersion("v2")),
    ...Object.values(RELEASES).map(async (release) =>
      release((await cluster.workspace()).app, cluster.client),
    ),
  ]);
  await pausedAt(app, 1);

  // The alerts and the dashboard read only what the controller exports.
  const exported = (await pods.metrics()).join("");
  for (const file of ["alerts.yaml", "dashboard.json"])
    for (const name of readFileSync(join(CHART, "files", file), "utf8").match(/\b(sluice|process)_\w+/g)!)
      expect(exported).toContain(`# TYPE ${name.replace(/_(count|bucket)$/, "")} `);

  // Sluice does not hold its own upgrade, even for a Rollout that names it.
  const own = app.sibling("sluice").rollout(options);
  await kubectl.run(["apply", "-f", "-"], { ...own, metadata: { name: "sluice" } });
  await kubectl(
    "wait",
    "rollouts.rollouts.kruise.io/sluice",
    "--for=jsonpath={.status.phase}=Healthy",
    "--timeout=2m",
  );

  for (const role of ["viewer", "approver", "overrider"])
    await cluster.kubectl("create", "rolebinding", role, `--clusterrole=sluice-${role}`, `--user=${role}`);
  const [{ metadata }] = await app.list(RELEASE);
  const as = (role: string, commands: object) => {
    const patch = ["--type=merge", "--patch", JSON.stringify({ spec: { commands } })];
    return cluster.kubectl("patch", "releases.sluice.dev", metadata.name, `--as=${role}`, ...patch);
  };
  await upgrade("new");
  await pods.rolledOut("sluice:new", 2);
  expect(await app.versions()).toEqual({ v1: 2, v2: 1 });
  await expect(as("viewer", { approve: { step: 1 } })).rejects.toThrow("cannot patch");
  await as("approver", { approve: { step: 1 } });
  await helm("rollback", "sluice", "1");
  await pods.rolledOut("sluice:old", 2);
  await pausedAt(app, 2);
  await expect(as("approver", { promote: {} })).rejects.toThrow("needs the verb override");
  expect(pods.output("controller")).toHaveLength(6);

  const refused = await helm.run(["uninstall", "sluice"]);
  expect(refused.code).toBe(1);
  expect(pods.output("uninstall").join("")).toContain(`rollout/shop -n ${app.namespace}`);
  await runs(app, { v1: 1, v2: 2 });
  await as("overrider", { promote: {} });
  await ended(app, "Promoted");

  await helm("uninstall", "sluice");
  const hooks =
    "mutatingwebhookconfigurations,validatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings,mutatingadmissionpolicies,mutatingadmissionpolicybindings";
  expect(await kubectl("get", hooks, "-o=name")).toBe("");
  expect((await app.get(ROLLOUT)).spec.strategy.canary.steps).toMatchObject(steps);
  await app.setVersion("v3");
  await runs(app, { v3: 3 });
  await app.delete(ROLLOUT);
  expect(await app.find(ROLLOUT)).toBeUndefined();
  expect(await app.find(DEPLOYMENT)).toBeDefined();
});
