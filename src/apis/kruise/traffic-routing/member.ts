import { TRAFFIC_ROUTING } from "../../../core/kinds.ts";
import { PROGRESSING_FINALIZER_PREFIX, TRAFFIC_ROUTING_FINALIZER } from "../../../core/kruise-keys.ts";
import { labelValue } from "../../../core/names.ts";
import { isDeleting, type KubeObject, setFinalizer } from "../../../core/objects.ts";
import { notFound, Problem } from "../../../core/problem.ts";
import type { Snapshot } from "../../../core/snapshot.ts";
import { edit } from "../../../core/writes.ts";
import type { Router, Steering } from "../../../traffic/router.ts";

/** What a Rollout reads of the TrafficRouting that it uses. */
type SharedRouting = KubeObject & { status?: { phase?: string; message?: string } };

export function hasMembers({ metadata: { finalizers = [] } }: KubeObject): boolean {
  return finalizers.some((finalizer) => finalizer.startsWith(PROGRESSING_FINALIZER_PREFIX));
}

/**
 * The router of a Rollout that uses a TrafficRouting. That has its own split, which is in force while any Rollout is
 * a member. So to steer is to join it, by adding a finalizer.
 */
export function sharedRouter(
  snapshot: Snapshot,
  ref: { namespace: string; name: string },
  member: string,
): Router {
  const routing = snapshot.get<SharedRouting>({ ...TRAFFIC_ROUTING, ...ref });
  const title = `TrafficRouting ${ref.name}`;

  return {
    abilities: () => undefined,

    check(): void {
      if (!routing) throw notFound(title, ref.namespace);
      if (isDeleting(routing)) throw new Problem(`${title} is being deleted`);
      if (routing.status?.phase === "Initial") throw new Problem(`${title}: ${routing.status.message}`);
    },

    steer(split): Steering {
      if (!routing) return { writes: [] };
      const joins = split !== undefined && !isDeleting(routing);
      const writes = edit(routing, (draft) =>
        setFinalizer(draft, PROGRESSING_FINALIZER_PREFIX + labelValue(member), joins),
      );
      const { phase, message = "" } = routing.status ?? {};
      const unrestored = isDeleting(routing)
        ? routing.metadata.finalizers?.includes(TRAFFIC_ROUTING_FINALIZER)
        : phase === "Progressing" || phase === "Finalizing";
      const undoing = !hasMembers(routing) && unrestored;
      const behind = joins ? phase !== "Progressing" : undoing;
      return { writes, pending: behind ? `waiting for ${title}: ${message}` : undefined };
    },
  };
}
