import { setTimeout as sleep } from "node:timers/promises";
import { type Deployment, DEPLOYMENT } from "../src/core/kinds.ts";
import { type KubeObject, refOf } from "../src/core/objects.ts";
import type { AuditedWrite } from "../test/support/cluster/audit.ts";
import { type App, deployment } from "../src/playground/manifests.ts";
import { namespaceNamed } from "../test/conformance/manifests.ts";
import { eventually } from "../test/support/wait.ts";
import { Census, type Tag } from "./census.ts";
import type { Method } from "./method.ts";
import type { Rig } from "./rig.ts";

/** The controller counts as done once it has written nothing for this long. */
const QUIET_MS = 1000;
/** More at once would only queue in the API server, until they time out. */
const REQUESTS_AT_ONCE = 100;
const IMAGE = "/spec/template/spec/containers/0/image";

export interface Layout {
  namespace: string;
  count: number;
  replicas: number;
  /** Without one, Kubernetes does a plain rolling update. */
  method?: Method;
}

export interface Timing {
  seconds: number;
  /** Of each program, over those seconds. */
  cpuSeconds: Record<string, number> & { controller: number };
  writes: AuditedWrite[];
}

/** Equal Deployments in one namespace, which are updated all together. */
export class Deployments {
  readonly apps: [App, ...App[]];
  readonly census: Census;

  constructor(
    private readonly rig: Rig,
    private readonly layout: Layout,
  ) {
    const { namespace, count, method } = layout;
    const app = (index: number): App => ({
      namespace,
      name: `app-${index}`,
      host: `app-${index}.${namespace}.test`,
    });
    this.apps = [app(0), ...Array.from({ length: count - 1 }, (_, index) => app(index + 1))];
    // A single application may have other pods beside it.
    this.census = new Census(rig, namespace, count === 1 ? { app: app(0).name } : {}, method);
  }

  /** Deploys v1 and the objects that its steps name, and waits until all is at rest. */
  async deploy(routing: KubeObject[] = []): Promise<this> {
    const { namespace, replicas, method } = this.layout;
    const { client } = this.rig.cluster;
    await client.apply(namespaceNamed(namespace));
    await inTurns(this.apps, (app) => client.create(this.workloadOf(app)));
    await inTurns(routing, (object) => client.create(object));
    await inTurns(method?.objects(this.apps) ?? [], (object) => client.create(object));
    await this.census.until("v1 to be ready", () => this.runs("v1", method?.isAtRest && "at rest"));
    // Kubernetes may be well behind with the Deployments' status, which is no part of the update.
    const caughtUp = async (): Promise<boolean> => {
      const { items } = await client.list<Deployment>({ ...DEPLOYMENT, namespace });
      return items.every(({ status }) => status?.availableReplicas === replicas);
    };
    await this.rig.guard(eventually(caughtUp, { interval: 2000, timeout: 600_000 }));
    await this.quiet();
    return this;
  }

  /** Resolves when all pods are new and every release has succeeded. */
  async release(version: string): Promise<void> {
    await inTurns(this.apps, (app) => {
      const image = { op: "replace", path: IMAGE, value: `${app.name}:${version}` };
      return this.rig.cluster.client.patch(refOf(this.workloadOf(app)), [image], { type: "json" });
    });
    const reports = this.layout.method && "succeeded";
    await this.census.until(`the update to ${version} to end`, () => this.runs(version, reports));
  }

  /** Writes count until the old pods are gone. */
  async timeRelease(): Promise<Timing> {
    const earlier = (await this.rig.writes()).length;
    const [start, before] = [performance.now(), this.rig.cpuSeconds()];
    await this.release("v2");
    const [seconds, cpuSeconds] = [(performance.now() - start) / 1000, this.rig.cpuSeconds()];
    for (const [name, used] of Object.entries(cpuSeconds)) cpuSeconds[name] = used - (before[name] ?? 0);

    await this.census.until("the old pods to go", () => this.census.count("leaving") === 0);
    this.census.stop();
    return { seconds, cpuSeconds, writes: (await this.quiet()).slice(earlier) };
  }

  private workloadOf(app: App): KubeObject {
    const plain = deployment(app, { replicas: this.layout.replicas });
    return this.layout.method?.workload?.(plain) ?? plain;
  }

  private runs(version: string, reports: Tag | undefined): boolean {
    const { census } = this;
    const { count, replicas } = this.layout;
    return (
      (!reports || census.count(reports) === count) &&
      [census.count("staying"), census.count(`ready ${version}`)].every((pods) => pods === count * replicas)
    );
  }

  /** Returns all writes so far. */
  private async quiet(): Promise<AuditedWrite[]> {
    for (let tries = 0, before = -1; tries < 120; tries++, await sleep(QUIET_MS)) {
      const writes = await this.rig.writes();
      if (writes.length === before) return writes;
      before = writes.length;
    }
    throw new Error("The controller goes on writing, although no release runs");
  }
}

export async function timeRelease(rig: Rig, layout: Layout): Promise<Timing> {
  return (await new Deployments(rig, layout).deploy()).timeRelease();
}

export async function inTurns<T>(items: T[], request: (item: T) => Promise<unknown>): Promise<void> {
  const waiting = items.values();
  const sender = async (): Promise<void> => {
    for (const item of waiting) await request(item);
  };
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, sender));
}
