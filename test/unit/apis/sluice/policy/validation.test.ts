import { expect, test } from "vitest";
import { DEFAULT_POLICY } from "../../../../../src/apis/sluice/policy/lookup.ts";
import { policyErrors } from "../../../../../src/apis/sluice/policy/validation.ts";
import { ROLLOUT_POLICY } from "../../../../../src/core/kinds.ts";

const errorsOf = (spec) =>
  policyErrors({ ...ROLLOUT_POLICY, metadata: { namespace: "web", name: "p" }, spec });

test.each([
  DEFAULT_POLICY.spec,
  {
    steps: [
      { traffic: "25%", approval: true },
      { traffic: "50%", pause: "10m" },
    ],
  },
  { style: "Partition", steps: [{ pods: "10%" }, { pods: "100%" }] },
  { style: "BlueGreen", steps: [{ traffic: "0%", pods: 1 }, { traffic: "100%" }, { approval: true }] },
])("%j is valid", (spec) => expect(errorsOf(spec)).toEqual([]));

test.each([
  [{ steps: [{ approval: false }] }, "spec.steps[0]: it asks for nothing"],
  [{ steps: [{ traffic: "101%" }] }, 'spec.steps[0].traffic: "101%" is not a share'],
  [{ steps: [{ traffic: "2.5%" }] }, 'spec.steps[0].traffic: "2.5%" is not a share'],
  [{ steps: [{ pods: "3" }] }, 'spec.steps[0].pods: "3" is not a number of pods'],
  [{ steps: [{ pods: 0 }] }, "spec.steps[0].pods: 0 is not a number of pods"],
  [{ steps: [{ pods: "50%" }, { pause: "1m" }, { pods: "9%" }] }, "spec.steps[2].pods: 9% is below the 50%"],
  [{ style: "BlueGreen", steps: [{ pods: "50%" }, { pause: "1m" }] }, "spec.steps[0].pods: the promotion"],
  [{ steps: [{ pods: 1 }], guard: { progressDeadline: "0s" } }, "spec.guard.progressDeadline: must be"],
  [{ steps: Array.from({ length: 5000 }, () => ({ pods: 1 })) }, "spec.steps: "],
])("error %# names its field", (spec, error) => {
  expect(errorsOf(spec)).toEqual([expect.stringContaining(error)]);
});
