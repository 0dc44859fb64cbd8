// A check with `${pods}` is applied to each workload by itself, so that good pods of one hide no bad ones of another.

import { resolveAmount } from "../../engine/amounts.ts";
import type { Plan } from "../../engine/plan.ts";
import { changesRevision, type Target } from "../../workloads/target.ts";
import type { CheckContext } from "../checks/context.ts";
import type { Check } from "../schema/check.ts";
import type { AppliedGuard, Guarding } from "../state.ts";
import { amountAt, type Exposure, exposureAt, type PlanPosition, type TargetSize } from "./exposure.ts";
import { isMeasured } from "./unmeasured.ts";
import { firstValues, type SeenLabels, selects } from "./workload-labels.ts";

export interface CheckTarget extends TargetSize {
  /** Its place among the release's targets. */
  index: number;
  /** The release gives it another revision, and not only another size or id. */
  changes: boolean;
  name: string;
  labels?: SeenLabels;
}

export interface AppliedCheck {
  guard: AppliedGuard;
  check: Check;
  /** One workload, or all for a check that names none. */
  workloads: CheckTarget[];
  /** That workload's id, if the release has several. */
  target?: string;
}

export function checkTargets(
  targets: Target[],
  sizes: TargetSize[],
  labels?: Guarding["labels"],
): CheckTarget[] {
  return sizes.map((size, index) => {
    const target = targets[index];
    const changes = !target || changesRevision(target);
    return { ...size, index, changes, name: target?.name ?? size.id, labels: labels?.[size.id] };
  });
}

export function appliedChecks(
  guards: AppliedGuard[],
  all: CheckTarget[],
  plan: Plan,
  isWaived: (guard: AppliedGuard, workload: CheckTarget) => boolean = () => false,
): AppliedCheck[] {
  return guards
    .filter(({ problem, waiver }) => !problem && !waiver)
    .flatMap((guard) =>
      (guard.spec.checks ?? []).flatMap((check): AppliedCheck[] => {
        const workloads = concerned(
          check,
          all.filter(({ labels }) => selects(check, labels)),
          plan,
        ).filter((workload) => !isWaived(guard, workload) && isMeasured(guard, check, workload.id));
        if (!readsWorkload(check)) return workloads.length > 0 ? [{ guard, check, workloads }] : [];
        return workloads.map((workload) => ({
          guard,
          check,
          workloads: [workload],
          target: all.length > 1 ? workload.id : undefined,
        }));
      }),
    );
}

/** What `${workload}` and `${label:KEY}` stand for. */
export function workloadOf({ workloads: [workload] }: AppliedCheck): CheckContext["workload"] {
  return { name: workload?.name ?? "", labels: firstValues(workload?.labels) };
}

export function appliesAt({ steps }: Pick<Check, "steps">, step: number): boolean {
  return steps?.includes(step) ?? true;
}

/** A comparison needs both revisions to serve at the step, and a probe or a threshold needs new pods. */
export function canJudge({ check, workloads }: AppliedCheck, step: number, position: PlanPosition): boolean {
  if (!appliesAt(check, step)) return false;
  if (!readsPods(check)) return true;
  const shows = (workload: CheckTarget, exposure: Exposure): boolean =>
    check.compare ? workload.changes && exposure === "both" : exposure !== "noPods";
  return workloads.every((workload) => shows(workload, exposureAt(step, workload, position)));
}

function readsWorkload(check: Check): boolean {
  return readsPods(check) || /\$\{(workload\}|label:)/.test(JSON.stringify(check));
}

function readsPods({ compare, probe, query, http }: Check): boolean {
  return (
    (compare ?? probe) !== undefined || /\$\{(pods|revision)\}/.test([query, http?.url, http?.body].join())
  );
}

/** The workloads that have new pods at the check's steps. If there are none, all: the check must not drop out unseen. */
function concerned(check: Check, all: CheckTarget[], plan: Plan): CheckTarget[] {
  if (all.length === 1) return all;
  const position = { plan, progress: { step: 0, granted: {} }, from: 1 };
  const steps = check.steps ?? plan.steps.map((_, index) => index + 1);
  const takesPart = ({ id }: CheckTarget): boolean =>
    steps.some(
      (step) => step <= plan.steps.length && resolveAmount(amountAt(step, id, position), 100, Math.ceil) > 0,
    );
  const taking = all.filter(takesPart);
  return taking.length > 0 ? taking : all;
}
