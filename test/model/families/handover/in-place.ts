// A Handover that updates one StatefulSet in place.

import fc from "fast-check";
import type { Sluice } from "../../controller/sluice.ts";
import type { Act, Family } from "../../family.ts";
import { recentSpecs, withBegunBatches } from "../../promises/recent.ts";
import { isAborted, openReleases } from "../../releases.ts";
import type { World } from "../../world.ts";
import { Holder } from "../holder.ts";
import { ApiPlay } from "../play.ts";
import {
  BASICS,
  COMMON_ACTIONS,
  eventsOf,
  oneOf,
  PLAIN_SETTING,
  type Setting,
  SETTING,
  SIZE,
  upheavalsOf,
  VERSION,
} from "../scenario.ts";
import { KINDS, networkOf, workloadOf } from "../workloads.ts";
import {
  batchesOf,
  flakyHooks,
  handoverOf,
  openSpec,
  PLAN_ACTIONS,
  type Planned,
  PLANNED,
  podsAllowed,
  summaries,
} from "./plan.ts";

interface Scenario extends Setting, Planned {
  size: number;
}

export const handoverInPlace: Family<Scenario> = {
  name: "handover-in-place",
  scenarios: fc.record({
    events: eventsOf([
      ...PLAN_ACTIONS,
      [5, "deploy", VERSION],
      [3, "rollBack"],
      [4, "scale", SIZE],
      [2, "remove", oneOf("handover", "handover", "web")],
      ...upheavalsOf(oneOf("web"), "handover"),
      ...COMMON_ACTIONS,
    ]),
    ...PLANNED,
    size: oneOf(5, 4, 2, 1),
    ...SETTING,
    kind: oneOf("StatefulSet"),
    limits: oneOf(PLAIN_SETTING.limits),
    ...BASICS,
  }) as fc.Arbitrary<Scenario>,
  plain: { ...PLAIN_SETTING, kind: "StatefulSet", size: 5, batches: [] },
  stage: (world, scenario, sluice) => new InPlacePlay(world, scenario, sluice),
  summaries,
};

class User extends Holder<Scenario> {
  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    const handover = handoverOf(scenario, {
      sourceName: "web",
      targetRef: { ...KINDS.StatefulSet, name: "web" },
    });
    super(world, scenario, sluice, {
      ...networkOf(),
      web: workloadOf(scenario, "web", scenario.size),
      handover,
    });
  }

  ask(change: object): void {
    this.edit("handover", ({ spec }) => Object.assign(spec, change));
  }

  plan(batches: Planned["batches"]): void {
    this.ask(batchesOf({ ...this.scenario, batches }));
  }
}

class InPlacePlay extends ApiPlay<User> {
  readonly #first: string;

  constructor(world: World, scenario: Scenario, sluice: Sluice) {
    super(world, sluice, new User(world, scenario, sluice), scenario);
    this.#first = scenario.first;
    sluice.ask = flakyHooks(world);
  }

  begin(): Act {
    const { world, user, workloads } = this;
    const specs = recentSpecs(world, user, "handover");
    const withBegun = withBegunBatches(world);
    this.watchUpdates((_name, size) => {
      // The batches share out the pods that there were when the release began.
      const totals = [
        ...workloads[0].sizes,
        ...openReleases(world).map(({ spec }) => spec.targets[0].replicas),
      ];
      const allowed = (spec) =>
        totals.map((total) => (podsAllowed(spec, total) < total ? podsAllowed(spec, total) : size));
      return { pods: Math.max(0, ...withBegun(specs()).flatMap(allowed)) };
    });
    return ["deploy", this.#first];
  }

  protected wayOn(): Act | undefined {
    const { user, world } = this;
    if (!user.live("web") || !user.live("handover")) return ["apply"];
    const open = openSpec(user.live("handover"));
    if (open) return ["ask", open];
    if (this.broken) return ["deploy", "v4"];
    if (openReleases(world).some(isAborted)) return ["retry"];
    if (openReleases(world).length > 0) return undefined;
    return this.stopped.length > 0 ? ["unpause"] : this.unblock();
  }

  protected get message(): string {
    return this.user.live("handover")?.status?.message;
  }
}
