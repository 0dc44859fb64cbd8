import { POD } from "../../src/core/kinds.ts";
import { deployment } from "../../src/playground/manifests.ts";
import { NODES } from "../../src/playground/nodes/scheduler.ts";
import { namespaceNamed } from "../../test/conformance/manifests.ts";
import { Census } from "../census.ts";
import { type Contender, sluice } from "../contender.ts";
import { inTurns, timeRelease } from "../deployments.ts";
import { AS_ROLLOUT } from "../method.ts";
import { Rig } from "../rig.ts";
import { ONE } from "./one.ts";
import type { Work } from "./work.ts";

const UNRELATED_PODS = 10_000;

export const memory: Work = async ({ peer }) => {
  const ours = await peaks(sluice());
  const theirs = peer && (await peaks(peer));
  return [
    { name: "peak MiB beside no other pod", value: ours.alone },
    { name: `peak MiB beside ${UNRELATED_PODS} pods`, value: ours.crowded, atMost: 120 },
    { name: "percent more", value: 100 * (ours.crowded / ours.alone - 1), atMost: 10 },
    ...(theirs
      ? [
          { name: "peak MiB beside no other pod, peer", value: theirs.alone },
          { name: `peak MiB beside ${UNRELATED_PODS} pods, peer`, value: theirs.crowded },
        ]
      : []),
  ];
};

function peaks(contender: Contender): Promise<{ alone: number; crowded: number }> {
  return Rig.with(contender, async (rig) => {
    const peakOver = async (namespace: string): Promise<number> => {
      await rig.restartController();
      await timeRelease(rig, { ...ONE, namespace, method: AS_ROLLOUT });
      return rig.peakMiB();
    };
    const alone = await peakOver("alone");
    for (const namespace of ["crowded", "elsewhere"]) await addPods(rig, namespace, UNRELATED_PODS / 2);
    return { alone, crowded: await peakOver("crowded") };
  });
}

async function addPods(rig: Rig, namespace: string, count: number): Promise<void> {
  const { client } = rig.cluster;
  const { metadata, spec } = deployment({ namespace, name: "unrelated", host: "" }).spec.template;
  const census = new Census(rig, namespace);
  await client.apply(namespaceNamed(namespace));
  const pods = Array.from({ length: count }, (_, index) => ({
    ...POD,
    metadata: { ...metadata, namespace, name: `unrelated-${index}` },
    spec: { ...spec, nodeName: NODES[index % NODES.length]?.name },
  }));
  await inTurns(pods, (pod) => client.create(pod));
  await census.until("the unrelated pods to start", () => census.count("ready v1") === count);
  census.stop();
}
