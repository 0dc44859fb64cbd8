// Which passes an object brings, as the watches of the real controllers decide it.

import {
  mayBeAnnotated,
  reconcileAnnotatedDeployment,
} from "../../../src/apis/kruise/annotated-deployment.ts";
import { reconcileBatchRelease } from "../../../src/apis/kruise/batch-release/reconcile.ts";
import { isView } from "../../../src/apis/kruise/rollout/batch-view.ts";
import { reconcileRollout } from "../../../src/apis/kruise/rollout/reconcile.ts";
import { reconcileTrafficRouting } from "../../../src/apis/kruise/traffic-routing.ts";
import { reconcileKusionStackRollout } from "../../../src/apis/kusionstack/rollout.ts";
import { reconcileRun, runKeyOf } from "../../../src/apis/kusionstack/run.ts";
import { reconcileTopology } from "../../../src/apis/kusionstack/topology.ts";
import { reconcileHandover } from "../../../src/apis/sluice/handover/reconcile.ts";
import { needsSweep, sweepWorkload } from "../../../src/apis/sweep.ts";
import {
  BATCH_RELEASE,
  DEPLOYMENT,
  HANDOVER,
  RELEASE,
  ROLLOUT,
  TRAFFIC_ROUTING,
} from "../../../src/core/kinds.ts";
import { WORKLOAD_TYPE } from "../../../src/core/kruise-keys.ts";
import { KUSIONSTACK_ROLLOUT, ROLLOUT_RUN, TRAFFIC_TOPOLOGY } from "../../../src/core/kusionstack-keys.ts";
import { type Kind, sameKind } from "../../../src/core/objects.ts";
import type { News } from "../cache.ts";
import type { Reconciler } from "../sluice.ts";
import { NAMESPACE } from "../world.ts";

const FRONT_ENDS: [Kind, (key, environment) => any][] = [
  [ROLLOUT, reconcileRollout],
  [BATCH_RELEASE, reconcileBatchRelease],
  [TRAFFIC_ROUTING, reconcileTrafficRouting],
  [HANDOVER, reconcileHandover],
  [KUSIONSTACK_ROLLOUT, reconcileKusionStackRollout],
  [ROLLOUT_RUN, reconcileRun],
  [TRAFFIC_TOPOLOGY, reconcileTopology],
];

export function loopsFor(object, _scenario, { old }: News): Record<string, Reconciler> {
  const { name, deletionTimestamp } = object.metadata;
  if (sameKind(object, RELEASE)) {
    const run = runKeyOf(object);
    return run ? frontEnd(ROLLOUT_RUN, run.name) : frontEnd(object.spec.owner, object.spec.owner.name);
  }
  if (sameKind(object, DEPLOYMENT)) {
    return {
      ...(needsSweep(object, old) && sweeper(DEPLOYMENT, name)),
      ...(mayBeAnnotated(object.metadata) && annotated(name)),
    };
  }
  // Of the other kinds, only labelled workloads are watched.
  if (object.spec?.template && object.metadata.labels?.[WORKLOAD_TYPE])
    return needsSweep(object, old) ? sweeper(object, name) : {};
  if (sameKind(object, BATCH_RELEASE) && isView(object)) return frontEnd(ROLLOUT, name);
  const letsGo = sameKind(object, ROLLOUT) && (deletionTimestamp || object.spec.disabled);
  return {
    ...frontEnd(object, name),
    ...(letsGo && sweeper(object.spec.workloadRef, object.spec.workloadRef.name)),
  };
}

function frontEnd({ apiVersion, kind }: Kind, name: string): Record<string, Reconciler> {
  const [, reconcile] = FRONT_ENDS.find(([each]) => sameKind(each, { apiVersion, kind })) ?? [];
  const key = { namespace: NAMESPACE, name, ...(kind === ROLLOUT_RUN.kind && { kind }) };
  return reconcile ? { [`${apiVersion} ${kind} ${name}`]: (environment) => reconcile(key, environment) } : {};
}

function sweeper({ apiVersion, kind }: Kind, name: string): Record<string, Reconciler> {
  return {
    [`sweep ${name}`]: (environment) =>
      sweepWorkload({ apiVersion, kind, namespace: NAMESPACE, name }, environment),
  };
}

function annotated(name: string): Record<string, Reconciler> {
  const reconcile: Reconciler = ({ snapshot }) => {
    const deployment = snapshot.get<any>({ ...DEPLOYMENT, namespace: NAMESPACE, name });
    return deployment && mayBeAnnotated(deployment.metadata)
      ? { writes: reconcileAnnotatedDeployment(deployment, snapshot) }
      : { done: true };
  };
  return { [`annotated ${name}`]: reconcile };
}
