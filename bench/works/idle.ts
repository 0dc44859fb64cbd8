import { setTimeout as sleep } from "node:timers/promises";
import { sluice } from "../contender.ts";
import { Deployments } from "../deployments.ts";
import { AS_ROLLOUT } from "../method.ts";
import { gained, total } from "../metrics.ts";
import { Rig } from "../rig.ts";
import type { Work } from "./work.ts";

/** An idle controller works in rare bursts, as when it renews its watches. A minute would hit or miss them. */
const SECONDS = 300;
const REQUESTS = "sluice_kube_requests_total";
const WRITES = /verb="(create|update|patch|delete|evict)",kind="(?!Lease")/;

export const idle: Work = ({ fleetSize }) =>
  Rig.with(sluice(), async (rig) => {
    const layout = { namespace: "idle", count: 10 * fleetSize, replicas: 1, method: AS_ROLLOUT };
    (await new Deployments(rig, layout).deploy()).census.stop();
    const [counted, used] = [await rig.metrics(), rig.cpuSeconds().controller];
    await sleep(SECONDS * 1000);
    const seconds = rig.cpuSeconds().controller - used;
    const requests = gained(counted, await rig.metrics());
    return [
      { name: "percent of a core", value: (100 * seconds) / SECONDS, atMost: 1 },
      { name: "writes but the lease", value: total(requests, REQUESTS, WRITES), atMost: 0 },
      { name: "requests", value: total(requests, REQUESTS) },
    ];
  });
