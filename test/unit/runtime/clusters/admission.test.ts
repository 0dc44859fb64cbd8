import { pino } from "pino";
import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { IN_PROGRESSING } from "../../../../src/core/kruise-keys.ts";
import { Problem } from "../../../../src/core/problem.ts";
import { deployment } from "../../../../src/playground/manifests.ts";
import { issue } from "../../../../src/runtime/admission/certificates/issue.ts";
import { usableUntil } from "../../../../src/runtime/admission/certificates/keyring.ts";
import { manifests } from "../../../../src/runtime/admission/manifests.ts";
import { webhookApp } from "../../../../src/runtime/admission/server.ts";
import { memberHandlers } from "../../../../src/runtime/clusters/admission.ts";
import { holdsFor } from "../../../../src/runtime/clusters/holds.ts";

const HUB = "https://hub.test:9876";
const endpoint = { type: "service", namespace: "sluice", name: "hooks" } as const;
const own = manifests({ namespace: "sluice", user: "sluice", endpoint, caBundle: "bundle" });
const webhooksOf = (member) => holdsFor(member, own, HUB).at(-1).webhooks;

const entries = new Map(["eu", "us"].map((name) => [name, { name, namespaces: ["shop"], kubeconfig: "" }]));

/** Sends a new template to where the member's webhooks point. Each namespace has a Rollout for `eu` alone. */
async function update(member, namespace, directory: any = { entries }) {
  const match = { names: [{ cluster: "eu", name: "web" }] };
  const rollout = {
    metadata: { name: "web" },
    spec: { workloadRef: { apiVersion: "apps/v1", kind: "Deployment", match } },
  };
  const hooks = memberHandlers({
    shard: {},
    releases: { cached: () => [] },
    directory: { ...directory, unknown: (name) => new Problem(`cluster ${name} is not a member`) },
    rollouts: { cached: () => [], current: async () => [rollout] },
  } as any);
  const app = webhookApp(hooks, new Registry(), pino({ level: "silent" }));
  const [oldObject, object] = ["v1", "v2"].map((version) =>
    deployment({ namespace, name: "web", host: "" }, { version }),
  );
  const body = JSON.stringify({ request: { uid: "1", namespace, oldObject, object } });
  const { clientConfig } = webhooksOf(member).find(({ name }) => name === "deployments.optional.sluice.dev");
  const reply = await app.request(clientConfig.url, { method: "POST", body });
  if (!reply.ok) return { status: reply.status };
  const { response } = (await reply.json()) as any;
  return { ...response, held: atob(response.patch ?? "").includes(IN_PROGRESSING) };
}

test("a member gets only the webhooks for workloads, with the hub's authority", () => {
  const names = webhooksOf("eu").map(({ name }) => name);
  expect(names).toContain("deployments.sluice.dev");
  expect(names.filter((name) => /services|rollouts|releases|probe/.test(name))).toEqual([]);
  for (const { clientConfig } of webhooksOf("eu"))
    expect(clientConfig).toEqual({ url: expect.stringContaining(`${HUB}/members/eu/`), caBundle: "bundle" });
});

test("the certificate must have the members' name for the hub too", async () => {
  const hosts = ["hooks.sluice.svc", "hub.test"];
  const [both, one] = await Promise.all([issue(hosts, Date.now()), issue(hosts[0], Date.now())]);
  expect(usableUntil(both, both.authority, hosts)).toBeGreaterThan(Date.now());
  expect(usableUntil(one, one.authority, hosts)).toBe(0);
});

test.each([
  ["eu", "shop", true],
  ["us", "shop", false],
  ["eu", "closed", false],
])("an update in %s, namespace %s, is held: %s", async (member, namespace, held) => {
  expect(await update(member, namespace)).toMatchObject({ allowed: true, held });
});

test("a former member is told how to stop calling", async () => {
  const warnings = [expect.stringContaining("delete the MutatingWebhookConfiguration sluice-member-eu")];
  expect(await update("eu", "shop", { entries: new Map() })).toMatchObject({
    allowed: true,
    held: false,
    warnings,
  });
});

test("no update gets through before the members are known", async () => {
  expect(await update("eu", "shop", {})).toEqual({ status: 503 });
});
