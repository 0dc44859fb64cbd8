// A cluster on which Helm installs the chart, and its pods really run.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DEFAULT_NAMESPACE, NAME } from "../../../src/runtime/names.ts";
import { upstreamCrds } from "./cluster-options.ts";
import { command } from "./commands.ts";
import type { OwnCluster } from "./fixtures.ts";
import { LOCAL_NODE, PodRunner } from "../stand-ins/pod-runner.ts";
import { tunnelArgs } from "../stand-ins/service-tunnel.ts";

export const CHART = join(import.meta.dirname, "../../../charts/sluice");

/** The CRDs of Kruise Rollouts, if the optional folder is there. */
export function peerCrds() {
  const folder = process.env.SLUICE_UPSTREAM_CRDS ?? join(import.meta.dirname, "../../../../shared/crds");
  return existsSync(folder) ? upstreamCrds("kruise-rollouts", folder) : undefined;
}

export async function chartCluster({ ownCluster, shared, defer }) {
  const namespace = DEFAULT_NAMESPACE;
  const folder = mkdtempSync(join(tmpdir(), "sluice-chart-"));
  defer(() => rmSync(folder, { recursive: true }));
  const [policy, auditLog] = [join(folder, "policy.json"), join(folder, "audit.log")];
  const rules = [{ level: "Metadata", users: [`system:serviceaccount:${namespace}:${NAME}`] }];
  writeFileSync(
    policy,
    JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", omitStages: ["RequestReceived"], rules }),
  );
  const cluster: OwnCluster = await ownCluster({
    gateway: false,
    controllers: ["job"],
    mutatingAdmissionPolicy: true,
    apiServerArgs: [
      ...tunnelArgs(folder),
      `--audit-policy-file=${policy}`,
      `--audit-log-path=${auditLog}`,
      "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
    ],
  });
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await cluster.client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } });
  const pods = new PodRunner(cluster, { ...shared, namespace, folder });
  defer(await pods.start());

  return {
    cluster,
    pods,
    helm: command(shared.programs.helm, cluster.kubeconfigs.admin, namespace),
    kubectl: command(shared.programs.kubectl, cluster.kubeconfigs.admin, namespace),
    values: ["--set=image.repository=sluice", `--set-json=nodeSelector=${JSON.stringify(LOCAL_NODE)}`],

    /** What the chart's ServiceAccount has asked for, and its roles do not allow. */
    forbidden() {
      const events = readFileSync(auditLog, "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
      if (events.length === 0) throw new Error("The audit log is empty");
      const refused = events.filter(
        ({ annotations, responseStatus }) =>
          annotations?.["authorization.k8s.io/decision"] === "forbid" ||
          /is forbidden/.test(responseStatus?.message ?? ""),
      );
      return [...new Set(refused.map(({ verb, requestURI }) => `${verb} ${requestURI.split("?")[0]}`))];
    },
  };
}
