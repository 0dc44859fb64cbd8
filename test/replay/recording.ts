// A run of the model as a series of scenes: what the user asked for, and the picture once all was at rest again.

import { NODES } from "../../src/playground/nodes/scheduler.ts";
import type { Request } from "../model/families/actor.ts";
import { GUARD_ACTIONS } from "../model/guarding/guard.ts";
import { rollouts } from "../model/families/rollout/family.ts";
import type { Event, Scenario } from "../model/families/rollout/scenario.ts";
import { explain, scenarioOf } from "../model/search.ts";
import { simulate } from "../model/simulate.ts";
import { styleOf } from "../model/styles.ts";
import { pictureOf } from "./picture.ts";

export interface Scene {
  requests: Request[];
  picture: object;
}

/** The styles whose workloads Kubernetes itself runs. */
const STYLES: Scenario["style"][] = ["batches", "canary", "blueGreen", "statefulSet", "daemonSet"];
const MAX_EVENTS = 5;

/** These are no plain requests to the API server, or need a guard. */
const NOT_REQUESTS = [
  "failPod",
  "outage",
  "restore",
  "recreate",
  "deleteRelease",
  "deployThroughWebhook",
  ...GUARD_ACTIONS.map(([, name]) => name),
];

/** The scenario of a seed, without all that depends on timing: faults, guards, and events before the cluster rests. */
export function comparable(seed: number): Scenario {
  const drawn = scenarioOf(rollouts, seed);
  const scenario: Scenario = {
    ...drawn,
    style: STYLES[seed % STYLES.length],
    faults: [],
    guard: undefined,
    finishesOnDeletion: undefined,
  };
  const onNodes = styleOf(scenario).pods === "nodes";
  const events = drawn.events
    .filter(([, action]) => !NOT_REQUESTS.includes(action) && !(onNodes && action === "scale"))
    .map(([, ...action]): Event => ["rest", ...action])
    .slice(0, MAX_EVENTS);
  return { ...scenario, events, ...(onNodes && { replicas: NODES.length }) };
}

export function record(scenario: Scenario): Scene[] {
  const scenes: Scene[] = [];
  const onRest = (world, { user }) => {
    const requests = user.requests.splice(0);
    if (requests.length > 0)
      scenes.push({ requests, picture: pictureOf(scenario, (kind) => world.cluster.list(kind)) });
  };
  const failure = simulate(rollouts, scenario, undefined, { onRest });
  if (failure) throw new Error(`the model itself fails:\n${explain(failure)}`);
  return scenes;
}
