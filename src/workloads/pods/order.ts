import type { Pod } from "../../core/kinds.ts";

export function newestFirst({ metadata: a }: Pod, { metadata: b }: Pod): number {
  return (b.creationTimestamp ?? "").localeCompare(a.creationTimestamp ?? "") || b.name.localeCompare(a.name);
}

export function byName(pods: Pod[]): Pod[] {
  return pods.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
}
