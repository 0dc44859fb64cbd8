// Writing the status of a Rollout or a run.

import { isDeepStrictEqual } from "node:util";
import type { Actions } from "../../core/actions.ts";
import { type Unstamped, stamp } from "../../core/conditions.ts";
import type { KubeObject } from "../../core/objects.ts";
import { timestampOf } from "../../core/time.ts";
import { editStatus } from "../../core/writes.ts";
import type { Condition } from "../kruise/schema/rollout.ts";

/** Keys whose values follow the pods, and so change all the time. */
const FLEETING = new Set(["workloadStatuses", "targetStatuses", "targets", "lastUpdateTime", "message"]);

export function claimOf(type: string, holds: boolean, reason = "", message = ""): Unstamped {
  return { type, status: holds ? "True" : "False", reason, message };
}

export function publish(
  object: KubeObject,
  report: { status: object; conditions: Unstamped[]; now: number },
): Actions {
  const { now } = report;
  const before = object.status as { conditions?: Condition[]; lastUpdateTime?: string } | undefined;
  const status = {
    ...report.status,
    observedGeneration: object.metadata.generation,
    conditions: stamp(report.conditions, before?.conditions, now),
    lastUpdateTime: before?.lastUpdateTime,
  };
  if (editStatus(object, status).length === 0) return {};
  const writes = editStatus(object, { ...status, lastUpdateTime: timestampOf(now) });
  return isDeepStrictEqual(essenceOf(status), essenceOf(before ?? {})) ? { lazy: writes } : { writes };
}

function essenceOf(status: object): unknown {
  return JSON.parse(JSON.stringify(status, (key, value: unknown) => (FLEETING.has(key) ? undefined : value)));
}
