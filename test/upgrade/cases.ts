// A release in each style and API. Each has three pods, and waits for approval with one of them new.

import { BATCH_RELEASE, DEPLOYMENT, HANDOVER } from "../../src/core/kinds.ts";
import { KUSIONSTACK_ROLLOUT, ROLLOUT_STRATEGY } from "../../src/core/kusionstack-keys.ts";
import type { Kind, KubeObject } from "../../src/core/objects.ts";
import { prepare } from "../../src/tools/manifests/prepare.ts";
import type { TestApp } from "../support/cluster/app.ts";
import { blueGreen } from "../support/cluster/blue-green.ts";
import { KINDS, manifestOf, rolloutOf } from "../support/cluster/kinds.ts";
import { NO_DRAIN } from "../support/cluster/releases.ts";

export interface Case {
  kind: Kind;
  /** The new pods run in a copy of the workload, which goes when the steps are over. */
  inCopy?: boolean;
  /** What serves v1. An owner among these holds the next update. */
  before(app: TestApp): KubeObject[];
  /** What begins the release of v2. */
  release(app: TestApp): KubeObject[];
}

const STEPS = [{ replicas: 1, traffic: "20%" }, { replicas: "100%" }];
const UNROUTED = [{ replicas: 1 }, { replicas: "100%" }];
const BLUE_GREEN = [STEPS[0], { replicas: "100%", traffic: "100%" }];

function workload(app: TestApp, kind: Kind, version: string, spec = {}): KubeObject {
  const manifest =
    kind === DEPLOYMENT
      ? app.deployment({ version, replicas: 3, podAnnotations: NO_DRAIN, ...spec })
      : manifestOf(app, kind, version);
  return { ...manifest, metadata: { ...manifest.metadata, labels: { app: app.name } } };
}

function held(kind: Kind, owner: (app: TestApp) => KubeObject[], inCopy = false): Case {
  return {
    kind,
    inCopy,
    before: (app) => [workload(app, kind, "v1"), app.service(), app.ingress(), ...owner(app)],
    release: (app) => [workload(app, kind, "v2")],
  };
}

const named = (kind: Kind, { name }: TestApp, fields: object): KubeObject => ({
  ...kind,
  metadata: { name },
  ...fields,
});

const styled = (style: "canary" | "partition") => (app: TestApp) => [
  app.rollout({ style, steps: STEPS, traffic: "ingress" }),
];

export const CASES: Record<string, Case> = {
  "Deployment in batches": held(DEPLOYMENT, styled("partition")),
  "Deployment with a canary": held(DEPLOYMENT, styled("canary"), true),
  "Deployment in blue-green": held(DEPLOYMENT, (app) => [blueGreen(app, BLUE_GREEN)]),
  StatefulSet: held(KINDS.StatefulSet, (app) => [
    rolloutOf(app, KINDS.StatefulSet, STEPS, { traffic: true }),
  ]),
  DaemonSet: held(KINDS.DaemonSet, (app) => [rolloutOf(app, KINDS.DaemonSet, UNROUTED)]),
  "CloneSet in batches": held(KINDS.CloneSet, (app) => [rolloutOf(app, KINDS.CloneSet, UNROUTED)]),
  "CloneSet in blue-green": held(KINDS.CloneSet, (app) => [blueGreen(app, BLUE_GREEN, KINDS.CloneSet)]),
  "KusionStack canary": held(
    KINDS.StatefulSet,
    (app) => [
      named(ROLLOUT_STRATEGY, app, { canary: { replicas: 1 }, batch: { batches: [{ replicas: "100%" }] } }),
      named(KUSIONSTACK_ROLLOUT, app, {
        spec: {
          workloadRef: { ...KINDS.StatefulSet, match: { selector: { matchLabels: { app: app.name } } } },
          strategyRef: app.name,
        },
      }),
    ],
    true,
  ),
  BatchRelease: {
    kind: DEPLOYMENT,
    before: (app) => [workload(app, DEPLOYMENT, "v1")],
    release: (app) => [
      workload(app, DEPLOYMENT, "v2", { paused: true }),
      named(BATCH_RELEASE, app, {
        spec: {
          workloadRef: { ...DEPLOYMENT, name: app.name },
          releasePlan: {
            rollingStyle: "Partition",
            batches: [{ canaryReplicas: 1 }, { canaryReplicas: "100%" }],
            batchPartition: 0,
            finalizingPolicy: "WaitResume",
          },
        },
      }),
    ],
  },
  Handover: {
    kind: DEPLOYMENT,
    before: (app) => [workload(app, DEPLOYMENT, "v1")],
    release: (app) => [
      prepare(workload(app, DEPLOYMENT, "v2"), { revision: 2 }),
      named(HANDOVER, app, {
        spec: {
          sourceName: app.name,
          targetRef: { ...DEPLOYMENT, name: `${app.name}-v2` },
          batches: [{ replicas: 1 }, {}],
          batchPartition: 0,
        },
      }),
    ],
  },
};
