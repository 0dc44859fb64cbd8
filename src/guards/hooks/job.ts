import type { JobCondition } from "kubernetes-types/batch/v1.d.ts";
import type { Container } from "kubernetes-types/core/v1.d.ts";
import { type Job, JOB } from "../../core/kinds.ts";
import { derivedName } from "../../core/names.ts";
import { ownerReference } from "../../core/objects.ts";
import { attempt as tryTo, Problem } from "../../core/problem.ts";
import { create } from "../../core/writes.ts";
import { inWords } from "../../workloads/pods/readiness.ts";
import { identityOf } from "../context.ts";
import type { Hook } from "../schema/guard.ts";
import type { Attempt, News } from "./attempt.ts";
import { imageOf } from "./image.ts";

type JobHook = NonNullable<Hook["job"]>;
type Run = Pick<Attempt, "id" | "guard" | "hook" | "scene">;

const KEPT_SECONDS = 24 * 3600;

/** Makes the hook's Job once, and reads its result. */
export function followJob(spec: JobHook, attempt: Attempt): News {
  const name = jobName(attempt);
  const news = tryTo((): News => {
    const job = findJob(attempt);
    const message = `Job ${name} has not finished`;
    if (!job) return { message, writes: [create(jobOf(name, spec, attempt))] };
    const end = endOf(job);
    if (!end) return { message };
    return end.type === "Complete"
      ? { verdict: "Passed", message: `Job ${name} completed` }
      : { verdict: "Failed", message: `Job ${name}: ${inWords(end)}` };
  });
  return news instanceof Problem ? { message: news.message } : news;
}

/** Why the run of this id may still be at work. */
export function unfinishedJob(run: Run): string | undefined {
  const job = tryTo(() => findJob(run));
  if (job instanceof Problem) return job.message;
  return job && !endOf(job)
    ? `Job ${jobName(run)}, from before the hook was edited, has not finished`
    : undefined;
}

function jobName({ id, hook, scene }: Run): string {
  return derivedName(`${scene.release.spec.owner.name}-${hook.name}`, id);
}

function findJob(run: Run): Job | undefined {
  return run.scene.snapshot.get<Job>({ ...JOB, namespace: run.guard.namespace, name: jobName(run) });
}

function endOf({ status }: Job): JobCondition | undefined {
  return status?.conditions?.find(
    ({ type, status }) => status === "True" && (type === "Complete" || type === "Failed"),
  );
}

function jobOf(name: string, { serviceAccountName, pod, podMetadata }: JobHook, attempt: Attempt): Job {
  const { guard, record, timeout, scene } = attempt;
  const { namespace } = guard;
  const variables = Object.entries({ ...identityOf(scene.release), step: record.step }).map(
    ([key, value]) => ({
      name: `SLUICE_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`,
      value: String(value),
    }),
  );
  const withImage = (container: Container): Container => ({
    ...container,
    image: imageOf(container, attempt),
  });
  const initContainers = pod.initContainers?.map(withImage);
  const containers = pod.containers.map((container) => ({
    ...withImage(container),
    env: [...variables, ...(container.env ?? [])],
  }));
  // An owner in another namespace would count as gone.
  const owners = namespace === scene.release.metadata.namespace ? [ownerReference(scene.release)] : undefined;
  return {
    ...JOB,
    metadata: { namespace, name, ownerReferences: owners },
    spec: {
      backoffLimit: 0,
      activeDeadlineSeconds: timeout / 1000,
      ttlSecondsAfterFinished: KEPT_SECONDS,
      template: {
        metadata: podMetadata,
        spec: { restartPolicy: "Never", ...pod, initContainers, containers, serviceAccountName },
      },
    },
  };
}
