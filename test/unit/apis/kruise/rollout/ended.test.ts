// What a Rollout shows of a release that has ended.
import { expect, test } from "vitest";
import { keepHistory } from "../../../../../src/apis/kruise/rollout/history.ts";
import { idleReport } from "../../../../../src/apis/kruise/rollout/idle-status.ts";
import { writeSteps } from "../../../../../src/apis/kruise/rollout/steps-status.ts";
import { ROLLOUT, ROLLOUT_HISTORY } from "../../../../../src/core/kinds.ts";
import { ROLLOUT_BATCH_ID, ROLLOUT_ID, ROLLOUT_NAME } from "../../../../../src/core/kruise-keys.ts";
import { mark, refOf } from "../../../../../src/core/objects.ts";
import { firstProgress } from "../../../../../src/engine/progress.ts";
import { driverFor } from "../../../../../src/workloads/drivers.ts";
import { STATEFUL_SET_LIKE } from "../../../../../src/workloads/profiles/built-in.ts";
import { scene } from "../../../../support/memory/held-workload.ts";

const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
const metadata = { namespace: "shop", name: "web" };
const rollout: any = { ...ROLLOUT, metadata, spec: { strategy: { canary: { steps: [{ replicas: 1 }] } } } };

function ended(outcome, more = {}): any {
  const target = { ...STATEFUL_SET, id: "web", name: "web", mechanism: "partition", ...more };
  const targets = [{ ...target, revision: "v2", stableRevision: "v1" }];
  return {
    metadata,
    spec: { id: "v2", targets, plan: { steps: [{ pods: { web: 1 } }] } },
    status: { stateVersion: 2, progress: { ...firstProgress(), outcome, endedAt: 1000 } },
  };
}

test("status names the stable revision after a rollback, though the workload's controller was late", () => {
  const { cluster, live, change } = scene(STATEFUL_SET, ["v1"], { status: { observedGeneration: 0 } });
  const driver = driverFor(STATEFUL_SET, "partition");
  const report = (shown) =>
    idleReport({ rollout: shown, workload: live(), driver, last: ended("RolledBack") }, {
      snapshot: cluster,
    } as any);
  const { message, steps } = report(rollout);
  change(({ status }) => Object.assign(status, { observedGeneration: 1, updateRevision: "v1" }));
  expect(report({ ...rollout, status: { message, ...writeSteps(rollout, steps) } }).steps.revision).toBe(
    "v1",
  );
});

test("a history finds the pods by the selector that the kind's profile names", () => {
  const { cluster, changePod } = scene(STATEFUL_SET, ["v1", "v2"], {
    spec: { selector: undefined, members: {} },
  });
  changePod(1, (draft) => mark(draft, "labels", { [ROLLOUT_ID]: "v2", [ROLLOUT_BATCH_ID]: "1" }));
  const labels = { [ROLLOUT_NAME]: "web", [ROLLOUT_ID]: "v2" };
  const history = cluster.add({
    ...ROLLOUT_HISTORY,
    metadata: { ...metadata, labels },
    spec: { rollout: {} },
  });
  const release = ended("Promoted", { profile: { ...STATEFUL_SET_LIKE, selector: "spec.members" } });
  const context: any = { snapshot: cluster, settings: { rolloutHistory: true }, releases: [release] };
  for (const write of keepHistory(rollout, context)) cluster.apply(write);
  expect(cluster.get<any>(refOf(history)).status.canarySteps).toMatchObject([{ pods: [{ name: "web-1" }] }]);
});
