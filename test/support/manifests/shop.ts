// One application's manifests for tests of the offline commands, and their way into a stage.

import { defaultSettings } from "../../../src/release/environment.ts";
import { clusterOf } from "../../../src/tools/lint/cluster.ts";
import { parseManifests } from "../../../src/tools/manifests/parse.ts";

export const TOOLS = { settings: defaultSettings("kruise-rollout"), runScript: undefined };

export const APP = `apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:v1", readinessProbe: {tcpSocket: {port: 80}}}]
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  ports: [{port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  rules: [{backendRefs: [{name: shop, port: 80}]}]
`;

export const ROLLOUT_TEXT = `apiVersion: rollouts.kruise.io/v1beta1
kind: Rollout
metadata: {name: shop}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  strategy:
    canary:
      steps:
        - {replicas: 1, traffic: 20%}
        - {replicas: 50%, traffic: 50%, pause: {duration: 60}}
        - {replicas: 100%}
      trafficRoutings:
        - service: shop
          gateway: {httpRouteName: shop}
`;

export type Swap = [from: string | RegExp, to: string];

/** app.yaml and rollout.yaml, with each swap made wherever it fits. */
export function stageWith(...swaps: Swap[]) {
  const manifests = Object.entries({ "app.yaml": APP, "rollout.yaml": ROLLOUT_TEXT }).flatMap(
    ([file, text]) =>
      parseManifests(
        swaps.reduce((result, [from, to]) => result.replaceAll(from, to), text),
        file,
      ),
  );
  return clusterOf(manifests, undefined);
}
