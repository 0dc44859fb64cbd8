// One release across the swap of controllers.

import { deepEqual, equal } from "node:assert/strict";
import { summarizeRelease } from "../../src/apis/summary.ts";
import { BATCH_RELEASE, RELEASE } from "../../src/core/kinds.ts";
import { WORKLOAD_TYPE } from "../../src/core/kruise-keys.ts";
import { BOUND_BY } from "../../src/core/kusionstack-keys.ts";
import { sameKind } from "../../src/core/objects.ts";
import { tagOf } from "../../src/playground/nodes/behaviour.ts";
import { isOpen } from "../../src/release/records.ts";
import type { Release } from "../../src/release/schema.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { applyGuard, guard, healthCheck, type receiver } from "../support/manifests/guards.ts";
import { runsReady } from "../support/cluster/releases.ts";
import { eventually } from "../support/wait.ts";
import type { Case } from "./cases.ts";

/** Each look of the check is a pass over the release, and they are a second apart. */
const LOOKS = 5;

export class Trial {
  readonly #check: string;
  readonly #hook: string;
  #pods: string[] = [];

  constructor(
    readonly name: string,
    private readonly subject: Case,
    private readonly app: TestApp,
    private readonly server: Awaited<ReturnType<typeof receiver>>,
  ) {
    this.#check = `/${app.namespace}/health`;
    this.#hook = `/${app.namespace}/hook`;
    server.answers[this.#check] = { healthy: true };
  }

  /** Goes to the first pause. */
  async begin(): Promise<void> {
    const { app, subject, server } = this;
    const before = subject.before(app);
    await app.apply(...before);
    const hooks = [{ name: "ticket", when: "BeforeRelease" as const, http: { url: server.url(this.#hook) } }];
    await applyGuard(app, guard({ checks: [healthCheck(server.url(this.#check))], hooks }));
    await runsReady(app, { v1: 3 });
    await eventually(async () => {
      const { metadata, status } = await app.get(subject.kind);
      const marks = { ...metadata.labels, ...metadata.annotations };
      const holds =
        WORKLOAD_TYPE in marks || BOUND_BY in marks || !before.some(({ kind }) => kind === "Rollout");
      return holds && (status.readyReplicas ?? status.numberReady) === 3;
    });

    await app.apply(...subject.release(app));
    await eventually(async () => {
      const release = await this.#release();
      equal(summarizeRelease(release).phase, "AwaitingApproval");
      equal(release.status.guarding?.checks[0]?.verdict, "Passed");
    });
    this.#pods = await this.#livePods();
  }

  /** With today's controller, nothing moves until it is approved, and then it runs to its end. */
  async goOn(): Promise<string> {
    const { app, server } = this;
    const looks = server.at(this.#check).length;
    await eventually(() => server.at(this.#check).length >= looks + LOOKS);
    deepEqual(await this.#livePods(), this.#pods, "the upgrade changed the pods");
    const { phase, step } = summarizeRelease(await this.#release());
    deepEqual({ phase, step }, { phase: "AwaitingApproval", step: 1 });

    await eventually(async () => {
      const release = await this.#release();
      if (!isOpen(release)) return;
      await this.#approve(release);
      throw new Error(`it has not ended: ${JSON.stringify(release.status.progress)}`);
    });
    equal((await this.#release()).status.progress.outcome, "Promoted");
    await runsReady(app, { v2: 3 });
    const now = await this.#livePods();
    const released = this.subject.inCopy ? [] : this.#pods.filter((pod) => pod.startsWith("v2 "));
    deepEqual(
      released.filter((pod) => !now.includes(pod)),
      [],
      "a released pod was replaced",
    );
    equal(server.at(this.#hook).length, 1, "the hook did not run exactly once");
    return `kept its ${this.#pods.length} pods, and was promoted`;
  }

  async #approve(release: Release): Promise<void> {
    const { phase, step, steps } = summarizeRelease(release);
    if (phase !== "AwaitingApproval") return;
    if (sameKind(release.spec.owner, BATCH_RELEASE)) {
      const batchPartition = step < steps ? step : null;
      await this.app.patch(BATCH_RELEASE, { spec: { releasePlan: { batchPartition } } });
    } else await this.app.patch(RELEASE, { spec: { commands: { approve: { step } } } }, release.metadata);
  }

  async #release(): Promise<Release> {
    const releases = await this.app.list<Release>(RELEASE);
    equal(releases.length, 1, `there are ${releases.length} Releases`);
    return releases[0];
  }

  async #livePods(): Promise<string[]> {
    const pods = await this.app.pods();
    return pods
      .map(({ metadata, spec }) => `${tagOf(spec?.containers[0]?.image)} ${metadata.uid}`)
      .toSorted();
  }
}
