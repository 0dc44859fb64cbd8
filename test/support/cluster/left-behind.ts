// What Kruise Rollouts leaves in a cluster when it is stopped, built by hand. Its names are spelt out on purpose.
import { planHash } from "../../../src/apis/kruise/schema/plan-hash.ts";
import { crds } from "../../../src/apis/registry.ts";
import {
  BATCH_RELEASE,
  DEPLOYMENT,
  INGRESS,
  REPLICA_SET,
  ROLLOUT,
  SERVICE,
} from "../../../src/core/kinds.ts";
import { controllerReference } from "../../../src/core/objects.ts";
import { installCrds } from "../../../src/playground/cluster/crds.ts";
import type { KubeClient } from "../../../src/runtime/kube/client.ts";
import type { TestApp } from "./app.ts";
import { eventually } from "../wait.ts";

export const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" };
export const MUTATING = {
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "MutatingWebhookConfiguration",
  name: "kruise-rollout-mutating-webhook-configuration",
};
/** Stands for a Deployment's template hash, which Sluice computes differently. */
const PEER_HASH = "5c7d8f9b64";
const GONE = { namespace: "kruise-rollout", name: "kruise-rollout-webhook-service" };
const NEVER = 2147483646;
const LIMITS = { maxUnavailable: 0, maxSurge: "25%" };

const STEPS = [
  { replicas: 1, traffic: "10%", pause: {} },
  { replicas: 2, traffic: "50%", pause: {} },
  { replicas: 3, traffic: "75%", pause: {} },
];

export interface Setting {
  style: keyof typeof CLAIMS;
  traffic: "ingress" | "gateway";
}

export function installPeerCrds(client: KubeClient) {
  const webhook = {
    conversionReviewVersions: ["v1", "v1beta1"],
    clientConfig: { service: { ...GONE, path: "/convert" } },
  };
  const conversion = { strategy: "Webhook", webhook };
  const theirs = crds().filter(({ spec }) => spec.group === "rollouts.kruise.io");
  return installCrds(
    client,
    theirs.map((crd) => (crd.spec.versions.length > 1 ? { ...crd, spec: { ...crd.spec, conversion } } : crd)),
  );
}

/** Nothing answers it, so from now on it refuses every update of a managed Deployment. */
export function installPeerWebhook(client: KubeClient) {
  const { name, ...kind } = MUTATING;
  const hook = {
    name: "mdeployment.kb.io",
    admissionReviewVersions: ["v1", "v1beta1"],
    clientConfig: { service: { ...GONE, path: "/mutate-apps-v1-deployment" } },
    failurePolicy: "Fail",
    sideEffects: "None",
    objectSelector: { matchExpressions: [{ key: "rollouts.kruise.io/workload-type", operator: "Exists" }] },
    rules: [{ apiGroups: ["apps"], apiVersions: ["v1"], operations: ["UPDATE"], resources: ["deployments"] }],
  };
  const annotations = { template: JSON.stringify([hook]) };
  return client.create({ ...kind, metadata: { name, annotations }, webhooks: [hook] });
}

export function kindOf({ style }: Setting) {
  return style === "statefulSet" ? STATEFUL_SET : DEPLOYMENT;
}

export function subStatus({ style }: Setting, fields: object) {
  return { [style === "blueGreen" ? "blueGreenStatus" : "canaryStatus"]: fields };
}

/** Four pods of v1 behind a route, with a Rollout whose last release succeeded. */
export async function leaveIdle(app: TestApp, setting: Setting) {
  const { style, traffic } = setting;
  const kind = kindOf(setting);
  const { metadata, spec } = app.deployment();
  const { strategy: _strategy, ...common } = spec;
  const labels = { "rollouts.kruise.io/workload-type": kind.kind.toLowerCase() };
  const workload = { ...kind, metadata: { ...metadata, labels }, spec: kind === DEPLOYMENT ? spec : common };
  await app.apply(workload, app.service(), traffic === "ingress" ? app.ingress() : app.httpRoute());

  const rollout = app.rollout({ steps: STEPS, traffic, gracePeriodSeconds: 3 });
  const { enableExtraWorkloadForCanary: _flag, ...block } = rollout.spec.strategy.canary;
  const canary = { ...block, enableExtraWorkloadForCanary: style === "canary" };
  rollout.spec.strategy = style === "blueGreen" ? { blueGreen: block } : { canary };
  rollout.spec.workloadRef = { ...kind, name: app.name };
  await app.apply(rollout);
  const annotations = { "rollouts.kruise.io/hash": planHash(await app.get(ROLLOUT)) };
  await app.patch(ROLLOUT, { metadata: { annotations, finalizers: ["rollouts.kruise.io/rollout"] } });

  await eventually(async () => (await app.versions({ ready: true })).v1 === 4);
  await writeStatus(app, setting, {
    phase: "Healthy",
    conditions: [condition("Progressing", "False", "Completed"), condition("Succeeded", "True", "")],
    steps: { currentStepIndex: 3, currentStepState: "Completed", nextStepIndex: -1, finalisingStep: "END" },
    revision: PEER_HASH,
    stableRevision: "7b6f4d5c99",
    podTemplateHash: await revisionOf(app, setting, "v1"),
  });
}

/** The same, in a release of v2 that is paused at step 2: two new pods, and half of the traffic. */
export async function leavePaused(client: KubeClient, app: TestApp, setting: Setting) {
  await leaveIdle(app, setting);
  const { name, namespace } = app;
  const ownerReferences = [controllerReference(await app.get(ROLLOUT))];
  const batches = STEPS.map(({ replicas }) => ({ canaryReplicas: replicas }));
  const batchRelease = await client.create({
    ...BATCH_RELEASE,
    metadata: {
      namespace,
      name,
      ownerReferences,
      finalizers: ["rollouts.kruise.io/batch-release-finalizer"],
    },
    spec: {
      workloadRef: { ...kindOf(setting), name },
      releasePlan: { batches, batchPartition: 1, enableExtraWorkloadForCanary: setting.style === "canary" },
    },
  });
  const stable = await revisionOf(app, setting, "v1");
  const owner = controllerReference(batchRelease);
  const annotations = {
    "rollouts.kruise.io/in-progressing": JSON.stringify({ rolloutName: name }),
    "batchrelease.rollouts.kruise.io/control-info": JSON.stringify(owner),
  };
  const metadata = { annotations, labels: { "rollouts.kruise.io/stable-revision": stable } };
  const { template } = app.deployment({ version: "v2" }).spec;
  await CLAIMS[setting.style]({ client, app, metadata, template, owner, stable });
  await eventually(async () => (await app.versions({ ready: true })).v2 === 2);

  const updated = await revisionOf(app, setting, "v2");
  const revision = setting.style === "statefulSet" ? updated : PEER_HASH;
  for (const [index, pod] of (await podsOf(app, "v2")).entries()) {
    const labels = {
      "rollouts.kruise.io/rollout-id": revision,
      "rollouts.kruise.io/rollout-batch-id": String(2 - index),
    };
    await app.patch({ apiVersion: "v1", kind: "Pod" }, { metadata: { labels } }, { name: pod.metadata.name });
  }
  await splitTraffic(app, setting, { stable, updated, ownerReferences });
  await writeStatus(app, setting, {
    phase: "Progressing",
    conditions: [condition("Progressing", "True", "InRolling")],
    steps: { currentStepIndex: 2, currentStepState: "StepPaused", nextStepIndex: 3, finalisingStep: "" },
    revision,
    stableRevision: stable,
    podTemplateHash: updated,
  });
}

const CLAIMS = {
  async canary({ client, app, metadata, template, owner }) {
    const { spec } = await app.patch(DEPLOYMENT, { metadata, spec: { template, paused: true } });
    await client.create({
      ...DEPLOYMENT,
      metadata: {
        namespace: app.namespace,
        name: `${app.name}-x7k2p`,
        labels: { "rollouts.kruise.io/canary-deployment": app.name },
        ownerReferences: [owner],
        finalizers: ["finalizer.rollouts.kruise.io/batch-release"],
      },
      spec: { ...spec, paused: false, replicas: 2 },
    });
  },

  async batches({ client, app, metadata, template, stable }) {
    const batch = { rollingStyle: "Partition", rollingUpdate: LIMITS, partition: 2 };
    metadata.annotations["rollouts.kruise.io/deployment-strategy"] = JSON.stringify(batch);
    metadata.labels["rollouts.kruise.io/controlled-by-advanced-deployment-controller"] = "true";
    const strategy = { type: "Recreate", rollingUpdate: null };
    const deployment = await app.patch(DEPLOYMENT, { metadata, spec: { template, paused: true, strategy } });
    const labels = { app: app.name, "pod-template-hash": PEER_HASH };
    await client.create({
      ...REPLICA_SET,
      metadata: {
        namespace: app.namespace,
        name: `${app.name}-${PEER_HASH}`,
        labels,
        annotations: { "deployment.kubernetes.io/revision": "2" },
        ownerReferences: [controllerReference(deployment)],
      },
      spec: {
        replicas: 2,
        selector: { matchLabels: labels },
        template: { ...deployment.spec.template, metadata: { labels } },
      },
    });
    // Kubernetes scales the old set back until it has seen the new one.
    await eventually(async () => (await app.get(DEPLOYMENT)).status.updatedReplicas === 2);
    await app.patch(REPLICA_SET, { spec: { replicas: 2 } }, { name: `${app.name}-${stable}` });
    await eventually(async () => (await app.versions()).v1 === 2);
  },

  async statefulSet({ app, metadata: { annotations }, template }) {
    const updateStrategy = { rollingUpdate: { partition: 2 } };
    await app.patch(STATEFUL_SET, { metadata: { annotations }, spec: { template, updateStrategy } });
  },

  async blueGreen({ app, metadata, template, stable }) {
    const saved = { ...LIMITS, progressDeadlineSeconds: 600 };
    metadata.annotations["rollouts.kruise.io/original-deployment-strategy"] = JSON.stringify(saved);
    const strategy = { rollingUpdate: { maxSurge: 2, maxUnavailable: 0 } };
    const spec = { template, strategy, minReadySeconds: NEVER, progressDeadlineSeconds: NEVER + 1 };
    await app.patch(DEPLOYMENT, { metadata, spec });
    await app.patch(REPLICA_SET, { spec: { minReadySeconds: NEVER } }, { name: `${app.name}-${stable}` });
  },
};

async function splitTraffic(app: TestApp, setting: Setting, { stable, updated, ownerReferences }) {
  const key = labelKeyOf(setting);
  const metadata = { name: `${app.name}-canary`, ownerReferences };
  const { spec } = app.service();
  await app.patch(SERVICE, { spec: { selector: { [key]: stable } } });
  await app.apply({
    ...SERVICE,
    metadata,
    spec: { ...spec, selector: { ...spec.selector, [key]: updated } },
  });
  if (setting.traffic === "gateway") {
    const backendRefs = [app.name, metadata.name].map((name) => ({ name, port: 80, weight: 50 }));
    await app.patch(app.httpRoute(), { spec: { rules: [{ backendRefs }] } });
    return;
  }
  const ingress = app.ingress();
  ingress.spec.rules[0].http.paths[0].backend.service.name = metadata.name;
  const annotations = {
    "nginx.ingress.kubernetes.io/canary": "true",
    "nginx.ingress.kubernetes.io/canary-weight": "50",
  };
  await app.apply({ ...INGRESS, metadata: { ...metadata, annotations }, spec: ingress.spec });
}

async function writeStatus(
  app: TestApp,
  setting: Setting,
  { phase, conditions, steps, revision, ...hashes },
) {
  const { metadata } = await app.get(ROLLOUT);
  const prefix = setting.style === "blueGreen" ? "updated" : "canary";
  const fields = {
    ...steps,
    ...hashes,
    [`${prefix}Revision`]: revision,
    [`${prefix}Replicas`]: 2,
    [`${prefix}ReadyReplicas`]: 2,
    observedRolloutID: revision,
    rolloutHash: metadata.annotations["rollouts.kruise.io/hash"],
    lastUpdateTime: "2020-01-01T00:00:00Z",
  };
  const status = {
    observedGeneration: metadata.generation,
    phase,
    conditions,
    ...subStatus(setting, fields),
  };
  await app.patch(ROLLOUT, { status }, { subresource: "status" });
}

function condition(type: string, status: string, reason: string) {
  return { type, status, reason, message: "" };
}

function labelKeyOf({ style }: Setting) {
  return style === "statefulSet" ? "controller-revision-hash" : "pod-template-hash";
}

async function podsOf(app: TestApp, version: string) {
  return (await app.pods()).filter(({ spec }) => spec.containers[0].image.endsWith(version));
}

async function revisionOf(app: TestApp, setting: Setting, version: string) {
  const [pod] = await podsOf(app, version);
  return pod.metadata.labels[labelKeyOf(setting)];
}
