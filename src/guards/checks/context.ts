import type { Split } from "../../core/split.ts";
import type { Ask } from "../calls/request.ts";

/** One side of a comparison. */
export interface Arm {
  pods: string[];
  /** The value of its pods' revision label. */
  revision: string;
  /** The Service that leads to this arm alone, if there is one. */
  service?: string;
}

export type Arms<T> = Record<"canary" | "stable", T>;

export interface CheckContext extends Arms<Arm> {
  now: number;
  /** From 1. */
  step: number;
  /** How many steps the plan has, and how many checks judge it. They share the risk of a false alarm. */
  steps: number;
  checks: number;
  /** When the step's pods and traffic came into place. Another value starts the check afresh. */
  since: number;
  split?: Split;
  namespace: string;
  /** Where the check's Secrets are. */
  secretNamespace: string;
  /** The check is a ClusterRolloutGuard's. */
  operator?: boolean;
  ask: Ask;
}

/** After `from`, up to and including `to`. */
export interface Window {
  from: number;
  to: number;
}
