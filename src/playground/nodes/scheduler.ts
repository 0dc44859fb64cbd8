import type { Pod } from "../../core/kinds.ts";
import type { KubeObject } from "../../core/objects.ts";

const RESOURCES = { cpu: "1000", memory: "1000Gi", pods: "100000" };

export const NODES = [1, 2, 3].map((number) => {
  const name = `stand-in-${number}`;
  const labels: Record<string, string> = { "kubernetes.io/hostname": name, "kubernetes.io/os": "linux" };
  return { name, labels, ip: `198.18.0.${number}` };
});

type StandInNode = (typeof NODES)[number];

export function nodeObject({ name, labels, ip }: StandInNode): KubeObject {
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: { name, labels },
    status: {
      capacity: RESOURCES,
      allocatable: RESOURCES,
      addresses: [{ type: "InternalIP", address: ip }],
      conditions: [{ type: "Ready", status: "True", reason: "StandIn", message: "Runs no container" }],
    },
  };
}

/** The nodes that match the pod's node selector, and the node name in a DaemonSet pod's affinity. */
export function nodesFor({ spec }: Pod): StandInNode[] {
  const terms =
    spec?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const names = terms?.[0]?.matchFields?.find(({ operator }) => operator === "In")?.values;
  const selector = Object.entries(spec?.nodeSelector ?? {});
  return NODES.filter(
    ({ name, labels }) =>
      (names?.includes(name) ?? true) && selector.every(([key, value]) => labels[key] === value),
  );
}

export const UNSCHEDULABLE = {
  type: "PodScheduled",
  status: "False",
  reason: "Unschedulable",
  message: `0/${NODES.length} nodes are available: ${NODES.length} node(s) didn't match Pod's node affinity/selector.`,
};
