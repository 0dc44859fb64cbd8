// What the users of each API write. Only the recorder reads this.

import {
  BATCH_RELEASE,
  DEPLOYMENT,
  HANDOVER,
  ROLLOUT,
  ROLLOUT_GUARD,
  TRAFFIC_ROUTING,
  WORKLOAD_PROFILE,
} from "../../src/core/kinds.ts";
import {
  KUSIONSTACK_ROLLOUT,
  ROLLOUT_RUN,
  ROLLOUT_STRATEGY,
  SCALE_RUN,
  TRAFFIC_TOPOLOGY,
} from "../../src/core/kusionstack-keys.ts";
import type { Kind, KubeObject } from "../../src/core/objects.ts";
import { httpRoute, ingress, service } from "../../src/playground/manifests.ts";
import { STATEFUL_SET } from "../../src/rehearsal/cluster/stateful-sets.ts";
import { NAMESPACE } from "./moments.ts";
import { HEALTH, HOOKS, PROMETHEUS } from "./outside.ts";

export interface Scene {
  owner: KubeObject;
  others: KubeObject[];
  /** The owner changes numbers of replicas, and no template. */
  resizes?: boolean;
  /** The path of a hook that the owner's own API calls at the first step. */
  ownHook?: string;
}

const APP = { namespace: NAMESPACE, name: "shop", host: "shop.example.com" };
const SIZE = 3;

const object = (kind: Kind, fields: object, name = APP.name): KubeObject => ({
  ...kind,
  metadata: { namespace: NAMESPACE, name },
  ...fields,
});

// Workloads. A DaemonSet's `replicas` stands for the nodes.

function workload(kind: Kind, spec: object, { name = APP.name, version = "v1" } = {}): KubeObject {
  const labels = { app: APP.name, ...(name !== APP.name && { part: name }) };
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: "app", image: `shop:${version}` }] },
  };
  return {
    ...kind,
    metadata: { namespace: NAMESPACE, name, labels: { app: APP.name } },
    spec: { replicas: SIZE, selector: { matchLabels: labels }, template, ...spec },
  };
}

const rolling = (rollingUpdate: object) => ({ type: "RollingUpdate", rollingUpdate });
const kruise = (kind: string, version = "v1alpha1") => ({ apiVersion: `apps.kruise.io/${version}`, kind });
const FLOCK = { apiVersion: "example.com/v1", kind: "Flock" };

const deployment = (options = {}, spec = {}) =>
  workload(
    DEPLOYMENT,
    { progressDeadlineSeconds: 600, strategy: rolling({ maxSurge: 1, maxUnavailable: 0 }), ...spec },
    options,
  );
const statefulSet = (options = {}) =>
  workload(STATEFUL_SET, { serviceName: APP.name, updateStrategy: rolling({ partition: 0 }) }, options);
const cloneSet = workload(kruise("CloneSet"), {
  updateStrategy: { type: "ReCreate", partition: 0, maxSurge: 1, maxUnavailable: 0 },
});
const daemonSet = workload(
  { apiVersion: "apps/v1", kind: "DaemonSet" },
  { updateStrategy: rolling({ maxSurge: 0, maxUnavailable: 1 }) },
);
const advanced = (kind: Kind) =>
  workload(kind, { updateStrategy: rolling({ partition: 0, maxUnavailable: 1 }) });

const flockProfile = {
  ...WORKLOAD_PROFILE,
  metadata: { name: "flocks.example.com" },
  spec: {
    ...FLOCK,
    status: { observedGeneration: "status.seen", pods: "status.size", updated: "status.upgraded" },
    revisions: { latest: "status.edition" },
    partition: { path: "spec.upgrade.upTo", counts: "newPods", hold: 0 },
  },
  status: {
    observedGeneration: 1,
    conditions: [
      {
        type: "Ready",
        status: "True",
        reason: "Valid",
        message: "",
        lastTransitionTime: "2030-01-01T00:00:00Z",
      },
    ],
  },
};

// Guards.

const health = { name: "health", http: { url: HEALTH }, condition: "result.ok", passAfter: 2 };
const job = (name: string) => ({
  serviceAccountName: "tests",
  pod: { containers: [{ name, image: "tests:1" }] },
});
const guard = (spec: object) =>
  object(ROLLOUT_GUARD, { spec: { rollouts: [APP.name], onFailure: "Pause", ...spec } });

const simpleGuard = guard({ checks: [health] });
const prometheus = { address: PROMETHEUS, delay: "0s" };
const fullGuard = guard({
  checks: [
    health,
    {
      name: "memory",
      prometheus,
      query: 'max(memory{pod=~"${pods}"})',
      condition: "result < 2.0",
      passAfter: 2,
    },
    {
      name: "errors",
      prometheus,
      compare: { events: 'errors{pod=~"${pods}"}', total: 'requests{pod=~"${pods}"}' },
    },
  ],
  hooks: [
    { name: "ticket", when: "BeforeRelease", http: { url: `${HOOKS}/ticket` } },
    { name: "migrate", when: "BeforeStep", steps: [1], job: job("migrate") },
    { name: "smoke", when: "AfterStep", steps: [2], job: job("smoke") },
    { name: "report", when: "AfterRelease", http: { url: `${HOOKS}/report` } },
  ],
  notifications: [
    {
      name: "chat",
      type: "Webhook",
      signingKey: { name: "chat", key: "key" },
      url: `${HOOKS}/chat`,
      events: ["Started", "Succeeded"],
    },
  ],
});

// Routes.

const VIRTUAL_SERVICE = { apiVersion: "networking.istio.io/v1beta1", kind: "VirtualService" };

const ROUTES = {
  ingress: { route: ingress(APP), ref: { ingress: { name: APP.name } } },
  gateway: { route: httpRoute(APP), ref: { gateway: { httpRouteName: APP.name } } },
  istio: {
    route: object(VIRTUAL_SERVICE, {
      spec: { hosts: [APP.host], http: [{ route: [{ destination: { host: APP.name } }] }] },
    }),
    ref: { customNetworkRefs: [{ ...VIRTUAL_SERVICE, name: APP.name }] },
  },
};

// Owners. Each has three steps, and waits for a person after the first two.

interface RolloutOptions {
  style?: "partition" | "canary" | "blueGreen";
  traffic?: keyof typeof ROUTES;
  plan?: object;
}

function rollout(target: KubeObject, options: RolloutOptions, ...more: KubeObject[]): Scene {
  const { style = "partition", traffic } = options;
  const { route, ref } = traffic ? ROUTES[traffic] : { route: undefined, ref: undefined };
  const steps = [
    { replicas: 1, ...(route && { traffic: "20%" }) },
    { replicas: 2, ...(route && { traffic: "50%" }) },
    { replicas: SIZE, pause: { duration: 40 } },
  ];
  const plan = { steps, ...(route && { trafficRoutings: [{ service: APP.name, ...ref }] }), ...options.plan };
  const strategy =
    style === "blueGreen"
      ? { blueGreen: plan }
      : { canary: { ...plan, enableExtraWorkloadForCanary: style === "canary" } };
  return {
    owner: object(ROLLOUT, { spec: { workloadRef: refTo(target), strategy } }),
    others: [target, ...(route ? [service(APP), route] : []), ...more],
  };
}

function batchRelease(target: KubeObject, rollingStyle: string, ...more: KubeObject[]): Scene {
  const batches = [1, 2, "100%"].map((canaryReplicas) => ({ canaryReplicas }));
  const releasePlan = { rollingStyle, batches, batchPartition: 0, finalizingPolicy: "WaitResume" };
  return {
    owner: object(BATCH_RELEASE, { spec: { workloadRef: refTo(target), releasePlan } }),
    others: [target, ...more],
  };
}

function fleet(kind: Kind, strategy: object, spec: object, others: KubeObject[]): Scene {
  return {
    owner: object(KUSIONSTACK_ROLLOUT, {
      spec: { workloadRef: fleetRef(kind), strategyRef: APP.name, ...spec },
    }),
    others: [object(ROLLOUT_STRATEGY, strategy), ...others],
  };
}

function run(kind: Kind, sizes: (number | string)[]): KubeObject {
  const batches = sizes.map((replicas, index) => ({
    targets: [{ name: APP.name, replicas }],
    breakpoint: index > 0,
  }));
  return object(kind, { spec: { targetType: DEPLOYMENT, batch: { batches } } });
}

function handover(target: KubeObject, spec: object): KubeObject {
  const batches = [{ replicas: 1 }, { replicas: 1 }, {}];
  return object(HANDOVER, { spec: { targetRef: refTo(target), batches, batchPartition: 0, ...spec } });
}

const refTo = ({ apiVersion, kind, metadata: { name } }: KubeObject) => ({ apiVersion, kind, name });
const fleetRef = (kind: Kind) => ({ ...kind, match: { selector: { matchLabels: { app: APP.name } } } });

const ZONES = [{ name: "east" }, { name: "west" }];
const nextInstance = deployment({ name: "shop-v2", version: "v2" }, { paused: true });

export const SCENES: Record<string, Scene> = {
  "rollout-batches": rollout(deployment(), { traffic: "ingress" }, fullGuard),
  "rollout-batches-unguarded": rollout(deployment(), {}),
  "rollout-canary": rollout(deployment(), { style: "canary", traffic: "gateway" }, fullGuard),
  "rollout-canary-istio": rollout(deployment(), { style: "canary", traffic: "istio" }),
  "rollout-canary-shared-routing": rollout(
    deployment(),
    { style: "canary", plan: { trafficRoutingRef: APP.name } },
    service(APP),
    ingress(APP),
    object(TRAFFIC_ROUTING, {
      spec: {
        objectRef: [{ service: APP.name, ingress: { name: APP.name } }],
        strategy: { matches: [{ headers: [{ name: "x-canary", value: "yes" }] }] },
      },
    }),
  ),
  "rollout-blue-green": rollout(deployment(), { style: "blueGreen", traffic: "ingress" }, fullGuard),
  "rollout-blue-green-clone-set": rollout(cloneSet, { style: "blueGreen", traffic: "gateway" }, simpleGuard),
  "rollout-stateful-set": rollout(statefulSet(), { traffic: "ingress" }, simpleGuard),
  "rollout-daemon-set": rollout(daemonSet, {}, simpleGuard),
  "rollout-clone-set": rollout(cloneSet, {}, simpleGuard),
  "rollout-advanced-stateful-set": rollout(advanced(kruise("StatefulSet", "v1beta1")), {}),
  "rollout-advanced-daemon-set": rollout(advanced(kruise("DaemonSet")), {}),
  "rollout-custom-kind": rollout(workload(FLOCK, {}), {}, flockProfile),

  "batch-release-batches": batchRelease(deployment(), "Partition", fullGuard),
  "batch-release-canary": batchRelease(deployment(), "Canary"),
  "batch-release-blue-green": batchRelease(deployment(), "BlueGreen"),
  "batch-release-stateful-set": batchRelease(statefulSet(), "Partition"),

  "kusionstack-stateful-sets": {
    ownHook: "/gate",
    ...fleet(
      STATEFUL_SET,
      {
        canary: { replicas: 1, traffic: { http: { weight: 20 } } },
        batch: { batches: [{ replicas: 1 }, { replicas: "100%", breakpoint: true }] },
        webhooks: [
          {
            name: "gate",
            hookTypes: ["PreCanaryStepHook", "PostBatchStepHook"],
            clientConfig: { url: `${HOOKS}/gate` },
          },
        ],
      },
      { trafficTopologyRefs: [APP.name] },
      [
        ...ZONES.map((zone) => statefulSet(zone)),
        service(APP),
        httpRoute(APP),
        object(TRAFFIC_TOPOLOGY, {
          spec: {
            workloadRef: fleetRef(STATEFUL_SET),
            trafficType: "InCluster",
            backend: { name: APP.name },
            routes: [{ name: APP.name }],
          },
        }),
        fullGuard,
      ],
    ),
  },
  "kusionstack-deployments": fleet(
    DEPLOYMENT,
    {
      canary: { replicas: 1 },
      batch: { batches: [{ replicas: 1 }, { replicas: "100%", breakpoint: true }] },
    },
    {},
    ZONES.map((zone) => deployment(zone, { replicas: 2 })),
  ),
  "kusionstack-run": { owner: run(ROLLOUT_RUN, [1, 2, "100%"]), others: [deployment()] },
  "kusionstack-scale-run": { owner: run(SCALE_RUN, [4, 5, 6]), others: [deployment()], resizes: true },

  "handover-instances": {
    owner: handover(nextInstance, {
      sourceName: "shop-v1",
      targetSize: SIZE,
      hooks: ["initialize-rollout", "post-batch-rollout", "finalize-rollout"].map((type) => ({
        type,
        name: type,
        url: `${HOOKS}/${type}`,
      })),
    }),
    others: [deployment({ name: "shop-v1" }), nextInstance, fullGuard],
    resizes: true,
    ownHook: "/post-batch-rollout",
  },
  "handover-in-place": {
    owner: handover(cloneSet, { sourceName: APP.name }),
    others: [cloneSet, simpleGuard],
  },
  "handover-scale": {
    owner: handover(deployment(), { targetSize: 6 }),
    others: [deployment()],
    resizes: true,
  },
};
