import { TRAFFIC_ROUTING } from "../api/kinds.ts";
import { PROGRESSING_FINALIZER_PREFIX, TRAFFIC_ROUTING_FINALIZER } from "../api/kruise/keys.ts";
import type { TrafficRouting } from "../api/kruise/traffic-routing.ts";
import { labelValue } from "../api/names.ts";
import { isDeleting, type KubeObject, setFinalizer } from "../api/objects.ts";
import { notFound, Problem } from "../api/problem.ts";
import type { Snapshot } from "../api/snapshot.ts";
import { edit } from "../api/writes.ts";
import type { Router, Steering } from "./router.ts";

export function hasMembers({ metadata: { finalizers = [] } }: TrafficRouting): boolean {
  return finalizers.some((finalizer) => finalizer.startsWith(PROGRESSING_FINALIZER_PREFIX));
}

export function isMember({ metadata: { finalizers = [] } }: KubeObject, rolloutName: string): boolean {
  return finalizers.includes(PROGRESSING_FINALIZER_PREFIX + labelValue(rolloutName));
}

/** A TrafficRouting has its own split, which is in force while any release is a member. Steering is joining. */
export function sharedRouter(
  snapshot: Snapshot,
  ref: { namespace: string; name: string },
  member: string,
): Router {
  const routing = snapshot.get<TrafficRouting>({ ...TRAFFIC_ROUTING, ...ref });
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
