import { UNAPPROVED } from "../../src/core/keys.ts";
import { ROLLOUT } from "../../src/core/kinds.ts";
import { eventually, expect, test } from "../support/cluster/fixtures.ts";
import { install, KINDS, settled, stays } from "../support/cluster/kinds.ts";
import { command, runsReady } from "../support/cluster/releases.ts";

const STEPS = [{ replicas: 1 }, { replicas: 3 }];

const imageOf = async (app, kind) => (await app.get(kind)).spec.template.spec.containers[0].image;

async function deleteRollout(app) {
  await app.delete(ROLLOUT);
  await eventually(async () => !(await app.find(ROLLOUT)));
}

test.for(["StatefulSet", "CloneSet"])(
  "an aborted %s keeps its template, and gives it no pod until a retry",
  async (name, { workspace, defer }) => {
    const { app, deploy, pausedAt } = await install({ workspace, defer }, KINDS[name], STEPS);
    await deploy("v2");
    await pausedAt(1, { v1: 2, v2: 1 });
    await command(app, { abort: {} });
    await runsReady(app, { v1: 3 });
    expect(await imageOf(app, KINDS[name])).toBe("shop:v2");
    await command(app, { retry: {} });
    await pausedAt(1, { v1: 2, v2: 1 });

    await command(app, { abort: {} });
    await runsReady(app, { v1: 3 });
    await deploy("v2", { replicas: 4 });
    await runsReady(app, { v1: 4 });
    await deleteRollout(app);
    await deploy("v2", { replicas: 5 });
    await runsReady(app, { v1: 5 });
  },
);

test.for([
  ["DaemonSet", 1],
  ["Advanced DaemonSet", 1],
  ["StatefulSet", 3],
  ["CloneSet", 3],
] as const)(
  "%s, aborted with %i released, gets its template back, and the revision stays rejected",
  async ([name, replicas], { workspace, defer }) => {
    const kind = KINDS[name];
    const { app, deploy, ended } = await install({ workspace, defer }, kind, [{ replicas }]);
    await deploy("v2");
    await app.step(1);
    await settled(app, kind);
    await command(app, { abort: {} });
    await ended({ v1: 3 }, false, [UNAPPROVED]);
    expect(await imageOf(app, kind)).toBe("shop:v1");

    await deploy("v2");
    await app.step(1, "Aborted");
    await stays(app, { v1: 3 });
    await deleteRollout(app);
    const [pod] = await app.pods();
    await app.delete(pod, pod.metadata.name);
    await runsReady(app, { v1: 3 });
  },
);

test("a newer revision ends an abort", async ({ workspace, defer }) => {
  const { app, deploy, pausedAt } = await install({ workspace, defer }, KINDS.StatefulSet, STEPS);
  await deploy("v2-missing");
  await eventually(async () => "v2-missing" in (await app.versions()));
  await command(app, { abort: {} });
  await runsReady(app, { v1: 3 });
  await deploy("v3");
  await pausedAt(1, { v1: 2, v3: 1 });
});
