// The API server's own holding, where it has MutatingAdmissionPolicy. admission.test.ts has the same outage without.
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { parseJson } from "../../src/core/json.ts";
import { HELD_FROM, POLICY, UNAPPROVED } from "../../src/core/keys.ts";
import { DEPLOYMENT, ROLLOUT } from "../../src/core/kinds.ts";
import { IN_PROGRESSING, WORKLOAD_TYPE } from "../../src/core/kruise-keys.ts";
import { refOf } from "../../src/core/objects.ts";
import { SIGNATURE } from "../../src/core/signature.ts";
import { edit, FIELD_MANAGER } from "../../src/core/writes.ts";
import { connect, startCluster } from "../../src/playground/cluster/cluster.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { POLICY_WEBHOOK } from "../../src/runtime/admission/workloads/hold-policy/policy.ts";
import { MUTATING } from "../../src/runtime/admission/manifests.ts";
import { diagnoseHoldPolicy } from "../../src/tools/install/diagnosis.ts";
import { uninstall } from "../../src/tools/install/uninstall.ts";
import { TestApp } from "../support/cluster/app.ts";
import {
  BY_EVERY_WRITER,
  EDITS,
  OPEN_KINDS,
  STATES,
  WORKLOAD_KINDS,
  WRITERS,
} from "../support/cluster/hold-cases.ts";
import { KINDS, manifestOf, rolloutOf } from "../support/cluster/kinds.ts";
import { serveOpenKinds } from "../support/cluster/open-crds.ts";
import { awaitsApproval, labelled, policy } from "../support/cluster/policies.ts";
import { NO_DRAIN, runs } from "../support/cluster/releases.ts";
import { startStandby, TEST_LEASE } from "../support/cluster/standby.ts";
import { eventually } from "../support/wait.ts";

const { programs, bundle } = inject("shared");
const sandbox = new Sandbox();
let cluster;
let asSluice;
let controller;

async function start() {
  controller = await startStandby(sandbox, cluster, bundle);
}

beforeAll(async () => {
  cluster = await startCluster(sandbox, programs, { gateway: false, mutatingAdmissionPolicy: true });
  asSluice = await connect(cluster.kubeconfigs.admin, FIELD_MANAGER);
  sandbox.defer(() => asSluice.close());
  // While the test holds the lease, the controller only serves webhooks.
  await Promise.all([
    cluster.client.create(TEST_LEASE),
    serveOpenKinds(cluster.client, Object.values(OPEN_KINDS)),
  ]);
  await start();
});
afterAll(() => sandbox.close());

async function appsIn(namespace) {
  const { client } = cluster;
  await client.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
  return (name) => new TestApp({ client, namespace, gatewayPort: 0, defer() {} }, name);
}

function manifest(app, kind, version) {
  if (kind === DEPLOYMENT) return app.deployment({ version, replicas: 3, podAnnotations: NO_DRAIN });
  return manifestOf(app, kind, version);
}

/** What a write would store, without what the policy notes for itself, or "refused". */
async function outcomeOf(write) {
  try {
    const { metadata, spec } = await write();
    const { "deployment.kubernetes.io/revision": _, ...texts } = metadata.annotations ?? {};
    const annotations = Object.fromEntries(
      Object.entries(texts).map(([key, text]) => [key, parseJson(text) ?? text]),
    );
    const rolloutName = annotations[IN_PROGRESSING]?.rolloutName;
    if (rolloutName !== undefined) annotations[IN_PROGRESSING] = { rolloutName };
    return { labels: metadata.labels ?? {}, annotations, spec };
  } catch (error) {
    if (error.message.includes("failed calling webhook")) return "refused";
    throw error;
  }
}

async function casesOf(app, title, stateName) {
  const [kind, state] = [WORKLOAD_KINDS[title], STATES[stateName]];
  const change = (how) =>
    eventually(async () => {
      for (const write of edit(await app.get(kind), how)) await asSluice.write(write);
    });
  // No node has this label, so no pod but a DaemonSet's has to be run.
  const written = (version) => {
    const object = manifest(app, kind, version);
    if (title !== "DaemonSet") object.spec.template.spec.nodeSelector = { none: "such" };
    return state.hasPolicy ? labelled(object) : object;
  };
  await app.apply(written("v1"));
  if (state.rollout !== "none" && !state.hasPolicy) {
    const rollout = rolloutOf(app, kind, [{ replicas: 1 }]);
    await app.apply({ ...rollout, spec: { ...rollout.spec, disabled: state.rollout === "disabled" } });
  }
  if (!state.hasPolicy) await change((draft) => (draft.metadata.labels = { [WORKLOAD_TYPE]: "any" }));
  // The API server takes a moment to learn the policy, and the schema of a new kind.
  await eventually(() => cluster.client.apply(written("v2"), { dryRun: true }));
  if (kind.apiVersion === "apps/v1")
    await eventually(async () => (await app.get(kind)).status.observedGeneration > 0);
  if (state.release) {
    await app.apply(written("v2"));
    await change(state.release);
  }
  return Object.entries(EDITS).flatMap(([what, how]) =>
    Object.entries(WRITERS)
      .filter(([writer]) => writer === "replace" || BY_EVERY_WRITER.includes(what))
      .map(([writer, send]) => {
        const object = written("v3");
        how(object);
        return { title, state: stateName, what, writer, write: () => send(cluster.client, object) };
      }),
  );
}

/** Only the webhooks can note the stable template, and who detached a workload. */
const nameless = (outcome) =>
  JSON.parse(JSON.stringify(outcome).replace(/w\d+/g, ""), (key, value) =>
    key === HELD_FROM || key === SIGNATURE ? undefined : value,
  );

/** The updates that the policy leaves to the webhook. */
function needsUs({ title, state, what }) {
  if (what === "no replicas") return !STATES[state].release && !/DaemonSet|PodDecoration/.test(title);
  if (what === "a full partition") return STATES[state].release && !/^(Deployment|DaemonSet)$/.test(title);
  // A Deployment's strategy is its own until the release takes it over.
  return what === "another setting" && STATES[state].release && !(title === "Deployment" && state === "held");
}

test.sequential("the policy and the webhook agree, in every kind and state", async () => {
  const { client } = cluster;
  const appNamed = await appsIn("agreement");
  const workloads = Object.entries(STATES).flatMap(([state, { kinds = Object.keys(WORKLOAD_KINDS) }]) =>
    kinds.map((title) => [title, state]),
  );
  const cases = (
    await Promise.all(workloads.map(([title, state], index) => casesOf(appNamed(`w${index}`), title, state)))
  ).flat();
  const outcomes = async () => {
    const all = [];
    for (let next = 0; next < cases.length; next += 20)
      all.push(...(await Promise.all(cases.slice(next, next + 20).map(({ write }) => outcomeOf(write)))));
    return all;
  };
  const [first] = cases;
  const { webhooks } = await client.get(MUTATING);
  const register = (wanted) => client.patch(MUTATING, { webhooks: wanted }, { type: "merge" });

  const together = await outcomes();
  expect(await diagnoseHoldPolicy(client)).toMatchObject({
    message: expect.stringMatching(/^the API server holds/),
  });

  // Without its own webhook, the policy must fall silent.
  await register(webhooks.filter(({ name }) => name !== POLICY_WEBHOOK.name));
  const running = cases.find(({ state }) => state === "held");
  await eventually(
    async () => !(await running.write()).metadata.annotations[IN_PROGRESSING].includes("heldAt"),
  );
  const byWebhook = await outcomes();
  expect(await diagnoseHoldPolicy(client)).toMatchObject({ result: "warning" });

  await controller.child.kill("SIGKILL");
  expect(await outcomeOf(first.write)).toBe("refused");
  await register(webhooks);
  await eventually(async () => (await outcomeOf(first.write)) !== "refused");
  const byPolicy = await outcomes();

  for (const [index, each] of cases.entries()) {
    const { title, state, what, writer } = each;
    const about = `${title} ${state}: ${what}, by ${writer}`;
    expect.soft(together[index], about).toEqual(byWebhook[index]);
    // The policy does not know whether there is a Rollout, or its name.
    const idle = cases.findIndex(
      (other) =>
        other.state === "idle" && other.title === title && other.what === what && other.writer === writer,
    );
    const held = byWebhook[STATES[state].rollout ? idle : index];
    expect
      .soft(nameless(byPolicy[index]), `${about}, without us`)
      .toEqual(needsUs(each) ? "refused" : nameless(held));
  }
  for (const kind of [ROLLOUT, ...Object.values(WORKLOAD_KINDS)])
    for (const object of await appNamed("any").list(kind)) await client.delete(refOf(object));
});

test.sequential("a deploy during an outage is held, and released in steps afterwards", async () => {
  const { client } = cluster;
  const appNamed = await appsIn("outage");
  const steps = [{ replicas: 1 }];
  const deployment = (strategy) => (app) => ({
    ...rolloutOf(app, DEPLOYMENT, steps),
    spec: { workloadRef: { ...DEPLOYMENT, name: app.name }, strategy },
  });
  const stateful = (app) => rolloutOf(app, KINDS.StatefulSet, steps);
  const batches = deployment({ canary: { steps } });
  const apps = [
    [
      "canary",
      DEPLOYMENT,
      deployment({ canary: { steps, enableExtraWorkloadForCanary: true } }),
      { v1: 3, v3: 1 },
    ],
    ["blue-green", DEPLOYMENT, deployment({ blueGreen: { steps } }), { v1: 3, v3: 1 }],
    ["batches", DEPLOYMENT, batches, { v1: 2, v3: 1 }],
    ["running", DEPLOYMENT, batches, { v1: 2, v3: 1 }],
    ["running-back", DEPLOYMENT, batches, { v1: 3 }],
    ["stateful", KINDS.StatefulSet, stateful, { v1: 2, v3: 1 }],
    ["daemon", KINDS.DaemonSet, (app) => rolloutOf(app, KINDS.DaemonSet, steps), { v1: 2, v3: 1 }],
    ["deleted", KINDS.StatefulSet, stateful, { v3: 3 }],
    ["disabled", DEPLOYMENT, batches, { v3: 3 }],
  ].map(([name, kind, rollout, after]) => ({ app: appNamed(name), kind, rollout, after }));
  const each = (act) => Promise.all(apps.map(act));
  const isRunning = (app) => app.name.startsWith("running");

  await controller.child.kill("SIGKILL");
  await client.delete(refOf(TEST_LEASE));
  await start();
  await each(async ({ app, kind, rollout }) => {
    await app.apply(manifest(app, kind, "v1"), rollout(app));
    await eventually(async () => expect(await app.versions({ ready: true })).toEqual({ v1: 3 }));
    await app.phase("Healthy");
    if (isRunning(app)) await app.setVersion("v2").then(() => app.step(1));
    if (app.name === "disabled") await app.patch(ROLLOUT, { spec: { disabled: true } });
    if (app.name === "deleted")
      await app.delete(ROLLOUT).then(() => eventually(async () => !(await app.find(ROLLOUT))));
  });
  const [fresh, unlabelled] = [appNamed("fresh"), appNamed("unlabelled")];
  await fresh.apply(policy({ style: "Partition", steps: [{ pods: 1, approval: true }] }));
  await controller.child.kill("SIGTERM");

  // The controller has never seen these two.
  for (const app of [fresh, unlabelled]) {
    await app.apply(labelled(manifest(app, DEPLOYMENT, "v1")));
    await app.available();
    await app.setVersion("v3");
  }
  await unlabelled.patch(DEPLOYMENT, { metadata: { labels: { [POLICY]: null } } });
  await each(async ({ app, kind }) => {
    // The first drops every mark of ours, and the second finds the workload held.
    await client.replace(manifest(app, kind, "v4"));
    await app.setVersion(app.name === "running-back" ? "v1" : "v3", kind);
    await eventually(async () => {
      const { metadata, status } = await app.get(kind);
      expect(status.observedGeneration).toBe(metadata.generation);
    });
    expect(await app.versions(), app.name).toEqual(isRunning(app) ? { v1: 2, v2: 1 } : { v1: 3 });
  });

  await start();
  await awaitsApproval(fresh, 1);
  await runs(fresh, { v1: 2, v3: 1 });
  await fresh.setVersion("v1");
  await eventually(async () => (await unlabelled.get(DEPLOYMENT)).metadata.annotations[UNAPPROVED]);
  expect(await unlabelled.versions()).toEqual({ v1: 3 });
  for (const app of [fresh, unlabelled]) await app.delete(DEPLOYMENT);
  await each(async ({ app, kind, after }) => {
    const stepping = Object.keys(after).length > 1;
    await runs(app, after);
    if (stepping) await app.step(1).then(() => runs(app, after));
    if (stepping) {
      await app.patch(ROLLOUT, { spec: { disabled: true } });
      await runs(app, { v3: 3 });
    }
    if (app.name !== "deleted") await app.phase(stepping || app.name === "disabled" ? "Disabled" : "Healthy");
    await app.delete(ROLLOUT);
    await eventually(async () => {
      expect(await app.find(ROLLOUT)).toBeUndefined();
      const { metadata, spec } = await app.get(kind);
      expect(JSON.stringify(metadata.annotations ?? {})).not.toMatch(/kruise|sluice/);
      expect(JSON.stringify(spec)).not.toMatch(/"paused":true|Recreate|OnDelete|32767/);
    });
  });

  await controller.child.kill("SIGTERM");
  await uninstall(client, { namespace: "default", timeoutMs: 1000, report() {} });
  for (const kind of ["MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"])
    expect((await client.list({ ...MUTATING, kind })).items).toEqual([]);
});
