// Writing an owner's status: how soon, and in place of what.

import { type Actions, merge } from "../../core/actions.ts";
import type { KubeObject } from "../../core/objects.ts";
import { Problem, Waiting } from "../../core/problem.ts";
import { sameJson } from "../../core/values.ts";
import { editStatus, type Write } from "../../core/writes.ts";
import type { Report, StatusView } from "./adapter.ts";
import type { Environment } from "../environment.ts";

/** The fields that every API's status has. */
type CommonStatus = { observedGeneration?: number; phase?: string; message?: string } | undefined;

/** Counts and messages may be over in a moment, so only what clients wait for is written at once. */
export function publish<Owner extends KubeObject>(
  { awaited }: Pick<StatusView<Owner>, "awaited">,
  owner: Owner,
  report: Report<Owner>,
): Actions {
  const writes = statusWrites(owner, report);
  if (writes.length === 0 || report.shown) return merge(report, { lazy: writes });
  const { observedGeneration, phase } = (owner.status as CommonStatus) ?? {};
  const next = { ...owner, status: observed(owner, report) };
  const isUrgent =
    observedGeneration !== next.status.observedGeneration ||
    phase !== next.status.phase ||
    !sameJson(awaited(owner), awaited(next));
  return merge(report, isUrgent ? { writes } : { lazy: writes });
}

/** With no owner to show it, a problem is thrown, so that it is logged and the pass is tried again. */
export function reportProblem<Owner extends KubeObject>(
  view: StatusView<Owner>,
  owner: Owner | undefined,
  problem: Problem,
  environment: Environment,
): Actions {
  const mayPass = problem instanceof Waiting;
  if (!owner && mayPass) return {};
  if (!owner) throw problem;
  const report = view.stalled(owner, problem, environment);
  const writes = statusWrites(owner, report);
  return mayPass ? { record: report.record, lazy: writes } : merge(report, { writes });
}

/** Undefined unless the API server has refused a write, and status does not say so yet. */
export function reportRefusal<Owner extends KubeObject>(
  view: StatusView<Owner>,
  owner: Owner,
  environment: Environment,
): Actions | undefined {
  const { refusal } = environment;
  const shown = view.problemOf ? view.problemOf(owner, environment) : (owner.status as CommonStatus)?.message;
  if (!refusal || shown?.endsWith(refusal)) return undefined;
  const report = view.stalled(owner, new Problem(`The release cannot go on: ${refusal}`), environment);
  const writes = statusWrites(owner, { ...report, record: undefined });
  return writes.length > 0 ? { writes, reportsRefusal: true } : undefined;
}

function statusWrites<Owner extends KubeObject>(owner: Owner, report: Report<Owner>): Write[] {
  if (report.shown) return report.shown;
  return report.status && !report.record?.length ? editStatus(owner, observed(owner, report)) : [];
}

function observed<Owner extends KubeObject>(
  owner: Owner,
  { status }: Report<Owner>,
): NonNullable<CommonStatus> {
  return { ...(status as CommonStatus), observedGeneration: owner.metadata.generation };
}
