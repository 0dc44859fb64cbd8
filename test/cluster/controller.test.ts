// The controller as a process. The cases follow one another on one cluster, which begins empty.
// What takes long, such as an expiring lease or certificate, is in test/faults.
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, inject, test } from "vitest";
import { ROLLOUT } from "../../src/core/kinds.ts";
import { startCluster } from "../../src/playground/cluster/cluster.ts";
import { startController } from "../../src/playground/cluster/controller.ts";
import { LOOPBACK } from "../../src/playground/ports.ts";
import { Sandbox } from "../../src/playground/sandbox.ts";
import { fromSecretData } from "../../src/runtime/admission/certificates/keyring.ts";
import { MUTATING } from "../../src/runtime/admission/manifests.ts";
import { LEASE } from "../../src/runtime/kube/election/lease.ts";
import { uninstall } from "../../src/tools/install/uninstall.ts";
import { TestApp } from "../support/cluster/app.ts";
import { eventually } from "../support/wait.ts";
import {
  expectAdmission,
  plantCertificate,
  SECRET,
  servedFingerprint,
  trustedAuthorities,
  VALIDATING,
} from "../support/cluster/webhooks.ts";

const DAY = 24 * 3_600_000;
const LOCK = { ...LEASE, namespace: "kruise-rollout", name: "71ddec2c.kruise.io" };
const POLICY = {
  apiVersion: VALIDATING.apiVersion,
  kind: "ValidatingAdmissionPolicy",
  name: "sluice-deployments-in-batches",
};

const { programs, bundle } = inject("shared");
const sandbox = new Sandbox();
const started = [];
let client;
let kubeconfig;
let shop: TestApp;

beforeAll(async () => {
  const cluster = await startCluster(sandbox, programs, { gateway: false });
  [client, kubeconfig] = [cluster.client, cluster.kubeconfigs.sluice];
  shop = new TestApp({ client, namespace: "default", gatewayPort: 0, defer() {} });
});
afterEach(() => Promise.all(started.map((child) => child.kill())));
afterAll(() => sandbox.close());

async function start(...flags: string[]) {
  const logFile = sandbox.path(`controller-${started.length}.log`);
  const args = [`--metrics-bind-address=${LOOPBACK}:0`, ...flags];
  const { child } = await startController(sandbox, { bundle, kubeconfig, args, logFile });
  started.push(child);
  const log = () =>
    readFileSync(logFile, "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  const portOf = (what) => log().find(({ msg }) => msg === `serving ${what}`).port;
  const get = async (what, path) => (await fetch(`http://${LOOPBACK}:${portOf(what)}${path}`)).text();
  const metrics = () => get("metrics", "/metrics");
  const leads = async () => (await metrics()).includes("\nsluice_leader 1\n");
  return { child, log, portOf, get, metrics, leads };
}

/** Passes once a controller has taken up a new Rollout. */
async function expectWork(name: string) {
  const app = shop.sibling(name);
  await app.apply(app.deployment({ replicas: 1 }), app.rollout({ steps: [{ replicas: 1 }] }));
  await app.phase("Healthy");
}

const keyring = async () => fromSecretData((await client.get(SECRET)).data);

/** Resolves if the port serves this very certificate, and the authorities vouch for it. */
const expectServed = (port: number, { authorities, serving }) =>
  expect(servedFingerprint(port, authorities)).resolves.toBe(
    new X509Certificate(serving.cert).fingerprint256,
  );

describe.sequential("sluice controller --local", () => {
  test("starts on an empty cluster, reports on itself, and stops on SIGTERM", async () => {
    const { child, get, metrics, log } = await start("--logtostderr");
    await expectAdmission(client, shop);
    expect([await get("probes", "/healthz"), await get("probes", "/readyz")]).toEqual(["ok", "ok"]);
    await expectWork("first");

    const text = await metrics();
    expect(text).toContain("\nsluice_leader 1\n");
    expect(text).toMatch(/^sluice_kube_requests_total\{verb="create",kind="Secret",code="201"\} 2$/m);
    expect(text).toMatch(/^sluice_admission_duration_seconds_count\{.*validate-rollout.*"refused"\} [1-9]/m);
    expect(text).toMatch(/^sluice_cache_objects [1-9]/m);
    expect(await client.get(LOCK)).toBeUndefined();

    expect(await child.kill("SIGTERM")).toBe("ended with exit code 0");
    expect(log()[0]).toMatchObject({ time: expect.stringMatching(/Z$/), settings: ["--logtostderr"] });
    expect(log().at(-1).msg).toBe("stopped");
    expect(log().filter(({ level }) => !["info", "warn"].includes(level))).toEqual([]);
    expect(new Set(log().flatMap(({ host }) => host ?? []))).toEqual(new Set([LOOPBACK]));
  });

  test("starts straight after kill -9, and repairs what it installed", async () => {
    const first = await start();
    const before = await keyring();
    await Promise.all([client.delete(POLICY), client.delete(VALIDATING)]);
    await first.child.kill("SIGKILL");

    await start();
    await expectAdmission(client, shop);
    expect(await client.get(POLICY)).toBeDefined();
    expect(await keyring()).toEqual(before);
    const alpha = await shop.get({ ...ROLLOUT, apiVersion: "rollouts.kruise.io/v1alpha1" }, "first");
    expect(alpha.spec.objectRef.workloadRef.name).toBe("first");
  });

  test("replaces an expired certificate, and restores a wiped CA bundle and a deleted Secret", async () => {
    const expired = await plantCertificate(client, LOOPBACK, Date.now() - DAY);
    const { portOf } = await start();
    const made = await keyring();
    expect(made.serving.cert).not.toBe(expired.cert);
    await expectServed(portOf("webhooks"), made);

    const wipe = [{ op: "remove", path: "/webhooks/0/clientConfig/caBundle" }];
    await Promise.all([client.patch(VALIDATING, wipe, { type: "json" }), client.delete(SECRET)]);
    await eventually(async () => {
      expect([await trustedAuthorities(client), await keyring()]).toEqual([made.authorities, made]);
      await expectAdmission(client, shop);
    });
  });

  test("restores deleted webhooks at once, unless they were uninstalled", async () => {
    const { log } = await start();
    const namesIn = async (ref) => (await client.get(ref))?.webhooks?.map(({ name }) => name);
    const registered = () => Promise.all([MUTATING, VALIDATING].map(namesIn));
    const before = await registered();
    await Promise.all([
      client.delete(MUTATING),
      client.patch(VALIDATING, { webhooks: [] }, { type: "merge" }),
    ]);
    await eventually(async () => {
      expect(await registered()).toEqual(before);
      await expectAdmission(client, shop);
    });

    await uninstall(client, { namespace: SECRET.namespace, timeoutMs: 1000, report() {} });
    const noticed = () => log().filter(({ msg }) => msg.includes("was uninstalled"));
    await eventually(() => expect(new Set(noticed().map(({ kind }) => kind)).size).toBe(2));
    expect(await registered()).toEqual([undefined, undefined]);
  });

  test("one of two processes acts, and the other takes over after SIGTERM", async () => {
    const first = await start("--leader-elect");
    await eventually(first.leads);
    const second = await start("--leader-elect");
    await expectWork("under-first");
    expect([await first.leads(), await second.leads()]).toEqual([true, false]);
    expect(await second.metrics()).not.toMatch(/^sluice_kube_requests_total\{verb="patch",kind="Rollout"/m);

    expect(await first.child.kill("SIGTERM")).toBe("ended with exit code 0");
    expect(first.log().map(({ msg }) => msg)).toContain("released the lease");
    await expectWork("under-second");
  });
});
