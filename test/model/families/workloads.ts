// Several workloads behind one Service, and their manifests.

import { DEPLOYMENT, HTTP_ROUTE, INGRESS, SERVICE } from "../../../src/core/kinds.ts";
import { STATEFUL_SET } from "../../../src/rehearsal/cluster/stateful-sets.ts";
import { backend, ingressPath, prefix } from "../../support/manifests/routes.ts";
import { type Limits, strategyOf } from "../styles.ts";
import { NAMESPACE } from "../world.ts";

export const KINDS = { Deployment: DEPLOYMENT, StatefulSet: STATEFUL_SET };

/** What the workloads of a scenario have in common. */
export interface Build {
  kind: keyof typeof KINDS;
  limits: Limits;
}

export function manifestOf(kind, name: string, fields) {
  return JSON.parse(
    JSON.stringify({ ...kind, ...fields, metadata: { namespace: NAMESPACE, name, ...fields.metadata } }),
  );
}

export function workloadOf({ kind, limits }: Build, name: string, replicas: number, version = "v1") {
  const labels = { app: "web", part: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: version }] } };
  const strategy =
    kind === "Deployment" ? { strategy: strategyOf(limits) } : { updateStrategy: { type: "RollingUpdate" } };
  return manifestOf(KINDS[kind], name, {
    metadata: { labels },
    spec: { replicas, selector: { matchLabels: labels }, template, ...strategy },
  });
}

export function setVersion({ spec }, version: string): void {
  spec.template.spec.containers[0].image = version;
}

/** The Service of all the workloads, and a route to it. */
export function networkOf(traffic: "ingress" | "route" = "ingress") {
  const ingress = {
    ingressClassName: "nginx",
    rules: [{ host: "shop", http: { paths: [ingressPath("/", "web")] } }],
  };
  const route = {
    parentRefs: [{ name: "edge" }],
    rules: [{ matches: [prefix("/")], backendRefs: [backend("web")] }],
  };
  return {
    service: manifestOf(SERVICE, "web", { spec: { selector: { app: "web" }, ports: [{ port: 80 }] } }),
    route:
      traffic === "ingress"
        ? manifestOf(INGRESS, "web", { spec: ingress })
        : manifestOf(HTTP_ROUTE, "web", { spec: route }),
  };
}
