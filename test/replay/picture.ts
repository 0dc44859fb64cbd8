// What a user can see of a cluster at rest, without the names, hashes and times that differ between clusters.

import { DEPLOYMENT, POD, RELEASE, ROLLOUT, SERVICE } from "../../src/core/kinds.ts";
import { isDeleting, type Kind } from "../../src/core/objects.ts";
import { matchesSelector } from "../../src/core/snapshot.ts";
import { FIELD_MANAGER } from "../../src/core/writes.ts";
import { routersOf } from "../model/cluster/routers.ts";
import type { Scenario } from "../model/families/rollout/scenario.ts";
import { styleOf } from "../model/styles.ts";
import { shownSteps } from "../model/families/rollout/user.ts";
import { versionOf } from "../model/world.ts";

type List = (kind: Kind) => any[];

const SETTINGS = [
  "replicas",
  "paused",
  "strategy",
  "updateStrategy",
  "minReadySeconds",
  "progressDeadlineSeconds",
];

export function kindsOf(scenario: Scenario): Kind[] {
  const routes = routersOf(scenario).map(({ kind }) => kind);
  return [...new Set([POD, SERVICE, DEPLOYMENT, ROLLOUT, RELEASE, styleOf(scenario).kind, ...routes])];
}

export function pictureOf(scenario: Scenario, list: List): object {
  const style = styleOf(scenario);
  const pods = list(POD).filter((pod) => !isDeleting(pod));
  const describe = (some: any[]) =>
    some
      .map((pod) => {
        const ready = pod.status.conditions?.some(
          ({ type, status }) => type === "Ready" && status === "True",
        );
        return `${style.pods === "ordinals" ? `${pod.metadata.name} ` : ""}${versionOf(pod)}${ready ? "" : " unready"}`;
      })
      .toSorted();
  const picture = {
    pods: describe(pods),
    workloads: byName(list(style.kind), (workload) => ({
      version: versionOf(workload),
      ...Object.fromEntries(SETTINGS.map((field) => [field, workload.spec[field] || undefined])),
      ...marksOf(workload),
    })),
    services: byName(list(SERVICE), (service) => ({
      selector: Object.keys(service.spec.selector).toSorted(),
      pods: describe(
        pods.filter((pod) => matchesSelector(pod.metadata.labels, { matchLabels: service.spec.selector })),
      ),
      ...marksOf(service),
    })),
    routes: routersOf(scenario).map(({ kind, follow }) => ({
      ...follow(list(kind)),
      objects: byName(list(kind), marksOf),
    })),
    rollouts: byName(list(ROLLOUT), statusOf),
    releases: list(RELEASE)
      .toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name, "en", { numeric: true }))
      .map(({ status: { progress } }) => ({
        step: progress.step,
        outcome: progress.outcome,
        ended: progress.endedAt !== undefined,
      })),
  };
  return JSON.parse(JSON.stringify(picture));
}

/** A canary copy has a hash in its name. */
function byName(objects: any[], describe: (object) => object): object[] {
  const nameOf = ({ metadata }): string => metadata.name.replace(/-\w{10}$/, "-HASH");
  const order = (object): string => `${nameOf(object)} ${object.spec.template ? versionOf(object) : ""}`;
  return objects
    .toSorted((a, b) => order(a).localeCompare(order(b)))
    .map((object) => ({ name: nameOf(object), ...describe(object) }));
}

function marksOf({ metadata: { labels, annotations, managedFields = [] } }) {
  return {
    marks: Object.keys({ ...labels, ...annotations })
      .filter((key) => /kruise|sluice|canary/.test(key))
      .toSorted(),
    ownsFields: managedFields.some(({ manager }) => manager === FIELD_MANAGER),
  };
}

function statusOf(rollout) {
  const { phase, observedGeneration, conditions = [] } = rollout.status ?? {};
  const { currentStepIndex, currentStepState, nextStepIndex } = shownSteps(rollout) ?? {};
  return {
    caughtUp: observedGeneration === rollout.metadata.generation,
    phase,
    currentStepIndex,
    currentStepState,
    nextStepIndex,
    conditions: conditions.map(({ type, status, reason }) => `${type}=${status} ${reason}`).toSorted(),
  };
}
