// All that a family needs to have a guard: its data, the user's orders about it, and the checks of Evidence and Truth.

import { isDeepStrictEqual } from "node:util";
import { HOTFIX, HOTFIX_REASON } from "../../../src/core/keys.ts";
import { RELEASE, ROLLOUT_GUARD } from "../../../src/core/kinds.ts";
import { mark, refOf } from "../../../src/core/objects.ts";
import { timestampOf } from "../../../src/core/time.ts";
import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import type { Actor } from "../families/actor.ts";
import type { Act } from "../family.ts";
import { partOf } from "../pods.ts";
import { Evidence } from "../promises/evidence.ts";
import { Truth } from "../promises/truth.ts";
import { isRunning, releasedOf } from "../releases.ts";
import { BYSTANDER, type Sluice } from "../controller/sluice.ts";
import { BROKEN, imageOf, versionOf, type World } from "../world.ts";
import { runCrashLoops } from "./crash-loops.ts";
import { type Answer, DEADLINE_MS, guardOf, type GuardPlan, hasCheck, HOSTS, isInWindow } from "./guard.ts";
import { Hooks } from "./hooks.ts";
import { Telemetry } from "./telemetry.ts";

/** Longer than any pause, grace period or verdict takes. */
const QUIET_MS = 8000;
const WAITS_BEFORE_OVERRIDE = 1;
const MOST_WAITS = 4;

export interface Surroundings {
  world: World;
  sluice: Sluice;
  user: Actor<unknown>;
  /** How many pods the user wants a workload to have. */
  sizeOf(workload: string): number;
}

/** Make it before the first rest, list it in `Play.actors`, and call `isQuiet`, `atRest` and `remedy` from the play's. */
export class Guarded {
  readonly surroundings: Surroundings;
  readonly plan?: GuardPlan;
  readonly telemetry?: Telemetry;
  readonly hooks: Hooks;
  readonly evidence: Evidence;
  readonly truth: Truth;
  /** Each as its workload and image. */
  readonly hotfixes = new Set<string>();
  readonly #freezes: { from: number; to: number; toldAt: number }[] = [];
  /** By Release and step. */
  readonly #waits = new Map<string, number>();
  /** When a check that has no pod to ask about last looked. */
  #lookedAt = 0;

  /** It makes the RolloutGuard, unless the user `bringsGuard`. */
  constructor(surroundings: Surroundings, plan: GuardPlan | undefined, bringsGuard = false) {
    const { world, sluice } = surroundings;
    this.surroundings = surroundings;
    this.plan = plan;
    this.hooks = new Hooks(world);
    if (hasCheck(plan)) {
      const isCandidate = (workload: string, version: string): boolean =>
        this.#running.some(({ spec }) =>
          spec.targets.some((target) => target.name === workload && releasedOf(target) === version),
        );
      this.telemetry = new Telemetry(
        world,
        { workloadOf: partOf, isCandidate },
        plan[2]?.quiet !== undefined,
      );
      world.listen((change) => {
        if (isMove(change)) world.stir();
        else if (isBlindLook(change)) this.#lookedAt = world.now;
      });
    }
    this.evidence = new Evidence(this);
    this.truth = new Truth(this);
    if (!plan) return;
    if (!bringsGuard) world.cluster.add(guardOf(plan));
    if (plan[0] === "pods") runCrashLoops(world);
    Object.assign(sluice.servers, {
      [HOSTS.endpoint]: this.telemetry?.endpoint,
      [HOSTS.prometheus]: this.telemetry?.prometheus,
      [HOSTS.hook]: this.hooks.endpoint,
      [HOSTS.receiver]: this.truth.receiver,
    });
  }

  /** A check looks for as long as its step lasts, so a run is at rest once looks are all that happens. */
  isQuiet(): boolean {
    const { world } = this.surroundings;
    if (!this.telemetry) return false;
    const patience = livePods(world).every(isServing) ? QUIET_MS : DEADLINE_MS + QUIET_MS;
    return Math.max(this.telemetry.askedAt, this.#lookedAt) > world.stirredAt + patience;
  }

  atRest(): void {
    this.evidence.atRest();
    this.truth.atRest();
  }

  /** Whether the schedule was closed at that time, by what the controller must know by now. */
  isClosed(time: number): boolean {
    const { world } = this.surroundings;
    const frozen = this.#freezes.some(
      ({ from, to, toldAt }) => from <= time && time < to && !world.isNews(toldAt),
    );
    return frozen || (this.plan?.[2]?.windows === true && !isInWindow(time));
  }

  /** Mends the data. */
  remedy(): Act | undefined {
    if (this.telemetry?.isAllGood === false) return ["answer", "good"];
    return this.hooks.answer === "good" ? undefined : ["answerHooks", "good"];
  }

  /** For a release that nothing else moves. An override is offered only where the check has nothing to judge. */
  lastResort(): Act | undefined {
    const release = this.#running.at(-1);
    if (!this.plan || !release) return undefined;
    const { step, promoting } = release.status.progress;
    const key = `${release.metadata.uid} ${step} ${promoting}`;
    const waits = this.#waits.get(key) ?? 0;
    this.#waits.set(key, waits + 1);
    if (waits === WAITS_BEFORE_OVERRIDE && this.#needsOverride(release)) return ["override", "step"];
    return waits < MOST_WAITS ? ["wait", 20] : undefined;
  }

  // The actions.

  answer(answer: Answer, workload?: string): void {
    this.telemetry?.set(answer, workload);
  }

  answerHooks(answer: Answer): void {
    this.hooks.answer = answer;
  }

  override(reach: "step" | "all"): void {
    const { spec, status } = this.#running.at(-1) ?? {};
    // Every policy has a guard.
    if (!status || !(this.plan ?? spec.policy)) return;
    this.surroundings.user.tell({ override: reach === "all" ? {} : { step: status.progress.step } });
  }

  /** Marks the template that a workload has now. */
  hotfix(workload?: string): void {
    const { user } = this.surroundings;
    const key = user.workloadKeys.find((each) => (workload ?? each) === each);
    const live = user.live(key);
    if (!this.plan || !live || versionOf(live) === BROKEN) return;
    const image = imageOf(versionOf(live));
    const marks = { [HOTFIX]: image, [HOTFIX_REASON]: "checkout is down" };
    user.edit(
      key,
      (draft) => mark(draft, "annotations", marks),
      () => this.hotfixes.add(`${live.metadata.name} ${image}`),
    );
  }

  freeze(seconds: number): void {
    const { world } = this.surroundings;
    const guard = world.get(ROLLOUT_GUARD);
    if (!guard) return;
    const from = world.now - (world.now % 1000);
    this.#freezes.push({ from, to: from + 1000 * seconds, toldAt: world.now });
    const freezes = this.#freezes.map((each) => ({ from: timestampOf(each.from), to: timestampOf(each.to) }));
    world.cluster.update<any>(refOf(guard), ({ spec }) => Object.assign((spec.schedule ??= {}), { freezes }));
  }

  wait(seconds: number): void {
    this.surroundings.world.run(1000 * seconds);
  }

  #needsOverride(release): boolean {
    const isImpasse = this.plan[0] === "compare" && release.status.guarding?.impasse !== undefined;
    return this.telemetry !== undefined && (isImpasse || this.evidence.cannotJudge(release));
  }

  get #running(): any[] {
    return this.surroundings.world.cluster.list<any>(RELEASE).filter(isRunning);
  }
}

/** Any write but those that a look brings: its record, and the status that quotes it. */
function isMove({ old, object, manager }: Change): boolean {
  if (manager === BYSTANDER) return false;
  if (!old || manager !== "sluice") return true;
  const gist = ({ kind, spec, status }: any) => {
    const { step, outcome, stepState, approval, pin, routes, granted, promoting } = status?.progress ?? {};
    const failure = status?.guarding?.failure;
    return kind === RELEASE.kind
      ? [step, outcome, stepState, approval !== undefined, pin, routes, granted, promoting, failure]
      : spec;
  };
  return !isDeepStrictEqual(gist(old), gist(object));
}

function isBlindLook({ object: { kind, status }, manager }: any): boolean {
  if (kind !== RELEASE.kind || manager !== "sluice") return false;
  return status.guarding?.checks.some(({ blind }) => blind) ?? false;
}
