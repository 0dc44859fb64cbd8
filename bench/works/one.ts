import { timeRelease, type Timing } from "../deployments.ts";
import { median, print, table, writeTable } from "../report.ts";
import { Rig } from "../rig.ts";
import { againstArgo, type Cost, type Entrant, measureAll, type Work } from "./work.ts";

export const ONE = { count: 1, replicas: 10 };

/** The times of Kruise Rollouts hardly vary, since it sleeps through most of them. */
const PEER_ROUNDS = 3;

interface Rounds extends Cost {
  name: string;
  plainSeconds: number;
}

export const one: Work = async (settings) => {
  const { rounds } = settings;
  const all = await measureAll(settings, (entrant) =>
    measure(entrant, entrant.contender === settings.peer ? Math.min(rounds, PEER_ROUNDS) : rounds),
  );
  const { rollout, peer } = all;
  print(
    ...table([all.policy, all.argo, rollout, peer], {
      seconds: (each) => each.seconds,
      "seconds, plain": (each) => each.plainSeconds,
      "CPU seconds": (each) => each.cpuSeconds,
      writes: (each) => each.writes,
    }),
  );
  return [
    ...againstArgo(all),
    { name: "Rollout: times as long as plain", value: rollout.seconds / rollout.plainSeconds, atMost: 3 },
    { name: "Rollout: writes", value: rollout.writes, atMost: 70 },
    ...(peer
      ? [{ name: "Rollout: times as fast as Kruise", value: peer.seconds / rollout.seconds, atLeast: 8 }]
      : []),
  ];
};

/** The median times, and the writes of the round with the most. */
function measure({ name, contender, method }: Entrant, rounds: number): Promise<Rounds> {
  return Rig.with(contender, async (rig) => {
    const plain: Timing[] = [];
    const stepped: Timing[] = [];
    for (let round = 1; round <= rounds; round++) {
      const control = await timeRelease(rig, { ...ONE, namespace: `plain-${round}` });
      const release = await timeRelease(rig, { ...ONE, namespace: `stepped-${round}`, method });
      const times = `${release.seconds.toFixed(2)} s, plain ${control.seconds.toFixed(2)} s`;
      const cpu = `${release.cpuSeconds.controller.toFixed(2)} s of CPU`;
      print(`${name}, round ${round}: ${times}, ${cpu}, ${release.writes.length} writes`);
      plain.push(control);
      stepped.push(release);
    }
    const { writes } = stepped.reduce((most, next) =>
      next.writes.length > most.writes.length ? next : most,
    );
    print(...writeTable(writes));
    return {
      name,
      seconds: median(stepped.map(({ seconds }) => seconds)),
      plainSeconds: median(plain.map(({ seconds }) => seconds)),
      cpuSeconds: median(stepped.map(({ cpuSeconds }) => cpuSeconds.controller)),
      writes: writes.length,
    };
  });
}
