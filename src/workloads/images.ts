import type { PodTemplate } from "../core/kinds.ts";

/** Of templates or of pods, each once. */
export function imagesOf(templates: (PodTemplate | undefined)[]): string[] {
  const containers = templates.flatMap((template) => template?.spec?.containers ?? []);
  return [...new Set(containers.flatMap(({ image }) => image ?? []))];
}
