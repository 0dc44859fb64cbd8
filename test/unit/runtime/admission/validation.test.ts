import { expect, test } from "vitest";
import { KUSIONSTACK, ONE_TIME_STRATEGY, ROLLOUT_STRATEGY } from "../../../../src/core/kusionstack-keys.ts";
import { VALIDATION_WEBHOOKS, validateObject } from "../../../../src/runtime/admission/validation.ts";

test("KusionStack's kinds share a webhook, which a change of status or a command does not call", () => {
  const [{ name, path, rules, matchConditions }] = VALIDATION_WEBHOOKS;
  expect([name, path]).toEqual(["kusionstack.sluice.dev", "/validate-kusionstack"]);
  expect(rules).toMatchObject([
    { apiGroups: [KUSIONSTACK], resources: expect.arrayContaining(["rolloutstrategies"]) },
  ]);
  const [{ expression }] = matchConditions;
  for (const part of ["spec", "canary", "batchV2", "webhooks", ONE_TIME_STRATEGY])
    expect(expression).toContain(part);
  expect(expression).not.toMatch(/status|manual-command/);
});

test("an object is refused with the errors that its kind finds", () => {
  const object = {
    ...ROLLOUT_STRATEGY,
    metadata: { name: "shop", annotations: { [ONE_TIME_STRATEGY]: "{}" } },
  };
  expect(validateObject({ object } as any).refusal).toContain("edit the batches of the RolloutRun instead");
});
