import { BATCH_RELEASE } from "../../../../src/core/kinds.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Amount } from "../../styles.ts";
import type { World } from "../../world.ts";
import { Holder } from "../holder.ts";
import type { Setting } from "../scenario.ts";
import { KINDS, manifestOf, networkOf, workloadOf } from "../workloads.ts";

export interface Scenario extends Setting {
  style: "Partition" | "Canary" | "BlueGreen";
  size: number;
  batches: Amount[];
  finalizingPolicy: "WaitResume" | "Immediate";
  tolerance?: Amount;
}

/** A StatefulSet has only the one style. */
export function styleOf({ kind, style }: Scenario): Scenario["style"] {
  return kind === "Deployment" ? style : "Partition";
}

export class User extends Holder<Scenario> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, scenario, sluice, { ...networkOf(), web: workloadOf(scenario, "web", scenario.size) });
  }

  /** Deploys, and makes a BatchRelease unless there is one. */
  release(version?: string): void {
    const { kind, batches, finalizingPolicy, tolerance } = this.scenario;
    if (version) this.deploy(version);
    if (this.live("batchRelease")) return;
    const releasePlan = {
      rollingStyle: styleOf(this.scenario),
      batches: batchesOf(batches),
      batchPartition: 0,
      finalizingPolicy,
      failureThreshold: tolerance,
    };
    const spec = { workloadRef: { ...KINDS[kind], name: "web" }, releasePlan };
    this.manifests.batchRelease = manifestOf(BATCH_RELEASE, "web", { spec });
    this.create(this.manifests.batchRelease);
  }

  /** Without an index, it finishes the release. */
  allow(batchPartition?: number): void {
    this.edit("batchRelease", ({ spec }) => Object.assign(spec.releasePlan, { batchPartition }));
  }

  plan(batches: Amount[]): void {
    this.edit("batchRelease", ({ spec }) => Object.assign(spec.releasePlan, { batches: batchesOf(batches) }));
  }
}

function batchesOf(batches: Amount[]) {
  return batches.map((canaryReplicas) => ({ canaryReplicas }));
}
