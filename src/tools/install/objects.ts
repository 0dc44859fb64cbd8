// What `sluice install` prints. A test keeps it equal to the chart with its default values.

import type { Container, PodSpec } from "kubernetes-types/core/v1.d.ts";
import type { KubeObject } from "../../core/objects.ts";
import { ownName } from "../../core/shard.ts";
import { NAME, POD_LABELS, WEBHOOK_SERVICE } from "../../runtime/names.ts";
import { namedRights, roles } from "./roles.ts";

const RBAC = "rbac.authorization.k8s.io";
const LABELS = { "app.kubernetes.io/name": NAME };

interface InstallSettings {
  namespace: string;
  image: string;
  /** More flags for the controller. */
  args: string[];
  /** The name of the shard that those flags make it. */
  shard?: string;
}

/** In the order to apply them. The namespace is left out, so that deleting these deletes nothing of a user's. */
export function installation(settings: InstallSettings): KubeObject[] {
  const { namespace } = settings;
  const metadata = { name: NAME, namespace, labels: LABELS };
  const selector = { matchLabels: POD_LABELS };
  return [
    { apiVersion: "v1", kind: "ServiceAccount", metadata },
    ...access(settings),
    {
      apiVersion: "v1",
      kind: "Service",
      metadata: { ...metadata, name: WEBHOOK_SERVICE },
      spec: {
        selector: POD_LABELS,
        ports: [
          { name: "webhook", port: 443, targetPort: "webhook" },
          { name: "metrics", port: 8080, targetPort: "metrics" },
        ],
      },
    },
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      // Admission never holds a Deployment with this label in the controller's namespace.
      metadata: { ...metadata, labels: { ...LABELS, "control-plane": "controller-manager" } },
      spec: {
        replicas: 2,
        strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
        selector,
        template: { metadata: { labels: POD_LABELS }, spec: podSpec(settings) },
      },
    },
    {
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata,
      spec: { maxUnavailable: 1, unhealthyPodEvictionPolicy: "AlwaysAllow", selector },
    },
  ];
}

function access({ namespace, shard }: InstallSettings): KubeObject[] {
  const { controller, guardSecrets, home, users } = roles();
  const named = namedRights({ name: shard });
  const object = (kind: string, name: string, fields: object): KubeObject => ({
    apiVersion: `${RBAC}/v1`,
    kind,
    metadata: { name, ...(!kind.startsWith("Cluster") && { namespace }), labels: LABELS },
    ...fields,
  });
  const bound = (kind: string, name: string, rules: object[]): KubeObject[] => [
    object(kind, name, { rules }),
    object(`${kind}Binding`, name, {
      roleRef: { apiGroup: RBAC, kind, name },
      subjects: [{ kind: "ServiceAccount", name: NAME, namespace }],
    }),
  ];
  return [
    ...bound("ClusterRole", ownName(NAME, { name: shard }), [
      ...controller,
      ...named.controller,
      ...guardSecrets,
    ]),
    ...bound("Role", NAME, [...home, ...named.home]),
    ...Object.entries(shard === undefined ? users : {}).map(([name, rules]) =>
      object("ClusterRole", `${NAME}-${name}`, { rules }),
    ),
  ];
}

function podSpec(settings: InstallSettings): PodSpec {
  return {
    serviceAccountName: NAME,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    nodeSelector: { "kubernetes.io/os": "linux" },
    topologySpreadConstraints: ["kubernetes.io/hostname", "topology.kubernetes.io/zone"].map(
      (topologyKey) => ({
        topologyKey,
        maxSkew: 1,
        whenUnsatisfiable: "ScheduleAnyway",
        labelSelector: { matchLabels: POD_LABELS },
        matchLabelKeys: ["pod-template-hash"],
      }),
    ),
    containers: [container(settings)],
  };
}

function container({ image, args }: InstallSettings): Container {
  return {
    name: NAME,
    image,
    imagePullPolicy: "IfNotPresent",
    args: ["controller", "--leader-elect", ...args],
    env: [
      { name: "POD_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } },
      { name: "SERVICE_NAME", value: WEBHOOK_SERVICE },
      { name: "WEBHOOK_PORT", value: "9876" },
    ],
    ports: [
      { name: "webhook", containerPort: 9876 },
      { name: "metrics", containerPort: 8080 },
      { name: "probes", containerPort: 8081 },
    ],
    readinessProbe: { httpGet: { path: "/readyz", port: "probes" }, periodSeconds: 2, timeoutSeconds: 5 },
    livenessProbe: { httpGet: { path: "/healthz", port: "probes" }, timeoutSeconds: 5, failureThreshold: 6 },
    resources: { requests: { cpu: "100m", memory: "256Mi" }, limits: { memory: "1Gi" } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
  };
}
