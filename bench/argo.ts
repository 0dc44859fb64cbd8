import type { KubeObject } from "../src/core/objects.ts";
import { installCrds } from "../src/playground/cluster/crds.ts";
import { answers, reservePort } from "../src/playground/ports.ts";
import { namespaceNamed, readManifests } from "../test/conformance/manifests.ts";
import type { Contender } from "./contender.ts";
import { type Method, PERCENTS } from "./method.ts";

const NAMESPACE = "argo-rollouts";
const ARGO_ROLLOUT = { apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" };

type ArgoRollout = KubeObject<
  unknown,
  { phase?: string; observedGeneration?: string; currentPodHash?: string; stableRS?: string }
>;

/** Argo Rollouts, with its rate limit raised to Sluice's. It listens on every interface: call `enterOwnNetwork` first. */
export function argo(binary: string, crdFolder: string): Contender {
  return {
    name: "Argo",
    async install(sandbox, { client, kubeconfigs }) {
      await client.create(namespaceNamed(NAMESPACE));
      const crds = readManifests(crdFolder).filter(({ kind }) => kind === "CustomResourceDefinition");
      await installCrds(client, crds);
      const [healthPort, metricsPort] = [await reservePort(sandbox), await reservePort(sandbox)];

      return async () => {
        const child = sandbox.spawn("argo", {
          command: binary,
          args: [
            `--kubeconfig=${kubeconfigs.sluice}`,
            "--qps=200",
            "--burst=400",
            "--leader-elect=false",
            `--healthzPort=${healthPort}`,
            `--metricsPort=${metricsPort}`,
          ],
          env: { POD_NAMESPACE: NAMESPACE, HOME: sandbox.folder, AWS_EC2_METADATA_DISABLED: "true" },
        });
        await child.ready(() => answers(healthPort, "/healthz"));
        return { child, metricsPort };
      };
    },
  };
}

function isAtRest({ metadata, status }: ArgoRollout): boolean {
  return (
    status?.phase === "Healthy" &&
    status.observedGeneration === String(metadata.generation) &&
    status.stableRS === status.currentPodHash
  );
}

/** The Rollout holds the template itself, which costs Argo less than a reference to a Deployment. */
export const AS_ARGO_ROLLOUT: Method<ArgoRollout> = {
  workload: ({ metadata, spec: { strategy, ...spec } }) => {
    const canary = { ...strategy?.rollingUpdate, steps: PERCENTS.map((setWeight) => ({ setWeight })) };
    return { ...ARGO_ROLLOUT, metadata, spec: { ...spec, strategy: { canary } } };
  },
  objects: () => [],
  report: ARGO_ROLLOUT,
  isAtRest,
  hasSucceeded: (rollout) => isAtRest(rollout) && rollout.metadata.generation !== 1,
};
