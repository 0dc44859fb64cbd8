// What answers a guard's hook, over HTTP or as a Job, and a ledger of the passes that it really gave.

import { JOB } from "../../../src/core/kinds.ts";
import { refOf } from "../../../src/core/objects.ts";
import type { Reply, Request } from "../../../src/guards/calls/request.ts";
import { KUBERNETES } from "../../../src/rehearsal/cluster/pods.ts";
import type { World } from "../world.ts";
import type { Answer } from "./guard.ts";

const JOB_MS = 1500;

const REPLIES: Record<Answer, Reply | undefined> = {
  good: { ok: true, status: 200, body: "" },
  bad: { ok: false, status: 403, error: "it answered 403" },
  absent: { ok: true, status: 202, body: "" },
  stale: undefined,
  error: { ok: false, status: 503, error: "it answered 503" },
};

export class Hooks {
  answer: Answer = "good";
  readonly passes: { release: string; step: number; at: number }[] = [];
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
    world.listen(({ old, object }) => {
      if (object.kind === JOB.kind && !old) world.after(JOB_MS, () => this.#finish(object));
    });
  }

  readonly endpoint = ({ body }: Request): Reply | undefined => {
    const { release, step } = JSON.parse(body);
    if (this.answer === "good") this.passes.push({ release, step, at: this.#world.now });
    return REPLIES[this.answer];
  };

  #finish(job): void {
    const { cluster, now } = this.#world;
    const type = { good: "Complete", bad: "Failed", error: "Failed" }[this.answer];
    if (!type || cluster.get(refOf(job))?.metadata.uid !== job.metadata.uid) return;
    const read = (key: string) =>
      job.spec.template.spec.containers[0].env.find(({ name }) => name === key).value;
    if (type === "Complete")
      this.passes.push({ release: read("SLUICE_RELEASE"), step: Number(read("SLUICE_STEP")), at: now });
    cluster.assign(refOf(job), { status: { conditions: [{ type, status: "True" }] } }, KUBERNETES);
  }
}
