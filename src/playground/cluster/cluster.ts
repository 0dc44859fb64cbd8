import type { KubeObject } from "../../core/objects.ts";
import { KubeClient } from "../../runtime/kube/client.ts";
import { loadLogin } from "../../runtime/kube/login/login.ts";
import { type NodeOptions, startNodes } from "../nodes/kubelet.ts";
import type { Programs } from "../programs/install.ts";
import type { Sandbox } from "../sandbox.ts";
import { type ControlPlane, type ControlPlaneOptions, startControlPlane } from "./control-plane.ts";
import { GATEWAY_API_CRDS } from "./gateway-api.ts";
import { startGateway } from "./gateway.ts";

export const CLUSTER_PROGRAMS = ["etcd", "kube-apiserver", "kube-controller-manager", "traefik"] as const;

export interface ClusterOptions extends ControlPlaneOptions, NodeOptions {
  /** False leaves out Traefik and the Gateway API. */
  gateway?: boolean;
  /** In place of our small stand-ins. */
  gatewayApiCrds?: KubeObject[];
}

export interface Cluster extends ControlPlane {
  client: KubeClient;
  /** 0 without a gateway. */
  gatewayPort: number;
  /** Where the pods and the gateway serve `/metrics`. */
  metricsPorts: Record<string, number>;
}

/**
 * A client that writes as a user does. It must not use the controller's field manager, which admission treats
 * specially.
 */
export async function connect(kubeconfig: string, fieldManager = "playground"): Promise<KubeClient> {
  return new KubeClient(await loadLogin({ kubeconfig }), { qps: 2000, fieldManager });
}

/** A control plane, stand-in nodes and a gateway, which last until the sandbox closes. */
export async function startCluster(
  sandbox: Sandbox,
  programs: Programs<(typeof CLUSTER_PROGRAMS)[number]>,
  { gateway = true, gatewayApiCrds = GATEWAY_API_CRDS, ...options }: ClusterOptions = {},
): Promise<Cluster> {
  const controlPlane = await startControlPlane(sandbox, programs, options);
  const kubeconfig = controlPlane.kubeconfigs.admin;
  const [client, kubelet] = await Promise.all([connect(kubeconfig), connect(kubeconfig, "kubelet")]);
  sandbox.defer(() => [client, kubelet].forEach((each) => each.close()));

  const { proxyPort: podProxyPort, metricsPort: pods } = await startNodes(sandbox, kubelet, options);
  if (!gateway) return { ...controlPlane, client, gatewayPort: 0, metricsPorts: { pods } };

  const { traefik } = programs;
  const { port, metricsPort, child } = await startGateway(sandbox, client, {
    traefik,
    kubeconfig,
    podProxyPort,
    gatewayApiCrds,
  });
  return {
    ...controlPlane,
    client,
    gatewayPort: port,
    metricsPorts: { pods, traefik: metricsPort },
    children: [...controlPlane.children, child],
  };
}
