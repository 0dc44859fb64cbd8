// What the user of a workload under a policy has allowed. `watchSteps` judges how a release gets to a step.

import { HELD_FROM, PROBLEM } from "../../../../src/core/keys.ts";
import { CLUSTER_ROLLOUT_POLICY, RELEASE, ROLLOUT } from "../../../../src/core/kinds.ts";
import { isDeleting } from "../../../../src/core/objects.ts";
import { isInPlace } from "../../../../src/engine/progress.ts";
import type { Change } from "../../../../src/rehearsal/cluster/memory-cluster.ts";
import type { Parties, Workload } from "../../promises/workload.ts";
import { isRunning } from "../../releases.ts";
import { isHeld, STYLES } from "../../styles.ts";
import { type Share, StepPermission } from "../one-workload/permission.ts";
import { isSteered } from "../rollout/user.ts";
import type { Scenario } from "./scenario.ts";
import { problemOn } from "./status.ts";
import { isUnderWay, Policies, shareAt } from "./terms.ts";
import { labelOf, type User } from "./user.ts";

const STRATEGIES = { copy: "canary", surge: "blueGreen" };

export class PolicyPermission extends StepPermission {
  readonly policies: Policies;
  readonly #user: User;

  constructor(parties: Parties<User>, workload: Workload, scenario: Scenario) {
    // These two come first, since the ledger goes by them.
    const policies = new Policies(parties, workload, scenario);
    followStyle(workload);
    super(parties, workload);
    [this.policies, this.#user] = [policies, parties.user];
  }

  get leavesNoLabel(): boolean {
    return !this.#user.hadRollout;
  }

  holdsUpdates(): boolean {
    return this.#user.policyOf(this.workload.live) !== undefined || isSteered(this.parties.world);
  }

  pauseShownBy({ old, object }: any) {
    if (object.kind !== RELEASE.kind || !old || !isRunning(object)) return undefined;
    const [before, { progress }] = [old.status.progress, object.status];
    if (!isInPlace(progress) || isInPlace(before) || progress.promoting) return undefined;
    const allowed = this.sharesOf(object).map(
      (share) => this.allowedBy(share, this.workload.size, 0).traffic,
    );
    return { version: this.versions.get(object.spec.targets[0].revision), traffic: Math.max(0, ...allowed) };
  }

  /** `checkStatus` judges the annotation that tells of a problem. An update waits, held, while there is one. */
  override mayDiffer(live): string[] {
    return [...super.mayDiffer(live), PROBLEM, ...(isHeld(live) && problemOn(live) ? [HELD_FROM] : [])];
  }

  protected sharesOf(release): Share[] {
    if (!isUnderWay(release)) return [];
    const isBlueGreen = this.workload.style.strategy === "blueGreen";
    return this.policies
      .termsOf(release)
      .map((terms) => shareAt(terms, release.status.progress.step, isBlueGreen));
  }

  /** Nothing is an order to finish. */
  protected orderIn({ old, object, gone }: Change) {
    const deleted = [ROLLOUT.kind, RELEASE.kind].includes(object.kind) && (gone || isDeleting(object));
    const losesLabel = this.workload.is(object) && (!old || labelOf(old));
    const losesPolicy = object.kind === CLUSTER_ROLLOUT_POLICY.kind && old?.spec.namespaceSelector;
    const leaves = (losesLabel || losesPolicy) && !this.#user.policyOf(this.workload.live);
    return deleted || leaves ? "letGo" : undefined;
  }
}

/** Where a policy names no style, Sluice may choose any. `watchSteps` holds it to one that is named. */
function followStyle(workload: Workload): void {
  workload.world.listen(({ old, object }: any) => {
    if (object.kind !== RELEASE.kind || old) return;
    const strategy = STRATEGIES[object.spec.targets[0].mechanism] ?? "partition";
    workload.style = Object.values(STYLES).find(
      (style) => style.kind === workload.style.kind && style.strategy === strategy,
    );
  });
}
