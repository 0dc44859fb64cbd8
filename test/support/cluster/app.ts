import { Agent } from "node:http";
import type { Rollout } from "../../../src/apis/kruise/schema/rollout.ts";
import { DEPLOYMENT, type Pod, POD, ROLLOUT } from "../../../src/core/kinds.ts";
import { isDeleting, type Kind, type KubeObject, type ObjectRef } from "../../../src/core/objects.ts";
import { Load, type LoadOptions, send, tally, type LoadTarget } from "../../../src/playground/load.ts";
import * as manifests from "../../../src/playground/manifests.ts";
import { tagOf } from "../../../src/playground/nodes/behaviour.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import { isReady } from "../../../src/workloads/pods/readiness.ts";
import { eventually } from "../wait.ts";

export interface Place {
  client: KubeClient;
  namespace: string;
  gatewayPort: number;
  /** Runs when the case ends. */
  defer(cleanup: () => unknown): void;
}

type Request = Partial<Omit<LoadTarget, "port">>;

/** A case's application. Its objects all have its name, and its host is the case's own. */
export class TestApp {
  readonly namespace: string;
  readonly host: string;

  constructor(
    private readonly place: Place,
    readonly name = "shop",
  ) {
    this.namespace = place.namespace;
    this.host = `${name}.${place.namespace}.test`;
  }

  /** Another application in the same namespace. */
  sibling(name: string) {
    return new TestApp(this.place, name);
  }

  // Manifests: plain objects, to edit and then `apply`.

  deployment = (options?: manifests.DeploymentOptions) => manifests.deployment(this, options);
  service = () => manifests.service(this);
  ingress = () => manifests.ingress(this);
  httpRoute = () => manifests.httpRoute(this);
  rollout = (options: manifests.RolloutOptions) => manifests.rollout(this, options);

  // The cluster, as a user.

  ref({ apiVersion, kind }: Kind, name = this.name): ObjectRef {
    return { apiVersion, kind, namespace: this.namespace, name };
  }

  /** Server-side apply, in order, into the case's namespace. */
  async apply(...objects: KubeObject[]) {
    for (const object of objects) {
      await this.place.client.apply({
        ...object,
        metadata: { namespace: this.namespace, ...object.metadata },
      });
    }
  }

  /** Undefined if there is none. */
  find<T = any>(kind: Kind, name = this.name) {
    return this.place.client.get<T>(this.ref(kind, name));
  }

  async get<T = any>(kind: Kind, name = this.name) {
    const object = await this.find<T>(kind, name);
    if (!object) throw new Error(`There is no ${kind.kind} ${this.namespace}/${name}`);
    return object;
  }

  /** Every object of the kind in the namespace. */
  async list<T = any>({ apiVersion, kind }: Kind) {
    return (await this.place.client.list<T>({ apiVersion, kind, namespace: this.namespace })).items;
  }

  /** A merge patch. */
  patch<T = any>(kind: Kind, body: object, { name = this.name, subresource = "" } = {}) {
    return this.place.client.patch<T>(this.ref(kind, name), body, {
      type: "merge",
      subresource: subresource || undefined,
    });
  }

  delete(kind: Kind, name = this.name, options = {}) {
    return this.place.client.delete(this.ref(kind, name), options);
  }

  /** What `kubectl set image` does. */
  async setVersion(version: string, kind = DEPLOYMENT) {
    const spec = { template: { spec: { containers: [{ name: "app", image: `${this.name}:${version}` }] } } };
    await this.place.client.patch(this.ref(kind), { spec }, { type: "strategic" });
  }

  /** The pods that are not being deleted. */
  async pods() {
    const pods = await this.list<Pod>(POD);
    return pods.filter((pod) => pod.metadata.labels?.app === this.name && !isDeleting(pod));
  }

  /** Those pods counted by image tag, such as `{ v1: 3, v2: 1 }`. */
  async versions({ ready = false } = {}) {
    const counts: Record<string, number> = {};
    for (const pod of await this.pods()) {
      const version = tagOf(pod.spec?.containers[0]?.image);
      if (isReady(pod) || !ready) counts[version] = (counts[version] ?? 0) + 1;
    }
    return counts;
  }

  /** Waits until the Deployment has all its pods, of its present template, and no others. */
  available() {
    return eventually(async () => {
      const { metadata, spec, status = {} } = await this.get(DEPLOYMENT);
      const counts = [status.replicas, status.updatedReplicas, status.availableReplicas];
      if (status.observedGeneration === metadata.generation && counts.every((n = 0) => n === spec.replicas))
        return;
      throw new Error(`Deployment ${this.name} is not available: ${JSON.stringify(status)}`);
    });
  }

  // The Rollout.

  /** Waits for a phase. `Healthy` also holds just before a release starts: wait for its pods or a step first. */
  phase(phase: string) {
    return this.rolloutWhere(`in phase ${phase}`, (status) => status.phase === phase);
  }

  /** Waits for a step, counted from 1, to be in a state. */
  step(index: number, state = "StepPaused") {
    return this.rolloutWhere(
      `in ${state} at step ${index}`,
      (status) => status.currentStepIndex === index && status.currentStepState === state,
    );
  }

  async approve() {
    const body = { status: { canaryStatus: { currentStepState: "StepReady" } } };
    await this.patch(ROLLOUT, body, { subresource: "status" });
  }

  // The gateway.

  /** One request. A pod's answer is JSON, with the path and the headers that it got. */
  request(request: Request = {}) {
    return send(this.target(request));
  }

  /** Waits until a pod answers through the gateway: any pod, or one of this version. */
  serving(version?: string, request: Request = {}) {
    return eventually(async () => {
      const answer = await this.request(request);
      if (answer.status === 200 && (version ?? answer.version) === answer.version) return answer;
      throw new Error(`${this.host} does not serve ${version ?? "yet"}: ${answer.status} ${answer.text}`);
    });
  }

  /** Steady requests until `stop()` or the end of the case. */
  load({ perSecond = 40, maxSeconds = 400, ...request }: Partial<LoadOptions> & Request = {}) {
    const load = new Load(this.target(request), { perSecond, maxSeconds });
    this.place.defer(() => load.stop());
    return load;
  }

  /**
   * Counts a burst of requests. Use this to measure a share: the gateway starts its weighted round robin again
   * whenever any case changes a route, so a slow load sees too little of a small share.
   */
  async sample(count = 200, request: Request = {}) {
    return burst(this.target(request), count);
  }

  private target(request: Request): LoadTarget {
    return { port: this.place.gatewayPort, host: this.host, ...request };
  }

  private rolloutWhere(what: string, holds: (status: NonNullable<Rollout["status"]>) => boolean) {
    return eventually(async () => {
      const rollout = await this.get<Rollout>(ROLLOUT);
      if (rollout.status && holds(rollout.status)) return rollout;
      throw new Error(`Rollout ${this.name} is not ${what}: ${JSON.stringify(rollout.status, null, 2)}`);
    });
  }
}

async function burst(target: LoadTarget, count: number) {
  const agent = new Agent({ keepAlive: true, maxSockets: 4 });
  try {
    return tally(await Promise.all(Array.from({ length: count }, () => send(target, agent))));
  } finally {
    agent.destroy();
  }
}
