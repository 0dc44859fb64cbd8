// One workload and its network, with the API server's defaults filled in.

import { SERVICE } from "../../../../src/core/kinds.ts";
import { routersOf } from "../../cluster/routers.ts";
import { limitsIn, styleOf } from "../../styles.ts";
import { imageOf, NAMESPACE, RESTARTED_AT } from "../../world.ts";
import { merge } from "../merge.ts";
import type { Shape } from "./scenario.ts";

const APP = { app: "web" };

export const INNER = "inner";

/** The requests of testers. */
export const BY_HEADER = [{ headers: [{ type: "Exact", name: "canary", value: "yes" }] }];

export const named = (kind, spec, name = "web") =>
  structuredClone({ ...kind, metadata: { namespace: NAMESPACE, name }, spec });

export function templateOf(version: string) {
  const image = imageOf(version);
  const restarted = image !== version && { annotations: { [RESTARTED_AT]: "2030-01-01T00:00:00Z" } };
  return { metadata: { labels: APP, ...restarted }, spec: { containers: [{ name: "web", image }] } };
}

export function innerService() {
  return named(SERVICE, { selector: APP, ports: [{ port: 8000, targetPort: 80 }] }, INNER);
}

/** The key of each route is its kind. */
export function networkOf(shape: Pick<Shape, "traffic" | "inner">) {
  return {
    service: named(SERVICE, { selector: APP, ports: [{ port: 80 }] }),
    ...(shape.inner === true && { inner: innerService() }),
    ...Object.fromEntries(routersOf(shape).map(({ kind, spec }) => [kind.kind, named(kind, spec)])),
  };
}

export function workloadOf(shape: Shape) {
  const style = styleOf(shape);
  const workload = named(style.kind, {
    ...(style.size && { [style.size]: shape.replicas }),
    selector: { matchLabels: APP },
    template: templateOf("v1"),
    revisionHistoryLimit: shape.historyLimit,
    ...style.spec(shape),
  });
  merge(workload.spec, limitsIn(style, shape.limits));
  return workload;
}
