import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { ROLLOUT_GUARD } from "../../../src/core/kinds.ts";
import type { GuardSpec } from "../../../src/guards/schema/guard.ts";
import type { DeploymentOptions, RolloutOptions } from "../../../src/playground/manifests.ts";
import type { TestApp } from "../cluster/app.ts";
import { NO_DRAIN, says } from "../cluster/releases.ts";
import { eventually } from "../wait.ts";

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

type Answer = number | object | "never";

/** A server on loopback. It answers 200 and `{}`, unless `answers` has a status or JSON for the path, or a way to choose one. */
export async function receiver(defer: (cleanup: () => unknown) => void) {
  const received: Received[] = [];
  const answers: Record<string, Answer | ((headers: IncomingHttpHeaders) => Answer)> = {};
  const server = createServer((request, response) => {
    const { url: path = "", headers } = request;
    void text(request).then((body) => {
      received.push({ path, headers, body });
      const given = answers[path] ?? {};
      const answer = typeof given === "function" ? given(headers) : given;
      if (typeof answer === "number")
        response.writeHead(answer, answer === 429 ? { "retry-after": "300" } : {}).end();
      else if (answer !== "never") response.end(JSON.stringify(answer));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  const at = (path: string) => received.filter((request) => request.path === path);
  return {
    answers,
    at,
    url: (path: string) => `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`,
    bodies: (path: string) => at(path).map(({ body }) => JSON.parse(body)),
  };
}

export function guard(spec: GuardSpec, name = "shop") {
  return { ...ROLLOUT_GUARD, metadata: { name }, spec: { rollouts: ["shop"], ...spec } };
}

export function secret(name: string, stringData: Record<string, string>, namespace?: string) {
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, ...(namespace && { namespace }) },
    stringData,
  };
}

/** A check that passes or fails within a few seconds, by the endpoint's `healthy`. */
export function healthCheck(url: string, more = {}) {
  return {
    name: "health",
    interval: "1s",
    passAfter: 1,
    failAfter: 1,
    http: { url },
    condition: "result.healthy",
    ...more,
  };
}

/** Two pods on v1, and a Rollout of two steps, of which the first waits for approval. */
export async function install(
  app: TestApp,
  rollout: Partial<RolloutOptions> = {},
  deployment: DeploymentOptions = {},
) {
  const steps = [{ replicas: 1, ...(rollout.traffic && { traffic: "20%" }) }, { replicas: "100%" }];

  await app.apply(
    app.deployment({ replicas: 2, podAnnotations: NO_DRAIN, ...deployment }),
    ...(rollout.traffic ? [app.service(), app.ingress()] : []),
    app.rollout({ style: "partition", steps, gracePeriodSeconds: 1, ...rollout }),
  );
  await app.phase("Healthy");
  await app.available();
}

/** Applies a guard, and waits until the controller has seen it. */
export async function applyGuard(app: TestApp, object: ReturnType<typeof guard>) {
  await app.apply(object);
  return eventually(async () => {
    const { metadata, status } = await app.get(ROLLOUT_GUARD, object.metadata.name);
    return status?.observedGeneration === metadata.generation && status;
  });
}

/** Waits until an abort is complete, and returns its cause. */
export async function aborted(app: TestApp): Promise<string> {
  const { conditions } = await says(app, /waiting for a retry/);
  return conditions.find(
    ({ type, status, reason }) => type === "Succeeded" && status === "False" && reason === "Aborted",
  ).message;
}
