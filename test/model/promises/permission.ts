// All that a family tells the checks: what its user has allowed, and what its API's contract says.

import type { Change } from "../../../src/rehearsal/cluster/memory-cluster.ts";
import type { Allowed } from "./exposure/ledger.ts";
import type { Workload } from "./workload.ts";

export interface Permission {
  /** Raises `workload.ledger` to what the user has allowed by now. It is called after each of the user's writes, and at rest. */
  grant(workload: Workload): void;
  /** Whether an owner is in force that has admission hold this workload's updates. */
  holdsUpdates(workload: Workload): boolean;
  /** Whether the API lets this write of the user's through to every pod, where not every API does. */
  letsThrough?(workload: Workload, old): boolean;
  /** A workload may stay held with no release: before a run starts, or after one that stopped short. */
  leavesHeld?: boolean;
  /** The ledger limits each version's traffic too. */
  splitsByVersion?: boolean;
  /** The most traffic that all canary copies together may get. */
  copyTraffic?(): number | undefined;
  /** If this write shows that a step has begun to pause: the version, and the traffic that this step alone allows. */
  pauseShownBy?(change: Change): { version: string; traffic: number } | undefined;
  /** Whether the user has asked for something that may leave this workload no ready pod. */
  mayLeaveNoPod?(workload: Workload): boolean;
  /** Not even the labels stay that the other APIs' contracts let stay. */
  leavesNoLabel?: boolean;
  /** The fields, labels and annotations of one of the user's objects that may still be changed after a release. */
  mayDiffer(live): string[];
  /** What the user has allowed and the owner's status still waits for, in words. It is asked at rest. */
  overdue?(): string | undefined;
  /** Only where each version is a workload of its own. Pods are then judged by the replicas that Sluice sets. */
  instances?: Instances;
  /** Called before the checks at rest. */
  atRest?(): void;
}

/** The move of pods from other instances to the one called `name`. */
export interface Transfer {
  name: string;
  /** The pods that it has at the start, and at the end. */
  from: number;
  size: number;
  /** The pods that the first giver gets back after an abort. */
  back: number;
  givers: { name: string; uid: string; size: number }[];
}

export interface Instances {
  /** Those that Sluice may be acting on, the newest last. */
  transfers(): Transfer[];
  mostReplicas(name: string): number;
  decreasesFirst: boolean;
  /** Unready pods that each batch puts up with. */
  tolerance: number;
}

/** Makes `grant` for an API whose limits do not depend on the steps that a release has been through. */
export function grantByTemplate(allowedOf: (name: string, size: number, version: string) => Allowed) {
  return ({ live, name, sizes, templates, ledger, released }: Workload): void => {
    for (const size of live ? sizes : []) {
      // A release that begins now may not have seen the last update yet.
      for (const version of templates) ledger.raise(version, allowedOf(name, size, version), size);
      // A canary copy that a newer template has halted still follows the size.
      if (ledger.of(released).copies > 0)
        ledger.raise(released, { copies: allowedOf(name, size, released).copies });
    }
  };
}
