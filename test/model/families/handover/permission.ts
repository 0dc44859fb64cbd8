// How many pods the user of a Handover has allowed each instance.

import { UNAPPROVED } from "../../../../src/core/keys.ts";
import { RELEASE } from "../../../../src/core/kinds.ts";
import { isOpen } from "../../../../src/release/records.ts";
import { decreasesFirst } from "../../promises/allowances/asked-for.ts";
import type { Instances, Permission, Transfer } from "../../promises/permission.ts";
import { News } from "../../promises/recent.ts";
import type { Parties } from "../../promises/workload.ts";
import { openReleases } from "../../releases.ts";
import { podsAllowed } from "./plan.ts";
import type { Scenario } from "./user.ts";

export class InstancesPermission implements Permission, Instances {
  readonly instances = this;
  readonly decreasesFirst: boolean;
  readonly tolerance: number;
  readonly #parties: Parties;
  /** The specs that Sluice may be acting on: all since the last rest, and the one that was in force then. */
  #specs = [];
  /** The Releases that were removed by force, which Sluice goes by until it hears of that. */
  #lost: News<any>;
  /** The instances that never got all pods. */
  readonly #unfinished = new Set<string>();

  constructor(parties: Parties, { order, tolerance = 0 }: Scenario) {
    const { world } = parties;
    [this.#parties, this.#lost] = [parties, new News(world)];
    [this.decreasesFirst, this.tolerance] = [order === "DecreaseFirst", tolerance];
    world.listen(({ object, gone, manager }) => {
      if (object.kind === RELEASE.kind) this.#followRelease(object, gone && manager === "user");
      if (object.kind === "Handover" && manager === "user") this.#specs.push(object.spec);
    });
  }

  /** No ledger is kept. */
  grant(): void {}

  holdsUpdates(): boolean {
    return false;
  }

  transfers(): Transfer[] {
    return [...this.#lost.items, ...openReleases(this.#parties.world)].map(({ spec: { targets } }) => ({
      name: targets[0].name,
      ...targets[0].transfer,
    }));
  }

  mostReplicas(name: string): number {
    const most = this.transfers().map(({ name: target, size, from, givers, back }) => {
      if (target !== name)
        return givers[0]?.name === name ? back : (givers.find((each) => each.name === name)?.size ?? 0);
      const allowed = (spec): number =>
        givers.length > 0 ? podsAllowed(spec, size) : from + podsAllowed(spec, size - from);
      // After a jump back or an edit, the pods that it has stay until the others have theirs.
      return Math.max(from, ...this.#specs.filter(({ targetRef }) => targetRef.name === name).map(allowed));
    });
    return Math.max(0, ...most);
  }

  mayLeaveNoPod(): boolean {
    return decreasesFirst(this);
  }

  /** An instance that never got all pods remembers that, for the next Handover. */
  mayDiffer({ metadata }): string[] {
    return ["replicas", "paused", ...(this.#unfinished.has(metadata.name) ? [UNAPPROVED] : [])];
  }

  overdue(): string | undefined {
    const { spec, status } = this.#waiting ?? {};
    const last = spec && (spec.numBatches ?? spec.batches.length) - 1;
    if (!spec || status.currentBatch >= Math.min(spec.batchPartition ?? last, last)) return undefined;
    return `batch ${spec.batchPartition} is allowed, and the release waits at ${status.currentBatch}`;
  }

  atRest(): void {
    const { world, user } = this.#parties;
    const { spec } = user.live("handover") ?? {};
    this.#lost = new News(world);
    // A spec that cannot be carried out leaves the one before in force.
    if (this.#waiting)
      this.#specs = this.#specs.filter(({ targetRef }) => targetRef.name === spec.targetRef.name);
    else if (openReleases(world).length === 0) this.#specs = spec ? [spec] : [];
  }

  /** The Handover, if it waits for approval. */
  get #waiting() {
    const live = this.#parties.user.live("handover");
    return live?.status.message.endsWith("waiting for approval") ? live : undefined;
  }

  #followRelease(release, isRemovedByUser: boolean): void {
    const { outcome, endedAt } = release.status.progress;
    const { name } = release.spec.targets[0];
    if (isRemovedByUser && isOpen(release)) this.#lost.add(release);
    if (outcome !== "Promoted" && outcome !== "Skipped") this.#unfinished.add(name);
    else if (!endedAt) this.#unfinished.delete(name);
  }
}
