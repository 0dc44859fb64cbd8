import { expect, test } from "vitest";
import { RELEASE } from "../../../src/core/kinds.ts";
import { USUAL_ENDINGS } from "../../../src/engine/plan.ts";
import { migrated } from "../../../src/release/migration/migrate.ts";
import { fixturesOf } from "../../stored/moments.ts";

const paused = fixturesOf("97b3b91", "rollout-canary").find(({ name }) => name === "paused");
const old: any = paused.objects.find(({ kind }) => kind === RELEASE.kind);

function planFrom(plan: object) {
  const targets = ["api", "web"].map((id) => ({ ...old.spec.targets[0], id }));
  const steps = [{ pods: { web: 1 } }];
  return migrated({ ...old, spec: { ...old.spec, targets, plan: { steps, paused: false, ...plan } } }).spec
    .plan;
}

test.each([
  [{ keepsStep: true }, {}],
  [{ cutOver: true }, { promotion: { split: { weight: 100 } } }],
  [{ stopsShort: ["web"] }, { promotion: { held: ["web"] } }],
  [{ rollsBackInSteps: true }, { rollback: "inSteps" }],
  [{ refusesNewerRevision: true }, { newerRevision: "waits" }],
  [{ keepsHold: true }, { letGo: "holds" }],
])("a plan of format 1 with %j ends with %j", (flags, endings) => {
  expect(planFrom(flags)).toEqual({
    steps: [{ pods: { web: 1 } }],
    paused: false,
    endings: { ...USUAL_ENDINGS, ...endings },
  });
});

test("its steps get one readiness for each target", () => {
  const steps = [
    { pods: { web: 1 }, aside: true },
    { pods: { web: 4 }, excused: ["api"], windows: { web: 2 }, tolerances: { web: 0 }, breakpoint: true },
  ];
  expect(planFrom({ steps, tolerance: "20%" }).steps).toEqual([
    { pods: { web: 1 }, inCopy: true, readiness: { api: { tolerance: "20%" }, web: { tolerance: "20%" } } },
    {
      pods: { web: 4 },
      breakpoint: true,
      readiness: { api: { ignored: true }, web: { window: 2, tolerance: 0 } },
    },
  ]);
});
