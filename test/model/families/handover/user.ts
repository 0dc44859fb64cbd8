import type { Sluice } from "../../controller/sluice.ts";
import type { World } from "../../world.ts";
import { Person } from "../person.ts";
import type { Setting } from "../scenario.ts";
import { KINDS, networkOf, workloadOf } from "../workloads.ts";
import { batchesOf, handoverOf, type Planned } from "./plan.ts";

export interface Scenario extends Setting, Planned {
  size: number;
  order: "IncreaseFirst" | "DecreaseFirst";
}

export const instanceName = (version: string): string => `web-${version}`;

/** Each version is a workload of its own. */
export class User extends Person<Scenario> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, scenario, sluice, {
      ...networkOf(),
      "web-v1": workloadOf(scenario, "web-v1", scenario.size),
    });
  }

  /** Prepares the version's instance, and makes it the target. The source is the previous target. */
  override deploy(version: string): void {
    const { kind, order, size } = this.scenario;
    const name = instanceName(version);
    if (!this.live(name)) {
      this.manifests[name] = workloadOf(this.scenario, name, kind === "Deployment" ? size : 0, version);
      if (kind === "Deployment") this.manifests[name].spec.paused = true;
      this.create(this.manifests[name]);
    }
    const targetRef = { ...KINDS[kind], name };
    if (this.manifests.handover) return this.ask({ targetRef, sourceName: undefined });
    this.manifests.handover = handoverOf(this.scenario, { targetRef, sourceName: "web-v1", strategy: order });
    this.create(this.manifests.handover);
  }

  /** Swaps source and target. */
  override rollBack(): void {
    const { source, target } = this.live("handover")?.status ?? {};
    if (source) this.ask({ targetRef: { ...KINDS[this.scenario.kind], name: source }, sourceName: target });
  }

  ask(change: object): void {
    this.edit("handover", ({ spec }) => Object.assign(spec, change));
  }

  plan(batches: Planned["batches"]): void {
    this.ask(batchesOf({ ...this.scenario, batches }));
  }

  /** An autoscaler, or a tool that re-applies the replicas. */
  override scale(replicas: number, name = this.manifests.handover.spec.targetRef.name): void {
    super.scale(replicas, name);
  }

  /** The source or the target that status shows. */
  removeInstance(role: "source" | "target"): void {
    this.remove(this.live("handover")?.status?.[role]);
  }

  /** The replicas of an instance, and its pause, are the Handover's. */
  protected override stated(manifest) {
    const { replicas: _replicas, paused: _paused, ...spec } = manifest.spec;
    return { ...manifest, spec };
  }
}
