// The mark on a pinned Service, which names the selector key that we added.

import { PINNED } from "../api/keys.ts";
import { type KubeObject, mark } from "../api/objects.ts";

/** The label's value for a key with a prefix, since no label value may have a `/`. */
const IN_ANNOTATION = "see-annotation";

export function pinnedKey({ metadata: { labels, annotations } }: KubeObject): string | undefined {
  return labels?.[PINNED] === IN_ANNOTATION ? annotations?.[PINNED] : labels?.[PINNED];
}

/** `undefined` removes the mark. */
export function markPin(draft: KubeObject, key: string | undefined): void {
  const prefixed = key?.includes("/");
  mark(draft, "labels", { [PINNED]: prefixed ? IN_ANNOTATION : key });
  mark(draft, "annotations", { [PINNED]: prefixed ? key : undefined });
}
