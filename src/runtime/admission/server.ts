import { createServer, type Server } from "node:https";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { Logger } from "pino";
import { Histogram, type Registry } from "prom-client";
import { convert } from "../../apis/kruise/schema/conversion.ts";
import { type Limit, LIMITS, overLimit } from "../../core/limits.ts";
import { PATHS } from "./endpoint.ts";
import {
  type AdmissionRequest,
  admissionResponse,
  type AdmissionResult,
  type ConversionRequest,
  conversionResponse,
} from "./review.ts";
import { TIMEOUT_SECONDS } from "./webhook.ts";

/** `member` is the cluster that calls, where the path names one. */
export type AdmissionHandler = (
  request: AdmissionRequest,
  member?: string,
) => AdmissionResult | Promise<AdmissionResult>;

/** Longer than the API server's 90 s, so that we never close a connection that it is about to use. */
const KEEP_ALIVE_MS = 120_000;

/** Not yet listening, and with no certificate: give it one through `setSecureContext`. */
export function webhookServer(
  hooks: Record<string, AdmissionHandler>,
  registry: Registry,
  log: Logger,
): Server {
  const listener = getRequestListener(webhookApp(hooks, registry, log).fetch, {
    overrideGlobalObjects: false,
  });
  const timeout = TIMEOUT_SECONDS * 1000;
  return createServer(
    {
      handshakeTimeout: timeout,
      headersTimeout: timeout,
      requestTimeout: timeout,
      connectionsCheckingInterval: timeout,
      keepAliveTimeout: KEEP_ALIVE_MS,
    },
    (request, response) => void listener(request, response),
  );
}

export function webhookApp(hooks: Record<string, AdmissionHandler>, registry: Registry, log: Logger): Hono {
  const duration = new Histogram({
    name: "sluice_admission_duration_seconds",
    help: "Time taken to answer the API server, by webhook path and outcome.",
    labelNames: ["webhook", "outcome"],
    buckets: [0.0005, 0.001, 0.002, 0.003, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [registry],
  });
  const app = new Hono();

  function route<Request>(
    path: string,
    limit: Limit,
    answer: (request: Request, member?: string) => Promise<[outcome: string, review: object]>,
  ): void {
    app.post(path, limited(limit), async (context) => {
      const stop = duration.startTimer({ webhook: path.slice(1) });
      try {
        const [outcome, review] = await answer(
          await readRequest<Request>(context),
          context.req.param("member"),
        );
        stop({ outcome });
        return context.json(review);
      } catch (error) {
        stop({ outcome: "error" });
        throw error;
      }
    });
  }

  for (const [path, hook] of Object.entries(hooks)) {
    route<AdmissionRequest>(path, LIMITS.review, async (request, member) => {
      const verdict = abridged(await hook(request, member));
      const { operation, namespace, name } = request;
      log.debug({ path, member, operation, namespace, name, refusal: verdict.refusal }, "reviewed a request");
      return [verdict.refusal === undefined ? "allowed" : "refused", admissionResponse(request, verdict)];
    });
  }

  route<ConversionRequest>(PATHS.convert, LIMITS.conversion, async (request) => {
    try {
      const converted = request.objects.map((object) => convert(object, request.desiredAPIVersion));
      return ["allowed", conversionResponse(request, converted)];
    } catch (error) {
      return ["refused", conversionResponse(request, error as Error)];
    }
  });

  return app.onError((error, context) => {
    if (error instanceof HTTPException) return error.getResponse();
    log.error({ err: error, path: context.req.path }, "could not answer the API server");
    return context.text(error.message, 500);
  });
}

/**
 * Hono's `bodyLimit` turns every body into a web stream, which costs more than the review. A small Content-Length
 * skips it.
 */
function limited(limit: Limit): MiddlewareHandler {
  const count = bodyLimit({ maxSize: limit.most, onError: (context) => context.text(overLimit(limit), 413) });
  return (context, next) =>
    Number(context.req.header("content-length")) <= limit.most ? next() : count(context, next);
}

/** Shortens the lists of errors and warnings, since a huge object can have an error in each of its items. */
function abridged(verdict: AdmissionResult): AdmissionResult {
  const { most } = LIMITS.remarks;
  const first = (lines: string[]): string[] =>
    lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
  const { refusal, warnings } = verdict;
  return {
    ...verdict,
    refusal: refusal && first(refusal.split("\n")).join("\n"),
    warnings: warnings && first(warnings),
  };
}

async function readRequest<Request>(context: Context): Promise<Request> {
  const review = await context.req.json<{ request?: { uid?: unknown } } | null>().catch(() => null);
  if (typeof review?.request?.uid === "string") return review.request as Request;
  throw new HTTPException(400, { message: "the body is not a JSON review with a request.uid" });
}
