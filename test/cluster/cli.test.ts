import { DETACH } from "../../src/core/keys.ts";
import { BATCH_RELEASE, DEPLOYMENT, INGRESS, RELEASE, SERVICE } from "../../src/core/kinds.ts";
import { sluiceReading } from "../support/cluster/sluice.ts";
import { expect, test } from "../support/cluster/fixtures.ts";
import { NO_DRAIN, pausedAt, runs, says } from "../support/cluster/releases.ts";

const STEPS = [{ replicas: 1, traffic: "20%" }, { replicas: "100%" }];

const sluiceAt = sluiceReading(({ code, stdout, stderr }) => (code === 1 ? stderr : stdout));

test("a user sets up, aborts, retries, finishes and undoes a release", async ({ app, kubectl, shared }) => {
  const sluice = sluiceAt(shared.bundle, shared.kubeconfig, app.namespace);
  await app.apply(app.deployment({ replicas: 2, podAnnotations: NO_DRAIN }), app.service(), app.ingress());
  await app.available();
  const manifests = (await sluice("init deploy/shop")).replace(
    "- service: shop",
    "$&\n          gracePeriodSeconds: 1",
  );
  const applied = await kubectl.run(["apply", "-f", "-"], manifests);
  expect(applied).toMatchObject({ code: 0, stderr: "" });
  await app.phase("Healthy");
  expect(await sluice("approve shop", 1)).toContain("rollout/shop has no release running");

  await app.setVersion("v2");
  const failing = sluice("status shop --wait", 2);
  await says(app, /waiting for approval/);
  const shown = await sluice("get deployment/shop");
  expect(shown).toMatch(
    /AwaitingApproval[^]*20% to the new pods[^]*new .* shop:v2 +1\/1 ready[^]*stable .* shop:v1/,
  );
  await sluice("abort shop --reason=slow\u001b[2J");
  expect(await failing).toMatch(/requested by .*: slow\\u001b\[2J/);

  await sluice("retry shop");
  await pausedAt(app, 1, 2);
  expect(await sluice(/Next: sluice (.*)/.exec(await sluice("get shop"))[1])).toContain("approved at step 1");
  expect(await sluice("status shop --wait")).toContain("passed every step, and is rolled out");
  expect(await app.versions({ ready: true })).toEqual({ v2: 2 });

  await sluice("pause shop");
  await sluice("undo shop");
  await says(app, /paused/);
  expect(await sluice("list")).toMatch(/shop +deployment\/shop +Paused +1\/2/);
  await sluice("resume shop");
  expect(await sluice("status shop --wait")).toContain("steps 1 to 2 were waived");
  await app.setVersion("v3");
  await pausedAt(app, 1, 4);
  await sluice("detach shop --finish");
  await runs(app, { v3: 2 });
  const { items } = JSON.parse(await sluice("history shop -o json"));
  expect(items.map(({ phase, log }) => [phase, ...log.map((entry) => entry.command)])).toEqual([
    ["Aborted", "abort", "retry"],
    ["Promoted", "approve"],
    ["Promoted", "undo", "resume"],
    ["Detached", "detach"],
  ]);
});

test("doctor tells that the controller is gone, and detach does without it", async ({
  ownCluster,
  shared,
}) => {
  const cluster = await ownCluster({ gateway: false });
  const { app, kubeconfigs, namespace } = cluster;
  const sluice = sluiceAt(shared.bundle, kubeconfigs.admin, namespace);
  const controller = await cluster.startController();
  const [finished, reverted] = [app, app.sibling("cart")];
  await Promise.all(
    [finished, reverted].map(async (each) => {
      const rollout = each.rollout({
        style: "partition",
        steps: STEPS,
        traffic: "ingress",
        gracePeriodSeconds: 1,
      });
      await each.apply(
        each.deployment({ replicas: 2, podAnnotations: NO_DRAIN }),
        each.service(),
        each.ingress(),
        rollout,
      );
      await each.available();
      await each.phase("Healthy");
      await each.setVersion("v2");
      await each.step(1);
    }),
  );
  expect(await sluice("doctor")).toMatch(/ok +Controller/);

  await controller.child.kill("SIGKILL");
  expect(await sluice("doctor", 2)).toMatch(/failed +Controller/);
  expect(JSON.parse(await sluice("approve cart --timeout 0 -o json", 3)).result).toBe("kept");
  // One that is cut short goes on where it stopped.
  expect(await sluice("detach cart --revert --timeout 1s", 1)).toContain("run the command again");
  await Promise.all([sluice("detach shop --finish"), sluice("detach cart --revert")]);
  await Promise.all([runs(finished, { v2: 2 }), runs(reverted, { v1: 2 })]);
  const names = async (kind) => (await app.list(kind)).map(({ metadata }) => metadata.name);
  expect(await Promise.all([SERVICE, INGRESS, RELEASE, BATCH_RELEASE].map(names))).toEqual([
    ["cart", "shop"],
    ["cart", "shop"],
    [],
    [],
  ]);
  for (const each of [finished, reverted]) {
    const { metadata, spec } = await each.get(DEPLOYMENT);
    expect(spec).toMatchObject({ strategy: each.deployment().spec.strategy });
    expect(metadata.annotations[DETACH]).toBe("true");
    expect((await each.get(SERVICE)).spec.selector).toEqual({ app: each.name });
  }
  await reverted.setVersion("v3");
  await runs(reverted, { v3: 2 });

  await cluster.startController();
  await Promise.all([finished.phase("Healthy"), reverted.phase("Healthy")]);
  expect(await names(RELEASE)).toEqual([]);
});
