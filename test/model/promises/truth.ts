// Nothing says succeeded or passed unless it is so, and every command is on record with its giver.

import { RELEASE } from "../../../src/core/kinds.ts";
import { FIELD_MANAGER } from "../../../src/core/writes.ts";
import type { Reply, Request } from "../../../src/guards/calls/request.ts";
import { isServing, livePods } from "../../../src/rehearsal/cluster/pods.ts";
import type { Guarded } from "../guarding/guarded.ts";
import { partOf } from "../pods.ts";
import { releasedOf } from "../releases.ts";
import { PERSON, versionOf } from "../world.ts";
import { FRESH_MS, neededOverride, type Story } from "./evidence.ts";
import { Violation } from "./violation.ts";

const FULL_MARKS = "passed every step";

export class Truth {
  readonly #guarded: Guarded;

  constructor(guarded: Guarded) {
    this.#guarded = guarded;
    guarded.surroundings.world.listen(({ old, object, manager }: any) => {
      if (manager !== FIELD_MANAGER || old?.status === object.status) return;
      if (object.kind !== RELEASE.kind) return this.#checkStatus(old, object);
      this.#checkVerdicts(old, object);
      if (old) checkLog(old, object);
    });
  }

  /** Takes the notifications of success. */
  readonly receiver = ({ body }: Request): Reply => {
    const { release: name, message } = JSON.parse(body);
    const story = this.#stories.findLast(({ release }) => release.metadata.name === name);
    if (!isPromoted(story)) fail("a notification says that a release succeeded, which was not promoted");
    checkWords("a notification", message, [story]);
    if (neededOverride(story) && !message.includes(PERSON))
      fail("a notification does not say who overrode the guard");
    return { ok: true, status: 200, body: "" };
  };

  /** A pass does not outlive its data. */
  atRest(): void {
    const { surroundings, telemetry } = this.#guarded;
    for (const release of telemetry ? surroundings.world.cluster.list<any>(RELEASE) : []) {
      const { step, outcome, endedAt, stepState, override } = release.status.progress;
      const passes = passesOf(release).filter((check) => check.step === step);
      if (outcome || endedAt || override || stepState.type !== "InPlace" || passes.length === 0) continue;
      const serves = (target) =>
        livePods(surroundings.world).some(
          (pod) => isServing(pod) && partOf(pod) === target.name && versionOf(pod) === releasedOf(target),
        );
      const judged = passes.flatMap((check) => checkTargets(check, release)).filter(serves);
      if (judged.some((target) => this.#ageOf(target) > 2 * FRESH_MS))
        fail("a check still shows as passed, long after its last good data");
    }
  }

  get #stories(): Story[] {
    return [...this.#guarded.evidence.stories.values()];
  }

  #ageOf(target): number {
    return (
      this.#guarded.surroundings.world.now - this.#guarded.telemetry.goodAt(target.name, releasedOf(target))
    );
  }

  #checkVerdicts(old, release): void {
    if (!old || passesOf(release).length <= passesOf(old).length) return;
    const { since } = this.#guarded.evidence.stories.get(release.metadata.uid);
    const span = this.#guarded.surroundings.world.now - since;
    const judged = passesOf(release).flatMap((check) => checkTargets(check, release));
    if (judged.some((target) => this.#ageOf(target) > span))
      fail("a check shows as passed, and was given no good data");
  }

  #checkStatus(old, { kind, status }): void {
    const said = wordsOf(old?.status);
    for (const words of wordsOf(status).filter((each) => each.includes(FULL_MARKS) && !said.includes(each))) {
      const named = this.#stories.filter(({ release }) => words.includes(`${release.spec.id} `));
      checkWords(`the ${kind}`, words, named.length > 0 ? named : this.#stories);
    }
  }
}

export const isPromoted = (story: Story | undefined): boolean =>
  story?.release.status.progress.outcome === "Promoted";

const passesOf = ({ status }): any[] =>
  status.guarding?.checks?.filter(({ verdict }) => verdict === "Passed") ?? [];

/** Of several workloads, a record names the one that it is about. */
const checkTargets = ({ target }, { spec }): any[] => spec.targets.filter(({ id }) => (target ?? id) === id);

function wordsOf(status): string[] {
  return [status, ...(status?.conditions ?? [])].flatMap((part) => part?.message ?? []);
}

/** `stories` are the releases that the words may be about. */
function checkWords(speaker: string, words: string, stories: Story[]): void {
  const flaws = stories.map(flawOf);
  if (words.includes(FULL_MARKS) && flaws.every(Boolean))
    fail(`${speaker} says "${FULL_MARKS}" of a release that ${flaws.at(-1) ?? "never ran"}`);
}

function flawOf(story: Story): string | undefined {
  const { release, excuses, visited, edited } = story;
  if (!isPromoted(story)) return "was not promoted";
  if (excuses.length > 0) return neededOverride(story) ? "needed an override" : "needed a waiver";
  // A step with no pause can begin and end within one write.
  const skipped = release.spec.plan.steps.some(
    (step, index) => !visited.has(index + 1) && step.pauseSeconds !== 0,
  );
  return skipped && !edited ? "skipped a step" : undefined;
}

function checkLog(old, { spec, status }): void {
  const news = (status.log ?? []).slice(Math.min(old.status.log?.length ?? 0, 40));
  for (const command of Object.keys(old.spec.commands ?? {}).filter((name) => !spec.commands?.[name])) {
    if (!news.some((entry) => entry.command === command && entry.by === PERSON))
      fail(`the command ${command} was read, and is not in the log with its giver`);
  }
}

function fail(detail: string): never {
  throw new Violation("Truth", detail);
}
