// A run's webhooks: declared as hooks, and their records shown as KusionStack's status.

import { z } from "zod";
import { readJson } from "../../core/json.ts";
import { timestampOf } from "../../core/time.ts";
import type { Reply, Request } from "../../guards/calls/request.ts";
import type { Answer, DeclaredHook } from "../../guards/hooks/declared.ts";
import type { HookRecord } from "../../guards/hooks/record.ts";
import { runOf } from "../../guards/hooks/run.ts";
import type { Release } from "../../release/schema.ts";
import type { HookType, Webhook } from "./schema/parts.ts";
import type { HookStatus } from "./schema/run.ts";
import { type Ledger, ownerOf, type Run, type Stage, stagesOf } from "./stages.ts";

const MAX_MESSAGE = 1024;
const DEFAULT_PERIOD_SECONDS = 10;
const STATES = { Running: "Running", Passed: "Completed", Ignored: "Completed", Failed: "OnHold" };

const text = z.string().optional();
const response = z.object({ status: z.object({ code: text, reason: text, message: text }).nullish() });

/** One webhook, before or after one stage. */
interface Call {
  webhook: Webhook;
  hookType: HookType;
  stage: Stage;
  step: number;
}

export function hookTypeOf(stage: Stage, when: "Pre" | "Post"): HookType {
  return `${when}${stage.batch === undefined ? "Canary" : "Batch"}StepHook`;
}

/** A stage that the user has skipped has none. */
export function webhooksOf(run: Run, { records }: Ledger): DeclaredHook[] {
  return stagesOf(run)
    .flatMap((stage, index) => (records[index + 1]?.skipped ? [] : callsOf(run, stage, index + 1)))
    .map((call) => declared(call, run));
}

/** Each webhook of one stage, with its status if it has started. */
export function webhookStates(
  run: Run,
  stage: Stage,
  step: number,
  release: Release | undefined,
): { hookType: HookType; status?: HookStatus }[] {
  const guarding = release?.status.guarding;
  return callsOf(run, stage, step).map((call) => {
    const record = guarding && runOf(declared(call, run), guarding, step);
    return { hookType: call.hookType, status: record && statusOf(record, call) };
  });
}

function callsOf({ spec }: Run, stage: Stage, step: number): Call[] {
  return [hookTypeOf(stage, "Pre"), hookTypeOf(stage, "Post")].flatMap((hookType) =>
    (spec.webhooks ?? [])
      .filter(({ hookTypes }) => hookTypes?.includes(hookType))
      .map((webhook) => ({ webhook, hookType, stage, step })),
  );
}

function declared(call: Call, run: Run): DeclaredHook {
  const { webhook, hookType, step } = call;
  const isBefore = hookType.startsWith("Pre");
  const periodMs = (webhook.clientConfig?.periodSeconds ?? DEFAULT_PERIOD_SECONDS) * 1000;
  return {
    name: `${webhook.name} ${isBefore ? "before" : "after"} step ${step}`,
    when: isBefore ? "BeforeStep" : "AfterStep",
    steps: [step],
    action: {
      type: "http",
      calls: [{ request: () => requestOf(call, run), read }],
      backoff: { firstMs: periodMs, longestMs: periodMs },
      failureThreshold: webhook.failureThreshold,
      ignoresFailure: webhook.failurePolicy === "Ignore",
    },
  };
}

function statusOf(record: HookRecord, { webhook, hookType }: Call): HookStatus {
  const { verdict, code, reason, message, calls, failures = 0, startedAt, endedAt } = record;
  const state = STATES[verdict];
  return {
    name: webhook.name,
    hookType,
    state,
    startTime: timestampOf(startedAt),
    finishTime: state === "Completed" && endedAt !== undefined ? timestampOf(endedAt) : undefined,
    ...(calls && { code, reason, message: message || undefined, failureCount: failures }),
  };
}

/** Any code but `OK` and `Error` means that the receiver is still at work. */
function read(reply: Reply): Answer {
  const { code, reason, message = "" } = answerIn(reply);
  return {
    result: code === "OK" ? "pass" : code === "Error" ? "fail" : "wait",
    code: code?.slice(0, MAX_MESSAGE),
    reason: reason?.slice(0, MAX_MESSAGE),
    message: message.slice(0, MAX_MESSAGE),
  };
}

function answerIn(reply: Reply): HookStatus {
  const error = (reason: string, message: string): HookStatus => ({ code: "Error", reason, message });
  if (!reply.ok) return error(reply.status ? "HTTPResponseError" : "DoRequestError", reply.error);
  if (reply.status > 201) return error("HTTPResponseError", `it answered ${reply.status}, not 200 or 201`);
  const body = readJson(reply.body, response);
  if (!body)
    return error("InternalError", "its answer is not JSON with a status of code, reason and message");
  return body.status ?? {};
}

function requestOf({ webhook, hookType, stage }: Call, run: Run): Request {
  const { name, clientConfig, properties } = webhook;
  const { url = "", caBundle, timeoutSeconds } = clientConfig ?? {};
  const owner = ownerOf(run);
  const step = { targets: stage.targets, properties: stage.properties };
  const spec = {
    kind: owner.kind,
    rolloutName: owner.name,
    rolloutID: run.metadata.name,
    hookType,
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
