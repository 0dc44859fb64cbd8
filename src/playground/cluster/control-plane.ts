import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { answers, LOOPBACK, reservePort } from "../ports.ts";
import type { Programs } from "../programs/install.ts";
import type { Child, Launch, Sandbox } from "../sandbox.ts";

const CONTROLLERS = [
  "deployment",
  "replicaset",
  "statefulset",
  "daemonset",
  "endpointslice",
  "garbagecollector",
  "namespace",
  "disruption",
];

/**
 * Go's garbage collector takes much of a small cluster's CPU, so it runs less often until a program uses this much
 * memory.
 */
export function goSettings(limitMiB: number): NodeJS.ProcessEnv {
  return { GOGC: "400", GOMEMLIMIT: `${limitMiB}MiB` };
}

/** Both are administrators. They differ so that the controller's writes can be told apart. */
const USERS = ["admin", "sluice"] as const;
export type User = (typeof USERS)[number];

export interface ControlPlaneOptions {
  /** Turns on MutatingAdmissionPolicy, which is beta and off by default in this Kubernetes. */
  mutatingAdmissionPolicy?: boolean;
  /** Records this user's writes in `auditLog`. */
  audit?: User;
  /** More of kube-controller-manager's controllers, such as "horizontalpodautoscaling". */
  controllers?: string[];
  /** More flags for kube-apiserver. */
  apiServerArgs?: string[];
  /**
   * The soft memory limit of each program. Raise it for thousands of pods: at its limit, a program mostly collects
   * garbage.
   */
  memoryMiB?: number;
}

export interface ControlPlane {
  /** The path of each user's kubeconfig. */
  kubeconfigs: Record<User, string>;
  auditLog: string;
  etcdUrl: string;
  children: Child[];
  /** Kills the API server, starts another after a pause, and waits until it is ready. It is not among `children`. */
  restartApiServer(pauseMs: number): Promise<void>;
}

type ControlPlanePrograms = Programs<"etcd" | "kube-apiserver" | "kube-controller-manager">;

export async function startControlPlane(
  sandbox: Sandbox,
  programs: ControlPlanePrograms,
  options: ControlPlaneOptions,
): Promise<ControlPlane> {
  const etcd = await startEtcd(sandbox, programs.etcd, options.memoryMiB);

  const port = await reservePort(sandbox);
  const tokens: Record<User, string> = { admin: randomUUID(), sluice: randomUUID() };
  const auditLog = sandbox.path("audit.log");
  const launch: Launch = {
    command: programs["kube-apiserver"],
    args: [
      `--etcd-servers=${etcd.url}`,
      `--bind-address=${LOOPBACK}`,
      `--advertise-address=${LOOPBACK}`,
      `--secure-port=${port}`,
      "--endpoint-reconciler-type=none",
      "--service-cluster-ip-range=10.96.0.0/16",
      "--cert-dir=certificates",
      "--authorization-mode=RBAC",
      "--allow-privileged",
      "--enable-priority-and-fairness=false",
      "--profiling=false",
      // No kubelet would lift the taints, and no controller makes service accounts.
      "--disable-admission-plugins=TaintNodesByCondition,ServiceAccount",
      ...(await identityArgs(sandbox, tokens)),
      ...(options.audit ? await auditArgs(sandbox, options.audit, auditLog) : []),
      ...(options.mutatingAdmissionPolicy
        ? [
            "--feature-gates=MutatingAdmissionPolicy=true",
            "--runtime-config=admissionregistration.k8s.io/v1beta1=true",
          ]
        : []),
      ...(options.apiServerArgs ?? []),
    ],
    env: goSettings(options.memoryMiB ?? 1500),
  };
  const server = `https://${LOOPBACK}:${port}`;
  const readAuthority = (): Promise<Buffer> => readFile(sandbox.path("certificates/apiserver.crt"));
  const startApiServer = async (): Promise<Child> => {
    const child = sandbox.spawn("kube-apiserver", launch);
    await child.ready(async () => isReady(server, await readAuthority(), tokens.admin));
    return child;
  };
  let apiServer = await startApiServer();

  const kubeconfigs = { admin: sandbox.path("kubeconfig"), sluice: sandbox.path("kubeconfig-sluice") };
  for (const user of USERS) {
    await writeFile(kubeconfigs[user], kubeconfig(server, await readAuthority(), tokens[user]), {
      mode: 0o600,
    });
  }

  const controllerManager = sandbox.spawn("kube-controller-manager", {
    command: programs["kube-controller-manager"],
    args: [
      `--kubeconfig=${kubeconfigs.admin}`,
      `--controllers=${[...CONTROLLERS, ...(options.controllers ?? [])].join(",")}`,
      "--horizontal-pod-autoscaler-sync-period=1s",
      "--leader-elect=false",
      "--secure-port=0",
      "--kube-api-qps=1000",
      "--kube-api-burst=2000",
    ],
    env: goSettings(options.memoryMiB ?? 500),
  });
  return {
    kubeconfigs,
    auditLog,
    etcdUrl: etcd.url,
    children: [etcd.child, apiServer, controllerManager],
    async restartApiServer(pauseMs) {
      await apiServer.kill();
      await sleep(pauseMs);
      apiServer = await startApiServer();
    },
  };
}

async function startEtcd(
  sandbox: Sandbox,
  command: string,
  memoryMiB = 500,
): Promise<{ child: Child; url: string }> {
  const port = await reservePort(sandbox);
  const url = `http://${LOOPBACK}:${port}`;
  const peerUrl = `http://${LOOPBACK}:${await reservePort(sandbox)}`;
  const child = sandbox.spawn("etcd", {
    command,
    args: [
      "--data-dir=etcd",
      `--listen-client-urls=${url}`,
      `--advertise-client-urls=${url}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      // The data is deleted with the sandbox anyway.
      "--unsafe-no-fsync",
    ],
    // This version starts on Arm only if told to.
    env: { ...goSettings(memoryMiB), ...(process.arch === "arm64" && { ETCD_UNSUPPORTED_ARCH: "arm64" }) },
  });
  await child.ready(() => answers(port, "/health"));
  return { child, url };
}

async function identityArgs(sandbox: Sandbox, tokens: Record<User, string>): Promise<string[]> {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  await writeFile(sandbox.path("service-accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
  await writeFile(
    sandbox.path("tokens.csv"),
    USERS.map((user) => `${tokens[user]},${user},${user},system:masters\n`).join(""),
  );
  return [
    "--token-auth-file=tokens.csv",
    "--service-account-key-file=service-accounts.key",
    "--service-account-signing-key-file=service-accounts.key",
    "--service-account-issuer=https://kubernetes.default.svc",
  ];
}

async function auditArgs(sandbox: Sandbox, user: User, auditLog: string): Promise<string[]> {
  const policy = {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    omitStages: ["RequestReceived"],
    rules: [
      {
        level: "Metadata",
        users: [user],
        verbs: ["create", "update", "patch", "delete", "deletecollection"],
      },
    ],
  };
  await writeFile(sandbox.path("audit-policy.json"), JSON.stringify(policy));
  return ["--audit-policy-file=audit-policy.json", `--audit-log-path=${auditLog}`];
}

function isReady(server: string, ca: Buffer, token: string): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}` };
    get(`${server}/readyz`, { ca, headers, agent: false, signal: AbortSignal.timeout(10_000) }, (response) =>
      resolve(response.resume().statusCode === 200),
    ).on("error", reject);
  });
}

function kubeconfig(server: string, authority: Buffer, token: string): string {
  const name = "sluice-playground";
  const config = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name, cluster: { server, "certificate-authority-data": authority.toString("base64") } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  };
  return JSON.stringify(config, null, 2);
}
