// npm run replay -- [scenarios] [first seed]

import { CLUSTER_PROGRAMS, startCluster } from "../../src/playground/cluster/cluster.ts";
import { startController } from "../../src/playground/cluster/controller.ts";
import { installCrds } from "../../src/playground/cluster/crds.ts";
import { GATEWAY_API_CRDS } from "../../src/playground/cluster/gateway-api.ts";
import { installPrograms } from "../../src/playground/programs/install.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import type { KubeClient } from "../../src/runtime/kube/client.ts";
import { messageOf } from "../../src/runtime/kube/errors.ts";
import { ROUTE_KINDS, SCRIPTS } from "../model/cluster/routers.ts";
import { PLAIN } from "../model/families/rollout/scenario.ts";
import { print } from "../model/search.ts";
import { buildBundle } from "../support/cluster/bundle.ts";
import { serveOpenKinds } from "../support/cluster/open-crds.ts";
import { Performance } from "./perform.ts";
import { comparable, record } from "./recording.ts";

const AT_ONCE = 15;

/** The controller has the settings that the model gives it. */
async function startStage(sandbox: Sandbox): Promise<KubeClient> {
  const programs = await installPrograms(CLUSTER_PROGRAMS, { progress: console.log });
  const [{ client, kubeconfigs }, bundle] = await Promise.all([
    startCluster(sandbox, programs, { gateway: false, drainSeconds: 0.2 }),
    buildBundle(sandbox.path("dist")),
  ]);
  await installCrds(client, GATEWAY_API_CRDS);
  await serveOpenKinds(
    client,
    ROUTE_KINDS.filter(({ apiVersion }) => !apiVersion.includes(".k8s.io/")),
  );
  const { namespace } = SCRIPTS.metadata;
  await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  await client.create(SCRIPTS);
  await startController(sandbox, {
    bundle,
    kubeconfig: kubeconfigs.sluice,
    args: ["--history-limit=2", "--partition-percent-limit=100"],
    env: { POD_NAMESPACE: namespace },
  });
  return client;
}

async function agrees(client: KubeClient, seed: number): Promise<boolean> {
  const scenario = comparable(seed);
  const title = `Seed ${seed} (${scenario.style}, ${scenario.traffic})`;
  let difference: string | undefined;
  try {
    const scenes = record(scenario);
    difference = await new Performance(client, `seed-${seed}`, scenario).play(scenes);
    if (!difference) console.log(`${title} agrees at all ${scenes.length} rests`);
  } catch (error) {
    difference = messageOf(error);
  }
  if (difference) console.log(`${title} differs:\n${print(scenario, PLAIN)}\n${difference}`);
  return !difference;
}

const [count = 15, first = 1, ...rest] = process.argv.slice(2).map(Number);
if (rest.length > 0 || ![count, first].every((value) => Number.isSafeInteger(value) && value > 0)) {
  console.error("Usage: npm run replay -- [scenarios] [first seed], both whole numbers above 0");
  process.exit(2);
}

const sandbox = new Sandbox();
try {
  const client = await startStage(sandbox);
  let [started, differing] = [0, 0];
  const work = async () => {
    while (started < count) if (!(await agrees(client, first + started++))) differing++;
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  console.log(`${count} scenarios, ${differing} differ`);
  process.exitCode = Number(differing > 0);
} finally {
  await sandbox.close();
}
