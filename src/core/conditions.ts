import { timestampOf } from "./time.ts";

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  lastUpdateTime?: string;
  lastTransitionTime?: string;
}

export type Unstamped = Pick<Condition, "type" | "status" | "reason" | "message">;

/** Adds the timestamps to conditions. A condition that has not changed keeps its old ones. */
export function stamp(
  claims: Unstamped[],
  before: Partial<Condition>[] = [],
  now: number,
): Condition[] | undefined {
  const time = timestampOf(now);
  const conditions = claims.map((claim) => {
    const old = before.find(({ type }) => type === claim.type);
    const sameStatus = old?.status === claim.status;
    const same = sameStatus && old.reason === claim.reason && old.message === claim.message;
    return {
      ...claim,
      lastTransitionTime: sameStatus ? old.lastTransitionTime : time,
      lastUpdateTime: same ? old.lastUpdateTime : time,
    };
  });
  return conditions.length > 0 ? conditions : undefined;
}
