// Deployments and Handovers on the cluster in memory, with the real reconciler.
import { DEPLOYMENT, HANDOVER, RELEASE } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import type { Reply, Request } from "../../../src/guards/calls/request.ts";
import { deployment } from "../../../src/playground/manifests.ts";
import { runGarbageCollector, runReplicaSets } from "../../../src/rehearsal/cluster/controllers.ts";
import { runDeployments } from "../../../src/rehearsal/cluster/deployments.ts";
import { isServing, livePods, runKubelet } from "../../../src/rehearsal/cluster/pods.ts";
import { Simulation } from "../../../src/rehearsal/cluster/simulation.ts";
import { everyPass, runSluice } from "../../../src/rehearsal/controller.ts";
import { defaultSettings } from "../../../src/release/environment.ts";
import { prepare } from "../../../src/tools/manifests/prepare.ts";
import { templateHash } from "../../../src/workloads/template.ts";

export const namespace = "shop";
export const web = (version: string, replicas = 10) =>
  deployment({ namespace, name: "web", host: "" }, { version, replicas });

export class HandoverWorld {
  readonly world = new Simulation(1, templateHash);
  readonly cluster = this.world.cluster;
  readonly requests: Request[] = [];
  answer: (request: Request) => Reply = () => ({ ok: true, status: 200, body: "" });
  /** The extremes since `watch`. */
  fewestReady = 0;
  mostPods = 0;

  constructor() {
    const { world, cluster } = this;
    runKubelet(world, { startMs: 2000, drainMs: 1000 });
    runDeployments(world);
    runReplicaSets(world);
    runGarbageCollector(world);
    const ask = (request: Request) => this.requests.push(request) && this.answer(request);
    const tools = { settings: defaultSettings("sluice"), runScript: undefined, ask };
    runSluice(world, {
      passes: () => everyPass({ ...tools, snapshot: cluster, now: world.now }, [HANDOVER, RELEASE]),
    });
    world.listen(() => {
      this.fewestReady = Math.min(this.fewestReady, livePods(world).filter(isServing).length);
      this.mostPods = Math.max(this.mostPods, livePods(world).length);
    });
  }

  /** web-v2 with 10 pods, and web-v3 prepared. */
  static atV2() {
    const it = new HandoverWorld();
    it.cluster.add({ ...web("v2"), metadata: { namespace, name: "web-v2" } });
    return it.prepared(3).rest().watch();
  }

  prepared(revision: number) {
    this.cluster.add(prepare(web(`v${revision}`), { revision }));
    return this;
  }

  watch() {
    this.fewestReady = Number.POSITIVE_INFINITY;
    this.mostPods = 0;
    return this;
  }

  /** Creates the Handover, or merges into its spec. */
  ask({ target, ...spec }: any, name = "web") {
    const change = { ...spec, ...(target && { targetRef: { ...DEPLOYMENT, name: target } }) };
    const ref = { ...HANDOVER, namespace, name };
    if (this.cluster.get(ref)) this.cluster.update(ref, (draft: any) => Object.assign(draft.spec, change));
    else this.cluster.add({ ...HANDOVER, metadata: { namespace, name }, spec: change });
    return this.rest();
  }

  command(commands: object) {
    this.cluster.update(
      refOf(this.cluster.list(RELEASE).at(-1)),
      (draft: any) => (draft.spec.commands = commands),
    );
    return this.rest();
  }

  delete({ apiVersion, kind }, name: string) {
    this.cluster.delete({ apiVersion, kind, namespace, name });
    return this.rest();
  }

  rest() {
    this.world.run(120_000);
    return this;
  }

  status(name = "web") {
    return this.cluster.get<any>({ ...HANDOVER, namespace, name }).status;
  }

  get versions() {
    const counts = {};
    for (const { spec } of livePods(this.world)) {
      const [, version] = spec.containers[0].image.split(":");
      counts[version] = (counts[version] ?? 0) + 1;
    }
    return counts;
  }
}
