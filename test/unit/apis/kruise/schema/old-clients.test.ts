import { expect, test } from "vitest";
import { keepUnseenFields } from "../../../../../src/apis/kruise/schema/old-clients.ts";

const rollout = ({ disabled = false, paused, annotations, ...canary }) =>
  JSON.parse(
    JSON.stringify({
      metadata: { name: "web", annotations },
      spec: { disabled, strategy: { paused, canary: { steps: [{ replicas: 1 }], ...canary } } },
    }),
  );

const newer = {
  disabled: true,
  disableGenerateCanaryService: true,
  patchPodTemplateMetadata: { labels: { a: "b" } },
};

test("puts back what an old client dropped, and keeps its edit", () => {
  const requestHeaderModifier = { remove: ["cookie"] };
  const trafficRoutings = [{ service: "web", customNetworkRefs: [{ kind: "VirtualService" }] }];
  const result = keepUnseenFields({
    old: rollout({ ...newer, trafficRoutings, steps: [{ replicas: 1, requestHeaderModifier }] }),
    rollout: rollout({ trafficRoutings: [{ service: "web" }], steps: [{ replicas: 2 }] }),
  });
  expect(result.rollout).toEqual(
    rollout({ ...newer, trafficRoutings, steps: [{ replicas: 2, requestHeaderModifier }] }),
  );
  expect(result.warnings).toEqual([expect.stringContaining("kept disabled, patchPodTemplateMetadata")]);
});

test.each([
  ["one field, on the way to pausing", { disabled: true }, { paused: true }],
  ["several fields and nothing else", newer, {}],
])("takes the loss of %s for an accident", (_, old, written) => {
  const result = keepUnseenFields({ old: rollout(old), rollout: rollout(written) });
  expect(result.rollout).toEqual(rollout({ ...old, ...written }));
});

test.each([
  ["is all that the write does", { disabled: true }, { steps: [{ replicas: 1, pause: {} }] }],
  ["leaves another newer field", newer, { paused: true, disabled: true }],
  ["comes from a named field manager", newer, { paused: true }, "kubectl-edit"],
  ["comes with a new manifest", newer, { annotations: { "app.oam.dev/last-applied-configuration": "{}" } }],
])("lets a removal through that %s", (_, old, written, fieldManager) => {
  const result = keepUnseenFields({ old: rollout(old), rollout: rollout(written), fieldManager });
  expect(result).toEqual({ rollout: rollout(written), warnings: [] });
});

test("leaves the status as it is stored", () => {
  const status = { blueGreenStatus: { currentStepState: "StepPaused" } };
  const stale = { blueGreenStatus: { currentStepState: "StepReady" } };
  const result = keepUnseenFields({
    old: { ...rollout({}), status },
    rollout: { ...rollout({}), status: stale },
  });
  expect(result.rollout.status).toEqual(status);
});
