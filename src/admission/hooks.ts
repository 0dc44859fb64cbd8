import type { Service } from "../api/kinds.ts";
import type { Rollout } from "../api/kruise/rollout.ts";
import type { ValidationOptions } from "../api/kruise/validation.ts";
import { binderOf } from "../api/kusionstack/match.ts";
import type { FleetRollout } from "../api/kusionstack/rollout.ts";
import type { Kind, KubeObject } from "../api/objects.ts";
import { classOf, type Share } from "../api/share.ts";
import { isDetached, isHeld } from "../workloads/claim.ts";
import type { Update } from "../workloads/hold-rule.ts";
import { holderOf } from "../workloads/hold.ts";
import { isBuiltIn } from "../workloads/profiles.ts";
import { type Endpoint, PATHS } from "./endpoint.ts";
import { asAsked } from "./hold-policy/receipt.ts";
import { reviewKusionStack } from "./kusionstack.ts";
import { keepPin } from "./pin.ts";
import { answerProbe, signProbe } from "./probe.ts";
import { holdByProfile, type ProfileSource } from "./profiles.ts";
import { signCommands } from "./releases.ts";
import type { Verdict } from "./review.ts";
import type { RolloutIndex, RolloutSource } from "./rollout-source.ts";
import { DELETION_WARNING, mendAlphaUpdate, reviewRollout, workloadKindOf } from "./rollouts.ts";
import type { Hook } from "./server.ts";
import { keepClass } from "./shares.ts";

interface Sources {
  rollouts: RolloutSource;
  index: RolloutIndex;
  fleets: RolloutSource<FleetRollout>;
  profiles: ProfileSource;
  share: Share;
}

/**
 * The answer at each path. The cache settles the usual cases. Where its lag would do harm, by letting a
 * revision through or refusing a good Rollout, the API server has the last word.
 */
export function hooks(
  { rollouts, index, fleets, profiles, share }: Sources,
  endpoint: Endpoint,
  options: ValidationOptions,
  reviewGuard: Hook,
): Record<string, Hook> {
  const cachedHolder = (workload: KubeObject, namespace: string): KubeObject | undefined =>
    holderOf(workload, index.naming(workload)) ?? binderOf({ workload }, fleets.cached(namespace) ?? []);
  const currentHolder = async (workload: KubeObject, namespace: string): Promise<KubeObject | undefined> =>
    holderOf(workload, await rollouts.current(namespace)) ??
    binderOf({ workload }, await fleets.current(namespace));
  const isTaught = async (kind: Kind | undefined): Promise<boolean> =>
    kind !== undefined && !isBuiltIn(kind) && (await profiles(kind)) !== undefined;

  async function hold(update: Update<KubeObject>, namespace: string): Promise<Verdict> {
    const { old, updated } = update;
    const detached = isDetached(updated);
    if (classOf(old) === share.class && classOf(updated) !== share.class) {
      // The controller of its new class is asked too, and does any holding.
      const holder = detached ? undefined : await currentHolder(old, namespace);
      return holder || (isHeld(old) && !detached) ? { refusal: keepClass(old, holder) } : {};
    }
    // A running release is kept intact whoever asked for it.
    const holder =
      cachedHolder(updated, namespace) ?? (isHeld(old) ? undefined : await currentHolder(updated, namespace));
    return holdByProfile(update, holder, await profiles(updated));
  }

  return {
    [PATHS.workload]: ({ namespace, object, oldObject }) =>
      object && oldObject ? hold({ old: oldObject, updated: object }, namespace) : {},

    [PATHS.heldWorkload]({ namespace, object, oldObject }) {
      const updated = object && oldObject && asAsked({ old: oldObject, updated: object });
      return updated ? hold({ old: oldObject, updated }, namespace) : {};
    },

    async [PATHS.rollout]({ namespace, object, oldObject }) {
      if (!object) return { warnings: [DELETION_WARNING] };
      const probed = answerProbe(object, endpoint);
      if (probed) return probed;
      const filterWorkloadType = options.filterWorkloadType && !(await isTaught(workloadKindOf(object)));
      const reviewBeside = (others: Rollout[]): Verdict =>
        reviewRollout(object, oldObject, others, { ...options, filterWorkloadType });
      const cached = rollouts.cached(namespace);
      const verdict = cached && reviewBeside(cached);
      if (verdict && verdict.refusal === undefined) return verdict;
      return reviewBeside(await rollouts.current(namespace));
    },

    [PATHS.service]: ({ object, oldObject }) =>
      object && oldObject ? keepPin(oldObject as Service, object as Service) : {},

    [PATHS.alphaRollout]: mendAlphaUpdate,

    [PATHS.release]: signCommands,

    [PATHS.guard]: (request) =>
      (request.object && answerProbe(request.object, endpoint)) ?? reviewGuard(request),

    [PATHS.kusionStack]: reviewKusionStack,

    [PATHS.probe]: ({ object }) => (object ? signProbe(object, endpoint) : {}),
  };
}
