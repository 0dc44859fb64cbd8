// One short release of each API and mechanism, to show that the controller's role suffices.
import { expect } from "vitest";
import {
  BATCH_RELEASE,
  DEPLOYMENT,
  HANDOVER,
  INGRESS,
  JOB,
  ROLLOUT,
  ROLLOUT_GUARD,
  ROLLOUT_HISTORY,
  SERVICE,
  TRAFFIC_ROUTING,
} from "../../../src/core/kinds.ts";
import {
  BACKEND_ROUTING,
  BOUND_KIND,
  KUSIONSTACK_ROLLOUT,
  MANUAL_COMMAND,
  ROLLOUT_RUN,
  ROLLOUT_STRATEGY,
  TRAFFIC_TOPOLOGY,
} from "../../../src/core/kusionstack-keys.ts";
import { PROFILE_WEBHOOKS } from "../../../src/runtime/admission/workloads/profiles.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import { readManifests } from "../../../src/tools/manifests/read.ts";
import type { TestApp } from "./app.ts";
import { guard } from "../manifests/guards.ts";
import { KINDS, manifestOf, rolloutOf } from "./kinds.ts";
import { ended, handedBack, install, NO_DRAIN, runs } from "./releases.ts";
import { eventually } from "../wait.ts";

const SMALL = { replicas: 2, podAnnotations: NO_DRAIN, gracePeriodSeconds: 1 };
const BRIEF = { pause: { duration: 0 } };

async function promoted(app: TestApp) {
  await app.setVersion("v2");
  await ended(app, "Promoted");
  await runs(app, { v2: 2 });
}

function ownPods(kind: (typeof KINDS)["StatefulSet"]) {
  return async (app: TestApp) => {
    await app.apply(manifestOf(app, kind, "v1"));
    await eventually(async () => expect(await app.versions({ ready: true })).toEqual({ v1: 3 }));
    await app.apply(rolloutOf(app, kind, [{ replicas: 1, ...BRIEF }]));
    await app.phase("Healthy");
    await app.setVersion("v2", kind);
    await ended(app, "Promoted");
  };
}

export const RELEASES: Record<string, (app: TestApp, client: KubeClient) => Promise<void>> = {
  async "canary style behind an Ingress, with a Job hook and a history"(app) {
    const job = { serviceAccountName: "smoke", pod: { containers: [{ name: "test", image: "tests:1" }] } };
    await app.apply(guard({ hooks: [{ name: "smoke", when: "AfterStep", job }] }));
    await install(app, { ...SMALL, traffic: "ingress", steps: [{ replicas: 1, traffic: "10%", ...BRIEF }] });
    await app.patch(DEPLOYMENT, { metadata: { labels: { "rollouts.kruise.io/rollout-id": "first" } } });
    await app.setVersion("v2");
    await eventually(async () => expect(await app.list(JOB)).toHaveLength(1));
    expect((await app.get(ROLLOUT_GUARD)).status).toBeDefined();
    await app.delete(ROLLOUT);
    await handedBack(app, { held: true, kinds: [DEPLOYMENT, SERVICE, INGRESS] });
    expect(await app.list(ROLLOUT_HISTORY)).toHaveLength(1);
    // A workload that is left held would stop the uninstall.
    await app.setVersion("v3");
    await handedBack(app, { kinds: [DEPLOYMENT] });
  },

  async "blue-green with an autoscaler"(app) {
    const spec = { scaleTargetRef: { ...DEPLOYMENT, name: app.name }, maxReplicas: 4 };
    await app.apply({
      apiVersion: "autoscaling/v2",
      kind: "HorizontalPodAutoscaler",
      metadata: { name: app.name },
      spec,
    });
    await install(app, { ...SMALL, steps: [] }, ({ rollout }) => {
      rollout.spec.strategy = { blueGreen: { steps: [{ replicas: "100%", ...BRIEF }] } };
    });
    await promoted(app);
  },

  async "a TrafficRouting"(app) {
    const objectRef = [{ service: app.name, ingress: { name: app.name }, gracePeriodSeconds: 1 }];
    const spec = { objectRef, strategy: { weight: 10 } };
    await app.apply(app.service(), app.ingress(), { ...TRAFFIC_ROUTING, metadata: { name: app.name }, spec });
    await install(
      app,
      { ...SMALL, style: "partition", steps: [{ replicas: 1, ...BRIEF }] },
      ({ rollout }) => {
        rollout.spec.strategy.canary.trafficRoutingRef = app.name;
      },
    );
    await promoted(app);
    await eventually(async () => expect(await app.list(INGRESS)).toHaveLength(1));
  },

  async "a BatchRelease"(app) {
    await app.apply(app.deployment({ replicas: 2, podAnnotations: NO_DRAIN }));
    await app.available();
    await app.patch(DEPLOYMENT, { spec: { paused: true } });
    await app.setVersion("v2");
    const releasePlan = { rollingStyle: "Partition", batches: [{ canaryReplicas: 1 }], batchPartition: 0 };
    const spec = { workloadRef: { ...DEPLOYMENT, name: app.name }, releasePlan };
    await app.apply({ ...BATCH_RELEASE, metadata: { name: app.name }, spec });
    await runs(app, { v1: 1, v2: 1 });
    await app.patch(BATCH_RELEASE, { spec: { releasePlan: { batchPartition: null } } });
    await eventually(async () => expect((await app.get(BATCH_RELEASE)).status.phase).toBe("Completed"));
  },

  async "a Handover"(app) {
    const next = app.sibling("next");
    const target = next.deployment({ version: "v2", replicas: 0, podAnnotations: NO_DRAIN });
    await app.apply(app.deployment({ replicas: 2, podAnnotations: NO_DRAIN }), target);
    await app.available();
    const spec = { sourceName: app.name, targetRef: { ...DEPLOYMENT, name: next.name }, numBatches: 2 };
    await app.apply({ ...HANDOVER, metadata: { name: app.name }, spec });
    await eventually(async () =>
      expect((await app.get(HANDOVER)).status).toMatchObject({ phase: "Succeeded" }),
    );
    await runs(next, { v2: 2 });
  },

  async "KusionStack's Rollout, with a canary and a topology"(app) {
    const metadata = { name: app.name };
    const workloadRef = { ...KINDS.StatefulSet, match: { names: [metadata] } };
    const routes = [{ ...INGRESS, ...metadata }];
    await app.apply(manifestOf(app, KINDS.StatefulSet, "v1"), app.service(), app.ingress());
    await eventually(async () => expect(await app.versions({ ready: true })).toEqual({ v1: 3 }));
    await app.apply(
      {
        ...ROLLOUT_STRATEGY,
        metadata,
        canary: { replicas: 1 },
        batch: { batches: [{ replicas: "100%" }] },
      } as any,
      {
        ...TRAFFIC_TOPOLOGY,
        metadata,
        spec: { workloadRef, trafficType: "InCluster", backend: metadata, routes },
      },
      { ...KUSIONSTACK_ROLLOUT, metadata, spec: { workloadRef, strategyRef: app.name } },
    );
    await eventually(async () =>
      expect((await app.get(KINDS.StatefulSet)).metadata.labels).toHaveProperty([BOUND_KIND]),
    );
    await eventually(async () => expect(await app.list(BACKEND_ROUTING)).toHaveLength(1));
    await app.setVersion("v2", KINDS.StatefulSet);
    const runIs = (phase: string) =>
      eventually(async () => expect(await app.list(ROLLOUT_RUN)).toMatchObject([{ status: { phase } }]));
    await runIs("Paused");
    await app.patch(KUSIONSTACK_ROLLOUT, { metadata: { annotations: { [MANUAL_COMMAND]: "continue" } } });
    await runIs("Succeeded");
    await runs(app, { v2: 3 });
  },

  async "a WorkloadProfile's webhooks"(_app, client) {
    const manifests = await readManifests(
      ["crd", "rbac", "profile"].map((name) => `examples/profile/${name}.yaml`),
    );
    for (const { object } of manifests) await client.apply(object);
    await eventually(async () => expect(await client.get(PROFILE_WEBHOOKS)).toHaveProperty("webhooks"));
    // A second profile that races to create them must not wipe the first one's.
    const { name, ...kind } = PROFILE_WEBHOOKS;
    await expect(client.createByName({ ...kind, metadata: { name } })).rejects.toMatchObject({ status: 409 });
  },

  "a StatefulSet": ownPods(KINDS.StatefulSet),
  "a DaemonSet": ownPods(KINDS.DaemonSet),
};
