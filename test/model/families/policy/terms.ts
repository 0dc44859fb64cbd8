// What a policy's words mean for a release. It is worked out from what the user wrote, and shares no code with the
// adapter.

import { DEFAULT_POLICY } from "../../../../src/apis/sluice/policy/lookup.ts";
import { RELEASE, ROLLOUT } from "../../../../src/core/kinds.ts";
import { hasBegun } from "../../../../src/engine/progress.ts";
import { countOf } from "../../../../src/rehearsal/cluster/deployments.ts";
import { Recent, recentSpecs } from "../../promises/recent.ts";
import type { Parties, Workload } from "../../promises/workload.ts";
import type { Share } from "../one-workload/permission.ts";
import { POLICIES } from "./manifests.ts";
import { isRestart, Returns } from "./returns.ts";
import type { Scenario } from "./scenario.ts";
import { labelOf, ROLLOUT_STEP, type User } from "./user.ts";

/** A policy as it was written, and whether a route led to the workload. */
export interface Terms {
  /** A Rollout and a return need no policy. */
  name?: string;
  spec: { steps: any[]; style?: string };
  /** The policy selected the workload. It need not exist once the release has begun. */
  isEnforced?: boolean;
  hasRoute: boolean;
  recreates?: true;
  /** The first step may begin only once it is approved. */
  approvalFirst?: boolean;
  /** The size of the workload at the start. */
  size: number;
}

export const isUnderWay = ({ status: { progress } }): boolean =>
  progress.step > 1 || hasBegun(progress) || Object.keys(progress.granted).length > 0;

/** What the step gives the new version. One that only waits keeps what the step before gave. */
export function shareAt({ spec, hasRoute, size }: Terms, step: number, isBlueGreen: boolean): Share {
  const { traffic, pods, matches } =
    spec.steps.slice(0, step).findLast((each) => each.traffic ?? each.pods ?? each.matches) ?? {};
  if (!traffic && !matches) return { pods: pods ?? 0 };
  const weight = Number.parseInt(traffic ?? "0", 10);
  if (isBlueGreen) return { pods: pods ?? "100%", weight };
  // Pods follow traffic unless given, and testers need one.
  if (hasRoute) return { pods: pods ?? (weight > 0 ? traffic : 1), weight };
  // With no route, traffic is a share of the pods, or fewer if `pods` says so. A count is compared at the start.
  if (typeof pods === "number") return { pods: Math.min(pods, countOf(`${weight}%`, Math.max(1, size))) };
  return { pods: `${Math.min(weight, Number.parseInt(pods ?? "100%", 10))}%` };
}

export function pauseMsOf({ pause = "0s" }): number {
  return Number.parseInt(pause, 10) * (pause.endsWith("m") ? 60_000 : 1000);
}

/** A Deployment that says `Recreate` has nothing between no pod and all. So it takes the steps as one. */
function asOneStep(terms: Terms): Terms {
  const { steps } = terms.spec;
  const pause = `${steps.reduce((sum, step) => sum + pauseMsOf(step), 0) / 1000}s`;
  const spec = { ...terms.spec, steps: [{ pods: "100%", pause }] };
  return { ...terms, spec, recreates: true, approvalFirst: steps.some(({ approval }) => approval) };
}

/** A restart keeps the steps, and skips pauses and approvals. */
function withoutWaits(terms: Terms): Terms {
  const steps = terms.spec.steps.map((step) => ({ ...step, pause: undefined, approval: false }));
  return { ...terms, spec: { ...terms.spec, steps }, approvalFirst: false };
}

/** Follows the policies, the label and the routes. Each list has all that Sluice may still be acting on. */
export class Policies {
  readonly #scenario: Scenario;
  readonly #user: User;
  readonly #workload: Workload;
  readonly #label: Recent<string | undefined>;
  readonly #isSelected: Recent<boolean>;
  readonly #recreates: Recent<boolean>;
  readonly #isRouted: Recent<boolean>;
  readonly #specs: Record<string, () => any[]> = { default: () => [DEFAULT_POLICY.spec] };
  readonly returns: Returns;
  readonly #guards: () => any[];
  /** By the uid of each Release whose first step has begun. An edit applies from the next. */
  readonly #begun = new Map<string, Terms[]>();

  constructor({ world, user }: Parties<User>, workload: Workload, scenario: Scenario) {
    [this.#scenario, this.#user, this.#workload] = [scenario, user, workload];
    this.returns = new Returns(world, scenario);
    this.#label = new Recent(world, () => labelOf(user.live("workload")));
    this.#isSelected = new Recent(world, () => user.isSelected);
    this.#recreates = new Recent(world, () => user.recreates);
    this.#isRouted = new Recent(world, () => user.isRouted);
    for (const [name, key] of Object.entries(POLICIES)) this.#specs[name] = recentSpecs(world, user, key);
    this.#guards = recentSpecs(world, user, "guard");
    world.listen(({ object }: any) => {
      if (object.kind === RELEASE.kind && isUnderWay(object))
        this.#begun.set(object.metadata.uid, this.termsOf(object));
    });
  }

  /** Whether the policies require a guard that does not exist. */
  get lacksGuard(): boolean {
    return this.#user.manifests.guard !== undefined && this.#guards().length === 0;
  }

  lacksPolicy({ name, isEnforced }: Terms): boolean {
    return name !== undefined && !isEnforced && !this.exists(name);
  }

  exists(name: string): boolean {
    return this.#specs[name]?.().length > 0;
  }

  /** The spec of the policy that the workload has now. */
  get current() {
    return this.#specs[this.#user.policyOf(this.#workload.live)]?.().at(-1);
  }

  /** Empty if the release has no policy. */
  termsOf(release): Terms[] {
    const { metadata, spec } = release;
    const isRouted = this.#scenario.traffic !== "none";
    const size = Math.max(...this.#workload.sizes);
    if (spec.owner.kind === ROLLOUT.kind) {
      const step = { pods: ROLLOUT_STEP.replicas, traffic: isRouted ? `${ROLLOUT_STEP.weight}%` : undefined };
      return [{ spec: { steps: [{ ...step, approval: true }] }, hasRoute: isRouted, size }];
    }
    const routed = new Set(this.#isRouted.values);
    const termsUnder = (name: string, isEnforced = false): Terms[] =>
      (this.#specs[name]?.() ?? []).flatMap((each) =>
        [...routed].map((hasRoute) => ({ name, isEnforced, spec: each, hasRoute, size })),
      );
    const byStrategy = (terms: Terms): Terms[] =>
      this.#recreates.values.map((recreates) => (recreates ? asOneStep(terms) : terms));
    const byKindOfUpdate = (terms: Terms): Terms[] => {
      if (!isRestart(release)) return [terms];
      return this.returns.wasEverRejected(release) ? [terms, withoutWaits(terms)] : [withoutWaits(terms)];
    };
    const written = this.#isSelected.values
      .flatMap((isSelected) =>
        isSelected ? termsUnder("standard", true) : this.#label.values.flatMap((name) => termsUnder(name)),
      )
      .flatMap(byStrategy)
      .flatMap(byKindOfUpdate);
    const atOnce = { spec: { steps: [{ pods: "100%" }] }, hasRoute: isRouted, size };
    return this.#begun.get(metadata.uid) ?? (this.returns.allows(release) ? [atOnce, ...written] : written);
  }
}
