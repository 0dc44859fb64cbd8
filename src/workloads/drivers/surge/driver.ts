import { DEPLOYMENT } from "../../../core/kinds.ts";
import { type Kind, sameKind } from "../../../core/objects.ts";
import { Problem } from "../../../core/problem.ts";
import type { TargetGoal } from "../../../engine/goals.ts";
import {
  type Convergence,
  type Driver,
  type DriverContext,
  type Observed,
  wrapDriver,
} from "../../driver.ts";
import { CLONE_SET } from "../../profiles/built-in.ts";
import { resumeAutoscalers, suspendAutoscalers } from "./autoscalers/suspend.ts";
import { cloneSetSurge } from "./clone-set/driver.ts";
import { deploymentSurge } from "./deployment/driver.ts";

/**
 * Blue-green. New pods are added as surge, and become ready but never available, so the workload's own
 * controller keeps every old one.
 */
export function surgeDriver(kind: Kind): Driver {
  return wrapDriver({ ...driverOf(kind), sweep: resumeAutoscalers }, (observed, _workload, context) => ({
    ...observed,
    converge: (goal) => converge(observed, goal, context),
  }));
}

function driverOf(kind: Kind): Driver {
  if (sameKind(kind, DEPLOYMENT)) return deploymentSurge;
  if (sameKind(kind, CLONE_SET)) return cloneSetSurge;
  throw new Problem(`a ${kind.kind} cannot be released in blue-green style`);
}

function converge(observed: Observed, goal: TargetGoal, context: DriverContext): Convergence {
  const workload = observed.converge(goal);
  // While the workload rolls out, its surplus pods would still mislead an autoscaler.
  if (goal.action === "resume") return workload;
  const { updated, strays } = observed.state;
  const over = goal.action === "clear" || (goal.action === "revert" && updated.pods + strays.pods === 0);
  const writes = over ? resumeAutoscalers(context) : suspendAutoscalers(context);
  const pending = writes[0] && `updating ${writes[0].ref.kind} ${writes[0].ref.name}`;
  return { writes: [...writes, ...workload.writes], pending: workload.pending ?? pending };
}
