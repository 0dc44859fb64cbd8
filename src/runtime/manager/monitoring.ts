import type { Server } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import type { Registry } from "prom-client";

/** `obstacle` says why the controller is not ready, and nothing once it is. */
export function probeServer(obstacle: () => string | undefined): Server {
  return serverOf(
    new Hono()
      .get("/healthz", (context) => context.text("ok"))
      .get("/readyz", (context) => {
        const reason = obstacle();
        return reason === undefined ? context.text("ok") : context.text(reason, 503);
      }),
  );
}

export function metricsServer(registry: Registry): Server {
  return serverOf(
    new Hono().get("/metrics", async (context) =>
      context.body(await registry.metrics(), 200, { "content-type": registry.contentType }),
    ),
  );
}

function serverOf(app: Hono): Server {
  const serverOptions = { headersTimeout: 10_000, requestTimeout: 10_000 };
  return createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false, serverOptions }) as Server;
}
