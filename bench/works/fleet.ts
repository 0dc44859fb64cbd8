import { sluice } from "../contender.ts";
import { BATCHES, Deployments, timeRelease, type Timing } from "../deployments.ts";
import { gained, quantileBound, type Sample, total } from "../metrics.ts";
import { cpuLine, type Figure, print, writeTable } from "../report.ts";
import { Rig } from "../rig.ts";
import type { Settings, Work } from "./work.ts";

const REPLICAS = 4;
const ADMISSION = "sluice_admission_duration_seconds";

interface FleetRun extends Timing {
  peakMiB: number;
  /** What the controller's counters gained. */
  metrics: Sample[];
}

/** The larger fleet is compared with the smaller of the same run. */
let smaller: Promise<{ ours: FleetRun; plain: Timing }> | undefined;

function smallerFleet({ fleetSize: count, profile }: Settings): NonNullable<typeof smaller> {
  return (smaller ??= Rig.with(sluice(profile ? { PROFILE_FILE: profile } : undefined), async (rig) => {
    const plain = await timeRelease(rig, { namespace: "plain", count, replicas: REPLICAS });
    print(`plain: ${cpuLine(plain.cpuSeconds)}`);
    return { plain, ours: await releaseFleet(rig, count, () => profile && rig.signalProbe()) };
  }));
}

export const fleet: Work = async (settings) => {
  const { ours, plain } = await smallerFleet(settings);
  const { peer, fleetSize } = settings;
  const theirs = peer && (await Rig.with(peer, (rig) => releaseFleet(rig, fleetSize)));
  const admissions = ours.metrics.filter(({ labels }) => !labels.includes('webhook="convert"'));
  return [
    ...figuresOf(ours),
    { name: "seconds, plain", value: plain.seconds },
    { name: "times as long as plain", value: ours.seconds / plain.seconds, atMost: 3 },
    { name: "passes", value: total(ours.metrics, "sluice_pass_duration_seconds_count") },
    {
      name: `ms within which 99% of ${total(admissions, `${ADMISSION}_count`)} admissions end`,
      value: 1000 * quantileBound(admissions, ADMISSION, 0.99),
      atMost: 10,
    },
    ...(theirs
      ? [
          ...figuresOf(theirs).map(({ name, value }) => ({ name: `${name}, peer`, value })),
          { name: "times as fast as the peer", value: theirs.seconds / ours.seconds, atLeast: 6 },
          {
            name: "share of the peer's CPU",
            value: ours.cpuSeconds.controller / theirs.cpuSeconds.controller,
            atMost: 0.25,
          },
        ]
      : []),
  ];
};

export const large: Work = async (settings) => {
  const { ours: small } = await smallerFleet(settings);
  return Rig.with(sluice(), async (rig) => {
    const run = await releaseFleet(rig, 10 * settings.fleetSize);
    return [
      ...figuresOf(run, 300),
      { name: "times as long as a tenth of it", value: run.seconds / small.seconds, atMost: 15 },
    ];
  });
};

async function releaseFleet(rig: Rig, count: number, atEachEnd?: () => unknown): Promise<FleetRun> {
  const layout = { namespace: "stepped", count, replicas: REPLICAS, plan: BATCHES };
  const deployments = await new Deployments(rig, layout).deploy();
  const before = await rig.metrics();
  atEachEnd?.();
  const timing = await deployments.timeRelease();
  atEachEnd?.();
  const metrics = gained(before, await rig.metrics());
  print(`${count} releases: ${cpuLine(timing.cpuSeconds)}`, ...writeTable(timing.writes));
  return { ...timing, metrics, peakMiB: rig.peakMiB() };
}

function figuresOf({ seconds, cpuSeconds, peakMiB, writes }: FleetRun, mostMiB?: number): Figure[] {
  return [
    { name: "seconds", value: seconds },
    { name: "CPU seconds", value: cpuSeconds.controller },
    { name: "peak MiB", value: peakMiB, atMost: mostMiB },
    { name: "writes", value: writes.length },
  ];
}
