// A chart of labelled workloads and its policy, for tests of the offline commands.

import { clusterOf } from "../../../src/tools/lint/cluster.ts";
import { parseManifests } from "../../../src/tools/manifests/parse.ts";
import { APP, type Swap } from "./shop.ts";

export const LABEL = "labels: {sluice.dev/policy: standard}";

export const POLICY_TEXT = `apiVersion: sluice.dev/v1alpha1
kind: ClusterRolloutPolicy
metadata: {name: standard}
spec:
  steps:
    - {traffic: 25%, approval: true}
    - {traffic: 50%, pause: 10m}
`;

const LABELLED_APP = APP.replace("{name: shop}", `{name: shop, ${LABEL}}`);

export const UNLABELLED: Swap = [`, ${LABEL}`, ""];
export const UNROUTED: Swap = [/---\napiVersion: gateway[^]*/g, ""];
export const STATEFUL: Swap = ["kind: Deployment", "kind: StatefulSet"];

/** Adds lines to the policy's spec, from line 8 of its file. */
export const inPolicy = (text: string): Swap => ["pause: 10m}\n", `pause: 10m}\n  ${text}\n`];

/** Adds a document to policy.yaml, from its first line. The policy moves down. */
export const beside = (text: string): Swap => [
  /^(?=apiVersion: sluice.dev\/v1alpha1\nkind: (Cluster)?RolloutPolicy\nmetadata: {name: standard)/gm,
  `${text}\n---\n`,
];

/** app.yaml and policy.yaml, with each swap made wherever it fits. */
export function chartWith(...swaps: Swap[]) {
  const manifests = Object.entries({ "app.yaml": LABELLED_APP, "policy.yaml": POLICY_TEXT }).flatMap(
    ([file, text]) =>
      parseManifests(
        swaps.reduce((result, [from, to]) => result.replaceAll(from, to), text),
        file,
      ),
  );
  return clusterOf(manifests, undefined);
}
