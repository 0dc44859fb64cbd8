import { messageOf } from "../../src/runtime/kube/errors.ts";
import { certificateExpiry, handover } from "./admission-faults.ts";
import { apiServerRestart, compaction } from "./control-plane-faults.ts";
import { frozenLeader, kill } from "./process-faults.ts";
import { control, serverErrors, silentConnection, silentWatch, throttling } from "./request-faults.ts";
import { LOCK, type Rig } from "./rig.ts";
import { type Fault, type Result, Trial } from "./trial.ts";

/** Faults that follow one another. */
type Lane = Record<string, Fault>;

/** These share one replica, side by side: the silent watch mostly waits, and no other fault touches its namespace. */
const SHARING: Lane[] = [
  { control, "silent-watch": silentWatch },
  { compaction, throttling, "server-errors": serverErrors },
];

/** Each of these starts its own replicas. The restart is last, since every client takes a while to get over it. */
const ALONE: Lane = {
  "silent-connection": silentConnection,
  kill,
  "frozen-leader": frozenLeader,
  handover,
  certificate: certificateExpiry,
  "api-server-restart": apiServerRestart,
};

export const FAULT_NAMES = [...SHARING, ALONE].flatMap((lane) => Object.keys(lane));

export async function runFaults(rig: Rig, names: string[], report: (result: Result) => void): Promise<void> {
  const chosen = (lane: Lane) => Object.entries(lane).filter(([name]) => names.includes(name));
  const lanes = SHARING.map(chosen);
  if (lanes.flat().length > 0) {
    await rig.replicas.start();
    await Promise.all(
      lanes.map(async (lane) => {
        for (const [name, fault] of lane) report(await new Trial(rig, name).run(fault));
      }),
    );
    await clear(rig);
  }
  for (const [name, fault] of chosen(ALONE)) {
    const result = await new Trial(rig, name).run(fault);
    await clear(rig).catch((error) => result.misses.push(messageOf(error)));
    report(result);
  }
}

/** The next replica need not wait for the lease to expire. */
async function clear({ replicas, cluster }: Rig): Promise<void> {
  await replicas.clear().finally(() => cluster.client.delete(LOCK));
}
