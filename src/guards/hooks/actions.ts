// The two things that a hook can do: call an endpoint, or run a Job.

import type { JobCondition } from "kubernetes-types/batch/v1.d.ts";
import { type Job, JOB } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { type ObjectRef, ownerReference } from "../../core/objects.ts";
import { attempt, Problem } from "../../core/problem.ts";
import { create, type Write } from "../../core/writes.ts";
import { inWords } from "../../workloads/pods/readiness.ts";
import { pauseAfter } from "../calls/retries.ts";
import type { GuardContext } from "../context.ts";
import type { DeclaredHook, HttpAction, JobAction } from "./declared.ts";
import type { HookRecord } from "./record.ts";

export type HookContext = Pick<GuardContext, "release" | "snapshot" | "ask" | "refusal"> & { now: number };

/** What one pass changes in a hook's record, and what it has to write. */
type Change = Partial<HookRecord> & { writes?: Write[] };

export function act(hook: DeclaredHook, record: HookRecord, context: HookContext): Change {
  const { action } = hook;
  if (action.type === "http") return callEndpoints(action, record, context);
  const change = attempt(() => followJob(action, jobRef(hook, record, context), record, context));
  return change instanceof Problem ? { message: change.message } : change;
}

function callEndpoints(action: HttpAction, record: HookRecord, { ask, now }: HookContext): Change {
  const { id, calls = 0, failures = 0, nextAt = now } = record;
  if (now < nextAt) return {};
  let change: Change = {};
  for (const [index, { request, read }] of action.calls.entries()) {
    const reply = ask({ ...request(record), occasion: [id, calls, index].join() });
    if (!reply) return {};
    const { result, code, reason, message } = read(reply);
    change = { code, reason, message, calls: calls + 1, nextAt: undefined };
    if (result === "pass") continue;
    if (result === "fail") change.failures = failures + 1;
    if (result === "fail" && failures + 1 >= action.failureThreshold)
      return { ...change, verdict: action.ignoresFailure ? "Ignored" : "Failed" };
    return { ...change, nextAt: now + pauseAfter(reply, calls, action.backoff) };
  }
  return { ...change, verdict: "Passed" };
}

/** Makes the Job once, and reads its result. */
function followJob(action: JobAction, ref: ObjectRef, record: HookRecord, context: HookContext): Change {
  const { release, snapshot } = context;
  const { namespace, name } = ref;
  const job = snapshot.get<Job>(ref);
  const end = job && endOf(job);
  if (end?.type === "Complete") return { verdict: "Passed", message: `Job ${name} completed` };
  if (end) return { verdict: "Failed", message: `Job ${name}: ${inWords(end)}` };
  const message = `Job ${name} has not finished`;
  if (job) return { message };
  // The garbage collector takes an owner in another namespace to be gone.
  const ownerReferences = namespace === release.metadata.namespace ? [ownerReference(release)] : undefined;
  const metadata = { namespace, name, ownerReferences };
  return { message, writes: [create({ ...JOB, metadata, spec: action.manifest(record) })] };
}

/** Why the run of this record, which is from before the hook was edited, may still be at work. */
export function unfinishedJob(
  hook: DeclaredHook,
  record: HookRecord,
  context: HookContext,
): string | undefined {
  const ref = jobRef(hook, record, context);
  const job = attempt(() => context.snapshot.get<Job>(ref));
  if (job instanceof Problem) return job.message;
  return job && !endOf(job)
    ? `Job ${ref.name}, from before the hook was edited, has not finished`
    : undefined;
}

function jobRef({ guard, name }: DeclaredHook, { id }: HookRecord, { release }: HookContext): ObjectRef {
  const { namespace } = guard ?? release.metadata;
  return { ...JOB, namespace, name: derivedName(`${release.spec.owner.name}-${name}`, id) };
}

function endOf({ status }: Job): JobCondition | undefined {
  return status?.conditions?.find(
    ({ type, status }) => status === "True" && (type === "Complete" || type === "Failed"),
  );
}
