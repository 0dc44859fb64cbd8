import { z } from "zod";
import { type CustomResourceDefinition, duration, intOrString } from "../../../core/crd.ts";
import { CLUSTER_ROLLOUT_POLICY, ROLLOUT_POLICY, type WithSpec } from "../../../core/kinds.ts";
import { type KubeObject, sameKind } from "../../../core/objects.ts";
import { sluiceCrd } from "../../../core/sluice-crd.ts";
import { guardSettings } from "../../../guards/schema/guard.ts";
import { labelSelector } from "../../../guards/schema/selector.ts";
import { requestMatch } from "../../kruise/schema/routing.ts";

const step = z.object({
  traffic: z
    .string()
    .optional()
    .describe("The new pods' share of the requests, such as 25%. With no route, their share of the pods."),
  pods: intOrString
    .optional()
    .describe("How many new pods there are by now: a count or a percentage. Default: as `traffic`."),
  matches: z
    .array(requestMatch)
    .min(1)
    .optional()
    .describe("Requests that match any of these go to the new pods."),
  pause: duration.optional().describe("How long the step stays in place. Default: 0s."),
  approval: z.boolean().optional().describe("The step also waits for `sluice approve`."),
});

const style = z.enum(["Partition", "Canary", "BlueGreen"]);

const spec = z.object({
  steps: z.array(step).min(1).describe("The promotion follows the last one."),
  style: style.optional().describe("Default: a safe one for each workload."),
  gracePeriod: duration.optional().describe("How long a proxy may take to follow a change. Default: 3s."),
  guard: guardSettings
    .optional()
    .describe("As in a guard. The deadline and the pods' health are watched even without it."),
  requiredGuards: z
    .array(z.string().min(1))
    .max(8)
    .optional()
    .describe("Guards that apply too. A release is held while one of them does not exist."),
});

const clusterSpec = spec.extend({
  namespaceSelector: labelSelector
    .optional()
    .describe("Enforces the policy in the namespaces with these labels. {} selects all but kube-system."),
  selector: labelSelector
    .optional()
    .describe("Enforces it on the workloads with these labels. With neither selector, it selects nothing."),
});

export type PolicyStep = z.infer<typeof step>;
export type PolicyStyle = z.infer<typeof style>;
export type PolicySpec = z.infer<typeof clusterSpec>;
/** A RolloutPolicy or a ClusterRolloutPolicy. */
export type Policy = WithSpec<PolicySpec>;

export function isPolicy(object: KubeObject): object is Policy {
  return [ROLLOUT_POLICY, CLUSTER_ROLLOUT_POLICY].some((kind) => sameKind(kind, object));
}

export const policyCrd = (): CustomResourceDefinition => crdOf("RolloutPolicy", "Namespaced", spec);
export const clusterPolicyCrd = (): CustomResourceDefinition =>
  crdOf("ClusterRolloutPolicy", "Cluster", clusterSpec);

function crdOf(kind: string, scope: "Namespaced" | "Cluster", spec: z.ZodObject): CustomResourceDefinition {
  return sluiceCrd({
    kind,
    scope,
    statusSubresource: false,
    schema: z
      .object({ spec })
      .describe("How to release each workload whose label sluice.dev/policy has this name."),
    columns: [{ name: "STYLE", type: "string", jsonPath: ".spec.style" }],
  });
}
