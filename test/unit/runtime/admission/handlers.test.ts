import { expect, test, vi } from "vitest";
import { DEPLOYMENT, ROLLOUT } from "../../../../src/core/kinds.ts";
import { IN_PROGRESSING } from "../../../../src/core/kruise-keys.ts";
import { deployment, rollout } from "../../../../src/playground/manifests.ts";
import { PATHS } from "../../../../src/runtime/admission/endpoint.ts";
import { admissionHandlers } from "../../../../src/runtime/admission/handlers.ts";
import { RolloutIndex } from "../../../../src/runtime/admission/owners/rollout-source.ts";

const app = { namespace: "a", name: "shop", host: "" };
const shop = rollout(app, { steps: [] });

function admission(stored = [], profile?) {
  const index = new RolloutIndex();
  const rollouts = { cached: vi.fn(() => []), current: vi.fn(async () => stored) };
  const none = { cached: () => [], current: async () => [] };
  const answers = admissionHandlers(
    {
      sourceOf: (kind) => (kind === ROLLOUT ? rollouts : none),
      client: { list: async () => ({ items: [] }) },
      index,
      selection: { cached: () => false, current: async () => false },
      scripts: async () => undefined,
      shard: {},
      profiles: async () => profile,
    },
    {},
    { filterWorkloadType: true },
    () => ({}),
  );
  const deploy = (oldObject = deployment(app)) =>
    answers[PATHS.workload]({ namespace: "a", oldObject, object: deployment(app, { version: "v9" }) });
  return { index, rollouts, deploy, review: answers[PATHS.rollout] };
}

test("holding a workload whose Rollout is cached lists nothing, and nor does keeping a release intact", async () => {
  const { index, rollouts, deploy } = admission();
  index.follow(shop, undefined, false);
  const { object: held } = await deploy();
  expect(held.metadata.annotations).toEqual({
    [IN_PROGRESSING]: '{"rolloutName":"shop"}',
    "sluice.dev/held-from": expect.stringContaining("shop:v1"),
  });
  index.follow(shop, shop, true);
  expect((await deploy(held)).object.spec.paused).toBe(true);
  expect([rollouts.cached.mock.calls, rollouts.current.mock.calls]).toEqual([[], []]);
});

test("the API server has the last word on a Rollout that the cache lacks", async () => {
  expect((await admission([shop]).deploy()).object.spec.paused).toBe(true);
});

test("a Rollout that names another workload now no longer holds the first", async () => {
  const { index, deploy } = admission();
  index.follow(shop, undefined, false);
  index.follow(
    { ...shop, spec: { ...shop.spec, workloadRef: { ...DEPLOYMENT, name: "cart" } } },
    shop,
    false,
  );
  expect((await deploy()).object.spec.paused).toBeUndefined();
});

test("an edit of a custom kind's Rollout is warned about only if the kind has no profile", async () => {
  const workloadRef = { apiVersion: "example.com/v1", kind: "GameServer", name: "shop" };
  const [oldObject, object] = [1, 2].map((replicas) => ({
    ...shop,
    spec: { workloadRef, strategy: { canary: { steps: [{ replicas }] } } },
  }));
  const edit = (profile) => admission([], profile).review({ namespace: "a", oldObject, object });
  expect(await edit({})).toEqual({ warnings: [] });
  expect(await edit(undefined)).toEqual({ warnings: [expect.stringContaining("add a WorkloadProfile")] });
});
