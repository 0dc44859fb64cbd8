import { ROLLOUT, TRAFFIC_ROUTING } from "../../../../src/core/kinds.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Amount } from "../../styles.ts";
import type { World } from "../../world.ts";
import { Person } from "../person.ts";
import { shownSteps } from "../rollout/user.ts";
import type { Setting } from "../scenario.ts";
import { KINDS, manifestOf, networkOf, workloadOf } from "../workloads.ts";

export const NAMES = ["a", "b"];

export interface Scenario extends Setting {
  /** Deployments get a canary Deployment, in place of batches. */
  copies?: boolean;
  size: number;
  /** Each waits for approval. */
  steps: Amount[];
}

export const rolloutKey = (name: string): string => `rollout-${name}`;

const strategyOf = (value: string) => ({
  matches: [{ headers: [{ type: "Exact", name: "canary", value }] }],
});

export class User extends Person<Scenario> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    const { kind, size, steps, copies = false } = scenario;
    const objectRef = [{ service: "web", ingress: { name: "web" } }];
    const canary = {
      steps: steps.map((replicas) => ({ replicas })),
      trafficRoutingRef: "web",
      enableExtraWorkloadForCanary: copies && kind === "Deployment",
    };
    const members = NAMES.flatMap((name) => {
      const spec = { workloadRef: { ...KINDS[kind], name }, disabled: false, strategy: { canary } };
      return [
        [name, workloadOf(scenario, name, size)],
        [rolloutKey(name), manifestOf(ROLLOUT, name, { spec })],
      ];
    });
    const routing = manifestOf(TRAFFIC_ROUTING, "web", { spec: { objectRef, strategy: strategyOf("yes") } });
    super(world, scenario, sluice, { ...networkOf(), routing, ...Object.fromEntries(members) });
  }

  approve(name: string): void {
    const rollout = this.live(rolloutKey(name));
    if (rollout?.status?.phase !== "Progressing" || shownSteps(rollout)?.currentStepState !== "StepPaused")
      return;
    this.update(rollout, (draft) => Object.assign(shownSteps(draft), { currentStepState: "StepReady" }));
  }

  /** Changes the split. */
  match(value: string): void {
    this.edit("routing", ({ spec }) => Object.assign(spec, { strategy: strategyOf(value) }));
  }

  /** The way on for a workload that was left on its stable pods. */
  unpause(name: string): void {
    this.update(this.live(name), (draft) => Object.assign(draft, { spec: this.manifests[name].spec }));
  }
}
