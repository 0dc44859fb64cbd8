// The user's manifests: two policies, the workload with its label, and what leads to it.

import { POLICY } from "../../../../src/core/keys.ts";
import { CLUSTER_ROLLOUT_GUARD, CLUSTER_ROLLOUT_POLICY, ROLLOUT_POLICY } from "../../../../src/core/kinds.ts";
import { mark } from "../../../../src/core/objects.ts";
import { INGRESS_CLASS } from "../../../../src/traffic/ingress/class-type.ts";
import { routersOf } from "../../cluster/routers.ts";
import { guardOf } from "../../guarding/guard.ts";
import { styleOf } from "../../styles.ts";
import { GRACE_SECONDS } from "../../world.ts";
import { BY_HEADER, INNER, named, networkOf, workloadOf } from "../one-workload/manifests.ts";
import type { Scenario, Step } from "./scenario.ts";

export const STYLE_NAMES = { partition: "Partition", canary: "Canary", blueGreen: "BlueGreen" };

/** The keys of the policies among the manifests, by their names. */
export const POLICIES = { standard: "policy", careful: "otherPolicy" };

/** No policy names a class type, and the names of these classes do not tell it. */
const CONTROLLERS = { alb: "ingress.k8s.alibabacloud/alb", aws: "ingress.k8s.aws/alb" };

const CAREFUL: Step[] = [{ traffic: 10, pods: 1, pause: 3, approval: true }, { approval: true }];

export const hasService = ({ traffic, worker }: Scenario): boolean => traffic !== "none" || !worker;

/** Blue-green has to end on all the pods. */
export function stepsOf(steps: Step[], style: string | undefined) {
  const last = steps.findLastIndex(({ traffic, pods, header }) => (traffic ?? pods ?? header) !== undefined);
  const written = steps.map(({ traffic, pods, header, pause, approval }, index) => ({
    traffic: traffic === undefined ? undefined : `${traffic}%`,
    pods: style === "BlueGreen" && index === last && pods ? "100%" : pods,
    matches: header && BY_HEADER,
    pause: pause && `${pause}s`,
    approval,
  }));
  return JSON.parse(JSON.stringify(written));
}

const isSelecting = ({ selects, style }: Scenario): boolean => selects === true && style !== "custom";

const isClusterWide = (scenario: Scenario): boolean => scenario.clusterWide ?? isSelecting(scenario);

/** By their keys. The checks tell routes apart by their kinds, so the second Service's has to be of another. */
export function routesOf({ traffic, inner, innerRoute }: Scenario): Record<string, any> {
  if (traffic === "none") return {};
  const [[first], [second]] = [routersOf({ traffic }), routersOf({ traffic: innerRoute })];
  const routes = { [first.kind.kind]: named(first.kind, first.spec) };
  // AWS's lag and a gateway's together outlast the deadline of the model's guards.
  if (!inner || !innerRoute || traffic === "aws" || second.kind.kind === first.kind.kind) return routes;
  const text = JSON.stringify(second.spec)
    .replaceAll('"web"', `"${INNER}"`)
    .replaceAll('"port":80', '"port":8000');
  return { ...routes, innerRoute: named(second.kind, JSON.parse(text), INNER) };
}

export function manifestsOf(scenario: Scenario) {
  const { traffic, inner, steps, guard, guardIs, unnamed } = scenario;
  const style = unnamed ? undefined : STYLE_NAMES[styleOf(scenario).strategy];
  const own = { ...(style && { style }), ...(isSelecting(scenario) && { namespaceSelector: {} }) };
  const workload = workloadOf(scenario);
  if (!isSelecting(scenario)) mark(workload, "labels", { [POLICY]: "standard" });
  return {
    ...(CONTROLLERS[traffic] && { ingressClass: ingressClassOf(scenario) }),
    // Sluice cannot know the scripted kind as a route. So it stands for callers that go straight to the Service.
    ...(hasService(scenario) && networkOf({ inner, traffic: traffic === "none" ? "script" : traffic })),
    ...(inner === true && routesOf(scenario)),
    ...(guard && guardIs === "required" && { guard: requiredGuardOf(scenario) }),
    policy: policyOf(scenario, "standard", { ...own, steps: stepsOf(steps, style) }),
    otherPolicy: policyOf(scenario, "careful", { steps: stepsOf(CAREFUL, undefined) }),
    workload,
  };
}

function ingressClassOf(scenario: Scenario) {
  const [{ spec }] = routersOf(scenario);
  const metadata = { name: spec.ingressClassName };
  return { ...INGRESS_CLASS, metadata, spec: { controller: CONTROLLERS[scenario.traffic] } };
}

function policyOf(scenario: Scenario, name: string, own: object) {
  const spec = { ...specOf(scenario), ...own };
  return isClusterWide(scenario)
    ? { ...CLUSTER_ROLLOUT_POLICY, metadata: { name }, spec }
    : named(ROLLOUT_POLICY, spec, name);
}

function specOf({ guard, guardIs }: Scenario) {
  const spec = { gracePeriod: `${GRACE_SECONDS}s` };
  if (!guard || !guardIs) return spec;
  const { selector: _selector, ...settings } = guardOf(guard).spec;
  return guardIs === "carried" ? { ...spec, guard: settings } : { ...spec, requiredGuards: ["web"] };
}

/** A RolloutGuard that selects nothing, and so applies only by its name. A cluster policy needs one of its own scope. */
function requiredGuardOf(scenario: Scenario) {
  const { metadata, spec, ...kind } = guardOf(scenario.guard);
  if (isClusterWide(scenario)) return { ...CLUSTER_ROLLOUT_GUARD, metadata: { name: metadata.name }, spec };
  return { ...kind, metadata, spec: { ...spec, selector: { matchLabels: { app: "another" } } } };
}
