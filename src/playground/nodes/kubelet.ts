import type { Logger } from "pino";
import { type Pod, POD } from "../../core/kinds.ts";
import { isDeleting, refOf } from "../../core/objects.ts";
import type { KubeClient } from "../../runtime/kube/client.ts";
import { isStale } from "../../runtime/kube/errors.ts";
import { Informer } from "../../runtime/kube/cache/informer.ts";
import type { StoreChange } from "../../runtime/kube/cache/store.ts";
import { WorkQueue } from "../../runtime/kube/work-queue.ts";
import type { Sandbox } from "../sandbox.ts";
import { type Behaviour, behaviourOf, drainEnd } from "./behaviour.ts";
import { PodMetrics } from "./pod-metrics.ts";
import { PodNetwork, type PodPorts } from "./pod-network.ts";
import { type PodLife, report, runsOf } from "./pod-status.ts";
import { nodeObject, NODES, nodesFor, UNSCHEDULABLE } from "./scheduler.ts";

/** The range that is reserved for network benchmarks. The nodes have its first 256 addresses. */
export const POD_RANGE = "198.18.0.0/15";
const POD_ADDRESSES = 2 ** 17 - 256;

interface BoundPod extends PodLife {
  /** The status last written, as JSON. */
  reported?: string;
  /** When a deleted pod had told the cluster that it is not ready. */
  drainingSince?: number;
}

interface Drain {
  /** For a pod that does not say how long it drains. */
  seconds: number;
  /** Counts that time from a pod's last request. */
  untilQuiet: boolean;
}

export interface NodeOptions {
  /** How long a deleted pod keeps answering, unless it says otherwise. It must cover the gateway's lag on a busy machine. */
  drainSeconds?: number;
  /** Counts that time from a pod's last request, so that it covers any lag within the pod's grace period. */
  drainsUntilQuiet?: boolean;
  /** Where every pod answers at its own address. It needs a network namespace in which `POD_RANGE` is local. */
  podPorts?: PodPorts;
}

/** Starts the stand-in nodes. Returns the ports of the proxy through which their pods answer, and of their metrics. */
export async function startNodes(
  sandbox: Sandbox,
  client: KubeClient,
  { drainSeconds = 4, drainsUntilQuiet = false, podPorts }: NodeOptions,
): Promise<{ proxyPort: number; metricsPort: number }> {
  const metrics = new PodMetrics();
  const network = new PodNetwork(metrics);
  sandbox.defer(() => [network, metrics].forEach((each) => each.close()));
  const [proxyPort, metricsPort] = await Promise.all([network.listen(), metrics.listen()]);
  if (podPorts) await network.listenOnPods(podPorts);
  await Promise.all(NODES.map((node) => client.create(nodeObject(node))));

  const drain = { seconds: drainSeconds, untilQuiet: drainsUntilQuiet };
  const kubelet = new Kubelet(client, network, drain, sandbox.logger("nodes"));
  kubelet.start();
  sandbox.defer(() => kubelet.stop());
  return { proxyPort, metricsPort };
}

/** Scheduler and kubelet of every stand-in node: binds pods, reports their status and removes drained ones. */
class Kubelet {
  /** Both by UID, since a StatefulSet's pod has the name of the one before it. */
  private readonly pods = new Map<string, Pod>();
  private readonly residents = new Map<string, BoundPod>();
  private readonly queue: WorkQueue;
  private readonly informer: Informer;
  private bindings = 0;
  private addresses = 0;

  constructor(
    private readonly client: KubeClient,
    private readonly network: PodNetwork,
    private readonly drain: Drain,
    log: Logger,
  ) {
    const onError = (error: unknown, uid: string): void => {
      if (!isStale(error)) log.warn({ err: error, uid }, "cannot sync a pod");
    };
    this.informer = new Informer(client, { query: POD, log, onChange: (change) => this.observe(change) });
    this.queue = new WorkQueue({ workers: 16, run: (uid) => this.sync(uid), onError });
  }

  start(): void {
    this.informer.start();
  }

  stop(): Promise<void> {
    this.informer.stop();
    return this.queue.stop();
  }

  private observe({ object, deleted }: StoreChange): void {
    const { uid = "" } = object.metadata;
    if (deleted) this.pods.delete(uid);
    else this.pods.set(uid, object as Pod);
    this.queue.add(uid);
  }

  private async sync(uid: string): Promise<void> {
    const pod = this.pods.get(uid);
    if (!pod) this.forget(uid);
    else if (pod.spec?.nodeName) await this.run(uid, pod);
    else if (!isDeleting(pod) && !pod.spec?.schedulingGates?.length) await this.schedule(pod);
  }

  private forget(uid: string): void {
    const resident = this.residents.get(uid);
    if (resident) this.network.down(resident.ip);
    this.residents.delete(uid);
    this.queue.forget(uid);
  }

  private async schedule(pod: Pod): Promise<void> {
    const { namespace, name, uid } = pod.metadata;
    const nodes = nodesFor(pod);
    const node = nodes[this.bindings++ % nodes.length];
    if (node) {
      await this.client.request("POST", `/api/v1/namespaces/${namespace}/pods/${name}/binding`, {
        apiVersion: "v1",
        kind: "Binding",
        metadata: { name, uid },
        target: { kind: "Node", name: node.name },
      });
    } else if (!pod.status?.conditions?.some(({ reason }) => reason === UNSCHEDULABLE.reason)) {
      await this.writeStatus(pod, { conditions: [UNSCHEDULABLE] });
    }
  }

  private async run(uid: string, pod: Pod): Promise<void> {
    const now = Date.now();
    const resident = this.residents.get(uid) ?? this.admit(uid, pod, now);
    resident.runs = runsOf(pod, resident.runs, now);
    const behaviour = behaviourOf(pod, this.drain.seconds);
    const { status, running, changesAt } = report(pod, resident, behaviour, now);

    if (isDeleting(pod) && (!running || now >= this.drainedAt(pod, resident, behaviour))) {
      this.network.down(resident.ip);
      // A finalizer may keep the object, so a pod that has stopped must still report below.
      if (pod.metadata.deletionGracePeriodSeconds !== 0) {
        await this.client.delete(refOf(pod), { uid, gracePeriodSeconds: 0 });
        return;
      }
    } else if (running) {
      const { name, namespace = "" } = pod.metadata;
      const image = pod.spec?.containers[0]?.image ?? "";
      this.network.up(resident.ip, { pod: name, namespace, image, errorShare: behaviour.errorShare });
    } else {
      this.network.down(resident.ip);
    }

    const reported = JSON.stringify(status);
    if (reported !== resident.reported) await this.writeStatus(pod, status);
    resident.reported = reported;

    if (isDeleting(pod)) resident.drainingSince ??= Date.now();
    const wakeAt = isDeleting(pod) ? this.drainedAt(pod, resident, behaviour) : changesAt;
    // A pod that was unready already, and needs no time to drain, is due in this very millisecond.
    if (wakeAt >= now && wakeAt !== Infinity) this.queue.addAfter(uid, wakeAt - Date.now());
  }

  private drainedAt(pod: Pod, { ip, drainingSince = Infinity }: BoundPod, behaviour: Behaviour): number {
    const lastRequestAt = this.drain.untilQuiet ? this.network.lastRequestAt(ip) : undefined;
    return drainEnd(pod, behaviour, drainingSince, lastRequestAt);
  }

  private admit(uid: string, pod: Pod, now: number): BoundPod {
    const address = 256 + (this.addresses++ % POD_ADDRESSES);
    const resident = {
      ip: `198.${18 + (address >> 16)}.${(address >> 8) & 255}.${address & 255}`,
      hostIp: NODES.find(({ name }) => name === pod.spec?.nodeName)?.ip,
      since: now,
      runs: {},
    };
    this.residents.set(uid, resident);
    return resident;
  }

  /** Fails if the pod has changed, which keeps the conditions that others write. */
  private async writeStatus(pod: Pod, status: Pod["status"]): Promise<void> {
    const metadata = { resourceVersion: pod.metadata.resourceVersion };
    await this.client.patch(refOf(pod), { metadata, status }, { type: "merge", subresource: "status" });
  }
}
