// The user of a workload under a policy, who writes the policies too.

import { POLICY } from "../../../../src/core/keys.ts";
import { RELEASE, ROLLOUT_GUARD } from "../../../../src/core/kinds.ts";
import { mark } from "../../../../src/core/objects.ts";
import { hasBegun } from "../../../../src/engine/progress.ts";
import { LAST_APPLIED } from "../../../../src/workloads/holding/stated.ts";
import type { Sluice } from "../../controller/sluice.ts";
import { isRunning, openRelease, releasedOf } from "../../releases.ts";
import { isHeld, strategyOf, type UpdateLimits } from "../../styles.ts";
import { BROKEN, imageOf, RESTARTED, versionOf, type World } from "../../world.ts";
import { templateOf } from "../one-workload/manifests.ts";
import { WorkloadUser } from "../one-workload/user.ts";
import { rolloutOf } from "../rollout/manifests.ts";
import { hasService, manifestsOf, routesOf, stepsOf } from "./manifests.ts";
import type { Scenario, Step } from "./scenario.ts";

/** The one step of a Rollout that is made beside the label. */
export const ROLLOUT_STEP = { replicas: 1, weight: 20 };

/** Longer than a watch is silent. */
const SETTLING_MS = 12_000;

export const labelOf = (workload): string | undefined => workload?.metadata.labels?.[POLICY];

export class User extends WorkloadUser<Scenario> {
  /** Each as the uid of its Release, and its step. */
  readonly approvals = new Set<string>();
  /** Whether a Rollout has ever named the workload, and so given it the labels that stay. */
  hadRollout = false;
  /** Changes the workload's manifest, just before it is next created. */
  beforeCreation?: () => void;
  #steps: Step[];
  /** That of the route to the first Service, if there is any. */
  readonly #routeKey?: string;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, scenario, sluice, manifestsOf(scenario));
    this.#steps = scenario.steps;
    [this.#routeKey] = Object.keys(routesOf(scenario));
    world.listen(({ object, manager }) => {
      const hasEnded = object.kind === RELEASE.kind && !openRelease(world);
      if (hasEnded && !isHeld(this.live("workload"))) this.noteStable();
      // A freeze is an edit of the guard's manifest.
      if (object.kind === ROLLOUT_GUARD.kind && manager === "user" && this.manifests.guard)
        this.manifests.guard.spec = structuredClone(object.spec);
    });
  }

  get isSelected(): boolean {
    return this.live("policy")?.spec.namespaceSelector !== undefined;
  }

  /** The name of the policy that a workload would have now. One that selects it comes before its label. */
  policyOf(workload): string | undefined {
    return this.isSelected ? "standard" : labelOf(workload);
  }

  /** Whether a route leads to a Service of the workload. */
  get isRouted(): boolean {
    return Boolean((this.live("service") && this.live(this.#routeKey)) ?? this.live("innerRoute"));
  }

  get recreates(): boolean {
    return this.manifests.workload.spec.strategy?.type === "Recreate";
  }

  /** `null` takes the label off. The same update may bring a new version. */
  label(name: string | null, version?: string): void {
    this.edit("workload", (draft) => {
      this.relabel(draft, name);
      if (version) draft.spec.template = templateOf(version);
    });
  }

  /** The built-in policy would drop the scenario's guard, or have it look for ten minutes. */
  relabel(draft, name: string | null): void {
    mark(draft, "labels", {
      [POLICY]: name === "default" && this.scenario.guard ? "careful" : (name ?? undefined),
    });
  }

  /** As `kubectl rollout restart`. The stand-in that updates pods in place changes only their image. */
  restart(): void {
    const version = versionOf(this.manifests.workload);
    if (version !== BROKEN && !this.scenario.inPlace) this.deploy(imageOf(version) + RESTARTED);
  }

  /** A later webhook changes only the image. */
  override deployThroughWebhook(written: string | null, version: string): void {
    super.deployThroughWebhook(written ?? imageOf(versionOf(this.manifests.workload)), version);
  }

  /** Takes the guards out of the policy for a while. A release that is under way has to keep them. */
  weaken(seconds: number): void {
    const { world, manifests } = this;
    const release = openRelease(world);
    if (!this.rested || !release?.spec.policy || !isRunning(release) || !hasBegun(release.status.progress))
      return;
    if (releasedOf(release.spec.targets[0]) !== versionOf(manifests.workload)) return;
    const { guard: _guard, requiredGuards: _required, ...weaker } = manifests.policy.spec;
    this.update(this.live("policy"), (draft) => Object.assign(draft, { spec: structuredClone(weaker) }));
    this.approve();
    world.run(1000 * seconds);
    this.overwrite("policy");
    world.run(SETTLING_MS);
  }

  /** To or from `Recreate` too. */
  override limits(limits: UpdateLimits): void {
    if (limits !== "Recreate") return super.limits(limits);
    if (this.manifests.workload.kind !== "Deployment" || this.hadRollout) return;
    const spec = { strategy: strategyOf(limits) };
    const change = (draft): void => {
      Object.assign(draft.spec, structuredClone(spec));
      mark(draft, "annotations", { [LAST_APPLIED]: JSON.stringify({ spec }) });
    };
    this.edit("workload", change, () => Object.assign(this.wanted, { limits }));
  }

  plan(steps: Step[]): void {
    this.#rewrite(steps, this.manifests.policy.spec.style);
  }

  restyle(style: string | null): void {
    this.#rewrite(this.#steps, style ?? undefined);
  }

  deselect(): void {
    if (this.sluice.admits) this.edit("policy", ({ spec }) => delete spec.namespaceSelector);
  }

  approve(): void {
    const { metadata, status } = openRelease(this.world) ?? {};
    if (!status) return;
    this.approvals.add(`${metadata.uid} ${status.progress.step}`);
    this.tell({ approve: { step: status.progress.step } });
  }

  /** Takes a release to its end, so that later events meet a workload with a history. */
  approveAll(): void {
    for (let tries = 0; tries < 6 && openRelease(this.world); tries++) {
      if (openRelease(this.world).status.phase === "AwaitingApproval") this.approve();
      this.world.run(10_000);
    }
  }

  /** A Rollout has only the guards that select it, steers one Service, and does not keep versions apart. */
  addRollout(): void {
    const { scenario, manifests } = this;
    if (manifests.rollout || (scenario.guard && scenario.guardIs) || this.recreates || !this.sluice.admits)
      return;
    const routes = Object.keys(routesOf(scenario));
    if (routes.includes("innerRoute") || !routes.every((key) => manifests[key])) return;
    const rollout = rolloutOf({ ...scenario, inner: undefined, steps: [ROLLOUT_STEP], events: [] });
    if (this.world.get(rollout)) return;
    this.hadRollout = true;
    this.create((manifests.rollout = rollout));
  }

  deleteRollout(): void {
    const live = this.live("rollout");
    if (!live || this.losesAll(live)) return;
    delete this.manifests.rollout;
    this.delete(live);
  }

  override editNetwork(): void {
    if (hasService(this.scenario)) super.editNetwork();
  }

  /** A route that a Rollout names has to stay. */
  dropRoute(which: "route" | "innerRoute"): void {
    const key = which === "route" ? this.#routeKey : which;
    const live = this.live(key);
    if (!live || this.hadRollout) return;
    delete this.manifests[key];
    this.world.disrupted = true;
    this.delete(live);
  }

  /** As with no Sluice, a new route leads to whatever its Service selects just then. */
  addRoutes(): void {
    for (const [key, route] of Object.entries(routesOf(this.scenario))) {
      if (this.manifests[key] || (key === "innerRoute" && !this.manifests.inner)) continue;
      this.world.disrupted = true;
      this.create((this.manifests[key] = route));
    }
  }

  /** The operator loses the key that seals a cluster guard's copy, and Sluice starts with another. */
  loseKey(): void {
    this.sluice.settings.sealingKey += "!";
    this.outage(5);
  }

  pause(): void {
    this.tell({ pause: {} });
  }

  resume(): void {
    this.tell({ resume: {} });
  }

  override create(manifest): void {
    if (manifest.spec?.template) this.beforeCreation?.();
    super.create(manifest);
  }

  /** Policies have a webhook, so none is edited in an outage. */
  #rewrite(steps: Step[], style: string | undefined): void {
    if (!this.sluice.admits) return;
    const change = ({ spec }): void => {
      Object.assign(spec, { steps: stepsOf(steps, style), style });
      if (!style) delete spec.style;
    };
    this.edit("policy", change, () => (this.#steps = steps));
  }
}
