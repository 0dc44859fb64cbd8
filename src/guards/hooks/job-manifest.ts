// The Job of a guard's hook.

import type { Container } from "kubernetes-types/core/v1.d.ts";
import { millisecondsIn } from "../../core/duration.ts";
import type { Job, PodTemplate } from "../../core/kinds.ts";
import { Problem } from "../../core/problem.ts";
import { templateOf } from "../../workloads/lookup.ts";
import { type GuardContext, identityOf } from "../context.ts";
import { isClusterGuard } from "../coverage/privacy.ts";
import { type Hook, RELEASED_IMAGE } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";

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

/** `${image}` stands for the image under release. Throws a `Problem` unless there is exactly one that it may mean. */
function imageOf({ image }: Container, guard: AppliedGuard, context: GuardContext): string | undefined {
  const [asked, name] = RELEASED_IMAGE.exec(image ?? "") ?? [];
  if (!asked) return image;
  // Its Jobs run in the controller's namespace, with an account that the operator chose.
  if (isClusterGuard(guard))
    throw new Problem(`a ClusterRolloutGuard runs no tenant's image: replace ${asked}`);
  const containers = releasedTemplates(context).flatMap(({ spec }) =>
    name === undefined
      ? (spec?.containers ?? [])
      : [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])].filter((each) => each.name === name),
  );
  const images = [...new Set(containers.flatMap((each) => each.image ?? []))];
  if (images.length === 1) return images[0];
  if (images.length === 0) throw new Problem(`${asked}: the revision has no such container`);
  const fix = name === undefined ? "name the container, as in ${image:NAME}" : "its workloads differ";
  throw new Problem(`${asked} could be any of ${images.length} images: ${fix}`);
}

/** A workload whose template has moved on no longer tells what is under release. */
function releasedTemplates({ release, situation, workloads }: GuardContext): PodTemplate[] {
  return release.spec.targets.map((target, index) => {
    const { workload } = workloads[index] ?? {};
    const isReleased = workload && situation.targets[index]?.template === "released";
    const template = isReleased && templateOf(workload, target.profile);
    if (template) return template;
    throw new Problem(`${target.kind} ${target.name} does not show the template under release`);
  });
}
