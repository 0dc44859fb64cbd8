import { expect, test } from "vitest";
import { groupOf } from "../../../../src/core/objects.ts";
import { policyScaffold } from "../../../../src/tools/client/policy-scaffold.ts";
import { scaffold } from "../../../../src/tools/client/scaffold.ts";
import { lint } from "../../../../src/tools/lint/lint.ts";
import { clusterOf } from "../../../../src/tools/lint/cluster.ts";
import { parseManifests } from "../../../../src/tools/manifests/parse.ts";
import { toYaml } from "../../../../src/tools/manifests/write.ts";
import { PROFILES } from "../../../../src/workloads/profiles/built-in.ts";
import { beside, chartWith, inPolicy, POLICY_TEXT, UNLABELLED } from "../../../support/manifests/chart.ts";
import { FLOCK } from "../../../support/manifests/other-apis.ts";
import { ROLLOUT_TEXT, stageWith, type Swap, TOOLS } from "../../../support/manifests/shop.ts";

const AT = { namespace: "default", name: "shop" };

test.each(["partition", "canary", "blue-green"] as const)(
  "a scaffold in %s style finds the route, and passes lint",
  (style) => {
    const { objects } = stageWith([/^apiVersion: rollouts[^]*/g, ""]);
    const made = scaffold(objects, AT, { style, prometheus: "http://prometheus:9090" }).objects;
    expect(Object.values(made[0].spec.strategy)[0].trafficRoutings).toEqual([
      { service: "shop", gateway: { httpRouteName: "shop" } },
    ]);
    const text = [...objects.all(), ...made].map(toYaml).join("---\n");
    expect(lint(clusterOf(parseManifests(text, "all"), undefined), TOOLS)).toEqual([]);
  },
);

test.each<[string, ...Swap[]]>([
  ...PROFILES.map(({ apiVersion, kind }): [string, ...Swap[]] => [
    `${kind.toLowerCase()}.${groupOf({ apiVersion })}`,
    ["apps/v1", apiVersion],
    ["Deployment", kind],
  ]),
  ["flock", ...FLOCK],
])("a scaffold for a %s passes lint", (kind, ...swaps) => {
  const { objects } = stageWith([/^apiVersion: rollouts[^]*/g, ""], ...swaps);
  const made = scaffold(objects, { ...AT, kind }, {}).objects;
  expect(made[0].spec.strategy.canary.trafficRoutings?.length).toBe(
    kind.startsWith("poddecoration") ? undefined : 1,
  );
  const text = [...objects.all(), ...made].map(toYaml).join("---\n");
  expect(lint(clusterOf(parseManifests(text, "all"), undefined), TOOLS)).toEqual([]);
});

test("a scaffold finds Traefik's IngressRoute", () => {
  const { objects } = stageWith([/^apiVersion: rollouts[^]*/g, ""]);
  const route = { apiVersion: "traefik.io/v1alpha1", kind: "IngressRoute" };
  const routes = [{ match: "Host(`shop`)", services: [{ name: "shop", port: 80 }] }];
  const text = [...objects.all(), { ...route, metadata: AT, spec: { routes } }].map(toYaml).join("---\n");
  const [made] = scaffold(clusterOf(parseManifests(text, "all"), undefined).objects, AT, {}).objects;
  expect(made.spec.strategy.canary.trafficRoutings[0].customNetworkRefs).toEqual([
    { ...route, name: "shop" },
  ]);
});

test("a scaffold does not replace the Rollout of another workload", () => {
  const { objects } = stageWith(["kind: Deployment, name: shop", "kind: StatefulSet, name: shop"]);
  expect(() => scaffold(objects, AT, {})).toThrow("Rollout shop exists already, for StatefulSet shop");
});

test.each([undefined, "partition", "canary", "blue-green"] as const)(
  "a policy in style %s passes lint, with its label",
  (style) => {
    const { objects } = chartWith(UNLABELLED, [POLICY_TEXT, ""]);
    const made = policyScaffold(objects, AT, "standard", { style, prometheus: "http://prometheus:9090" });
    expect(made.notes).toContain("  Service shop: HTTPRoute shop");
    expect(made.notes.at(-1)).toBe("  kubectl label -n default deployment/shop sluice.dev/policy=standard");
    expect(lint(chartWith([POLICY_TEXT, made.objects.map(toYaml).join("---\n")]), TOOLS)).toEqual([]);
  },
);

test.each<[string, string, ...Swap[]]>([
  ["policy standard exists already, so only the label is missing: kubectl label", "standard", UNLABELLED],
  ["policy default exists already", "default", UNLABELLED],
  ["--policy takes a name", "a; b", UNLABELLED],
  ["has the policy standard already", "other"],
  ["ClusterRolloutPolicy standard selects", "other", UNLABELLED, inPolicy("selector: {}")],
  ["has the Rollout shop already", "other", UNLABELLED, beside(ROLLOUT_TEXT)],
])("a policy is refused: %s", (message, name, ...swaps) => {
  expect(() => policyScaffold(chartWith(...swaps).objects, AT, name, {})).toThrow(message);
});
