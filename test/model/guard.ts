// A RolloutGuard, the endpoint that its check asks, and the crash loops that it looks for.

import { POD, ROLLOUT_GUARD } from "../../src/api/kinds.ts";
import { isDeleting, refOf } from "../../src/api/objects.ts";
import type { Ask } from "../../src/guards/request.ts";
import type { Scenario } from "./scenario.ts";
import { openRelease } from "./user.ts";
import { BROKEN, NAMESPACE, versionOf, type World } from "./world.ts";

export type Answer = "good" | "bad" | "error";

const VERDICTS = { good: "Passed", bad: "Failed", error: "Inconclusive" };
const CRASH_LOOP_MS = 2000;

export function guardOf({ guard: [by, onFailure] }: Scenario) {
  const check = {
    name: "health",
    http: { url: "https://health.example.com/" },
    condition: "result.ok",
    interval: "1s",
    timeout: "5s",
    passAfter: 2,
  };
  return {
    ...ROLLOUT_GUARD,
    metadata: { namespace: NAMESPACE, name: "web" },
    spec: {
      rollouts: ["web"],
      onFailure,
      progressDeadline: "20s",
      rollbackWindow: "0s",
      ...(by === "check" && { checks: [check] }),
    },
  };
}

/** The answer is kept on the guard, so that a change of it brings a pass. */
export class Endpoint {
  /** The last answer that was given, and when. */
  last?: { answer: Answer; at: number };
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  get answer(): Answer {
    return this.#world.get(ROLLOUT_GUARD)?.metadata.annotations?.answer ?? "good";
  }

  /** A check looks for as long as its step lasts. Looks that would change nothing get no reply, so that a run can rest. */
  readonly ask: Ask = () => {
    const { answer } = this;
    const [check] = openRelease(this.#world)?.status.guarding?.checks ?? [];
    if (check?.verdict === VERDICTS[answer]) return undefined;
    this.last = { answer, at: this.#world.now };
    if (answer === "error") return { ok: false, status: 503, error: "it answered 503" };
    return { ok: true, status: 200, body: JSON.stringify({ ok: answer === "good" }) };
  };
}

/** Broken pods go on to report a crash loop, where otherwise they would only stay unready. */
export function runCrashLoops(world: World): void {
  world.listen(({ object, manager }) => {
    if (object.kind !== POD.kind || manager !== "kubelet" || object.status.containerStatuses) return;
    world.after(CRASH_LOOP_MS, () => {
      const pod = world.cluster.get(refOf(object));
      if (!pod || isDeleting(pod) || versionOf(pod) !== BROKEN) return;
      const container = {
        name: "web",
        restartCount: 3,
        state: { waiting: { reason: "CrashLoopBackOff" } },
        lastState: { terminated: { exitCode: 1, finishedAt: new Date(world.now).toISOString() } },
      };
      world.cluster.update<any>(
        refOf(pod),
        ({ status }) => (status.containerStatuses = [container]),
        "kubelet",
      );
    });
  });
}
