import type { LeaseSpec } from "kubernetes-types/coordination/v1.d.ts";
import type { Logger } from "pino";
import type { Kind, KubeObject } from "../../../core/objects.ts";
import type { CallOptions, KubeClient } from "../client.ts";

export type Lease = KubeObject<LeaseSpec>;

export const LEASE: Kind = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" };

export interface LeaseTiming {
  /** How long others wait for a holder that has stopped renewing. */
  durationMs: number;
  /** How long a holder acts without a renewal. The rest of the duration is for its last writes to land. */
  renewDeadlineMs: number;
  retryMs: number;
}

export interface Candidate {
  client: Pick<KubeClient, "get" | "create" | "replace" | "pages" | "watch">;
  namespace: string;
  name: string;
  /** Unique to this process. */
  identity: string;
  log: Logger;
  signal: AbortSignal;
  timing: LeaseTiming;
}

export interface HeldLease {
  lease: Lease;
  /**
   * When the request was sent, by the monotonic clock. Other replicas start counting the lease's time later than
   * this.
   */
  at: number;
}

/** Takes or renews the lease. It fails unless `current` is the lease as it is now. */
export async function claimLease(candidate: Candidate, current: Lease | undefined): Promise<HeldLease> {
  const { client, namespace, name, identity, timing } = candidate;
  const at = performance.now();
  const base = current ?? { ...LEASE, metadata: { namespace, name } };
  const next = claimed(base, identity, timing.durationMs, new Date());
  const options = promptly(timing);
  return { lease: await (current ? client.replace(next, options) : client.create(next, options)), at };
}

/** A busy controller must not queue its own lease, and one hung request must not use up the deadline. */
export function promptly({ renewDeadlineMs }: LeaseTiming): CallOptions {
  return { urgent: true, signal: AbortSignal.timeout(Math.ceil(renewDeadlineMs / 2)) };
}

/** The lease as `identity` takes or renews it. */
function claimed(lease: Lease, identity: string, durationMs: number, now: Date): Lease {
  const { spec = {} } = lease;
  const renewTime = microTime(now);
  const transitions = lease.metadata.resourceVersion ? (spec.leaseTransitions ?? 0) + 1 : 0;
  const taken =
    spec.holderIdentity === identity ? {} : { acquireTime: renewTime, leaseTransitions: transitions };
  const leaseDurationSeconds = Math.ceil(durationMs / 1000);
  return { ...lease, spec: { ...spec, ...taken, holderIdentity: identity, leaseDurationSeconds, renewTime } };
}

/** The lease as client-go leaves it when it steps down. */
export function released(lease: Lease, now: Date): Lease {
  const spec = { ...lease.spec, holderIdentity: "", leaseDurationSeconds: 1, renewTime: microTime(now) };
  return { ...lease, spec };
}

/** The API server insists on six decimal places. */
function microTime(time: Date): string {
  return time.toISOString().replace("Z", "000Z");
}
