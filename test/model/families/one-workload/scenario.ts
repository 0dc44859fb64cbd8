// What the scenarios have in common of the APIs that release one workload of any kind, and hold its updates.

import type { Traffic } from "../../cluster/routers.ts";
import type { Basics } from "../../family.ts";
import type { GuardPlan } from "../../guarding/guard.ts";
import type { STYLES, UpdateLimits } from "../../styles.ts";

export interface Shape extends Basics {
  style: keyof typeof STYLES;
  /** For the kinds that can update a pod in place. */
  inPlace?: boolean;
  traffic: Traffic;
  /** A second Service for the same port: from the start, or made when the network is edited. */
  inner?: true | "late";
  guard?: GuardPlan;
  replicas: number;
  limits: UpdateLimits;
  /** What is deployed over v1 before the events. */
  first: string;
  minReadySeconds?: number;
  historyLimit: number;
}
