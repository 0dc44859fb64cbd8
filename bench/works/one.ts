import { type Contender, sluice } from "../contender.ts";
import { BATCHES, timeRelease, type Timing } from "../deployments.ts";
import { median, print, writeTable } from "../report.ts";
import { Rig } from "../rig.ts";
import type { Work } from "./work.ts";

export const ONE = { count: 1, replicas: 10 };

/** The peer's times hardly vary, since it sleeps through most of them. */
const PEER_ROUNDS = 3;

export const one: Work = async ({ rounds, peer }) => {
  const ours = await measure(sluice(), rounds);
  const theirs = peer && (await measure(peer, Math.min(rounds, PEER_ROUNDS)));
  return [
    { name: "seconds", value: ours.seconds },
    { name: "seconds, plain", value: ours.plain },
    { name: "times as long as plain", value: ours.seconds / ours.plain, atMost: 3 },
    { name: "writes", value: ours.writes, atMost: 70 },
    ...(theirs
      ? [
          { name: "seconds, peer", value: theirs.seconds },
          { name: "writes, peer", value: theirs.writes },
          { name: "times as fast as the peer", value: theirs.seconds / ours.seconds, atLeast: 8 },
        ]
      : []),
  ];
};

/** The median times, and the writes of the round with the most. */
function measure(
  contender: Contender,
  rounds: number,
): Promise<Record<"seconds" | "plain" | "writes", number>> {
  return Rig.with(contender, async (rig) => {
    const plain: Timing[] = [];
    const stepped: Timing[] = [];
    for (let round = 1; round <= rounds; round++) {
      const control = await timeRelease(rig, { ...ONE, namespace: `plain-${round}` });
      const release = await timeRelease(rig, { ...ONE, namespace: `stepped-${round}`, plan: BATCHES });
      const times = `${contender.name} ${release.seconds.toFixed(2)} s, plain ${control.seconds.toFixed(2)} s`;
      print(`round ${round}: ${times}, ${release.writes.length} writes`);
      plain.push(control);
      stepped.push(release);
    }
    const medianOf = (timings: Timing[]): number => median(timings.map(({ seconds }) => seconds));
    const { writes } = stepped.reduce((most, next) =>
      next.writes.length > most.writes.length ? next : most,
    );
    print(...writeTable(writes));
    return { seconds: medianOf(stepped), plain: medianOf(plain), writes: writes.length };
  });
}
