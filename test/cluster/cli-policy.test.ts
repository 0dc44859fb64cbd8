// The built `sluice` on workloads under a policy, for a user who has the rights of one namespace.
import { CLUSTER_ROLLOUT_POLICY, DEPLOYMENT } from "../../src/core/kinds.ts";
import { roles } from "../../src/tools/install/roles.ts";
import { loginAs } from "../support/cluster/accounts.ts";
import { expect, test } from "../support/cluster/fixtures.ts";
import { awaitsApproval, labelled, policy } from "../support/cluster/policies.ts";
import { NO_DRAIN, runs } from "../support/cluster/releases.ts";
import { sluiceReading } from "../support/cluster/sluice.ts";

const sluiceAt = sluiceReading(({ stdout, stderr }) => stdout + stderr);
const RBAC = "rbac.authorization.k8s.io";

test("a team follows, pauses and approves a chart, and detaches it with the controller down", async ({
  ownCluster,
  shared,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const { app, client, kubeconfigs, namespace } = cluster;
  const controller = await cluster.startController();
  const metadata = { name: "team" };
  const standard = policy({ steps: [{ traffic: "50%", approval: true }] });
  await client.create({ ...standard, ...CLUSTER_ROLLOUT_POLICY });
  const cart = app.sibling("cart");
  await app.apply(
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    { apiVersion: `${RBAC}/v1`, kind: "Role", metadata, rules: roles().users.approver },
    {
      apiVersion: `${RBAC}/v1`,
      kind: "RoleBinding",
      metadata,
      roleRef: { apiGroup: RBAC, kind: "Role", name: "team" },
      subjects: [{ kind: "ServiceAccount", namespace, name: "team" }],
    },
    ...[app, cart].map((each) => labelled(each.deployment({ replicas: 2, podAnnotations: NO_DRAIN }))),
    app.service(),
  );
  const team = sluiceAt(shared.bundle, await loginAs(cluster, namespace, "team"), namespace);
  const admin = sluiceAt(shared.bundle, kubeconfigs.admin, namespace);
  expect(await team("status -l sluice.dev/policy --wait")).toContain("2 of 2 rolled out");
  expect(await team("status -l no=such", 1)).toContain("matches no=such");

  await app.setVersion("v2");
  const chart = team("status -l sluice.dev/policy --wait");
  await awaitsApproval(app, 1);
  expect(await team("pause shop --reason lunch")).toContain("deployment/shop paused");
  expect(await team("approve shop")).toContain("it moves on once it is resumed");
  expect(await team("get shop")).toMatch(
    /Paused[^]*ClusterRolloutPolicy standard, in style Partition\s+Service shop[^]*pause at step 1 by .*:team: lunch/,
  );
  await team("resume shop");
  expect(await chart).toContain("2 of 2 rolled out");
  await runs(app, { v2: 2 });

  await cart.setVersion("v2");
  await awaitsApproval(cart, 1);
  await controller.child.kill("SIGKILL");
  expect(await admin("uninstall", 1)).toContain(`deployment/cart -n ${namespace}`);
  await admin("detach cart --revert");
  await runs(cart, { v1: 2 });
  expect((await cart.get(DEPLOYMENT)).spec.paused).toBeUndefined();
  expect(await team("list")).toMatch(/cart .* Detached[^]*shop .* Promoted/);
});
