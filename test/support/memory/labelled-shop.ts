// One workload behind a Service and a route, on the cluster in memory, with the real admission and reconcilers.
import { findHolder } from "../../../src/apis/holders.ts";
import { reconcileUnderPolicy } from "../../../src/apis/sluice/policy/adapter.ts";
import { POLICY } from "../../../src/core/keys.ts";
import { POD, RELEASE, ROLLOUT, ROLLOUT_POLICY } from "../../../src/core/kinds.ts";
import { mark, refOf } from "../../../src/core/objects.ts";
import { deployment, httpRoute, service } from "../../../src/playground/manifests.ts";
import { runPodOwners } from "../../../src/rehearsal/cluster/pod-owners.ts";
import { isServing, livePods, runKubelet, setReady } from "../../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../../src/rehearsal/cluster/simulation.ts";
import { everyPass, runSluice } from "../../../src/rehearsal/controller.ts";
import { admitUpdate } from "../../../src/release/admission/admit.ts";
import { defaultSettings } from "../../../src/release/environment.ts";
import { templateHash } from "../../../src/workloads/template.ts";
import { runControllers } from "./controllers.ts";

export const SHOP = { namespace: "shop", name: "shop", host: "shop.example.com" };
export const MINUTE = 60_000;

const versionOf = (pod) => pod.spec.containers[0].image.split(":")[1];

export interface ShopOptions {
  kind?: "Deployment" | "StatefulSet" | "DaemonSet" | "CloneSet";
  /** Fields of the workload's spec. */
  spec?: object;
  /** Fields of the policy's spec. */
  policy?: object;
  /** It takes the place of the policy. */
  rollout?: object;
}

export class LabelledShop {
  readonly world = new Simulation(1, templateHash);
  readonly cluster = this.world.cluster;
  readonly ref;
  readonly policyRef = { ...ROLLOUT_POLICY, namespace: SHOP.namespace, name: "standard" };
  /** The least since this was last set. */
  fewestReady = Number.POSITIVE_INFINITY;
  /** The versions whose new pods never get ready. */
  readonly failsToStart = new Set<string>();

  constructor({ kind = "Deployment", spec, policy, rollout }: ShopOptions = {}) {
    const { world, cluster } = this;
    const workload: any = { ...deployment(SHOP), kind };
    if (kind !== "Deployment") delete workload.spec.strategy;
    if (kind === "CloneSet") workload.apiVersion = "apps.kruise.io/v1alpha1";
    Object.assign(workload.spec, spec);
    this.ref = refOf(workload);
    runKubelet(world, { startMs: 2000, drainMs: 1000 }, (pod) => !this.failsToStart.has(versionOf(pod)));
    runControllers(world);
    if (kind === "DaemonSet" || kind === "CloneSet") runPodOwners(world, workload, undefined);
    const steps = [
      { traffic: "25%", approval: true },
      { traffic: "50%", pause: "10m" },
    ];
    if (!rollout) mark(workload, "labels", { [POLICY]: "standard" });
    const metadata = { namespace: SHOP.namespace, name: "standard" };
    const owner = rollout ?? { ...ROLLOUT_POLICY, metadata, spec: { steps, ...policy } };
    for (const object of [workload, service(SHOP), httpRoute(SHOP), owner]) cluster.add(object);
    this.wait();

    const tools = { settings: defaultSettings("sluice"), runScript: undefined };
    runSluice(world, {
      passes: () => {
        const environment = { ...tools, snapshot: cluster, now: world.now };
        return rollout ? everyPass(environment, [ROLLOUT]) : [reconcileUnderPolicy(this.ref, environment)];
      },
    })();
    this.wait();
    world.listen(() => {
      this.fewestReady = Math.min(this.fewestReady, livePods(world).filter(isServing).length);
    });
  }

  get release(): any {
    return this.cluster
      .list<any>(RELEASE)
      .toSorted((a, b) => a.spec.sequence - b.spec.sequence)
      .at(-1);
  }

  get phase(): string {
    return this.release.status.phase;
  }

  /** How many pods of each version are ready. */
  get versions(): Record<string, number> {
    const counts = {};
    for (const version of livePods(this.world).filter(isServing).map(versionOf))
      counts[version] = (counts[version] ?? 0) + 1;
    return counts;
  }

  wait(milliseconds = MINUTE) {
    this.world.run(milliseconds);
    return this;
  }

  until(isSo: () => unknown) {
    for (let tries = 0; !isSo(); tries++) {
      if (tries > 50_000) throw new Error(`it never came to that: ${JSON.stringify(this.release.status)}`);
      this.world.run(50);
    }
    return this;
  }

  /** Writes the workload as a user, through admission. */
  update(change: (draft: any) => void) {
    this.cluster.update(this.ref, (updated) => {
      const old = structuredClone(updated);
      change(updated);
      const holder = findHolder(updated, (kind) => this.cluster.list(kind));
      Object.assign(updated, admitUpdate({ old, updated }, { holder }).object);
    });
    return this;
  }

  apply(version: string) {
    return this.update(({ spec }) => (spec.template.spec.containers[0].image = `shop:${version}`));
  }

  /** As `kubectl rollout restart` does. */
  restart() {
    const time = new Date(this.world.now).toISOString();
    return this.update(({ spec }) =>
      mark(spec.template, "annotations", { "kubectl.kubernetes.io/restartedAt": time }),
    );
  }

  command(commands: object) {
    this.cluster.update<any>(refOf(this.release), ({ spec }) => Object.assign(spec, { commands }));
    return this;
  }

  /** Applies the version, and approves it at its first step. */
  approve(version: string) {
    this.apply(version).wait();
    return this.command({ approve: { step: 1 } });
  }

  promote(version: string) {
    return this.approve(version)
      .until(() => this.phase === "Promoted")
      .wait();
  }

  /** No pod of the version is ready from now on. */
  break(version: string) {
    this.failsToStart.add(version);
    for (const pod of this.cluster.list(POD))
      if (versionOf(pod) === version) setReady(this.world, pod, false);
    return this;
  }
}
