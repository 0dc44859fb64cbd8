// Traefik reads a gRPC call's status from the headers. A status in the trailers, which is where a success has its
// own, it records as 2, UNKNOWN. That is also what most servers answer when a handler throws.

import type { Sides } from "../../checks/context.ts";
import type { Series } from "./reply.ts";
import type { Counters } from "./slices.ts";

const DOUBT =
  "Traefik records gRPC calls that succeed and calls that fail as UNKNOWN alike: judge them by the pods' own metrics";

const hasCode =
  (code: string) =>
  ({ labels }: Series): boolean =>
    labels.__name__ === "traefik_service_requests_total" && labels.code === code;

const growthOf = (all: Series[]): number =>
  all.reduce((sum, { samples }) => sum + (samples.at(-1)?.value ?? 0) - (samples[0]?.value ?? 0), 0);

/** If most of stable's calls are UNKNOWN, that code says nothing. It then is no failure, and a canary with it cannot pass. */
export function withoutUnknowns(sides: Sides<Counters>): Sides<Counters> & { doubt?: string } {
  const { canary, stable } = sides;
  if ("histogram" in canary || "histogram" in stable) return sides;
  const isUnknown = hasCode("2");
  if (growthOf(stable.total.filter(hasCode("0"))) > growthOf(stable.total.filter(isUnknown))) return sides;
  const certain = ({ events, total }: typeof canary): Counters => ({
    events: events.filter((series) => !isUnknown(series)),
    total,
  });
  const doubt = canary.total.some(isUnknown) ? DOUBT : undefined;
  return { canary: certain(canary), stable: certain(stable), doubt };
}
