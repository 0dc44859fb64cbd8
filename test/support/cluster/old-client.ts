// A client such as KubeVela, built on the types of Kruise Rollouts 0.3.
import { V1ALPHA1 } from "../../../src/apis/kruise/schema/conversion.ts";
import { ROLLOUT } from "../../../src/core/kinds.ts";
import { untilNoConflict } from "./replace.ts";

export const ALPHA = { ...ROLLOUT, apiVersion: V1ALPHA1 };

/** What it keeps of a Rollout. */
function throughOldTypes({ spec: { disabled: _disabled, ...spec }, status, ...rollout }) {
  const { steps, trafficRoutings, failureThreshold } = spec.strategy.canary ?? {};
  const canary = steps && {
    steps: steps.map(({ weight, replicas, matches, pause = {} }) => ({ weight, replicas, matches, pause })),
    trafficRoutings: trafficRoutings?.map(({ customNetworkRefs: _refs, ...routing }) => routing),
    failureThreshold,
  };
  const canaryStatus = status?.canaryStatus && {
    ...status.canaryStatus,
    nextStepIndex: undefined,
    finalisingStep: undefined,
  };
  return {
    ...rollout,
    spec: { ...spec, strategy: { ...spec.strategy, canary } },
    status: { ...status, canaryStatus },
  };
}

/** Reads, changes and puts back the whole object with no field manager, again if the controller wrote meanwhile. */
export function oldClientWrites({ app, kubectl }, change, subresource = "") {
  const url = `/apis/${V1ALPHA1}/namespaces/${app.namespace}/rollouts/shop${subresource}`;
  return untilNoConflict(async () => {
    const rollout = throughOldTypes(await app.get(ALPHA));
    change(rollout);
    return kubectl.run(["replace", "--raw", url, "-f", "-"], rollout);
  });
}
