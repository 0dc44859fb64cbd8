// Two Kruise Rollouts that share the split of one TrafficRouting.

import fc from "fast-check";
import { INGRESS, POD, ROLLOUT } from "../../../../src/core/kinds.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import { isServing, livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Family } from "../../family.ts";
import { partOf, stopsServing } from "../../pods.ts";
import { ALL, type Allowed } from "../../promises/exposure/ledger.ts";
import { Violation } from "../../promises/violation.ts";
import { isAborted, openReleases, stableOf } from "../../releases.ts";
import { versionOf, type World } from "../../world.ts";
import { ApiPlay } from "../play.ts";
import { shownSteps } from "../rollout/user.ts";
import {
  BASICS,
  COMMON_ACTIONS,
  eventsOf,
  oneOf,
  PLAIN_SETTING,
  SETTING,
  SIZE,
  upheavalsOf,
  VERSION,
} from "../scenario.ts";
import { NAMES, rolloutKey, type Scenario, User } from "./user.ts";

const name = oneOf(...NAMES);

export const trafficRouting: Family<Scenario> = {
  name: "trafficrouting",
  scenarios: fc.record({
    events: eventsOf([
      [10, "approve", name],
      [4, "deploy", VERSION, name],
      [3, "rollBack", name],
      [2, "rollBack"],
      [2, "scale", SIZE, name],
      [1, "match", oneOf("please", "yes")],
      [1, oneOf("replace", "editNetwork")],
      [2, "remove", oneOf("routing", "routing", rolloutKey("a"), "a")],
      [1, "remove", oneOf("routing", rolloutKey("a")), "force"],
      ...upheavalsOf(name, "routing", rolloutKey("a")),
      ...COMMON_ACTIONS,
    ]),
    steps: oneOf<Scenario["steps"][]>([1], [1, "50%"], ["50%", "100%"]),
    copies: oneOf(undefined, true),
    size: oneOf(3, 2, 4),
    ...SETTING,
    ...BASICS,
  }) as fc.Arbitrary<Scenario>,
  plain: { ...PLAIN_SETTING, size: 3, steps: [1] },
  stage: (world, scenario, sluice) => new SharedPlay(world, scenario, sluice),
  summaries: {
    TrafficRouting: ({ metadata, status }) =>
      `${status?.phase} ${metadata.finalizers?.slice(1)}: ${status?.message}`,
  },
};

class SharedPlay extends ApiPlay<User> {
  readonly #scenario: Scenario;
  /** By workload: the steps that may have been approved. */
  readonly #approved = new Map<string, number>();
  /** The workloads that may roll by themselves, since their Rollout has gone, or has yet to take them on. */
  readonly #free = new Set<string>();

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, sluice, new User(world, scenario, sluice), {
      ...scenario,
      mode: scenario.copies ? "canary" : "batches",
    });
    this.#scenario = scenario;
  }

  begin(): Act {
    const { world, user } = this;
    world.listen(({ old, object, manager }) => {
      if (manager !== "user" || object.kind === POD.kind) return;
      const each = object.metadata.name;
      if (!old || isDeleting(object)) this.#free.add(each);
      else if (object.kind === ROLLOUT.kind) this.#approved.set(each, (this.#approved.get(each) ?? 0) + 1);
    });
    this.checksAtRest.push(() => this.#checkSplit());
    this.watchUpdates((each, size) => this.#allowed(each, size), {
      holdsUpdates: ({ name: each }) => user.live(rolloutKey(each)) !== undefined && !this.#free.has(each),
      atRest: () => this.#spendApprovals(),
    });
    world.listen((change) => {
      if (stopsServing(change) && change.manager === "kubernetes") this.#checkCanary(change.old);
    });
    return ["deploy", this.#scenario.first];
  }

  protected wayOn(): Act | undefined {
    const { user, world, broken } = this;
    if (Object.keys(user.manifests).some((key) => !user.live(key))) return ["apply"];
    if (broken) return ["deploy", "v4", broken];
    const { spec, status } = openReleases(world).at(-1) ?? {};
    if (!spec) return this.stopped.length > 0 ? ["unpause", this.stopped[0]] : this.unblock();
    if (isAborted({ status })) return ["retry"];
    return shownSteps(user.live(rolloutKey(spec.owner.name))).currentStepState === "StepPaused"
      ? ["approve", spec.owner.name]
      : undefined;
  }

  protected get message(): string {
    return [...NAMES.map(rolloutKey), "routing"]
      .map((key) => this.user.live(key)?.status?.message)
      .join("; ");
  }

  /** An approval that came at the wrong moment is spent, and must not count later. */
  #spendApprovals(): void {
    const { user } = this;
    for (const each of NAMES) {
      const rollout = user.live(rolloutKey(each));
      const step = rollout?.status.phase === "Progressing" ? shownSteps(rollout).currentStepIndex : 0;
      this.#approved.set(each, Math.min(this.#approved.get(each) ?? 0, step));
      if (rollout && user.live(each)) this.#free.delete(each);
    }
  }

  #allowed(each: string, size: number): Allowed {
    const { steps, copies, kind } = this.#scenario;
    const approved = this.#approved.get(each) ?? 0;
    const pods = Math.max(...steps.slice(0, approved + 1).map((replicas) => countOf(replicas, size)));
    const finishes = approved >= steps.length || steps[approved] === "100%" || this.#free.has(each);
    const inCopy = copies && kind === "Deployment";
    return { pods: finishes ? ALL : inCopy ? 0 : pods, copies: inCopy ? pods : 0 };
  }

  /** The split that the canary Ingress makes, if there is one. */
  get #split(): string | undefined {
    return this.world.get(INGRESS, "web-canary")?.metadata.annotations[
      "nginx.ingress.kubernetes.io/canary-by-header-value"
    ];
  }

  /** At rest, the split is in force just while some Rollout waits at a step. */
  #checkSplit(): void {
    const { user } = this;
    const routing = user.live("routing");
    // Where no stable pod is left, there is nothing to split.
    const isMixed = (each: string) =>
      new Set(
        livePods(this.world)
          .filter((pod) => partOf(pod) === each)
          .map(versionOf),
      ).size > 1;
    const pausing = NAMES.some(
      (each) =>
        /^Step .*waiting for approval/.test(user.live(rolloutKey(each))?.status.message) && isMixed(each),
    );
    const wanted = routing?.spec.strategy.matches[0].headers[0].value;
    if (routing && isDeleting(routing))
      throw new Violation("Every release ends", "the TrafficRouting is never deleted");
    if (pausing && routing && this.#split !== wanted)
      throw new Violation("Crash-only", `a Rollout waits at a step, and the split is ${this.#split}`);
    if (this.#split && openReleases(this.world).every(isAborted))
      throw new Violation("Exposure", "the split is in force with no release");
  }

  /** The split sends requests to new pods, so it has to be gone before the last of them is. */
  #checkCanary(gone): void {
    const { world, workloads } = this;
    const isNew = (pod) =>
      openReleases(world).some(
        ({
          spec: {
            targets: [target],
          },
        }) => target.name === partOf(pod) && stableOf(target) !== versionOf(pod),
      );
    const promoted = (pod) => versionOf(pod) === versionOf(gone);
    const left = livePods(world).filter((pod) => isServing(pod) && (isNew(pod) || promoted(pod)));
    const disturbed =
      world.disrupted ||
      this.#free.size > 0 ||
      workloads.some(({ losses, sizes }) => losses.length > 0 || sizes.length > 1);
    if (this.#split && isNew(gone) && left.length === 0 && !disturbed)
      throw new Violation("No dropped request", "the last new pod went while the split was in force");
  }
}
