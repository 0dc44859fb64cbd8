import { AS_ARGO_ROLLOUT } from "../argo.ts";
import { type Contender, sluice } from "../contender.ts";
import { AS_ROLLOUT, type Method, UNDER_POLICY } from "../method.ts";
import type { Figure } from "../report.ts";

export interface Settings {
  rounds: number;
  /** Of the smaller fleet. The larger has ten times as many. */
  fleetSize: number;
  /** Kruise Rollouts. */
  peer?: Contender;
  argo?: Contender;
  /** Where to write a CPU profile of Sluice during the smaller fleet, under a policy. */
  profile?: string;
}

/** Prints what it sees on the way, and returns its figures. */
export type Work = (settings: Settings) => Promise<Figure[]>;

/** A controller, and how it is told to release. */
export interface Entrant {
  name: string;
  contender: Contender;
  method: Method;
}

export interface Lineup<T> {
  policy: T;
  argo?: T;
  rollout: T;
  peer?: T;
}

/** Measures one entrant after the other, each straight after the one that it is compared with. */
export async function measureAll<T>(
  { argo, peer }: Settings,
  measure: (entrant: Entrant) => Promise<T>,
): Promise<Lineup<T>> {
  return {
    policy: await measure({ name: "policy", contender: sluice(), method: UNDER_POLICY }),
    argo: argo && (await measure({ name: "Argo", contender: argo, method: AS_ARGO_ROLLOUT })),
    rollout: await measure({ name: "Rollout", contender: sluice(), method: AS_ROLLOUT }),
    peer: peer && (await measure({ name: "Kruise", contender: peer, method: AS_ROLLOUT })),
  };
}

export type Cost = Record<"seconds" | "cpuSeconds" | "writes", number>;

/** What a policy has to reach beside Argo Rollouts. */
export function againstArgo({ policy, argo }: Lineup<Cost>): Figure[] {
  if (!argo) return [];
  return [
    { name: "policy: share of Argo's time", value: policy.seconds / argo.seconds, atMost: 1 },
    { name: "policy: share of Argo's CPU", value: policy.cpuSeconds / argo.cpuSeconds, atMost: 1 },
    { name: "policy: share of Argo's writes", value: policy.writes / argo.writes, atMost: 1.25 },
  ];
}
