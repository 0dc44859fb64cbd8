// What the user of one workload does to it and to its network, whatever releases it.

import { mark, refOf } from "../../../../src/core/objects.ts";
import { livePods } from "../../../../src/rehearsal/cluster/pods.ts";
import { LAST_APPLIED } from "../../../../src/workloads/holding/stated.ts";
import { routersOf } from "../../cluster/routers.ts";
import { NODE_POOL } from "../../cluster/stand-ins.ts";
import type { Sluice } from "../../controller/sluice.ts";
import { type Limits, limitsIn, type Style, styleOf, type UpdateLimits } from "../../styles.ts";
import { versionOf, type World } from "../../world.ts";
import { Actor } from "../actor.ts";
import { merge } from "../merge.ts";
import { innerService, named, templateOf } from "./manifests.ts";
import type { Shape } from "./scenario.ts";

export abstract class WorkloadUser<S extends Shape = Shape> extends Actor<S> {
  /** The number of pods, and their limits, that the user last asked for. */
  readonly wanted: { size: number; limits: UpdateLimits };
  /** The last version that had every pod while no release ran. */
  #stable = "v1";
  readonly #style: Style;

  constructor(world: World, scenario: S, sluice: Sluice, manifests: Record<string, any>) {
    if (!styleOf(scenario).size) world.cluster.add(named(NODE_POOL, { size: scenario.replicas }));
    super(world, scenario, sluice, manifests);
    this.#style = styleOf(scenario);
    this.wanted = { size: scenario.replicas, limits: scenario.limits };
  }

  deploy(version: string): void {
    this.edit("workload", ({ spec }) => Object.assign(spec, { template: templateOf(version) }));
  }

  /** The user writes one version, and a later webhook makes it another. Either may be the one that is there. */
  deployThroughWebhook(written: string | null, version: string): void {
    const write = (draft) => Object.assign(draft.spec, written && { template: templateOf(written) });
    const note = () => Object.assign(this.manifests.workload.spec, { template: templateOf(version) });
    this.withLaterWebhook(version, () => this.update(this.live("workload"), write, note));
  }

  rollBack(): void {
    this.deploy(this.#stable);
  }

  /** A DaemonSet is scaled by its nodes. */
  scale(size: number): void {
    const field = this.#style.size;
    const note = () => Object.assign(this.wanted, { size });
    if (field) return this.edit("workload", ({ spec }) => Object.assign(spec, { [field]: size }), note);
    note();
    this.world.cluster.update(refOf(this.world.get(NODE_POOL)), ({ spec }) => Object.assign(spec, { size }));
  }

  limits(limits: Limits): void {
    if (!this.#style.limits) return;
    const spec = limitsIn(this.#style, limits);
    const change = (draft) => {
      merge(draft.spec, spec);
      mark(draft, "annotations", { [LAST_APPLIED]: JSON.stringify({ spec }) });
    };
    this.edit("workload", change, () => Object.assign(this.wanted, { limits }));
  }

  promote(): void {
    this.tell({ promote: {} });
  }

  /** The way on for a workload that was left on its stable pods. */
  unpause(): void {
    const spec = structuredClone(this.manifests.workload.spec);
    this.update(this.live("workload"), (draft) => Object.assign(draft, { spec: structuredClone(spec) }));
  }

  editNetwork(): void {
    if (this.scenario.inner && !this.manifests.inner) this.create((this.manifests.inner = innerService()));
    this.edit("service", (draft) => mark(draft, "annotations", { team: "shop" }));
    for (const { kind, edit } of routersOf(this.scenario)) this.edit(kind.kind, ({ spec }) => edit(spec));
  }

  apply(): void {
    for (const [name, manifest] of Object.entries(structuredClone(this.manifests))) {
      if (this.live(name)) this.update(this.live(name), (draft) => merge(draft, manifest));
      else if (name === "workload" || this.sluice.admits) this.create(manifest);
    }
  }

  replace(): void {
    for (const name of Object.keys(this.manifests).filter((key) => key !== "rollout")) this.overwrite(name);
  }

  deleteWorkload(): void {
    this.remove("workload");
  }

  /** Call it when no release runs. */
  protected noteStable(): void {
    const versions = new Set(livePods(this.world).map(versionOf));
    if (versions.size === 1) [this.#stable] = versions;
  }
}
