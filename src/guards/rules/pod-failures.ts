import type { ContainerStatus } from "kubernetes-types/core/v1.d.ts";
import type { Pod } from "../../core/kinds.ts";
import { millisecondsOf } from "../../core/time.ts";
import { inWords } from "../../workloads/pods/readiness.ts";

/** Sound containers crash once or twice while a sidecar starts. */
const CRASHES_IN_A_LOOP = 3;

/** A pull that fails may succeed later, and is left to the deadline. These never do. */
const HOPELESS = new Set(["InvalidImageName", "ErrImageNeverPull"]);

/** What is fatally wrong with one of the new pods. Exits before `since` belong to another revision or try. */
export function podFailure(pods: Pod[], since: number): string | undefined {
  for (const { metadata, status = {} } of pods) {
    for (const container of [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])]) {
      const failure = containerFailure(container, since);
      if (failure) return `container ${container.name} of pod ${metadata.name} ${failure}`;
    }
  }
  return undefined;
}

function containerFailure(
  { state, lastState, restartCount }: ContainerStatus,
  since: number,
): string | undefined {
  const { waiting } = state ?? {};
  if (waiting?.reason && HOPELESS.has(waiting.reason)) return `cannot start: ${inWords(waiting)}`;
  const exit = state?.terminated ?? lastState?.terminated;
  // Timestamps have whole seconds.
  if (!exit?.finishedAt || millisecondsOf(exit.finishedAt) + 1000 <= since) return undefined;
  if (exit.reason === "OOMKilled") return "ran out of memory: OOMKilled";
  if (waiting?.reason !== "CrashLoopBackOff" || restartCount < CRASHES_IN_A_LOOP) return undefined;
  return `is in CrashLoopBackOff after ${restartCount} restarts, the last with exit code ${exit.exitCode}`;
}
