// The people and tools that act on the cluster. Their updates go through the real admission code.

import { isDeepStrictEqual } from "node:util";
import { keepPin } from "../../src/admission/pin.ts";
import { DEPLOYMENT, RELEASE, ROLLOUT, ROLLOUT_GUARD, SERVICE } from "../../src/api/kinds.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../src/api/kruise/keys.ts";
import { validateRollout } from "../../src/api/kruise/validation.ts";
import { mark, type ObjectRef, refOf } from "../../src/api/objects.ts";
import { FIELD_MANAGER } from "../../src/api/writes.ts";
import { holderOf, holdUpdate } from "../../src/workloads/hold.ts";
import { learnedProfile } from "../../src/workloads/learned.ts";
import { LAST_APPLIED } from "../../src/workloads/stated.ts";
import { livePods, setReady } from "../../src/preview/cluster/pods.ts";
import type { Answer } from "./guard.ts";
import { manifestsOf, merge, named, stepsOf, templateOf } from "./manifests.ts";
import { routersOf } from "./routers.ts";
import type { Limits, Scenario, Step } from "./scenario.ts";
import type { Sluice } from "./sluice.ts";
import { NODE_POOL, works } from "./stand-ins.ts";
import { limitsIn, type Style, styleOf } from "./styles.ts";
import { versionOf, type World } from "./world.ts";

const FAILURE_MS = 4000;

/** A request to the API server, in a form that can be made to another cluster too. */
export type Request =
  | { verb: "create"; object: any }
  | { verb: "update"; ref: ObjectRef; change: (draft) => void; subresource?: "status" }
  | { verb: "delete"; object: any };

export function openRelease(world: World) {
  return world.cluster.list(RELEASE).findLast(({ status }) => status.progress.endedAt === undefined);
}

export function stableVersion({
  spec: {
    targets: [target],
  },
}): string {
  return target.stableTemplate ? versionOf(target.stableTemplate) : target.stableRevision.replace("web-", "");
}

export function isHeld(workload): boolean {
  return workload?.metadata.annotations?.[IN_PROGRESSING] !== undefined;
}

/** The sub-status of either style. */
export function shownSteps(rollout) {
  return rollout?.status?.canaryStatus ?? rollout?.status?.blueGreenStatus;
}

/** Each public method is an action of a scenario. One that makes no sense at its moment does nothing. */
export class User {
  /** What the user has asked for, of all that the API server took. */
  readonly manifests;
  /** The number of pods, and their limits, that the user last asked for. */
  readonly wanted: { size: number; limits: Scenario["limits"] };
  /** Those that were accepted. */
  readonly requests: Request[] = [];
  /** The last version that had every pod while no release ran. */
  #stable = "v1";
  readonly #world: World;
  readonly #scenario: Scenario;
  readonly #style: Style;
  readonly #sluice: Sluice;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    this.#world = world;
    this.#scenario = scenario;
    this.#sluice = sluice;
    this.#style = styleOf(scenario);
    this.manifests = manifestsOf(scenario);
    this.wanted = { size: scenario.replicas, limits: scenario.limits };
    if (!this.#style.size) world.cluster.add(named(NODE_POOL, { size: scenario.replicas }));
    for (const manifest of Object.values(this.manifests)) this.#create(manifest);
    const { workload } = this.manifests;
    world.listen(({ object, manager }) => {
      // Where no stable pod can come back by itself, an abort puts the stable template back.
      const ours =
        manager === FIELD_MANAGER && object.kind === workload.kind && object.kind !== DEPLOYMENT.kind;
      if (ours && openRelease(world)?.status.progress.rejection)
        workload.spec.template = templateOf(versionOf(object));
      if (object.kind !== ROLLOUT.kind || object.status?.phase !== "Healthy") return;
      const versions = new Set(livePods(world).map(versionOf));
      if (versions.size === 1) [this.#stable] = versions;
    });
  }

  deploy(version: string): void {
    this.#edit("workload", ({ spec }) => Object.assign(spec, { template: templateOf(version) }));
  }

  rollBack(): void {
    this.deploy(this.#stable);
  }

  /** A DaemonSet is scaled by its nodes. */
  scale(size: number): void {
    const field = this.#style.size;
    const note = () => Object.assign(this.wanted, { size });
    if (field) return this.#edit("workload", ({ spec }) => Object.assign(spec, { [field]: size }), note);
    note();
    this.#world.cluster.update(refOf(this.#world.get(NODE_POOL)), ({ spec }) =>
      Object.assign(spec, { size }),
    );
  }

  limits(limits: Limits): void {
    if (!this.#style.limits) return;
    const spec = limitsIn(this.#style, limits);
    const change = (draft) => {
      merge(draft.spec, spec);
      mark(draft, "annotations", { [LAST_APPLIED]: JSON.stringify({ spec }) });
    };
    this.#edit("workload", change, () => Object.assign(this.wanted, { limits }));
  }

  plan(steps: Step[]): void {
    this.#edit("rollout", ({ spec: { strategy } }) => {
      (strategy.canary ?? strategy.blueGreen).steps = stepsOf(steps, this.#scenario);
    });
  }

  pause(paused = true): void {
    this.#edit("rollout", ({ spec }) => Object.assign(spec.strategy, { paused }));
  }

  resume(): void {
    this.pause(false);
  }

  disable(disabled = true): void {
    this.#edit("rollout", ({ spec }) => Object.assign(spec, { disabled }));
  }

  enable(): void {
    this.disable(false);
  }

  approve(): void {
    this.#command((shown) => {
      if (shown.currentStepState === "StepPaused") shown.currentStepState = "StepReady";
    });
  }

  jump(nextStepIndex: number): void {
    this.#command((shown) => Object.assign(shown, { nextStepIndex }));
  }

  abort(): void {
    this.#tell({ abort: {} });
  }

  promote(): void {
    this.#tell({ promote: {} });
  }

  retry(): void {
    this.#tell({ retry: {} });
  }

  /** The way on for a workload that was left on its stable pods. */
  unpause(): void {
    const spec = structuredClone(this.manifests.workload.spec);
    this.#update("workload", (draft) => Object.assign(draft, { spec: structuredClone(spec) }));
  }

  editNetwork(): void {
    this.#edit("service", (draft) => mark(draft, "annotations", { team: "shop" }));
    for (const { kind, edit } of routersOf(this.#scenario)) this.#edit(kind.kind, ({ spec }) => edit(spec));
  }

  /** What the endpoint of the guard's check says from now on. */
  answer(answer: Answer): void {
    const guard = this.#world.get(ROLLOUT_GUARD);
    if (guard) this.#world.cluster.update(refOf(guard), (draft) => mark(draft, "annotations", { answer }));
  }

  apply(): void {
    for (const [name, manifest] of Object.entries(structuredClone(this.manifests))) {
      if (this.#live(name)) this.#update(name, (draft) => merge(draft, manifest));
      else if (name === "workload" || this.#sluice.admits) this.#create(manifest);
    }
  }

  /** As `kubectl replace`: nothing stays that the manifests do not state. */
  replace(): void {
    for (const name of Object.keys(this.manifests).filter((key) => key !== "rollout")) {
      const { spec, metadata } = structuredClone(this.manifests[name]);
      const { labels, annotations } = metadata;
      this.#update(name, (draft) => {
        Object.assign(draft.metadata, structuredClone({ labels, annotations }));
        draft.spec = structuredClone(spec);
      });
    }
  }

  deleteRollout(): void {
    this.#delete(this.#live("rollout"));
  }

  forceDeleteRollout(): void {
    this.deleteRollout();
    this.#update("rollout", ({ metadata }) => delete metadata.finalizers);
  }

  deleteWorkload(): void {
    this.#delete(this.#live("workload"));
  }

  failPod(index: number): void {
    const pod = this.#pod(index);
    if (pod?.status.conditions[0].status !== "True") return;
    setReady(this.#world, pod, false);
    this.#world.after(FAILURE_MS, () => setReady(this.#world, pod, works(this.#world, pod)));
  }

  deletePod(index: number): void {
    this.#delete(this.#pod(index));
  }

  outage(seconds: number): void {
    this.#sluice.outage(seconds * 1000);
  }

  /** Counted from the newest. */
  #pod(index: number) {
    const pods = livePods(this.#world).toReversed();
    return pods[(index - 1) % pods.length];
  }

  #live(name: string) {
    return this.#world.cluster.get(refOf(this.manifests[name]));
  }

  #create(manifest): void {
    this.requests.push({ verb: "create", object: structuredClone(manifest) });
    this.#world.cluster.add(manifest);
  }

  #delete(object): void {
    if (!object) return;
    this.requests.push({ verb: "delete", object });
    this.#world.cluster.delete(refOf(object));
  }

  #tell(commands): void {
    const release = openRelease(this.#world);
    if (!release) return;
    const change = ({ spec }) => merge(spec, { commands });
    this.requests.push({ verb: "update", ref: refOf(release), change });
    this.#world.cluster.update(refOf(release), change);
  }

  #command(change: (shown) => void): void {
    if (this.#live("rollout")?.status?.phase !== "Progressing") return;
    this.#update("rollout", (draft) => change(shownSteps(draft)), { subresource: "status" });
  }

  #edit(name: string, change: (draft) => void, note = () => {}): void {
    const onAccepted = () => {
      change(this.manifests[name]);
      note();
    };
    this.#update(name, change, { onAccepted });
  }

  #update(name: string, change: (draft) => void, { onAccepted, subresource }: any = {}): void {
    const old = this.#live(name);
    if (!old) return;
    const updated = structuredClone(old);
    change(updated);
    const admitted = this.#admit(old, updated);
    if (!admitted) return;
    onAccepted?.();
    this.requests.push({ verb: "update", ref: refOf(old), change, subresource });
    this.#world.cluster.update(refOf(old), (draft) => Object.assign(draft, admitted));
  }

  /** The object to store, unless the update is refused. In an outage, whatever needs a webhook is. */
  #admit(old, updated) {
    const { admits } = this.#sluice;
    if (old.kind === ROLLOUT.kind) {
      if (isDeepStrictEqual(old.spec, updated.spec)) return updated;
      const request = { rollout: updated, old, version: "v1beta1", others: [] } as const;
      return (
        admits && validateRollout(request, { partitionPercentLimit: 100 }).errors.length === 0 && updated
      );
    }
    let object = updated;
    if (old.kind === SERVICE.kind) object = keepPin(old, updated).object ?? updated;
    else if (old.metadata.labels?.[WORKLOAD_TYPE]) {
      const { cluster } = this.#world;
      const holder = holderOf(updated, cluster.list(ROLLOUT));
      object = holdUpdate({ old, updated }, holder, learnedProfile(updated, cluster)).object;
      if (!admits && versionOf(old) !== versionOf(updated)) return undefined;
    }
    return (admits || isDeepStrictEqual(object, updated)) && object;
  }
}
