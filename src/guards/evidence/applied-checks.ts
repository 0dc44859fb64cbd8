// What the checks of a release have to judge: each check, on each workload that it can tell from the others.

import { resolveAmount } from "../../engine/amounts.ts";
import type { Plan } from "../../engine/plan.ts";
import type { Target } from "../../workloads/target.ts";
import { isUpdate } from "../../workloads/drivers/wrappers/unchanged.ts";
import { amountAt, type Course, type Exposure, exposureAt, type Size } from "./exposure.ts";
import type { Check } from "../schema/check.ts";
import type { AppliedGuard } from "../state.ts";

export interface Subject extends Size {
  /** Its place among the release's targets. */
  index: number;
  /** The release gives it another revision, and not only another size or id. */
  changes: boolean;
}

export interface Duty {
  guard: AppliedGuard;
  check: Check;
  /** One workload, or all for a check that names none. */
  subjects: Subject[];
  /** See `CheckRecord`. */
  target?: string;
}

export function checkTargets(targets: Target[], sizes: Size[]): Subject[] {
  return sizes.map((size, index) => {
    const target = targets[index];
    return { ...size, index, changes: !target || changesRevision(target) };
  });
}

export function changesRevision(target: Target): boolean {
  if (target.scaleFrom !== undefined) return false;
  return target.transfer ? target.transfer.givers.length > 0 : isUpdate(target);
}

export function appliedChecks(
  guards: AppliedGuard[],
  all: Subject[],
  plan: Plan,
  isWaived: (guard: AppliedGuard, subject: Subject) => boolean = () => false,
): Duty[] {
  return guards
    .filter(({ problem, waiver }) => !problem && !waiver)
    .flatMap((guard) =>
      (guard.spec.checks ?? []).flatMap((check): Duty[] => {
        const subjects = concerned(check, all, plan).filter((subject) => !isWaived(guard, subject));
        if (!readsWorkload(check)) return subjects.length > 0 ? [{ guard, check, subjects }] : [];
        return subjects.map((subject) => ({
          guard,
          check,
          subjects: [subject],
          target: all.length > 1 ? subject.id : undefined,
        }));
      }),
    );
}

export function appliesAt({ steps }: Pick<Check, "steps">, step: number): boolean {
  return steps?.includes(step) ?? true;
}

/** Whether the step shows the check what it needs. */
export function canJudge({ check, subjects }: Duty, step: number, course: Course): boolean {
  if (!appliesAt(check, step)) return false;
  if (!readsWorkload(check)) return true;
  const shows = (subject: Subject, exposure: Exposure): boolean =>
    check.compare ? subject.changes && exposure === "shared" : exposure !== "none";
  return subjects.every((subject) => shows(subject, exposureAt(step, subject, course)));
}

function readsWorkload({ compare, query, http }: Check): boolean {
  return compare !== undefined || /\$\{(pods|revision)\}/.test([query, http?.url, http?.body].join());
}

/** A check of some steps is about the workloads that take part in those. One that would be about none is about all. */
function concerned(check: Check, all: Subject[], plan: Plan): Subject[] {
  if (all.length === 1) return all;
  const course = { plan, progress: { step: 0, granted: {} }, from: 1 };
  const steps = check.steps ?? plan.steps.map((_, index) => index + 1);
  const takesPart = ({ id }: Subject): boolean =>
    steps.some(
      (step) => step <= plan.steps.length && resolveAmount(amountAt(step, id, course), 100, Math.ceil) > 0,
    );
  const taking = all.filter(takesPart);
  return taking.length > 0 ? taking : all;
}
