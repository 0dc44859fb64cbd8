// `image: ${image}` in a hook's pod: the image of the revision under release.

import type { Container } from "kubernetes-types/core/v1.d.ts";
import type { PodTemplate } from "../../core/kinds.ts";
import { Problem } from "../../core/problem.ts";
import { profileFor } from "../../workloads/profiles/built-in.ts";
import { readField } from "../../workloads/profiles/profile.ts";
import type { GuardContext } from "../context.ts";
import { isClusterGuard } from "../coverage/privacy.ts";
import { RELEASED_IMAGE } from "../schema/guard.ts";
import type { AppliedGuard } from "../state.ts";

/** Throws a `Problem` unless the revision has exactly one image that the container may mean. */
export function imageOf(
  { image }: Container,
  guard: AppliedGuard,
  context: GuardContext,
): string | undefined {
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
    const template = isReleased && readField<PodTemplate>(workload, profileFor(target).template);
    if (template) return template;
    throw new Problem(`${target.kind} ${target.name} does not show the template under release`);
  });
}
