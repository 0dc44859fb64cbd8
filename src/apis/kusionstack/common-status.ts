// What the status of a Rollout and of a run have in common.

import { stamp, type Unstamped } from "../../core/conditions.ts";
import type { KubeObject } from "../../core/objects.ts";
import { timestampOf } from "../../core/time.ts";
import { sameJson } from "../../core/values.ts";
import type { Report } from "../../release/lifecycle/adapter.ts";
import type { Condition } from "../kruise/schema/rollout.ts";

/** Keys whose values follow the pods, and so change all the time. */
const FLEETING = new Set(["workloadStatuses", "targetStatuses", "targets", "lastUpdateTime", "message"]);

export function claimOf(type: string, holds: boolean, reason = "", message = ""): Unstamped {
  return { type, status: holds ? "True" : "False", reason, message };
}

/** Gives the status and its conditions their times. One that says what it said before keeps them. */
export function stamped<T extends KubeObject>(
  object: T,
  { conditions, now, ...report }: { status: object; conditions: Unstamped[]; now: number },
): Report<T> {
  const before = object.status as { conditions?: Condition[]; lastUpdateTime?: string } | undefined;
  const status = {
    ...report.status,
    observedGeneration: object.metadata.generation,
    conditions: stamp(conditions, before?.conditions, now),
    lastUpdateTime: before?.lastUpdateTime,
  };
  return sameJson(before, status) ? {} : { status: { ...status, lastUpdateTime: timestampOf(now) } };
}

export function awaitedOf({ status = {} }: KubeObject): unknown {
  return JSON.parse(JSON.stringify(status, (key, value: unknown) => (FLEETING.has(key) ? undefined : value)));
}
