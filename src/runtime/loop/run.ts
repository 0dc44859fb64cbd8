import { once, setMaxListeners } from "node:events";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import { ANNOTATED, SWEEPER, workForWorkload } from "../../apis/background.ts";
import { isOn } from "../../apis/groups.ts";
import type { ObjectChange, WorkItem } from "../../apis/kind.ts";
import { KINDS, OWNER_KINDS, workFor } from "../../apis/registry.ts";
import { driverOf, NOTIFIER, SCRUBBER } from "../../apis/sluice/kinds.ts";
import { UNDER_POLICY } from "../../apis/sluice/policy/kinds.ts";
import { DEPLOYMENT, NAMESPACE, type Pod, POD, RELEASE, WORKLOAD_PROFILE } from "../../core/kinds.ts";
import { WORKLOAD_TYPE } from "../../core/kruise-keys.ts";
import { type Kind, type KubeObject, sameKind } from "../../core/objects.ts";
import type { Shard } from "../../core/shard.ts";
import { isProbeRound } from "../../guards/calls/probe-round.ts";
import { isOpen } from "../../release/records.ts";
import type { Release } from "../../release/schema.ts";
import { viewOf } from "../../release/view.ts";
import { IDLE_UNDER_POLICY, labelled, UNMANAGED } from "../admission/shards.ts";
import { POLICY_RULES } from "../admission/workloads/hold-policy/rules.ts";
import type { Members } from "../clusters/members.ts";
import type { ObjectCache, SharedKind } from "../kube/cache/cache.ts";
import type { KubeClient } from "../kube/client.ts";
import type { Leadership } from "../kube/election/leader.ts";
import { ScriptHost } from "../lua/host.ts";
import { createCaller } from "../outbound/caller.ts";
import type { Destinations } from "../outbound/destinations.ts";
import { ownAddresses } from "../outbound/own-addresses.ts";
import { createProber } from "../outbound/prober.ts";
import { sealingKey } from "../outbound/sealing-key.ts";
import type { Send } from "./calls.ts";
import { Controller, type Runtime } from "./controller.ts";
import { exportEvidence } from "./evidence-metrics.ts";
import { ControllerMetrics } from "./metrics.ts";
import { workloadFinder } from "./policy-workloads.ts";
import { profileController } from "./profiles.ts";
import { followSelection } from "./selection.ts";
import { partsOf } from "./shard.ts";

export type ControllerSettings = Runtime["settings"] & { destinations: Destinations; shard: Shard };

/** These may be held though no Rollout names them: by the hold policy, or for a Rollout removed during an outage. */
const SWEPT_KINDS: Kind[] = POLICY_RULES.map(({ kind }) => kind);

/** Watched throughout the controller's shard. All else is watched only while a decision reads it. */
export function sharedKinds({ groupsOff, shard }: ControllerSettings): SharedKind[] {
  const watched = (...scopes: string[]): SharedKind[] =>
    KINDS.filter((kind) => scopes.includes(kind.watch ?? "") && isOn(kind, groupsOff)).map(
      ({ apiVersion, kind }) => ({ kind: { apiVersion, kind } }),
    );
  const namespaced: SharedKind[] = [
    ...watched("class", "namespace"),
    { kind: DEPLOYMENT, selector: UNMANAGED, metadataOnly: true },
    ...SWEPT_KINDS.flatMap((kind) =>
      [labelled(WORKLOAD_TYPE), IDLE_UNDER_POLICY].map((selector) => ({
        kind,
        selector,
        metadataOnly: !sameKind(kind, DEPLOYMENT),
      })),
    ),
  ];
  return [
    ...namespaced.flatMap((shared) => partsOf(shared, shard)),
    ...watched("cluster"),
    { kind: NAMESPACE },
  ];
}

interface ControllerOptions {
  client: KubeClient;
  cache: ObjectCache;
  members: Members;
  log: Logger;
  registry: Registry;
  settings: ControllerSettings;
  lease: Leadership;
}

/** Runs every reconciler until the lease ends. A watch only starts an object's passes: after that, their reads wake them. */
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
  const { cache, settings } = options;
  const served = KINDS.filter((kind) => kind.watch && isOn(kind, settings.groupsOff));
  const reconcilers = [
    ...served.flatMap((kind) => kind.reconciler ?? []),
    UNDER_POLICY,
    ANNOTATED,
    SWEEPER,
    NOTIFIER,
    SCRUBBER,
  ];
  const controllers = new Map([...new Set(reconcilers)].map((each) => [each, new Controller(each, runtime)]));
  const profiles = profileController(runtime);

  // The Release of an API that is switched off has no controller, and stays as it is.
  const start = ({ reconciler, key }: WorkItem): void => controllers.get(reconciler)?.add(key);
  const finder = workloadFinder(runtime, SWEPT_KINDS, start);
  const watch = (kind: Kind, workOf: (change: ObjectChange) => WorkItem[]): (() => void) =>
    cache.watch(kind, (object, old, gone) => workOf({ object, old, gone }).forEach(start));
  const unwatch = [
    // It comes first, so that an abort's pass is urgent by the time that it is queued.
    cache.watch(RELEASE, (release, old, gone) => {
      const urgent = !gone && isAborting(release);
      const driver =
        urgent || (old && isAborting(old)) ? driverOf(release as Release, OWNER_KINDS) : undefined;
      if (driver) controllers.get(driver.reconciler)?.setUrgent(driver.key, urgent);
    }),
    ...served.map((kind) => watch(kind, workFor)),
    ...SWEPT_KINDS.map((kind) => watch(kind, workForWorkload)),
    ...followSelection(cache, SWEPT_KINDS, start),
    cache.watch(WORKLOAD_PROFILE, ({ metadata: { name } }) => profiles.add({ name })),
    exportEvidence(registry, cache.snapshot),
  ];

  if (!lease.signal.aborted) await once(lease.signal, "abort");
  for (const stop of unwatch) stop();
  await Promise.all([...controllers.values(), profiles, finder].map((controller) => controller.stop()));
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
  const probe = createProber({
    ...settings.destinations,
    readPod: (namespace, name) => client.get<Pod>({ ...POD, namespace, name }),
  });
  setMaxListeners(0, signal);
  return (request, namespace, dropped) =>
    isProbeRound(request) ? probe(request, namespace, dropped) : call(request, namespace, signal);
}

function isAborting(object: KubeObject): boolean {
  const release = object as Release;
  return (
    isOpen(release) && (release.spec.commands?.abort !== undefined || viewOf(release).outcome === "Aborted")
  );
}
