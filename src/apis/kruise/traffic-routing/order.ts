// A TrafficRouting has no Release to keep its waits, so it notes them on itself.

import { z } from "zod";
import { canonical, readJson } from "../../../core/json.ts";
import { mark } from "../../../core/objects.ts";
import type { Split } from "../../../core/split.ts";
import { edit, type Write } from "../../../core/writes.ts";
import { needsCompanions } from "../../../traffic/companions.ts";
import { steerCompanions, steerRoutes, together } from "../../../traffic/network.ts";
import type { Router, Steering } from "../../../traffic/router.ts";
import { DEFAULT_GRACE_SECONDS } from "../routing.ts";
import type { TrafficRouting } from "../schema/traffic-routing.ts";

/** Annotation on a TrafficRouting: when the grace period between its routes and their companions began. */
const GRACE = "sluice.dev/grace";

const Grace = z.object({ before: z.enum(["split", "removal"]), since: z.number() });

export interface OrderedSteering extends Steering {
  /** To be written before anything else. */
  note?: Write[];
  /** The routes have yet to get their turn. */
  preparing?: boolean;
  wakeAt?: number;
}

/** Companions, a grace period, and then the routes. Without a split, the reverse. */
export function steerInOrder(
  object: TrafficRouting,
  routers: Router[],
  split: Split | undefined,
  now: number,
): OrderedSteering {
  const [routes, companions] = [steerRoutes(routers, split), steerCompanions(routers, split !== undefined)];
  const noting = (grace?: z.infer<typeof Grace>): Write[] =>
    edit(object, (draft) => mark(draft, "annotations", { [GRACE]: grace && canonical(grace) }));
  const waits = split ? needsCompanions(routers) : companions.pending !== undefined;
  if (!waits) return { ...routes, note: noting() };

  const [first, before] = split ? [companions, "split" as const] : [routes, "removal" as const];
  const preparing = split !== undefined;
  const noted = readJson(object.metadata.annotations?.[GRACE], Grace);
  if (noted?.before !== before && first.pending) return { ...first, preparing, note: noting() };
  const since = noted?.before === before ? noted.since : now;
  const note = noting({ before, since });
  const wakeAt = since + 1000 * (object.spec.objectRef[0]?.gracePeriodSeconds ?? DEFAULT_GRACE_SECONDS);
  if (now >= wakeAt) return { ...together([routes, companions]), note };
  return { writes: first.writes, pending: "waiting out the grace period", preparing, note, wakeAt };
}
