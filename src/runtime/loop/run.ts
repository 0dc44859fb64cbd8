import { once, setMaxListeners } from "node:events";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import { isOn } from "../../apis/groups.ts";
import { mayBeAnnotated, reconcileAnnotatedDeployment } from "../../apis/kruise/annotated-deployment.ts";
import { reconcileBatchRelease } from "../../apis/kruise/batch-release/reconcile.ts";
import { isView } from "../../apis/kruise/rollout/batch-view.ts";
import { reconcileRollout } from "../../apis/kruise/rollout/reconcile.ts";
import type { BatchRelease } from "../../apis/kruise/schema/batch-release.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import { reconcileTrafficRouting } from "../../apis/kruise/traffic-routing.ts";
import { runKeyOf } from "../../apis/kusionstack/run.ts";
import { reconcileGuard } from "../../apis/sluice/guard-status.ts";
import { reconcileHandover } from "../../apis/sluice/handover/reconcile.ts";
import { needsSweep, sweepWorkload } from "../../apis/sweep.ts";
import { type Actions, type Key, keyOf } from "../../core/actions.ts";
import {
  BATCH_RELEASE,
  CLUSTER_ROLLOUT_GUARD,
  type Deployment,
  DEPLOYMENT,
  HANDOVER,
  RELEASE,
  ROLLOUT,
  ROLLOUT_GUARD,
  TRAFFIC_ROUTING,
  WORKLOAD_PROFILE,
} from "../../core/kinds.ts";
import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { ROLLOUT_RUN } from "../../core/kusionstack-keys.ts";
import { type Kind, type ObjectRef, refOf, sameKind } from "../../core/objects.ts";
import type { Shard } from "../../core/shard.ts";
import type { Environment } from "../../release/environment.ts";
import { deliverNotifications } from "../../release/notifications/deliver.ts";
import { isOpen } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { needsScrub, scrubRelease } from "../../release/scrub.ts";
import { POLICY_RULES } from "../admission/workloads/hold-policy/rules.ts";
import { labelled } from "../admission/shards.ts";
import type { Members } from "../clusters/members.ts";
import type { ObjectCache, SharedKind } from "../kube/cache/cache.ts";
import type { KubeClient } from "../kube/client.ts";
import type { Leadership } from "../kube/election/leader.ts";
import { ScriptHost } from "../lua/host.ts";
import { createCaller } from "../outbound/caller.ts";
import type { Destinations } from "../outbound/destinations.ts";
import { ownAddresses } from "../outbound/own-addresses.ts";
import { sealingKey } from "../outbound/sealing-key.ts";
import type { Send } from "./calls.ts";
import { Controller, type Runtime } from "./controller.ts";
import { exportEvidence } from "./evidence-metrics.ts";
import { KUSIONSTACK_KINDS, kusionStackControllers } from "./kusionstack.ts";
import { ControllerMetrics } from "./metrics.ts";
import { profileController } from "./profiles.ts";
import { partsOf, reportsOn } from "./shard.ts";

export type ControllerSettings = Runtime["settings"] & { destinations: Destinations; shard: Shard };

/** One of these may be held that no Rollout names: by the policy, or for one that was removed during an outage. */
const SWEPT_KINDS: Kind[] = POLICY_RULES.map(({ kind }) => kind);

/** Watched throughout the controller's shard. All else is watched only while a decision reads it. */
export function sharedKinds({ groupsOff, shard }: ControllerSettings): SharedKind[] {
  const namespaced: SharedKind[] = [
    ...[ROLLOUT, ...KUSIONSTACK_KINDS, BATCH_RELEASE, TRAFFIC_ROUTING, HANDOVER, ROLLOUT_GUARD].map(
      (kind) => ({ kind }),
    ),
    { kind: RELEASE },
    {
      kind: DEPLOYMENT,
      selector: { matchExpressions: [{ key: WORKLOAD_TYPE, operator: "DoesNotExist" }] },
      metadataOnly: true,
    },
    ...SWEPT_KINDS.map((kind) => ({
      kind,
      selector: labelled(WORKLOAD_TYPE),
      metadataOnly: !sameKind(kind, DEPLOYMENT),
    })),
  ];
  return [
    ...namespaced.filter(({ kind }) => isOn(kind, groupsOff)).flatMap((shared) => partsOf(shared, shard)),
    { kind: WORKLOAD_PROFILE },
    { kind: CLUSTER_ROLLOUT_GUARD },
  ];
}

export interface ControllerOptions {
  client: KubeClient;
  cache: ObjectCache;
  members: Members;
  log: Logger;
  registry: Registry;
  settings: ControllerSettings;
  lease: Leadership;
}

/** Runs every front end until the lease ends. Watches only introduce keys: after that, reads keep them current. */
export async function runControllers({ registry, lease, ...options }: ControllerOptions): Promise<void> {
  const key = await sealingKey({ ...options, namespace: options.settings.namespace }, lease.signal);
  if (lease.signal.aborted) return;
  const runtime = {
    ...options,
    settings: { ...options.settings, sealingKey: key },
    scripts: new ScriptHost(),
    send: sender(options, lease.signal),
    metrics: new ControllerMetrics(registry),
    fence: lease.held,
  };
  const rollouts = new Controller("rollout", reconcileRollout, runtime);
  const batchReleases = new Controller("batchrelease", reconcileBatchRelease, runtime);
  const handovers = new Controller("handover", reconcileHandover, runtime);
  const profiles = profileController(runtime);
  const trafficRoutings = new Controller("trafficrouting", reconcileTrafficRouting, runtime);
  const annotated = new Controller("deployment", reconcileAnnotated, runtime, "absent");
  const sweeper = new Controller("sweep", sweepWorkload, runtime, "absent");
  const guards = new Controller("guard", reconcileOwnGuard, runtime);
  const notifier = new Controller("notification", deliverNotifications, runtime);
  const scrubber = new Controller("scrub", scrubRelease, runtime);

  const { cache } = options;
  const watch: ObjectCache["watch"] = (kind, handler) =>
    isOn(kind, options.settings.groupsOff) ? cache.watch(kind, handler) : () => {};
  const kusionStack = kusionStackControllers(runtime, watch);
  const unwatch = [
    watch(ROLLOUT, (rollout, _previous, deleted) => {
      rollouts.add(keyOf(rollout));
      if (deleted)
        sweeper.add({ ...(rollout as Rollout).spec.workloadRef, namespace: rollout.metadata.namespace });
    }),
    cache.watch(RELEASE, (object, previous, deleted) => {
      const release = object as Release;
      const { owner } = release.spec;
      const controller = sameKind(owner, ROLLOUT)
        ? rollouts
        : sameKind(owner, HANDOVER)
          ? handovers
          : batchReleases;
      const urgent = !deleted && isAborting(release);
      const wake = <K>(own: Controller<K>, key: K): void => {
        if (urgent || (previous && isAborting(previous as Release))) own.setUrgent(key, urgent);
        own.add(key);
      };
      const run = runKeyOf(release);
      if (!run) wake(controller, { ...keyOf(release), name: owner.name });
      else if (isOn(ROLLOUT_RUN, options.settings.groupsOff)) wake(kusionStack.runs, run);
      if (release.status.guarding?.outbox) notifier.add(keyOf(release));
      if (needsScrub(release)) scrubber.add(keyOf(release));
    }),
    ...[ROLLOUT_GUARD, CLUSTER_ROLLOUT_GUARD].map((kind) =>
      cache.watch(kind, (guard) => guards.add(refOf(guard))),
    ),
    cache.watch(HANDOVER, (handover) => handovers.add(keyOf(handover))),
    cache.watch(WORKLOAD_PROFILE, ({ metadata: { name } }) => profiles.add({ name })),
    exportEvidence(registry, cache.snapshot),
    watch(BATCH_RELEASE, (object) =>
      (isView(object as BatchRelease) ? rollouts : batchReleases).add(keyOf(object)),
    ),
    watch(TRAFFIC_ROUTING, (object) => trafficRoutings.add(keyOf(object))),
    cache.watch(DEPLOYMENT, (deployment) => {
      if (mayBeAnnotated(deployment.metadata)) annotated.add(keyOf(deployment));
    }),
    ...SWEPT_KINDS.map((kind) =>
      cache.watch(kind, (workload, previous) => {
        const { uid, resourceVersion } = workload.metadata;
        if (needsSweep(workload, previous))
          sweeper.add({ ...refOf(workload), news: { uid, resourceVersion } });
      }),
    ),
  ];

  if (!lease.signal.aborted) await once(lease.signal, "abort");
  for (const stop of unwatch) stop();
  await Promise.all(
    [
      rollouts,
      batchReleases,
      trafficRoutings,
      annotated,
      sweeper,
      guards,
      notifier,
      scrubber,
      handovers,
      profiles,
    ].map((controller) => controller.stop()),
  );
  await kusionStack.stop();
  await runtime.scripts.close();
  runtime.metrics.close();
}

/** Secrets are read at each call, and never cached. */
function sender(
  { client, settings }: Pick<ControllerOptions, "client" | "settings">,
  signal: AbortSignal,
): Send {
  const call = createCaller({
    ...settings.destinations,
    isOwn: ownAddresses(client),
    readSecret: async (namespace, name) => {
      const ref = { apiVersion: "v1", kind: "Secret", namespace, name };
      const secret = await client.get<{ data?: Record<string, string> }>(ref);
      return secret && (secret.data ?? {});
    },
  });
  setMaxListeners(0, signal);
  return (request, namespace) => call(request, namespace, signal);
}

function isAborting(release: Release): boolean {
  const { spec, status } = release;
  return isOpen(release) && (spec.commands?.abort !== undefined || status.progress.outcome === "Aborted");
}

function reconcileAnnotated(key: Key, { snapshot }: Environment): Actions {
  const deployment = snapshot.get<Deployment>({ ...DEPLOYMENT, ...key });
  if (!deployment || !mayBeAnnotated(deployment.metadata)) return { done: true };
  return { writes: reconcileAnnotatedDeployment(deployment, snapshot) };
}

function reconcileOwnGuard(ref: ObjectRef, environment: Environment): Actions {
  const guard = environment.snapshot.get(ref);
  const own = guard && reportsOn(guard, environment.settings.shard ?? {});
  return own ? reconcileGuard(ref, environment) : { done: true };
}
