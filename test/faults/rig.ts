import { SERVICE } from "../../src/core/kinds.ts";
import { type Cluster, CLUSTER_PROGRAMS, startCluster } from "../../src/playground/cluster/cluster.ts";
import { installPrograms } from "../../src/playground/programs/install.ts";
import type { Sandbox } from "../../src/playground/sandbox.ts";
import { LEASE } from "../../src/runtime/kube/election/lease.ts";
import { loadLogin } from "../../src/runtime/kube/login/login.ts";
import { DEFAULT_NAMESPACE, LEASE_NAME } from "../../src/runtime/names.ts";
import { buildBundle } from "../support/cluster/bundle.ts";
import { openTunnel, tunnelArgs } from "../support/stand-ins/service-tunnel.ts";
import { ApiProxy } from "./api-proxy.ts";
import { Replicas } from "./replicas.ts";

export const NAMESPACE = { apiVersion: "v1", kind: "Namespace" };
export const LOCK = { ...LEASE, namespace: DEFAULT_NAMESPACE, name: LEASE_NAME };
export const WEBHOOK_SERVICE = { namespace: DEFAULT_NAMESPACE, name: "kruise-rollout-webhook-service" };

/** The API server's watch cache would hide a compaction, so these are watched in etcd itself. */
export const UNCACHED = ["deployments", "replicasets"];

/** What all faults share. */
export interface Rig {
  sandbox: Sandbox;
  cluster: Cluster;
  proxy: ApiProxy;
  replicas: Replicas;
  graceSeconds: number;
}

export async function startRig(sandbox: Sandbox, graceSeconds: number): Promise<Rig> {
  const programs = await installPrograms(CLUSTER_PROGRAMS, { progress: console.log });
  const apiServerArgs = [
    ...tunnelArgs(sandbox.folder),
    `--watch-cache-sizes=${UNCACHED.map((resource) => `${resource}.apps#0`).join(",")}`,
  ];
  const [cluster, bundle] = await Promise.all([
    startCluster(sandbox, programs, { apiServerArgs, drainSeconds: graceSeconds + 1 }),
    buildBundle(sandbox.path("dist")),
  ]);
  const kubeconfig = cluster.kubeconfigs.sluice;
  const proxy = await ApiProxy.start(sandbox, (await loadLogin({ kubeconfig })).server);
  const replicas = new Replicas(sandbox, { bundle, kubeconfig, proxyUrl: proxy.url });
  sandbox.defer(await openTunnel(sandbox.folder, () => replicas.readyPorts));

  await cluster.client.create({ ...NAMESPACE, metadata: { name: DEFAULT_NAMESPACE } });
  await cluster.client.create({ ...SERVICE, metadata: WEBHOOK_SERVICE, spec: { ports: [{ port: 443 }] } });
  return { sandbox, cluster, proxy, replicas, graceSeconds };
}
