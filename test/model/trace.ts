import type { Change } from "../../src/rehearsal/cluster/memory-cluster.ts";
import { isServing } from "../../src/rehearsal/cluster/pods.ts";
import { START } from "../../src/rehearsal/cluster/simulation.ts";
import type { Act, Family } from "./family.ts";
import { stableVersion } from "./releases.ts";
import { isHeld } from "./styles.ts";
import { shownSteps } from "./families/rollout/user.ts";
import { versionOf, type World } from "./world.ts";

const short = (value: unknown): string => JSON.stringify(value)?.replaceAll('"', "") ?? "";

export const releaseSummary = ({ spec, status: { progress, guarding } }): string =>
  `from ${stableVersion({ spec })} ${guarding?.checks.map(({ verdict }) => verdict).join() ?? ""} ${short(progress).replace(/\d{13}/g, (time) => String(Number(time) - START))}`;

/** What is worth telling of each kind. A write that changes none of it is left out. */
const SUMMARIES = {
  Pod: (pod) => `${versionOf(pod)} ${isServing(pod) ? "ready" : "unready"}`,
  ReplicaSet: (set) =>
    `${versionOf(set)} x${set.spec.replicas}, ${set.status?.availableReplicas ?? 0} available`,
  Deployment: ({ spec }) =>
    `${versionOf({ spec })} x${spec.replicas} ${short(Object.values(spec.strategy))}${spec.paused ? " paused" : ""}`,
  StatefulSet: ({ spec, status }) =>
    `${versionOf({ spec })} x${spec.replicas} ${short(spec.updateStrategy.rollingUpdate)} current ${status?.currentRevision}`,
  Service: ({ spec }) => short(spec.selector),
  Ingress: ({ metadata }) => short(Object.values(metadata.annotations ?? {}).slice(0, -1)),
  HTTPRoute: ({ spec }) =>
    short(spec.rules.map(({ backendRefs }) => backendRefs.map(({ name, weight }) => `${name} ${weight}`))),
  Release: releaseSummary,
  Rollout: (rollout) => `${shownSteps(rollout)?.currentStepState}: ${rollout.status?.message}`,
};

/** The story of a run, a line for each event and each write that matters. It is put into words only when read. */
export class Trace {
  #entries: { at: number; what: Change | Act }[] = [];
  readonly #world: World;
  readonly #summaries: Family["summaries"];

  constructor(world: World, summaries: Family["summaries"]) {
    this.#world = world;
    this.#summaries = summaries;
    world.listen((change) => this.tell(change));
  }

  tell(what: Change | Act): void {
    this.#entries.push({ at: this.#world.now, what });
  }

  clear(): void {
    this.#entries = [];
  }

  get lines(): string[] {
    return this.#entries.flatMap(({ at, what }) => {
      const [who, words] = Array.isArray(what)
        ? ["EVENT", tellAct(what)]
        : [what.manager, this.#tellChange(what)];
      return words ? `${String(Math.round(at - START)).padStart(7)} ${who.padEnd(10)} ${words}` : [];
    });
  }

  #tellChange({ old, object, gone }: Change): string | undefined {
    const { apiVersion, kind, metadata } = object;
    const own = this.#summaries ?? {};
    const summarise = own[`${apiVersion}/${kind}`] ?? own[kind] ?? SUMMARIES[kind];
    const summary = (of) =>
      `${summarise(of)}${isHeld(of) && kind !== "ReplicaSet" ? " held" : ""}${of.metadata.deletionTimestamp ? " deleted" : ""}`;
    if (!summarise || (old && !gone && summary(old) === summary(object))) return undefined;
    return `${kind} ${metadata.name}: ${gone ? "gone" : summary(object)}`;
  }
}

function tellAct([name, ...values]: Act): string {
  return `${name} ${values.map((value) => JSON.stringify(value)).join()}`;
}
