// A run's webhooks. Those of one type are called one at a time, each until it has an answer that settles it.

import { z } from "zod";
import { timestampOf } from "../../core/time.ts";
import type { Reply, Request } from "../../guards/calls/request.ts";
import type { Environment } from "../../release/environment.ts";
import type { HookType, Webhook } from "./schema/parts.ts";
import type { Answer } from "./schema/run.ts";
import { type HookRecord, ownerOf, type Run, type Stage } from "./stages.ts";

const MAX_MESSAGE = 1024;
const text = z.string().optional();
const response = z.object({ status: z.object({ code: text, reason: text, message: text }).nullish() });

/** Before or after one stage. */
export interface Point {
  run: Run;
  stage: Stage;
  when: "Pre" | "Post";
  records: HookRecord[];
}

export function hookTypeOf({ stage, when }: Pick<Point, "stage" | "when">): HookType {
  return `${when}${stage.batch === undefined ? "Canary" : "Batch"}StepHook`;
}

/** The first webhook that has yet to complete. */
export function awaitedWebhook(point: Point): { webhook: Webhook; record?: HookRecord } | undefined {
  const hookType = hookTypeOf(point);
  return (point.run.spec.webhooks ?? [])
    .filter(({ hookTypes }) => hookTypes?.includes(hookType))
    .map((webhook) => ({
      webhook,
      record: point.records.find((each) => each.name === webhook.name && each.hookType === hookType),
    }))
    .find(({ record }) => record?.state !== "Completed");
}

/** Moves the awaited webhook on. `occasion` tells this release's stage from any other. */
export function callWebhooks(
  point: Point,
  occasion: string,
  { now, ask }: Environment,
): { records: HookRecord[]; wakeAt?: number } {
  const { webhook, record: before } = awaitedWebhook(point) ?? {};
  if (!webhook || before?.state === "OnHold") return { records: point.records };
  const started = before ?? {
    name: webhook.name,
    hookType: hookTypeOf(point),
    state: "Running",
    startTime: timestampOf(now),
    calls: 0,
  };
  const due = now >= (started.nextAt ?? now);
  const reply = due
    ? ask?.({ ...requestOf(webhook, point), occasion: `${occasion} ${started.calls}` })
    : undefined;
  const record = reply ? settle(started, answerOf(reply), webhook, now) : started;
  const records = [...point.records.filter((each) => each !== before), record];
  return { records, wakeAt: due && !reply ? undefined : record.nextAt };
}

/** Gives a webhook on hold a fresh allowance of failures. */
export function retried(records: HookRecord[] = []): HookRecord[] {
  return records.map((record) =>
    record.state === "OnHold" ? { ...record, state: "Running", failureCount: 0 } : record,
  );
}

function settle(before: HookRecord, answer: Answer, webhook: Webhook, now: number): HookRecord {
  const { code, reason, message } = answer;
  const failureCount = (before.failureCount ?? 0) + Number(code === "Error");
  const record = {
    ...before,
    code: code?.slice(0, MAX_MESSAGE),
    reason: reason?.slice(0, MAX_MESSAGE),
    message: message?.slice(0, MAX_MESSAGE),
    failureCount,
    calls: before.calls + 1,
    nextAt: undefined,
  };
  const exhausted = code === "Error" && failureCount >= webhook.failureThreshold;
  if (code === "OK" || (exhausted && webhook.failurePolicy === "Ignore"))
    return { ...record, state: "Completed", finishTime: timestampOf(now) };
  if (exhausted) return { ...record, state: "OnHold" };
  return { ...record, nextAt: now + (webhook.clientConfig?.periodSeconds ?? 0) * 1000 };
}

function answerOf(reply: Reply): Answer {
  const error = (reason: string, message: string): Answer => ({ code: "Error", reason, message });
  if (!reply.ok) return error(reply.status ? "HTTPResponseError" : "DoRequestError", reply.error);
  if (reply.status > 201) return error("HTTPResponseError", `it answered ${reply.status}, not 200 or 201`);
  try {
    return response.parse(JSON.parse(reply.body)).status ?? {};
  } catch {
    return error("InternalError", "its answer is not JSON with a status of code, reason and message");
  }
}

function requestOf({ name, clientConfig, properties }: Webhook, point: Point): Request {
  const { run, stage } = point;
  const { url = "", caBundle, timeoutSeconds } = clientConfig ?? {};
  const owner = ownerOf(run);
  const step = { targets: stage.targets, properties: stage.properties };
  const spec = {
    kind: owner.kind,
    rolloutName: owner.name,
    rolloutID: run.metadata.name,
    hookType: hookTypeOf(point),
    targetType: run.spec.targetType,
    properties,
    // Receivers expect Go's encoding, which leaves out an index of 0.
    ...(stage.batch === undefined
      ? { canary: step }
      : { batch: { batchIndex: stage.batch || undefined, ...step } }),
  };
  return {
    method: "POST",
    url,
    headers: {
      "content-type": "application/json",
      accept: "application/json",
      "user-agent": "kusionstack-rollout-http-prober",
    },
    body: JSON.stringify({
      metadata: { name, namespace: run.metadata.namespace, creationTimestamp: null },
      spec,
      status: {},
    }),
    ca: caBundle ? Buffer.from(caBundle, "base64").toString() : undefined,
    timeoutMs: timeoutSeconds && timeoutSeconds > 0 ? timeoutSeconds * 1000 : undefined,
  };
}
