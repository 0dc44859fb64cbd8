import { reconcileKusionStackRollout } from "../../apis/kusionstack/rollout.ts";
import { reconcileRun, type RunKey } from "../../apis/kusionstack/run.ts";
import { reconcileTopology } from "../../apis/kusionstack/topology.ts";
import { keyOf } from "../../core/actions.ts";
import {
  KUSIONSTACK_ROLLOUT,
  ROLLOUT_RUN,
  SCALE_RUN,
  TRAFFIC_TOPOLOGY,
} from "../../core/kusionstack-keys.ts";
import type { ObjectCache } from "../kube/cache/cache.ts";
import { Controller, type Runtime } from "./controller.ts";

export const KUSIONSTACK_KINDS = [KUSIONSTACK_ROLLOUT, ROLLOUT_RUN, SCALE_RUN, TRAFFIC_TOPOLOGY];

export interface KusionStackControllers {
  runs: Controller<RunKey>;
  stop(): Promise<void>;
}

export function kusionStackControllers(
  runtime: Runtime,
  watch: ObjectCache["watch"],
): KusionStackControllers {
  const rollouts = new Controller("kusionstack-rollout", reconcileKusionStackRollout, runtime);
  const runs = new Controller("kusionstack-run", reconcileRun, runtime);
  const topologies = new Controller("traffictopology", reconcileTopology, runtime);
  const unwatch = [
    watch(KUSIONSTACK_ROLLOUT, (rollout) => rollouts.add(keyOf(rollout))),
    ...[ROLLOUT_RUN, SCALE_RUN].map((kind) =>
      watch(kind, (run) => runs.add({ ...keyOf(run), kind: kind.kind })),
    ),
    watch(TRAFFIC_TOPOLOGY, (topology) => topologies.add(keyOf(topology))),
  ];
  return {
    runs,
    async stop() {
      for (const stop of unwatch) stop();
      await Promise.all([rollouts, runs, topologies].map((controller) => controller.stop()));
    },
  };
}
