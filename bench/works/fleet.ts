import { sluice } from "../contender.ts";
import { Deployments, timeRelease } from "../deployments.ts";
import { AS_ROLLOUT, type Method, UNDER_POLICY } from "../method.ts";
import { gained, quantileBound, type Sample, total } from "../metrics.ts";
import { cpuLine, type Figure, print, table, writeTable } from "../report.ts";
import { Rig } from "../rig.ts";
import { againstArgo, type Cost, type Entrant, measureAll, type Settings, type Work } from "./work.ts";

const REPLICAS = 4;
const ADMISSION = "sluice_admission_duration_seconds";

interface FleetRun extends Cost {
  peakMiB: number;
  /** What the controller's counters gained. */
  metrics: Sample[];
}

type BesidePlain = FleetRun & { name: string; plainSeconds: number };

export const fleet: Work = async (settings) => {
  const all = await measureAll(settings, (entrant) => afterPlain(entrant, settings));
  const { policy, rollout, peer } = all;
  print(
    ...table([policy, all.argo, rollout, peer], {
      seconds: (each) => each.seconds,
      "seconds, plain": (each) => each.plainSeconds,
      "CPU seconds": (each) => each.cpuSeconds,
      "writes for each release": (each) => each.writes / settings.fleetSize,
      "peak MiB": (each) => each.peakMiB,
    }),
  );
  return [
    ...againstArgo(all),
    { name: "policy: peak MiB", value: policy.peakMiB, atMost: 120 },
    ...countedBySluice(policy),
    { name: "Rollout: times as long as plain", value: rollout.seconds / rollout.plainSeconds, atMost: 3 },
    ...countedBySluice(rollout),
    ...(peer
      ? [
          { name: "Rollout: times as fast as Kruise", value: peer.seconds / rollout.seconds, atLeast: 6 },
          {
            name: "Rollout: share of Kruise's CPU",
            value: rollout.cpuSeconds / peer.cpuSeconds,
            atMost: 0.25,
          },
        ]
      : []),
  ];
};

export const large: Work = async ({ fleetSize }) => {
  const small = await Rig.with(sluice(), (rig) => releaseFleet(rig, AS_ROLLOUT, fleetSize));
  const run = await Rig.with(sluice(), (rig) => releaseFleet(rig, AS_ROLLOUT, 10 * fleetSize));
  return [
    { name: "seconds", value: run.seconds },
    { name: "CPU seconds", value: run.cpuSeconds },
    { name: "peak MiB", value: run.peakMiB, atMost: 300 },
    { name: "writes", value: run.writes },
    { name: "times as long as a tenth of it", value: run.seconds / small.seconds, atMost: 15 },
  ];
};

/** Every controller's cluster has had the same plain update before. */
function afterPlain({ name, contender, method }: Entrant, settings: Settings): Promise<BesidePlain> {
  const { fleetSize: count } = settings;
  const profile = method === UNDER_POLICY ? settings.profile : undefined;
  return Rig.with(profile ? sluice({ PROFILE_FILE: profile }) : contender, async (rig) => {
    const plain = await timeRelease(rig, { namespace: "plain", count, replicas: REPLICAS });
    print(name, `plain: ${cpuLine(plain.cpuSeconds)}`);
    const run = await releaseFleet(rig, method, count, () => profile && rig.signalProbe());
    return { ...run, name, plainSeconds: plain.seconds };
  });
}

async function releaseFleet(
  rig: Rig,
  method: Method,
  count: number,
  atEachEnd?: () => unknown,
): Promise<FleetRun> {
  const layout = { namespace: "stepped", count, replicas: REPLICAS, method };
  const deployments = await new Deployments(rig, layout).deploy();
  const before = await rig.metrics();
  atEachEnd?.();
  const { seconds, cpuSeconds, writes } = await deployments.timeRelease();
  atEachEnd?.();
  const peakMiB = rig.peakMiB();
  const metrics = gained(before, await rig.metrics());
  print(`${count} releases: ${cpuLine(cpuSeconds)}`, ...writeTable(writes));
  return { seconds, cpuSeconds: cpuSeconds.controller, writes: writes.length, metrics, peakMiB };
}

function countedBySluice({ name, metrics }: BesidePlain): Figure[] {
  const admissions = metrics.filter(({ labels }) => !labels.includes('webhook="convert"'));
  return [
    { name: `${name}: passes`, value: total(metrics, "sluice_pass_duration_seconds_count") },
    {
      name: `${name}: ms within which 99% of ${total(admissions, `${ADMISSION}_count`)} reviews end`,
      value: 1000 * quantileBound(admissions, ADMISSION, 0.99),
      atMost: 10,
    },
  ];
}
