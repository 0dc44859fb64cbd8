// The shop of shop-manifests.ts under each of the other APIs, for tests of the client and the offline commands.

import { readFileSync } from "node:fs";
import { OWNER_KINDS } from "../../../src/apis/registry.ts";
import { Rehearsal } from "../../../src/rehearsal/rehearsal.ts";
import { setupOf } from "../../../src/rehearsal/setup.ts";
import { clusterOf } from "../../../src/tools/lint/cluster.ts";
import { parseManifests } from "../../../src/tools/manifests/parse.ts";
import { APP, type Swap, TOOLS } from "./shop.ts";

const example = (path: string) => readFileSync(new URL(`../../../examples/${path}`, import.meta.url), "utf8");

/** Turns the Deployment into the kind of examples/profile, and adds its profile and CRD. */
export const FLOCK: Swap[] = [
  ["apps/v1", "example.com/v1"],
  ["Deployment", "Flock"],
  ["replicas: 4", "size: 4"],
  ["selector: {matchLabels", "members: {matchLabels"],
  ["  template:", "  pod:"],
  [/(?<=port: 80}]}]\n)/g, `---\n${example("profile/crd.yaml")}---\n${example("profile/profile.yaml")}`],
];

const run = (
  kind: string,
  first: number,
  second: number | string,
) => `apiVersion: rollout.kusionstack.io/v1alpha1
kind: ${kind}
metadata: {name: shop}
spec:
  targetType: {apiVersion: apps/v1, kind: Deployment}
  batch:
    batches:
      - {targets: [{name: shop, replicas: ${first}}]}
      - {targets: [{name: shop, replicas: ${second}}], breakpoint: true}
`;

const handover = (source: string, target: string) => `apiVersion: sluice.dev/v1alpha1
kind: Handover
metadata: {name: shop}
spec:
  sourceName: ${source}
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: ${target}}
  batches: [{replicas: 1}, {}]
  batchPartition: 0
`;

/** Each waits for approval once its first step is in place. */
export const API_TEXTS: Record<string, string> = {
  "a KusionStack Rollout": example("kusionstack/rollout.yaml"),
  "a RolloutRun": run("RolloutRun", 1, "100%"),
  "a ScaleRun": run("ScaleRun", 6, 8),
  "a BatchRelease": `apiVersion: rollouts.kruise.io/v1beta1
kind: BatchRelease
metadata: {name: shop}
spec:
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  releasePlan:
    batches: [{canaryReplicas: 1}, {canaryReplicas: 100%}]
    batchPartition: 0
`,
  "a Handover": handover("shop-v2", "shop-v3"),
  "a Handover in place": handover("shop", "shop"),
};

export function stageOfApi(api: string) {
  const app = api === "a KusionStack Rollout" ? example("kusionstack/shop.yaml") : APP;
  const text = `${app}---\n${API_TEXTS[api]}`;
  const manifests = parseManifests(
    api.endsWith("in place") ? text.replaceAll("Deployment", "StatefulSet") : text,
    api,
  );
  const { objects } = clusterOf(manifests, undefined);
  const [owner] = OWNER_KINDS.flatMap(({ apiVersion, kind }) => objects.list({ apiVersion, kind }));
  return { objects, owner };
}

export function rehearsalOf(api: string) {
  const { objects, owner } = stageOfApi(api);
  return { owner, rehearsal: new Rehearsal(setupOf(objects, owner, undefined), TOOLS) };
}
