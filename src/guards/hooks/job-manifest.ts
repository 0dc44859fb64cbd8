// The Job of a guard's hook.

import type { Container } from "kubernetes-types/core/v1.d.ts";
import { millisecondsIn } from "../../core/duration.ts";
import type { Job } from "../../core/kinds.ts";
import { type GuardContext, identityOf } from "../context.ts";
import type { Hook } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";
import { imageOf } from "./image.ts";

const KEPT_SECONDS = 24 * 3600;

export function jobSpecOf(
  { serviceAccountName, pod, podMetadata }: NonNullable<Hook["job"]>,
  { guard, step, timeout }: { guard: AppliedGuard; step: number; timeout: string },
  context: GuardContext,
): Job["spec"] {
  const variables = Object.entries({ ...identityOf(context.release), step }).map(([key, value]) => ({
    name: `SLUICE_${key.replace(/[A-Z]/g, "_$&").toUpperCase()}`,
    value: String(value),
  }));
  const withImage = (container: Container): Container => ({
    ...container,
    image: imageOf(container, guard, context),
  });
  const initContainers = pod.initContainers?.map(withImage);
  const containers = pod.containers.map((container) => ({
    ...withImage(container),
    env: [...variables, ...(container.env ?? [])],
  }));
  return {
    backoffLimit: 0,
    activeDeadlineSeconds: millisecondsIn(timeout) / 1000,
    ttlSecondsAfterFinished: KEPT_SECONDS,
    template: {
      metadata: podMetadata,
      spec: { restartPolicy: "Never", ...pod, initContainers, containers, serviceAccountName },
    },
  };
}
