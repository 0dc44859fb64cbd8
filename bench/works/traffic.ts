import { Load, type Tally } from "../../src/playground/load.ts";
import { ingress, type RolloutOptions, service } from "../../src/playground/manifests.ts";
import { SHOP_REPLICAS, SHOP_STEPS, untilServed } from "../../src/playground/shop.ts";
import { sluice } from "../contender.ts";
import { Deployments, type Timing } from "../deployments.ts";
import { asRollout } from "../method.ts";
import { print, writeTable } from "../report.ts";
import { Rig } from "../rig.ts";
import type { Work } from "./work.ts";

const GATEWAY = { gateway: true };

const CANARY: RolloutOptions = {
  steps: SHOP_STEPS.map((step) => ({ ...step, pause: { duration: 0 } })),
  traffic: "ingress",
  gracePeriodSeconds: 3,
};

export const traffic: Work = async ({ peer }) => {
  const [plain, ours] = await Rig.with(
    sluice(),
    async (rig) => [await underLoad(rig, "plain"), await underLoad(rig, "stepped", CANARY)] as const,
    GATEWAY,
  );
  print(...writeTable(ours.writes));
  const theirs = peer && (await Rig.with(peer, (rig) => underLoad(rig, "stepped", CANARY), GATEWAY));
  return [
    { name: "seconds", value: ours.seconds },
    { name: "writes", value: ours.writes.length },
    { name: `failed requests, of ${ours.total}`, value: ours.failed, atMost: 0 },
    { name: `failed requests, plain, of ${plain.total}`, value: plain.failed },
    ...(theirs
      ? [
          { name: "seconds, peer", value: theirs.seconds },
          { name: "writes, peer", value: theirs.writes.length },
          { name: `failed requests, peer, of ${theirs.total}`, value: theirs.failed },
          { name: "times as fast as the peer", value: theirs.seconds / ours.seconds, atLeast: 2.5 },
        ]
      : []),
  ];
};

async function underLoad(rig: Rig, namespace: string, plan?: RolloutOptions): Promise<Timing & Tally> {
  const method = plan && asRollout(plan);
  const deployments = new Deployments(rig, { namespace, count: 1, replicas: SHOP_REPLICAS, method });
  const [app] = deployments.apps;
  await deployments.deploy([service(app), ingress(app)]);
  const target = { port: rig.cluster.gatewayPort, host: app.host };
  await untilServed(target);

  const load = new Load(target, { perSecond: 100, maxSeconds: 600 });
  rig.sandbox.defer(() => load.stop());
  const timing = await deployments.timeRelease();
  return { ...timing, ...(await load.stop()) };
}
