// A policy engine that sorts after Sluice, and sets the image of each workload in one namespace.
import { once } from "node:events";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { refOf } from "../../../src/core/objects.ts";
import { LOOPBACK } from "../../../src/playground/ports.ts";
import { issue } from "../../../src/runtime/admission/certificates/issue.ts";
import { eventually } from "../wait.ts";

/** Its `version` is what the tag points at now. It may be a function of the object as it comes. */
export async function laterWebhook({ client, namespace, app }, defer, reinvocationPolicy = "Never") {
  const engine: { version: string | ((object) => string) } = { version: "v1" };
  const { authority, cert, key } = await issue(LOOPBACK, Date.now());
  const server = createServer({ cert, key }, (request, response) => {
    void json(request).then(({ request: { uid, object }, ...review }: any) => {
      const version = typeof engine.version === "string" ? engine.version : engine.version(object);
      const operations = [
        { op: "add", path: "/spec/template/spec/containers/0/image", value: `shop:${version}` },
      ];
      const patch = btoa(JSON.stringify(operations));
      response.end(
        JSON.stringify({ ...review, response: { uid, allowed: true, patchType: "JSONPatch", patch } }),
      );
    });
  }).listen(0, LOOPBACK);
  await once(server, "listening");
  const url = `https://${LOOPBACK}:${(server.address() as AddressInfo).port}/`;
  const resources = ["deployments", "statefulsets", "daemonsets"];
  const configuration = {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "MutatingWebhookConfiguration",
    metadata: { name: `zz-${namespace}` },
    webhooks: [
      {
        name: "policy.example.test",
        clientConfig: { url, caBundle: btoa(authority) },
        sideEffects: "None",
        admissionReviewVersions: ["v1"],
        reinvocationPolicy,
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": namespace } },
        rules: [{ apiGroups: ["apps"], apiVersions: ["v1"], resources, operations: ["CREATE", "UPDATE"] }],
      },
    ],
  };
  await client.create(configuration);
  defer(async () => {
    await client.delete(refOf(configuration));
    server.close().closeAllConnections();
  });
  await eventually(async () => {
    const created = await client.create(app.sibling("probe").deployment({ version: "tag" }), {
      dryRun: true,
    });
    expect(imageOf(created)).toBe("shop:v1");
  });
  return engine;
}

export function imageOf({ spec }): string {
  return spec.template.spec.containers[0].image;
}
