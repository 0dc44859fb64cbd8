import {
  KUSIONSTACK_ROLLOUT,
  MANUAL_COMMAND,
  ROLLOUT_RUN,
  TRIGGER,
} from "../../../../src/core/kusionstack-keys.ts";
import { mark } from "../../../../src/core/objects.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { World } from "../../world.ts";
import { Person } from "../person.ts";
import { manifestsOf, runBatches, runOf, strategyBatches } from "./manifests.ts";
import type { Batch, Scenario } from "./scenario.ts";

export function activeRun(world: World) {
  return world.cluster
    .list<any>(ROLLOUT_RUN)
    .find(({ status }) => !["Succeeded", "Canceled"].includes(status?.phase));
}

export class User extends Person<Scenario> {
  /** Every plan that a run may have, the strategy's last. */
  plans: Batch[][];

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, scenario, sluice, manifestsOf(scenario));
    this.plans = [scenario.batches];
  }

  /** The first update, and whatever it takes to start its run. */
  release(version: string): void {
    this.deploy(version);
    if (this.scenario.start !== "Auto") this.trigger();
  }

  trigger(): void {
    if (this.scenario.start !== "byHand") return this.#annotate(this.live("rollout"), TRIGGER, "");
    if (activeRun(this.world)) return;
    const name = `run-${this.made.size}`;
    this.create(runOf(this.scenario, name, this.plans.at(-1), this.workloads));
  }

  command(word: string, holder: "rollout" | "run"): void {
    const run = activeRun(this.world);
    const onRun = holder === "run" || this.scenario.start === "byHand";
    const heard = onRun || this.live("rollout")?.spec.disabled === false;
    const due = this.rested && heard && run?.status.phase === "Paused" && !run.status.error;
    const before = JSON.stringify(run?.status);
    this.#annotate(onRun ? run : this.world.get(KUSIONSTACK_ROLLOUT), MANUAL_COMMAND, word);
    const shows = () => JSON.stringify(this.world.get(ROLLOUT_RUN, run.metadata.name)?.status) !== before;
    if (due && ["continue", "cancel"].includes(word)) this.owed = { command: word, shows };
  }

  /** For the next run, and for the active one if admission allows. */
  plan(batches: Batch[]): void {
    const run = activeRun(this.world);
    this.update(
      run,
      ({ spec }) => Object.assign(spec.batch, { batches: runBatches(batches, this.workloads) }),
      () => this.plans.unshift(batches),
    );
    const change = ({ batch }) => Object.assign(batch, { batches: strategyBatches(batches) });
    this.update(this.live("strategy"), change, () => {
      this.plans.push(batches);
      change(this.manifests.strategy);
    });
  }

  disable(disabled: boolean): void {
    this.edit("rollout", ({ spec }) => Object.assign(spec, { disabled }));
  }

  override remove(key: string, how?: "force"): void {
    this.delete(key === "run" ? activeRun(this.world) : this.live(key), how);
  }

  #annotate(object, key: string, value: string): void {
    this.update(object, (draft) => mark(draft, "annotations", { [key]: value }));
  }
}
