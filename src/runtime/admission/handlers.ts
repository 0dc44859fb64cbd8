import { findHolder, HOLDERS } from "../../apis/holders.ts";
import { reviewTraffic } from "../../apis/kruise/rollout/traffic-review.ts";
import type { Rollout } from "../../apis/kruise/schema/rollout.ts";
import type { ValidationOptions } from "../../apis/kruise/schema/validation.ts";
import { type ConfigMap, RELEASE, ROLLOUT, type Service } from "../../core/kinds.ts";
import { type Kind, type KubeObject, sameKind } from "../../core/objects.ts";
import type { Shard } from "../../core/shard.ts";
import type { Snapshot } from "../../core/snapshot.ts";
import type { Release } from "../../release/schema.ts";
import { onlyScripts } from "../../traffic/custom/scripts.ts";
import { hasPolicy } from "../../workloads/holding/claim.ts";
import { isBuiltIn } from "../../workloads/profiles/built-in.ts";
import { type Endpoint, PATHS, WORKLOAD_PATHS } from "./endpoint.ts";
import type { SelectionSource } from "./enforcement/source.ts";
import { reviewOrder } from "./owners/creation.ts";
import { DELETION_WARNING, mendAlphaUpdate, reviewRollout, workloadKindOf } from "./owners/kruise.ts";
import type { RolloutIndex, RolloutSource } from "./owners/rollout-source.ts";
import { answerProbe, signProbe } from "./probe.ts";
import { signCommands } from "./releases.ts";
import type { AdmissionResult } from "./review.ts";
import type { AdmissionHandler } from "./server.ts";
import { SIGNING_PATH, signWrite } from "./signing.ts";
import { disownSpec } from "./traffic/field-ownership.ts";
import { keepPin } from "./traffic/pin.ts";
import { validateObject, VALIDATION_WEBHOOKS } from "./validation.ts";
import { type Lookups, reviewWorkload } from "./workloads/handler.ts";
import { asAsked } from "./workloads/hold-policy/receipt.ts";
import type { ProfileSource } from "./workloads/profiles.ts";
import type { Reader } from "./workloads/scale-up.ts";

interface Sources {
  sourceOf: <T extends KubeObject>(kind: Kind) => RolloutSource<T>;
  index: RolloutIndex;
  selection: SelectionSource;
  client: Reader;
  profiles: ProfileSource;
  /** The ConfigMap of the users' scripts, as it is now. */
  scripts: () => Promise<ConfigMap | undefined>;
  shard: Shard;
}

/**
 * The handler for each webhook path. Most requests are answered from the cache. The API server is asked only where a
 * stale cache would let a revision through, or refuse a good Rollout.
 */
export function admissionHandlers(
  { sourceOf, index, selection, client, profiles, scripts, shard }: Sources,
  endpoint: Endpoint,
  options: ValidationOptions,
  reviewGuard: AdmissionHandler,
): Record<string, AdmissionHandler> {
  const [rollouts, releases] = [sourceOf<Rollout>(ROLLOUT), sourceOf<Release>(RELEASE)];
  const lookups = (namespace: string): Lookups => ({
    cachedHolder: (workload) =>
      selection.cached(workload)
        ? workload
        : findHolder(workload, (kind) =>
            sameKind(kind, ROLLOUT) ? index.naming(workload) : (sourceOf(kind).cached(namespace) ?? []),
          ),
    async currentHolder(workload) {
      if (await selection.current(workload)) return workload;
      for (const holders of HOLDERS) {
        const holder = holders.among(workload, await sourceOf(holders.kind).current(namespace));
        if (holder) return holder;
      }
      return hasPolicy(workload) ? workload : undefined;
    },
    releases: async () => releases.cached(namespace) ?? releases.current(namespace),
    read: (reading) => reading(client),
    profile: profiles,
    shard,
  });
  const isTaught = async (kind: Kind | undefined): Promise<boolean> =>
    kind !== undefined && !isBuiltIn(kind) && (await profiles(kind)) !== undefined;

  const workloadHooks = WORKLOAD_PATHS.map((path): [string, AdmissionHandler] => [
    path,
    (request) => reviewWorkload(path, request, lookups(request.namespace)),
  ]);

  return {
    ...Object.fromEntries(workloadHooks),

    [PATHS.heldWorkload]: ({ object, oldObject }) =>
      object && oldObject ? { object: asAsked({ old: oldObject, updated: object }) } : {},

    async [PATHS.rollout]({ namespace, object, oldObject }) {
      if (!object) return { warnings: [DELETION_WARNING] };
      const probed = answerProbe(object, endpoint);
      if (probed) return probed;
      const filterWorkloadType = options.filterWorkloadType && !(await isTaught(workloadKindOf(object)));
      const review = (others: Rollout[], snapshot: Snapshot): AdmissionResult =>
        reviewRollout(object, oldObject, others, {
          ...options,
          filterWorkloadType,
          traffic: (rollout) => reviewTraffic(rollout, snapshot, ""),
        });
      // A user's script can only lift a refusal or a warning. Most Rollouts get neither, and are accepted without
      // reading the scripts.
      const cached = rollouts.cached(namespace);
      const verdict = cached && review(cached, onlyScripts(undefined));
      if (verdict && verdict.refusal === undefined && !verdict.warnings?.length) return verdict;
      const [others, configuration] = await Promise.all([rollouts.current(namespace), scripts()]);
      return review(others, onlyScripts(configuration));
    },

    [PATHS.service]: ({ object, oldObject }) =>
      object && oldObject ? keepPin(oldObject as Service, object as Service) : {},

    [PATHS.ownership]: disownSpec,

    [PATHS.alphaRollout]: mendAlphaUpdate,

    [PATHS.release]: signCommands,

    [PATHS.order]: reviewOrder,

    [SIGNING_PATH]: signWrite,

    [PATHS.guard]: (request) =>
      (request.object && answerProbe(request.object, endpoint)) ?? reviewGuard(request),

    ...Object.fromEntries(VALIDATION_WEBHOOKS.map(({ path }) => [path, validateObject])),

    [PATHS.probe]: ({ object }) => (object ? signProbe(object, endpoint) : {}),
  };
}
