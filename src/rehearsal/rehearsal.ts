// One owner's release on a cluster in memory, run by the controller's own reconcilers.

import { holdsUpdates, isWorkloadOwner } from "../apis/holders.ts";
import { ownerAt } from "../apis/owners.ts";
import { summarize } from "../apis/summary.ts";
import type { Actions } from "../core/actions.ts";
import { DEPLOYMENT, type PodTemplate, RELEASE } from "../core/kinds.ts";
import { ROLLOUT_ID } from "../core/kruise-keys.ts";
import { ROLLOUT_CLASS } from "../core/kusionstack-keys.ts";
import { type KubeObject, mark, refOf, sameKind } from "../core/objects.ts";
import { Problem } from "../core/problem.ts";
import type { Write } from "../core/writes.ts";
import type { Commands } from "../release/commands.ts";
import type { Environment, Tools } from "../release/environment.ts";
import type { Release } from "../release/schema.ts";
import { viewOf } from "../release/view.ts";
import { holdRuleFor } from "../workloads/holding/rules-by-kind.ts";
import { holdUpdate } from "../workloads/holding/update.ts";
import { profileFor } from "../workloads/profiles/built-in.ts";
import { learnedProfile } from "../workloads/profiles/learned.ts";
import { type Profile, readField, writeField } from "../workloads/profiles/profile.ts";
import { templateHash } from "../workloads/template.ts";
import { runEndpointSlices, runGarbageCollector, runReplicaSets } from "./cluster/controllers.ts";
import { runDeployments } from "./cluster/deployments.ts";
import type { MemoryCluster } from "./cluster/memory-cluster.ts";
import { runPodOwners } from "./cluster/pod-owners.ts";
import { livePods, runKubelet } from "./cluster/pods.ts";
import { Simulation } from "./cluster/simulation.ts";
import { runStatefulSets, STATEFUL_SET } from "./cluster/stateful-sets.ts";
import { everyPass, runSluice } from "./controller.ts";

const YEAR_MS = 365 * 86_400_000;

const PODS = { startMs: 2000, drainMs: 1000 };
/** Each pass looks at every pod. So where there are many, several are replaced between two passes. */
const HURRIED_PODS = { startMs: 2, drainMs: 1 };
const MANY_PODS = 50;

/** The annotation that makes a template the next version. */
export const NEXT = "sluice.dev/next";

export interface Setup {
  /** The object that the release is made for. Under a policy, that is the workload. */
  owner: KubeObject;
  /** All of one kind. */
  workloads: [KubeObject, ...KubeObject[]];
  /** Services, routes, policies, scripts, strategies and profiles. */
  others: KubeObject[];
  /** The owner changes numbers of replicas, and no template. */
  resizes?: boolean;
}

export interface PodCounts {
  newPods: number;
  stablePods: number;
}

/** The release waits for something that will not come. */
export class Stuck extends Problem {}

export class Rehearsal {
  /** Called for each write that lands, with the object as it was before. */
  onWrite: (write: Write, before: KubeObject | undefined) => void = () => {};
  /** Runs in place of the controller's reconcilers. */
  reconcile?: (environment: Environment) => Actions;
  /** The release is stopped just before it would leave this step. */
  stopsAt?: number;
  readonly #world = new Simulation(1, templateHash);
  readonly #tools: Tools;
  readonly #setup: Setup;
  readonly #profile: Profile;
  #stopped = false;
  readonly #wake: () => void;

  constructor(setup: Setup, tools: Tools) {
    const { owner, workloads, others } = setup;
    const [sample] = workloads;
    const world = this.#world;
    const rolloutClass = owner.metadata.labels?.[ROLLOUT_CLASS] || undefined;
    this.#tools = { ...tools, settings: { ...tools.settings, rolloutClass } };
    this.#setup = setup;
    for (const object of others) world.cluster.add(object);
    const learned = learnedProfile(sample, world.cluster);
    this.#profile = learned ?? profileFor(sample);

    runKubelet(world, (readField<number>(sample, "spec.replicas") ?? 1) > MANY_PODS ? HURRIED_PODS : PODS);
    for (const run of [runDeployments, runReplicaSets, runEndpointSlices, runGarbageCollector]) run(world);
    if (sameKind(sample, STATEFUL_SET)) runStatefulSets(world);
    else if (!sameKind(sample, DEPLOYMENT)) runPodOwners(world, sample, learned);
    for (const workload of workloads) world.cluster.add(workload);
    this.rest();

    this.#wake = runSluice(world, {
      passes: () => this.#passes(),
      write: (write) => this.#write(write),
      stuck: () => this.stuck(),
    });
    // A Rollout exists before the update, which admission holds for it. Any other owner is created afterwards.
    if (holdsUpdates(owner) && !isWorkloadOwner(owner)) world.cluster.add(owner);
    this.#wake();
    this.rest();
  }

  get release(): Release | undefined {
    return this.cluster.list<Release>(RELEASE).at(-1);
  }

  get cluster(): MemoryCluster {
    return this.#world.cluster;
  }

  get standing(): PodCounts {
    const pods = livePods(this.#world);
    const newPods = pods.filter(({ metadata }) => metadata.annotations?.[NEXT]).length;
    return { newPods, stablePods: pods.length - newPods };
  }

  /** Begins the release, as a user of its API would. */
  start(): void {
    const { owner, resizes } = this.#setup;
    if (!resizes) this.deploy("next");
    if (!holdsUpdates(owner)) this.cluster.add(owner);
    this.rest();
  }

  /** Applies new templates, or the first ones again, through admission. */
  deploy(version: "next" | "stable"): void {
    const profile = this.#profile;
    const { owner } = this.#setup;
    const holder = holdsUpdates(owner) ? this.cluster.get(refOf(owner)) : undefined;
    const warnings: string[] = [];
    for (const workload of this.#setup.workloads) {
      const template = structuredClone(readField<PodTemplate>(workload, profile.template) ?? {});
      if (version === "next") mark(template, "annotations", { [NEXT]: "true" });
      this.cluster.update(refOf(workload), (updated) => {
        const old = structuredClone(updated);
        writeField(updated, profile.template, template);
        if (old.metadata.annotations?.[ROLLOUT_ID]) mark(updated, "annotations", { [ROLLOUT_ID]: version });
        if (!holder && !this.release) holdRuleFor(updated, profile).hold(updated);
        const held = holdUpdate({ old, updated }, holder, profile);
        warnings.push(...held.warnings);
        Object.assign(updated, held.object);
      });
    }
    if (warnings.length > 0) throw new Problem(warnings.join("; "));
    this.rest();
  }

  /** Throws unless the release is waiting for an approval. */
  approve(): void {
    const { release } = this;
    if (!release) throw this.stuck();
    const { step, inPlaceSince, isAtBreakpoint, outcome } = viewOf(release);
    if (outcome || (inPlaceSince === undefined && !isAtBreakpoint)) throw this.stuck();
    this.command({ approve: { step } });
  }

  command(commands: Commands): void {
    const { release } = this;
    if (!release) throw this.stuck();
    this.cluster.update<Release>(refOf(release), ({ spec }) => Object.assign(spec, { commands }));
    this.rest();
  }

  /** Approves each step, until `step` is in place or the steps are over. */
  reach(step: number): void {
    this.stopsAt = step;
    this.#stopped = false;
    this.#wake();
    this.rest();
    for (;;) {
      const view = this.release && viewOf(this.release);
      const inPlace = this.#stopped || view?.inPlaceSince !== undefined;
      if (view?.endedAt !== undefined || (inPlace && (view?.step ?? 0) >= step)) return;
      this.approve();
    }
  }

  stuck(): Problem {
    const { namespace = "" } = this.#setup.owner.metadata;
    const { message } = summarize(ownerAt(this.cluster, { ...refOf(this.#setup.owner), namespace }));
    return new Stuck(`the release would stop, with the message: ${message}`);
  }

  /** Lets time pass until nothing more happens. */
  rest(): void {
    if (!this.#world.run(YEAR_MS)) throw this.stuck();
  }

  *#passes(): Generator<Actions> {
    const environment = { ...this.#tools, snapshot: this.cluster, now: this.#world.now };
    for (const actions of this.reconcile ? [this.reconcile(environment)] : everyPass(environment)) {
      if (actions.record?.some((write) => this.#leavesStop(write))) this.#stopped = true;
      else yield actions;
    }
  }

  #write(write: Write): void {
    const before = this.cluster.get(write.ref);
    this.cluster.apply(write);
    this.onWrite(write, before);
  }

  #leavesStop(write: Write): boolean {
    if (this.stopsAt === undefined || write.verb !== "patch" || !sameKind(write.ref, RELEASE)) return false;
    const due = this.release !== undefined && viewOf(this.release).step >= this.stopsAt;
    return due && write.operations.some(({ path }) => /^\/status\/progress\/(step|outcome)$/.test(path));
  }
}
