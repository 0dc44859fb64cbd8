// Runs the pods of an installed Sluice as local processes, in place of a kubelet and kube-proxy.
//
// Each gets its pod's own arguments, variables and ServiceAccount, and is ready when its own probe says so. Only
// its ports differ. The API server reaches them through a tunnel, so the chart's Service stays as it is.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { POD, SERVICE } from "../../../src/core/kinds.ts";
import { isDeleting, refOf } from "../../../src/core/objects.ts";
import { UNSCHEDULABLE } from "../../../src/playground/nodes/scheduler.ts";
import { answers, LOOPBACK, reservePort } from "../../../src/playground/ports.ts";
import type { Child } from "../../../src/playground/sandbox.ts";
import { isStale } from "../../../src/runtime/kube/errors.ts";
import { loginAs } from "../cluster/accounts.ts";
import type { OwnCluster } from "../cluster/fixtures.ts";
import { openTunnel } from "./service-tunnel.ts";
import { eventually } from "../wait.ts";

/** No stand-in node has this label, so they leave the pods alone. */
export const LOCAL_NODE = { runs: "locally" };

/** A finalizer, since a pod on no node would otherwise be gone before its process is. */
const RUNNING = "test.example/running";

interface Process {
  pod: any;
  child: Child;
  /** The real port behind each of the container's named ones. */
  ports: Record<string, number>;
  ready?: boolean;
  stopping?: boolean;
  ended?: boolean;
}

export class PodRunner {
  readonly #processes = new Map<string, Process>();
  #services: any[] = [];
  #closed = false;
  #crash: Error | undefined;

  constructor(
    private readonly cluster: OwnCluster,
    private readonly place: { namespace: string; bundle: string; folder: string; logFolder: string },
  ) {}

  /** Returns what stops it. */
  async start() {
    const closeTunnel = await openTunnel(this.place.folder, (address) => this.#readyPorts(address));
    const loop = (async () => {
      for (; !this.#closed; await delay(200)) await this.#sync();
    })();
    return async () => {
      this.#closed = true;
      await loop;
      closeTunnel();
    };
  }

  /** Waits until the Deployment has only pods of this image, and all have logged that they are ready. */
  async rolledOut(image: string, replicas: number) {
    await eventually(
      () => {
        const live = this.#of("controller").filter(({ ended }) => !ended);
        const done = live.filter(
          ({ pod, ready, child }) =>
            ready &&
            pod.spec.containers[0].image === image &&
            readFileSync(child.logFile, "utf8").includes('"msg":"ready"'),
        );
        return Boolean(this.#crash) || (live.length === replicas && done.length === replicas);
      },
      { timeout: 240_000 },
    );
    if (this.#crash) throw this.#crash;
  }

  /** All that a component's processes have printed. */
  output(component: string) {
    return this.#of(component).map(({ child }) => readFileSync(child.logFile, "utf8"));
  }

  async metrics() {
    const live = this.#of("controller").filter(({ ready }) => ready);
    return Promise.all(
      live.map(async ({ ports }) => (await fetch(`http://${LOOPBACK}:${ports.metrics}/metrics`)).text()),
    );
  }

  #of(component: string) {
    return [...this.#processes.values()].filter(
      ({ pod }) => pod.metadata.labels["app.kubernetes.io/component"] === component,
    );
  }

  #readyPorts(address: string) {
    return this.#services.flatMap(({ spec }) => {
      const port = spec.ports.find(({ port }) => address === `${spec.clusterIP}:${port}`);
      const selects = ({ metadata }) =>
        Object.entries(spec.selector).every(([key, value]) => metadata.labels[key] === value);
      const backends = [...this.#processes.values()].filter(
        ({ pod, ready }) => port && ready && selects(pod),
      );
      return backends.map(({ ports }) => ports[port.targetPort]!);
    });
  }

  async #sync() {
    const { client } = this.cluster;
    const { namespace } = this.place;
    this.#services = (await client.list({ ...SERVICE, namespace })).items;
    for (const pod of (await client.list<any>({ ...POD, namespace })).items) {
      await this.#tend(pod).catch((error) => {
        if (!isStale(error)) throw error;
      });
    }
  }

  async #tend(pod) {
    const { client } = this.cluster;
    const { uid, finalizers = [], resourceVersion } = pod.metadata;
    const finalize = (list: string[]) =>
      client.patch(refOf(pod), { metadata: { resourceVersion, finalizers: list } }, { type: "merge" });
    const process = this.#processes.get(uid);
    if (!process) {
      if (isDeleting(pod) || this.#crash) return;
      await finalize([...finalizers, RUNNING]);
      return void this.#processes.set(uid, await this.#launch(pod));
    }
    if (process.ended && finalizers.includes(RUNNING)) {
      await finalize(finalizers.filter((name) => name !== RUNNING));
      return;
    }
    if (isDeleting(pod) && !process.stopping) process.stopping = process.child.process.kill("SIGTERM");

    const probe = pod.spec.containers[0].readinessProbe?.httpGet;
    process.ready =
      Boolean(probe) &&
      !process.stopping &&
      (await answers(process.ports[probe.port]!, probe.path).catch(() => false));
    const end = process.child.process.exitCode === 0 ? "Succeeded" : "Failed";
    const [phase, status] = [process.ended ? end : "Running", process.ready ? "True" : "False"];
    if (pod.status.phase === phase && pod.status.conditions?.at(-1).status === status) return;
    const conditions = [UNSCHEDULABLE, { type: "Ready", status }];
    await client.patch(
      refOf(pod),
      { status: { phase, conditions } },
      { type: "merge", subresource: "status" },
    );
  }

  async #launch(pod): Promise<Process> {
    const { sandbox } = this.cluster;
    const { args, env = [], ports: named = [] } = pod.spec.containers[0];
    const ports: Record<string, number> = {};
    for (const { name } of named) ports[name] = await reservePort(sandbox);
    const variables = env.map(({ name, value, valueFrom }) => [
      name,
      value ?? valueFrom.fieldRef.fieldPath.split(".").reduce((at, key) => at[key], pod),
    ]);
    const local = ports.webhook
      ? [
          `--webhook-bind-host=${LOOPBACK}`,
          `--metrics-bind-address=${LOOPBACK}:${ports.metrics}`,
          `--health-probe-bind-address=${LOOPBACK}:${ports.probes}`,
        ]
      : [];
    const child = sandbox.spawn(pod.metadata.name, {
      command: process.execPath,
      args: [this.place.bundle, ...args, ...local],
      env: {
        ...Object.fromEntries(variables),
        WEBHOOK_PORT: ports.webhook?.toString(),
        KUBECONFIG: await loginAs(this.cluster, pod.metadata.namespace, pod.spec.serviceAccountName),
      },
      logFile: join(this.place.logFolder, `${pod.metadata.name}.log`),
    });
    const started: Process = { pod, child, ports };
    void child.exited.then((ending) => {
      Object.assign(started, { ended: true, ready: false });
      if (pod.spec.restartPolicy === "Always" && !started.stopping) this.#crash = child.failure(ending);
    });
    return started;
  }
}
