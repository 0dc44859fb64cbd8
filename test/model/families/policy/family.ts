// The family of policies: one workload with a label, whose Services and routes Sluice has to find.

import { RELEASE, ROLLOUT } from "../../../../src/core/kinds.ts";
import { isInPlace } from "../../../../src/engine/progress.ts";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Family } from "../../family.ts";
import { openRelease, stableVersion } from "../../releases.ts";
import { isHeld, STYLES } from "../../styles.ts";
import { releaseSummary } from "../../trace.ts";
import type { World } from "../../world.ts";
import { watchCallers } from "../one-workload/callers.ts";
import { SUMMARIES, WorkloadPlay } from "../one-workload/play.ts";
import { routesOf, STYLE_NAMES } from "./manifests.ts";
import { PolicyPermission } from "./permission.ts";
import { watchRecreate } from "./recreate.ts";
import { PLAIN, type Scenario, scenarios } from "./scenario.ts";
import { checkStatus, problemOn } from "./status.ts";
import { watchSteps } from "./steps.ts";
import { isUnderWay } from "./terms.ts";
import { User } from "./user.ts";

export const policies: Family<Scenario> = {
  name: "policy",
  weight: 3,
  scenarios,
  plain: PLAIN,
  stage: (world, scenario, sluice) => new PolicyPlay(world, scenario, sluice),
  traits: ({ traffic, guard }) => ({ router: traffic, guard: guard?.[0] ?? "none" }),
  summaries: {
    ...SUMMARIES,
    [RELEASE.kind]: (release) => `${releaseSummary(release)} "${release.status.message ?? ""}"`,
  },
};

class PolicyPlay extends WorkloadPlay<Scenario, User, PolicyPermission> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, scenario, sluice, {
      user: () => new User(world, scenario, sluice),
      permission: (parties, workload) => new PolicyPermission(parties, workload, scenario),
      bringsGuard: scenario.guardIs !== undefined,
    });
    this.actors.push({ remake: this.#remake });
  }

  override begin(): Act {
    const { watched, scenario, checksAtRest, permission } = this;
    const [workload] = watched.workloads;
    watchSteps(workload, this.user, permission.policies);
    watchRecreate(workload, this.user);
    if (scenario.inner && scenario.traffic !== "none" && !routesOf(scenario).innerRoute)
      checksAtRest.push(watchCallers(workload, false));
    const first = super.begin();
    checksAtRest.push(() => checkStatus(watched, this.user, permission.policies));
    return first;
  }

  override remedy(): Act | undefined {
    if (openRelease(this.world)?.spec.plan.paused) return ["resume"];
    const isWaiting = openRelease(this.world) !== undefined || isHeld(this.user.live("workload"));
    return (isWaiting ? this.#mendPolicy() : undefined) ?? super.remedy();
  }

  protected get message(): string | undefined {
    const { spec, status } = openRelease(this.world) ?? {};
    if (spec?.owner.kind === ROLLOUT.kind) return this.world.get(ROLLOUT)?.status?.message;
    return status?.message ?? problemOn(this.user.live("workload"));
  }

  /** Only where the user asked for that. Any other step has to go on by itself. */
  protected awaitsApproval(release): boolean {
    const { progress } = release?.status ?? {};
    if (!progress || progress.outcome || progress.promoting || progress.approval) return false;
    const terms = this.permission.policies.termsOf(release);
    if (!isUnderWay(release)) return terms.some(({ approvalFirst }) => approvalFirst);
    return isInPlace(progress) && terms.some(({ spec }) => spec.steps[progress.step - 1]?.approval);
  }

  protected giveUp(): Act {
    if (this.user.manifests.rollout) return ["deleteRollout"];
    return this.user.isSelected ? ["deselect"] : ["label", null];
  }

  /** Makes the workload again, with this label or none. */
  readonly #remake = (label: string | null, milliseconds: number, how?: "orphan"): void => {
    const { user, watched } = this;
    user.beforeCreation = () => user.relabel(user.manifests.workload, label);
    watched.upheavals.recreate("workload", milliseconds, how);
    user.beforeCreation = undefined;
  };

  #mendPolicy(): Act | undefined {
    const { user, permission } = this;
    const lost = ["policy", "guard"].find((key) => user.manifests[key] && !user.live(key));
    if (lost) return ["create", user.manifests[lost]];
    if (user.policyOf(user.live("workload")) === "missing") return ["label", "standard"];
    if (user.manifests.rollout && this.message?.includes("delete Rollout")) return ["deleteRollout"];
    if (this.message?.includes("to or from Recreate"))
      return ["deploy", stableVersion(openRelease(this.world))];
    const { style } = permission.policies.current ?? {};
    return style && !this.#fits(style) ? ["restyle", null] : undefined;
  }

  /** A workload keeps its style for as long as a release, or what one has left, has it. */
  #fits(name: string): boolean {
    const { kind, strategy } = this.watched.workloads[0].style;
    const isOfKind = Object.values(STYLES).some(
      (each) => each.kind === kind && STYLE_NAMES[each.strategy] === name,
    );
    if (this.user.recreates) return name === "Partition";
    return isOfKind && (STYLE_NAMES[strategy] === name || !this.message?.includes("is still set up for"));
  }
}
